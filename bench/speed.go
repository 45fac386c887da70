//go:build linux

package main

import (
	"fmt"
	"time"
)

// yqEdit edits only the most common kinds, which is less work than podplace does.
const yqEdit = `(select(.kind == "Deployment" or .kind == "DaemonSet" or .kind == "StatefulSet" or .kind == "Job")` +
	` | .spec.template.spec.tolerations) += [{"key": "` + taint + `", "operator": "Exists"}]`

func (b bench) speed() {
	fmt.Println("| Input | podplace | Other | Faster by | Peak memory |\n|---|---|---|---|---|")
	row := func(name string, text []byte, ours, theirs measurement, other string, least float64) {
		ratio := theirs.time.Seconds() / ours.time.Seconds()
		goal(ratio >= least, "%s, %.0f× as fast as %s", name, least, other)
		fmt.Printf("| %s, %.1f MB | %s | %s %s | %.1f× | %s |\n", name, float64(len(text))/1e6,
			milliseconds(ours.time), other, milliseconds(theirs.time), ratio, memory(name, ours, len(text)))
	}
	corpus := realCorpus()
	for _, c := range []struct {
		name  string
		text  []byte
		least float64
		edits int
	}{{"Real manifests", corpus, 10, 50}, {"4,000 small documents", stream(documents(4000)), 4, 3000}} {
		path := b.save("input.yaml", c.text)
		m := b.compare(b.rewrite(path), command{path, []string{"yq", yqEdit}})
		checkOutput("podplace", m[0], taint, c.edits)
		checkOutput("yq", m[1], taint, c.edits)
		row(c.name, c.text, m[0], m[1], "yq", c.least)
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
	goal(m[0].time < 25*time.Millisecond, "start-up under 25 ms")
	goal(m[1].time < m[0].time*3/2, "an unknown kind within 1.5× of that")
	fmt.Printf("\nA run takes %s on one Deployment, and %s on one resource of an unknown kind.\n",
		milliseconds(m[0].time), milliseconds(m[1].time))
}
