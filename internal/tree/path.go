package tree

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// A Path leads from a node to one below it or, with wildcards, to several.
type Path []Step

// A Step is a mapping's key or a list's item, or with Each set, all of them.
type Step struct {
	Key    string
	Index  int
	InList bool
	Each   bool
}

// Keys returns the path of the given mapping keys.
func Keys(keys ...string) Path {
	return Path(nil).Key(keys...)
}

// Key returns p extended by mapping keys.
func (p Path) Key(keys ...string) Path {
	p = append(make(Path, 0, len(p)+len(keys)), p...)
	for _, key := range keys {
		p = append(p, Step{Key: key})
	}
	return p
}

// Item returns p extended by a list's item.
func (p Path) Item(i int) Path {
	return p.Join(Step{Index: i, InList: true})
}

// Join returns p extended by steps.
func (p Path) Join(steps ...Step) Path {
	return slices.Concat(p, steps)
}

// HasPrefix reports whether p is prefix or lies below it.
func (p Path) HasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

const pathPunctuation = ".[]*\" \t\r\n=!"

var quotedKey = regexp.MustCompile(`^\[("(?:[^"\\]|\\.)*")\]`)

// ParsePath reads a path such as spec.groups[].pods.*.data["a.b"].
func ParsePath(text string) (Path, error) {
	var path Path
	for rest := text; rest != ""; {
		if after, ok := strings.CutPrefix(rest, "[]"); ok && len(path) > 0 {
			path, rest = append(path, Step{InList: true, Each: true}), after
			continue
		}
		if strings.HasPrefix(rest, `["`) {
			if m := quotedKey.FindStringSubmatch(rest); m != nil {
				if key, err := strconv.Unquote(m[1]); err == nil {
					path, rest = append(path, Step{Key: key}), rest[len(m[0]):]
					continue
				}
			}
		}
		name, dotted := strings.CutPrefix(rest, ".")
		end := strings.IndexAny(name+".", ".[")
		if dotted != (len(path) > 0) || name[:end] != "*" && !plainKey(name[:end]) {
			return nil, fmt.Errorf(`cannot read the path %q at %q: join keys with dots, `+
				`and write [] for each item, * for each value and ["a.b"] for a key with punctuation`, text, rest)
		}
		if name[:end] == "*" {
			path = append(path, Step{Each: true})
		} else {
			path = append(path, Step{Key: name[:end]})
		}
		rest = name[end:]
	}
	if len(path) == 0 {
		return nil, errors.New("the path is empty")
	}
	return path, nil
}

func plainKey(key string) bool {
	return key != "" && !strings.ContainsAny(key, pathPunctuation)
}

// String formats p as ParsePath reads it, with the index of each list item.
func (p Path) String() string {
	var b strings.Builder
	size := 0
	for _, step := range p {
		size += len(step.Key) + len("[]")
	}
	b.Grow(size)
	for i, step := range p {
		switch {
		case step.InList && step.Each:
			b.WriteString("[]")
		case step.InList:
			fmt.Fprintf(&b, "[%d]", step.Index)
		case !step.Each && !plainKey(step.Key):
			fmt.Fprintf(&b, "[%q]", step.Key)
		default:
			if i > 0 {
				b.WriteByte('.')
			}
			if step.Each {
				b.WriteByte('*')
			}
			b.WriteString(step.Key)
		}
	}
	return b.String()
}

// EscapePointer returns a key as one step of a JSON pointer.
func EscapePointer(key string) string {
	return strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
}

// A Problem is something wrong at one place in a tree.
type Problem struct {
	Path    Path
	Line    int
	Message string
	// Duplicate says that the problem is a key which appears twice.
	Duplicate bool
}

// Mismatch reports that n is not what was expected.
func Mismatch(path Path, n *yaml.Node, expected string) *Problem {
	return &Problem{Path: path, Line: n.Line, Message: fmt.Sprintf("expected %s, found %s", expected, Describe(n))}
}

// Duplicate reports that the key at the end of path was seen before.
func Duplicate(path Path, key *yaml.Node) *Problem {
	const message = "the key appears twice; join the two entries into one"
	return &Problem{Path: path, Line: key.Line, Message: message, Duplicate: true}
}

// Lookup returns the node at a path without wildcards, or nil if it is absent.
// A node of the wrong type or a duplicate key on the way is a problem. Past a duplicate, it follows the last.
func Lookup(n *yaml.Node, path Path) (*yaml.Node, *Problem) {
	var problem *Problem
	for i, step := range path {
		switch {
		case IsNull(n):
			return nil, problem
		case step.InList && !Is(n, yaml.SequenceNode):
			return nil, Mismatch(path[:i], n, "a list")
		case step.InList && step.Index >= len(Items(n)):
			return nil, problem
		case step.InList:
			n = Items(n)[step.Index]
		case !Is(n, yaml.MappingNode):
			return nil, Mismatch(path[:i], n, "a mapping")
		default:
			pairs := Pairs(n)
			at := lastIndex(pairs, step.Key)
			if at < 0 {
				return nil, problem
			}
			if problem == nil && lastIndex(pairs[:at], step.Key) >= 0 {
				problem = Duplicate(path[:i+1], pairs[at])
			}
			n = pairs[at+1]
		}
	}
	return Resolve(n), problem
}

// Line returns the line of the node at path, or of the nearest one above it.
func Line(n *yaml.Node, path Path) int {
	for ; len(path) > 0; path = path[:len(path)-1] {
		parent, _ := Lookup(n, path[:len(path)-1])
		step := path[len(path)-1]
		if step.InList && step.Index < len(Items(parent)) && Items(parent)[step.Index].Line > 0 {
			return Items(parent)[step.Index].Line
		}
		if at := lastIndex(Pairs(parent), step.Key); at >= 0 && !step.InList && Pairs(parent)[at].Line > 0 {
			return Pairs(parent)[at].Line
		}
	}
	if n == nil {
		return 1
	}
	return n.Line
}

// Match returns the paths that pattern's wildcards expand to. If it finds a
// node of the wrong type, the path ends there, for Lookup to report.
func Match(n *yaml.Node, pattern Path) []Path {
	at := slices.IndexFunc(pattern, func(s Step) bool { return s.Each })
	if at < 0 {
		return []Path{pattern}
	}
	prefix, rest := pattern[:at], pattern[at+1:]
	parent, problem := Lookup(n, prefix)
	var paths []Path
	visit := func(path Path, child *yaml.Node) {
		for _, below := range Match(child, rest) {
			paths = append(paths, path.Join(below...))
		}
	}
	switch {
	case parent == nil && problem != nil:
		paths = append(paths, prefix)
	case IsNull(parent):
	case pattern[at].InList && Is(parent, yaml.SequenceNode):
		for i, item := range Items(parent) {
			visit(prefix.Item(i), item)
		}
	case pattern[at].InList:
		paths = append(paths, prefix.Item(0))
	case Is(parent, yaml.MappingNode):
		for key, value := range Entries(parent) {
			visit(prefix.Key(Text(key)), value)
		}
	default:
		paths = append(paths, prefix.Key(""))
	}
	return paths
}
