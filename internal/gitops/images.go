package gitops

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
)

// An image is an entry of a host's images. It replaces the kustomization's of the same name, but for fields that hold keep.
type image types.Image

const keep = "*"

// UnmarshalJSON reads Flux's mapping, or Argo CD's text.
func (i *image) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*i = parseImage(text)
		return nil
	}
	err := json.Unmarshal(data, (*types.Image)(i))
	if i.NewName = cmp.Or(i.NewName, keep); i.NewTag == "" && i.Digest == "" {
		i.NewTag, i.Digest = keep, keep
	}
	return err
}

// parseImage reads an argument of kustomize edit set image: [NAME=]IMAGE[:TAG][@DIGEST].
func parseImage(text string) (i image) {
	name, rest, renames := strings.Cut(text, "=")
	if !renames {
		rest = text
	}
	rest, i.Digest, _ = strings.Cut(rest, "@")
	// An earlier colon stands before a registry's port.
	if colon := strings.LastIndex(rest, ":"); colon > strings.LastIndex(rest, "/") {
		rest, i.NewTag = rest[:colon], rest[colon+1:]
	}
	if i.Name = rest; renames {
		i.Name, i.NewName = name, rest
	}
	return i
}

// setIn returns a kustomization's images with this one.
func (i image) setIn(images []types.Image) []types.Image {
	images = slices.Clone(images)
	at := slices.IndexFunc(images, func(own types.Image) bool { return own.Name == i.Name })
	if at < 0 {
		at, images = len(images), append(images, types.Image{Name: i.Name})
	}
	set := func(field *string, value string) {
		if value != keep {
			*field = value
		}
	}
	set(&images[at].NewName, i.NewName)
	set(&images[at].NewTag, i.NewTag)
	set(&images[at].Digest, i.Digest)
	return images
}
