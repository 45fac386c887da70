//go:build e2e

package cluster_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"path"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	nodesPath = "/api/v1/nodes"
	// dryRun also rejects unknown and repeated fields.
	dryRun = "?dryRun=All&fieldValidation=Strict"
)

// A statusError is a reply that reports a failure.
type statusError struct {
	status int
	body   string
}

func (r *statusError) Error() string { return http.StatusText(r.status) + ": " + r.body }

// call sends in and reads the reply into out; either may be nil.
func (c *cluster) call(t *testing.T, method, path string, in, out any) error {
	t.Helper()
	var body []byte
	if in != nil {
		body = toJSON(t, in)
	}
	request, err := http.NewRequestWithContext(t.Context(), method, c.url+path, bytes.NewReader(body))
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := c.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return err
	case response.StatusCode >= http.StatusMultipleChoices:
		return &statusError{response.StatusCode, string(reply)}
	case out != nil:
		return json.Unmarshal(reply, out)
	}
	return nil
}

// collection returns the path at which objects of a namespaced type are created and listed.
func collection(of metav1.TypeMeta, namespace string) string {
	root := "/apis"
	if of.APIVersion == "v1" {
		root = "/api"
	}
	return path.Join(root, of.APIVersion, "namespaces", namespace, strings.ToLower(of.Kind)+"s")
}
