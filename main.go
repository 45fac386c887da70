// Podplace rewrites where Kubernetes pods may run, as a KRM function and as a command.
package main

import (
	"os"

	"podplace.dev/podplace/internal/cli"
)

// version is set by the linker, with -X main.version=v1.2.3.
var version string

// This is fn.Main. Importing that would link kyaml's framework, which costs every run time and memory.
func main() {
	os.Exit(cli.Main(version))
}
