package helm

import "regexp"

var separator = regexp.MustCompile(`(?m)^---$`)

// withoutPreamble drops what Helm prints before the first document, such as "Pulled:" and "Digest:".
func withoutPreamble(output []byte) []byte {
	if at := separator.FindIndex(output); at != nil {
		return output[at[0]:]
	}
	return nil
}
