// Package fn is podplace as a KRM function: as a whole program, and as a
// processor for kyaml's function framework.
package fn

import (
	"reflect"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"podplace.dev/podplace/internal/cli"
	"podplace.dev/podplace/internal/config"
	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/memory"
	"podplace.dev/podplace/internal/pipeline"
	"podplace.dev/podplace/internal/source"
)

// buildVersion is set by the linker, with -X podplace.dev/podplace/fn.buildVersion=v1.2.3.
var buildVersion string

// Main runs the podplace program with the process's arguments, and returns its
// exit code. With no command it is the function, and keeps every byte that it does not edit.
func Main() int {
	memory.Tune()
	return cli.Main(processText, buildVersion)
}

// Processor is the function as a framework.ResourceListProcessor. Its
// functionConfig is a PodPlacement, or a ConfigMap of settings.
type Processor struct{}

var _ framework.ResourceListProcessor = Processor{}

// Process replaces the list's items with the edited ones, and adds to its results.
// If it fails, the items stay as they are, and the error is a transformer.Findings.
func (Processor) Process(list *framework.ResourceList) error {
	documents := source.NodeDocuments(list.Items)
	findings := run(list.FunctionConfig.YNode(), documents)
	earlier := list.Results
	for _, r := range results(findings) {
		if result := r.forFramework(); !slices.ContainsFunc(earlier, func(e *framework.Result) bool {
			return reflect.DeepEqual(e, result)
		}) {
			list.Results = append(list.Results, result)
		}
	}
	if !findings.Failed() {
		list.Items = source.EditedNodes(documents)
	}
	return findings.Err()
}

// run applies a functionConfig, which may be nil, to the documents.
func run(functionConfig *yaml.Node, documents []source.Document) finding.List {
	if err := manifest.Check(functionConfig); err != nil {
		return finding.List{finding.New(finding.InvalidConfig, "%v", err)}
	}
	c, findings := config.Decode(functionConfig)
	if findings.Failed() {
		return findings
	}
	result := pipeline.Run(pipeline.Job{Spec: c.Spec, Documents: documents, Edit: true})
	if result.Findings.Failed() {
		return result.Findings
	}
	// kpt keeps results in the Kptfile, so this one must be the same on a second run.
	return append(result.Findings, finding.New(finding.Checked, "checked %s", finding.Count(result.Pods, "pod")))
}
