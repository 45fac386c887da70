package overlay

import (
	"errors"
	"io"
	"io/fs"
	"log"
	"net/http"
	"os"

	"sigs.k8s.io/kustomize/kyaml/filesys"
)

// isolate keeps kustomize from downloading a file and from printing its advice, until restore is called.
// It has no option for either. A clone is prevented earlier: an overlay that needs one has an Obstacle.
func isolate() (restore func()) {
	transport, stderr, logged := http.DefaultTransport, os.Stderr, log.Writer()
	http.DefaultTransport, os.Stderr = offline{}, nil
	log.SetOutput(io.Discard)
	return func() {
		http.DefaultTransport, os.Stderr = transport, stderr
		log.SetOutput(logged)
	}
}

type offline struct{}

func (offline) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, errors.New("podplace does not use the network")
}

// readOnly is the disk's folders, with each file's text from a function.
type readOnly struct {
	filesys.FileSystem
	text func(path string) ([]byte, error)
}

func (r readOnly) ReadFile(path string) ([]byte, error) { return r.text(path) }

func (readOnly) Open(string) (filesys.File, error)   { return nil, fs.ErrPermission }
func (readOnly) Create(string) (filesys.File, error) { return nil, fs.ErrPermission }
func (readOnly) Mkdir(string) error                  { return fs.ErrPermission }
func (readOnly) MkdirAll(string) error               { return fs.ErrPermission }
func (readOnly) RemoveAll(string) error              { return fs.ErrPermission }
func (readOnly) WriteFile(string, []byte) error      { return fs.ErrPermission }
