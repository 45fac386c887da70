//go:build e2e

package cluster_test

import (
	"bytes"
	"os/exec"
	"testing"

	"podplace.dev/podplace/internal/testenv"
)

// exitError is podplace's exit code for an error; 1 is the result of a check.
const exitError = 2

// A result is a program's output and exit code.
type result struct {
	stdout, stderr bytes.Buffer
	code           int
}

// run runs a command to its end, whatever its exit code.
func run(t *testing.T, cmd *exec.Cmd) *result {
	t.Helper()
	r := &result{}
	cmd.Stdout, cmd.Stderr = &r.stdout, &r.stderr
	if err := cmd.Run(); cmd.ProcessState == nil || !cmd.ProcessState.Exited() {
		t.Fatalf("%v: %v", cmd, err)
	}
	r.code = cmd.ProcessState.ExitCode()
	return r
}

func podplace(t *testing.T, stdin []byte, args ...string) *result {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Binary(t), args...)
	cmd.Stdin = bytes.NewReader(stdin)
	return run(t, cmd)
}

// output returns what a run printed, and stops the test if it exited with more than maxCode.
func (r *result) output(t *testing.T, maxCode int) []byte {
	t.Helper()
	if r.code > maxCode {
		t.Fatalf("exit code %d:\n%s%s", r.code, &r.stdout, &r.stderr)
	}
	return r.stdout.Bytes()
}

// rewritten returns an example's manifests after its rules.
func rewritten(t *testing.T, name string) []byte {
	t.Helper()
	config, manifests := example(t, name, "podplace.yaml"), example(t, name, "manifests.yaml")
	return podplace(t, nil, "rewrite", "-c", config, manifests).output(t, 0)
}
