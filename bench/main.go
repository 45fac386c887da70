//go:build linux

// Bench times podplace against yq and an identity function, as whole processes.
// docs/performance.md has the method and the figures.
//
//	go run ./bench bin/podplace
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/kio"
)

const (
	mebibyte = 1 << 20
	// taint is the key of the toleration that both programs add. No input contains it.
	taint = "podplace-bench"
	// yqEdit edits only the most common kinds, which is less work than podplace does.
	yqEdit = `(select(.kind == "Deployment" or .kind == "DaemonSet" or .kind == "StatefulSet" or .kind == "Job")` +
		` | .spec.template.spec.tolerations) += [{"key": "` + taint + `", "operator": "Exists"}]`
)

func main() {
	log.SetFlags(0)
	switch {
	case len(os.Args) < 2:
		log.Fatal("usage: bench PODPLACE")
	case os.Args[1] == "identity":
		identity := framework.ResourceListProcessorFunc(func(*framework.ResourceList) error { return nil })
		must(framework.Execute(identity, &kio.ByteReadWriter{}))
	case os.Args[1] == "measure":
		measureChild(os.Args[2:])
	default:
		dir, err := os.MkdirTemp("", "podplace-bench")
		must(err)
		b := bench{podplace: os.Args[1], dir: dir, runs: 31}
		b.speed()
		b.startUp()
		// Long runs vary less.
		b.runs = 7
		b.growth()
		b.fit()
		b.render()
		must(os.RemoveAll(dir))
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

type bench struct {
	podplace, dir string
	runs          int
}

func (b bench) save(name string, text []byte) string {
	path := filepath.Join(b.dir, name)
	must(os.MkdirAll(filepath.Dir(path), 0o777))
	must(os.WriteFile(path, text, 0o666))
	return path
}

func (b bench) rewrite(stdin string, paths ...string) command {
	return command{stdin, append([]string{b.podplace, "rewrite", "--tolerate", taint}, paths...)}
}

// checkOutput stops the benchmark unless a program's output contains marker at least minCount times.
func checkOutput(program string, m measurement, marker string, minCount int) {
	if n := bytes.Count(m.output, []byte(marker)); n < minCount {
		log.Fatalf("%s did not do the work: its output contains %q %d times, not %d", program, marker, n, minCount)
	}
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}

func milliseconds(d time.Duration) string {
	return fmt.Sprintf("%.0f ms", d.Seconds()*1000)
}

// memory compares the peak with the documented limit.
func memory(m measurement, input int) string {
	bound := 64*mebibyte + 4*int64(input)
	return fmt.Sprintf("%d of %d MiB, %s", m.peak/mebibyte, bound/mebibyte, verdict(m.peak < bound))
}

func (b bench) speed() {
	fmt.Println("| Input | podplace | Other | Faster by | Goal | Peak memory |\n|---|---|---|---|---|---|")
	row := func(name string, text []byte, ours, theirs measurement, other string, goal float64) {
		ratio := theirs.time.Seconds() / ours.time.Seconds()
		fmt.Printf("| %s, %.1f MB | %s | %s %s | %.1f× | %.0f×, %s | %s |\n", name, float64(len(text))/1e6,
			milliseconds(ours.time), other, milliseconds(theirs.time),
			ratio, goal, verdict(ratio >= goal), memory(ours, len(text)))
	}
	corpus := realCorpus()
	for _, c := range []struct {
		name  string
		text  []byte
		goal  float64
		edits int
	}{{"Real manifests", corpus, 7, 50}, {"4,000 small documents", stream(documents(4000)), 3, 3000}} {
		path := b.save("input.yaml", c.text)
		m := b.compare(b.rewrite(path), command{path, []string{"yq", yqEdit}})
		checkOutput("podplace", m[0], taint, c.edits)
		checkOutput("yq", m[1], taint, c.edits)
		row(c.name, c.text, m[0], m[1], "yq", c.goal)
	}

	list := resourceList(corpus)
	path := b.save("list.yaml", list)
	m := b.compare(command{path, []string{b.podplace}}, command{path, []string{self(), "identity"}})
	checkOutput("podplace", m[0], taint, 50)
	checkOutput("the identity function", m[1], "kind: Deployment", 50)
	row("The real manifests as a ResourceList", list, m[0], m[1], "identity", 2)
}

func (b bench) startUp() {
	const unknown = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {size: 1}}\n"
	known := b.rewrite(b.save("one.yaml", stream(documents(1))))
	m := b.compare(known, b.rewrite(b.save("unknown.yaml", []byte(unknown))))
	checkOutput("podplace", m[0], taint, 1)
	checkOutput("podplace", m[1], "kind: Widget", 1)
	ratio := m[1].time.Seconds() / m[0].time.Seconds()
	fmt.Printf("\nStart-up, with one Deployment: %s; the goal is 25 ms, %s.\n",
		milliseconds(m[0].time), verdict(m[0].time < 25*time.Millisecond))
	fmt.Printf("With one resource of an unknown kind: %.1f× that; the goal is 1.5×, %s.\n\n",
		ratio, verdict(ratio < 1.5))
}

func (b bench) growth() {
	fmt.Println("| Shape | 4,000 resources | 40,000 | Growth | Goal | Peak memory at 40,000 |")
	fmt.Println("|---|---|---|---|---|---|")
	piped := func(join func([][]byte) []byte) func(string, [][]byte) (command, int) {
		return func(name string, docs [][]byte) (command, int) {
			text := join(docs)
			return b.rewrite(b.save(name, text)), len(text)
		}
	}
	for i, shape := range []struct {
		name    string
		prepare func(name string, docs [][]byte) (command, int)
	}{
		{"Many documents", piped(stream)},
		{"One YAML List", piped(yamlList)},
		{"One JSON List", piped(jsonList)},
		{"Many files", func(name string, docs [][]byte) (command, int) {
			for i, doc := range docs {
				b.save(fmt.Sprintf("%s/%d/%d.yaml", name, i/100, i), doc)
			}
			return b.rewrite(os.DevNull, filepath.Join(b.dir, name)), len(stream(docs))
		}},
	} {
		small, _ := shape.prepare(fmt.Sprint("small", i), documents(4000))
		large, size := shape.prepare(fmt.Sprint("large", i), documents(40000))
		m := b.compare(small, large)
		checkOutput("podplace", m[0], taint, 3000)
		checkOutput("podplace", m[1], taint, 30000)
		growth := m[1].time.Seconds() / m[0].time.Seconds()
		fmt.Printf("| %s | %s | %s | %.1f× | 12×, %s | %s |\n", shape.name,
			milliseconds(m[0].time), milliseconds(m[1].time), growth, verdict(growth <= 12), memory(m[1], size))
	}
}
