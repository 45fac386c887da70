package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"

	"podplace.dev/podplace/internal/fit"
)

// jsonPod is one entry of the JSON report.
type jsonPod struct {
	Kind      string      `json:"kind"`
	Namespace string      `json:"namespace"`
	Name      string      `json:"name"`
	Component string      `json:"component"`
	Verdict   fit.Verdict `json:"verdict"`
	Nodes     []string    `json:"nodes"`
	Gained    []string    `json:"gained"`
	Lost      []string    `json:"lost"`
	Reasons   []string    `json:"reasons"`
	Remedy    string      `json:"remedy,omitempty"`
}

// JSON writes the answer for programs. Each pod may list thousands of
// nodes, so it encodes one pod at a time, each on a line.
func JSON(w io.Writer, a fit.Answer) error {
	out := bufio.NewWriter(w)
	var line bytes.Buffer
	encoder, names := json.NewEncoder(&line), groupNames(a)
	pod := jsonPod{Nodes: []string{}, Gained: []string{}, Lost: []string{}}
	encoder.SetEscapeHTML(false)
	_, _ = out.WriteString(`{"pods": [`) // Flush reports any error.
	for i, row := range a.Rows {
		id := row.Pod.Location.Resource
		pod = jsonPod{
			id.Kind, id.Namespace, id.Name, row.Pod.Location.Component, row.Verdict,
			pod.Nodes[:0], pod.Gained[:0], pod.Lost[:0],
			a.Sentences(row, func(g *fit.Group) string { return names[g.Index] }), row.Remedy.Flags,
		}
		for _, m := range a.Nodes {
			before, after := row.Before[m.Group.Index], row.After[m.Group.Index]
			if row.Pod.NodeName != "" && row.Pod.NodeName != m.Node.Name {
				continue
			}
			if after {
				pod.Nodes = append(pod.Nodes, m.Node.Name)
			}
			if after && !before {
				pod.Gained = append(pod.Gained, m.Node.Name)
			} else if before && !after {
				pod.Lost = append(pod.Lost, m.Node.Name)
			}
		}
		if i > 0 {
			_ = out.WriteByte(',')
		}
		line.Reset()
		line.WriteString("\n  ")
		if err := encoder.Encode(pod); err != nil {
			return err
		}
		_, _ = out.Write(bytes.TrimSuffix(line.Bytes(), []byte("\n")))
	}
	_, _ = out.WriteString("\n]}\n")
	return out.Flush()
}
