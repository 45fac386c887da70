package overlay

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/source"
	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// remote matches each entry that kustomize would download or clone, even if a folder has that name.
var remote = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^([a-z]+://|https?:|git::|github\.com[/:]|[a-z][a-z0-9-]*@)`)
})

const needsNetwork = "needs %s from the network"

// A listing reads the entries of one kustomization into its Overlay.
type listing struct {
	tree    *Tree
	overlay *Overlay
	file    string
}

// read returns the kustomization in a folder. One that includes itself is cut short here, and fails when it is built.
func (t *Tree) read(folder string) *Overlay {
	if o := t.byFolder[folder]; o != nil {
		return o
	}
	o := &Overlay{folder: folder, Resources: map[string]bool{}, Patches: map[string]bool{}, Placing: map[string]bool{}}
	t.byFolder[folder] = o
	file := source.KustomizationIn(folder)
	if file == "" {
		o.Obstacles = []Obstacle{{folder, "has no kustomization", Any}}
		return o
	}
	l := listing{t, o, source.Resolve(file)}
	var k types.Kustomization
	text, err := t.text(l.file)
	if err == nil && len(manifest.Split("", text).Documents) > 0 {
		err = k.Unmarshal(text)
	}
	if err != nil {
		l.blocked(Any, "cannot be read: %v", err)
		return o
	}
	k.FixKustomization()
	l.entries(k)
	t.parsed[l.file] = k
	return o
}

func (l listing) entries(k types.Kustomization) {
	o := l.overlay
	o.isComponent = k.Kind == types.ComponentKind
	//nolint:staticcheck // Deprecated fields are in wide use.
	labels, jsonPatches, mergePatches := k.CommonLabels, k.PatchesJson6902, k.PatchesStrategicMerge
	o.Renames = k.Namespace+k.NamePrefix+k.NameSuffix != "" || len(labels)+len(k.Labels)+len(k.CommonAnnotations) > 0
	for _, entry := range slices.Concat(k.Resources, k.Components) {
		if path, included := l.follow(entry); included != nil {
			o.include(included)
		} else if path != "" {
			o.Resources[path] = true
		}
	}
	for _, p := range slices.Concat(k.Patches, jsonPatches) {
		l.patch(p)
	}
	for _, p := range mergePatches {
		l.mergePatch(string(p))
	}
	for _, r := range k.Replacements {
		l.replacement(r)
	}
	for _, g := range k.ConfigMapGenerator {
		l.notePlacing(l.file, l.tree.hasPods("", "v1", "ConfigMap", g.Name))
	}
	for _, entry := range generatorFiles(k) {
		if remote().MatchString(entry) {
			l.blocked(None, needsNetwork, withoutCredentials(entry))
		}
	}
	for _, entry := range slices.Concat(k.Generators, k.Transformers, k.Validators) {
		l.plugins(entry)
	}
	if len(k.HelmCharts) > 0 {
		l.blocked(Any, "renders the Helm chart %s", k.HelmCharts[0].Name)
	}
}

// generatorFiles returns those that ConfigMaps are generated from.
func generatorFiles(k types.Kustomization) []string {
	var files []string
	for _, g := range k.ConfigMapGenerator {
		for _, entry := range g.FileSources {
			if key, file, named := strings.Cut(entry, "="); named && !strings.Contains(key, "/") {
				entry = file
			}
			files = append(files, entry)
		}
	}
	return files
}

func (l listing) blocked(effect Effect, format string, args ...any) {
	l.overlay.Obstacles = append(l.overlay.Obstacles, Obstacle{l.file, fmt.Sprintf(format, args...), effect})
}

func (l listing) notePlacing(file string, places bool) {
	if places {
		l.overlay.Placing[file] = true
	}
}

// locate returns the path of an entry, or "" if it is not here.
func (l listing) locate(entry string) (path string, isFolder bool) {
	if remote().MatchString(entry) {
		l.blocked(Any, needsNetwork, withoutCredentials(entry))
		return "", false
	}
	if path = entry; !filepath.IsAbs(entry) {
		path = filepath.Join(l.overlay.folder, entry)
	}
	info, err := os.Stat(path)
	if err != nil {
		l.blocked(Any, "lists %s, which is not there", entry)
		return "", false
	}
	return source.Resolve(path), info.IsDir()
}

