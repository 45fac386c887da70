package examples_test

import (
	"testing"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

func TestKustomize(t *testing.T) {
	t.Setenv("PATH", pathWithPodplace(t))
	options := krusty.MakeDefaultOptions()
	options.PluginConfig = types.EnabledPluginConfig(types.BploUseStaticallyLinked)
	options.PluginConfig.FnpLoadingOptions.EnableExec = true
	factory := resmap.NewFactory(provider.NewDefaultDepProvider().GetResourceFactory())

	eachExample(t, func(t *testing.T, dir string) {
		got, err := krusty.MakeKustomizer(options).Run(filesys.MakeFsOnDisk(), dir)
		if err != nil {
			t.Fatal(err)
		}
		want, err := factory.NewResMapFromBytes([]byte(read(t, dir, "expected.yaml")))
		if err != nil {
			t.Fatal(err)
		}
		assertEqual(t, "the build", canonical(t, want), canonical(t, got))
	})
}

// canonical prints resources as kustomize does, so that only their values count.
func canonical(t *testing.T, resources resmap.ResMap) string {
	t.Helper()
	text, err := resources.AsYaml()
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
