//go:build e2e

// Package e2e runs podplace under the real kustomize, kpt, Helm and podman, and
// installs it as a user would. Most cases are scripts in testdata, written in
// testscript's language plus the commands need and same.
package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"podplace.dev/podplace/internal/testenv"
)

// toolSetting matches the variables that Go and podman need. A script gets no
// others, as its log may show them.
var toolSetting = regexp.MustCompile(
	`^(HOME|GO[A-Z]+|(XDG|SSL_CERT|CONTAINERS|DBUS)_\w+|\w+_FN_RUNTIME|(?i:(https?|no)_proxy))=`,
)

// runScripts runs each script in a folder of testdata. A script has the podplace
// under test first on PATH, a copy of the examples, the module in $ROOT, and vars.
func runScripts(t *testing.T, folder string, vars ...string) {
	t.Helper()
	root, bin := testenv.Root(t), filepath.Dir(testenv.Binary(t))
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return !toolSetting.MatchString(v) })
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", folder),
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"need": need, "same": same},
		Setup: func(env *testscript.Env) error {
			env.Values[testKey{}] = env.T()
			env.Vars = slices.Concat(env.Vars, inherited, []string{
				"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"),
				"ROOT=" + root,
				"HELM_DATA_HOME=" + filepath.Join(env.WorkDir, "helm"),
				"KUBECONFIG=" + filepath.Join(env.WorkDir, "no-cluster"),
			}, vars)
			return os.CopyFS(filepath.Join(env.WorkDir, "examples"), os.DirFS(filepath.Join(root, "examples")))
		},
	})
}

type testKey struct{}

// need PROGRAM... skips the script, or fails it in CI, unless the programs are on PATH.
func need(ts *testscript.TestScript, _ bool, programs []string) {
	for _, program := range programs {
		testenv.Tool(ts.Value(testKey{}).(testing.TB), program)
	}
}