// withoutCredentials drops the user and the query from a URL, as either may hold a token.
func withoutCredentials(url string) string {
	url, _, _ = strings.Cut(url, "?")
	if scheme, rest, ok := strings.Cut(url, "://"); ok {
		host, _, _ := strings.Cut(rest, "/")
		return scheme + "://" + rest[strings.LastIndex(host, "@")+1:]
	}
	return url
}

// follow returns the file or the kustomization that an entry names.
func (l listing) follow(entry string) (file string, included *Overlay) {
	path, isFolder := l.locate(entry)
	if !isFolder {
		return path, nil
	}
	l.tree.included[path] = true
	return "", l.tree.read(path)
}

// load returns the path and text of the file that an entry names.
func (l listing) load(entry string) (string, []byte) {
	path, _ := l.locate(entry)
	if path == "" {
		return "", nil
	}
	text, _ := l.tree.text(path) // The build reports a file that cannot be read.
	return path, text
}

func (l listing) patch(p types.Patch) {
	file, text := l.file, []byte(p.Patch)
	if p.Path != "" {
		file, text = l.load(p.Path)
		l.overlay.Patches[file] = true
	}
	l.notePlacing(file, l.tree.CouldPlace(text, p.Target))
}

// mergePatch takes a path, or the patch itself.
func (l listing) mergePatch(entry string) {
	if isInline(entry) {
		l.patch(types.Patch{Patch: entry})
	} else {
		l.patch(types.Patch{Path: entry})
	}
}

func isInline(entry string) bool {
	return strings.Contains(entry, "\n") || strings.HasPrefix(entry, "{")
}

func (l listing) replacement(r types.ReplacementField) {
	if r.Path != "" {
		file, text := l.load(r.Path)
		l.notePlacing(file, placementWord().Match(text))
	}
	for _, target := range r.Targets {
		l.notePlacing(l.file, target != nil && slices.ContainsFunc(target.FieldPaths, func(path string) bool {
			return placementWord().MatchString(path) || holdsPodSpec(strings.Split(path, "."))
		}))
	}
}

// plugins reads the configs of generators or transformers. An entry is a file, a folder, or the config itself.
func (l listing) plugins(entry string) {
	texts := map[string][]byte{}
	if isInline(entry) && !remote().MatchString(entry) {
		texts[l.file] = []byte(entry)
	} else if path, included := l.follow(entry); included != nil {
		l.overlay.Obstacles = append(l.overlay.Obstacles, included.Obstacles...)
		for path := range included.Resources {
			texts[path], _ = l.tree.text(path)
		}
	} else if path != "" {
		texts[path], _ = l.tree.text(path)
	}
	for _, file := range slices.Sorted(maps.Keys(texts)) {
		for _, config := range documents(texts[file]) {
			l.plugin(file, config)
		}
	}
}

func (l listing) plugin(file string, config *yaml.Node) {
	get := func(key string) string { return tree.Text(tree.Get(config, key)) }
	switch apiVersion, kind := get("apiVersion"), get("kind"); {
	case apiVersion == v1alpha1.APIVersion:
		l.blocked(RunsRules, "runs podplace as a plugin")
	case strings.HasPrefix(apiVersion, "viaduct.ai/"):
		l.blocked(None, "runs the plugin %s", kind) // It decrypts Secrets.
	case apiVersion != "builtin" || strings.HasPrefix(kind, "Helm"):
		l.blocked(Any, "runs the plugin %s", kind)
	case strings.HasPrefix(kind, "Patch"):
		var target *types.Selector
		if n := tree.Get(config, "target"); n != nil {
			_ = n.Decode(&target) // The build reports a target that is none.
		}
		l.patch(types.Patch{Path: get("path"), Patch: get("patch") + get("patches") + get("jsonOp"), Target: target})
		for _, entry := range tree.Items(tree.Get(config, "paths")) {
			l.mergePatch(tree.Text(entry))
		}
	default:
		l.overlay.Renames = true
		l.notePlacing(file, placementWord().MatchString(manifest.Flow(config)))
	}
}

// documents returns the trees of those in text that parse.
func documents(text []byte) []*yaml.Node {
	var roots []*yaml.Node
	for _, d := range manifest.Split("", text).Documents {
		if root, err := d.Parse(); err == nil && !tree.IsNull(root) {
			roots = append(roots, root)
		}
	}
	return roots
}
