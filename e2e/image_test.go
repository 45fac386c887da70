//go:build e2e

package e2e

import (
	"archive/tar"
	"bytes"
	"debug/elf"
	"errors"
	"io"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"podplace.dev/podplace/internal/testenv"
)

func TestImage(t *testing.T) {
	usePodman(t)
	flags := append(hostGo(t), "--build-arg=VERSION=v1.2.3")
	image := build(t, testenv.Root(t), flags...)

	t.Run("has no shell", func(t *testing.T) {
		got, want := slices.Sorted(maps.Keys(files(t, image))), []string{"etc/passwd", "podplace"}
		if !slices.Equal(got, want) {
			t.Errorf("the image contains %q, want %q", got, want)
		}
	})
	t.Run("runs as nobody", func(t *testing.T) {
		// With its input open, the function waits.
		container := run(t, "podman", "run", "--detach", "--interactive", "--network=none", image)
		defer run(t, "podman", "rm", "--force", "--time=0", container)
		got := strings.Fields(run(t, "podman", "top", container, "user", "comm"))
		want := []string{"USER", "COMMAND", "nobody", "podplace"}
		if !slices.Equal(got, want) {
			t.Errorf("podman top shows %q, want %q", got, want)
		}
	})
	t.Run("reports its version", func(t *testing.T) {
		got := run(t, "podman", "run", "--rm", "--network=none", image, "version")
		if !strings.HasPrefix(got, "podplace v1.2.3 ") {
			t.Errorf("podplace version prints %q, want v1.2.3", got)
		}
		got = run(t, "podman", "inspect", `--format={{index .Labels "org.opencontainers.image.version"}}`, image)
		if got != "v1.2.3" {
			t.Errorf("the version label is %q, want v1.2.3", got)
		}
	})
	for platform, want := range map[string]elf.Machine{"linux/amd64": elf.EM_X86_64, "linux/arm64": elf.EM_AARCH64} {
		t.Run("builds for "+platform, func(t *testing.T) {
			// Docker sets BUILDPLATFORM by itself; podman 4.3 does not.
			cross := []string{"--platform=" + platform, "--build-arg=BUILDPLATFORM=linux/" + runtime.GOARCH}
			image := build(t, testenv.Root(t), slices.Concat(flags, cross)...)
			program, err := elf.NewFile(bytes.NewReader(files(t, image)["podplace"]))
			if err != nil {
				t.Fatal(err)
			}
			if program.Machine != want {
				t.Errorf("podplace is built for %v, want %v", program.Machine, want)
			}
		})
	}
	t.Run("hypershift", func(t *testing.T) {
		runScripts(t, "hypershift", hyperShiftReport(t),
			"KUSTOMIZE_FUNCTION={container: {image: '"+image+"'}}", "KUSTOMIZE_FLAG=--enable-exec=false",
			"KPT_FUNCTION=image: "+image, "KPT_FLAG=--image-pull-policy=never")
	})
	t.Run("scripts", func(t *testing.T) { runScripts(t, "image", "IMAGE="+image) })
}

// files returns everything in an image except folders.
func files(t *testing.T, image string) map[string][]byte {
	t.Helper()
	container := run(t, "podman", "create", "--pull=never", "--network=none", image)
	defer run(t, "podman", "rm", container)
	contents := map[string][]byte{}
	archive := tar.NewReader(strings.NewReader(run(t, "podman", "export", container)))
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return contents
		}
		if err == nil && header.Typeflag != tar.TypeDir {
			contents[header.Name], err = io.ReadAll(archive)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}
