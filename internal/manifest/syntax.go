package manifest

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

const (
	noBreakSpace = "\u00a0"

	renderFirst = "this looks like an unrendered template; render it first, " +
		"as in helm template CHART | podplace rewrite"
	retypeSpaces = "this line has a no-break space, as text copied from a web page does; type an ordinary space instead"
)

// A cause is a pattern that is likely why a text does not parse, and what to do about it.
type cause struct {
	pattern *regexp.Regexp
	remedy  string
	// near is true if the pattern is harmless elsewhere, so it counts only near the line that the parser reports.
	near bool
}

var causes = sync.OnceValue(func() []cause {
	const keyword = `(?:if|range|with|include|template|define|toYaml|tpl)\b`
	return []cause{
		{regexp.MustCompile(`(?m)(?:^|[ \t])\{\{(?:-| ?(?:[.$/]|` + keyword + `))`), renderFirst, false},
		{regexp.MustCompile("(?m)^```"), "this line is a Markdown fence; remove it", false},
		{regexp.MustCompile(`(?m)(?:^ *|[:-])` + noBreakSpace), retypeSpaces, false},
		{regexp.MustCompile(`(?m)^[ \t]*/[/*]`), "JSON has no comments; remove this one", true},
		{regexp.MustCompile(`(?m)^ *\t+[^\s"{}\[\]]`), "this line is indented with a tab; use spaces", true},
	}
})

// syntaxError adds the likely cause to the parser's message.
func syntaxError(text []byte, err error) error {
	line, message := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if place, rest, _ := strings.Cut(message, ": "); strings.HasPrefix(place, "line ") {
		line, _ = strconv.Atoi(strings.TrimPrefix(place, "line "))
		message = rest
	}
	invalid := func(line int, remedy string) error {
		return &Error{line, fmt.Sprintf("not valid YAML or JSON (%s); %s", message, remedy)}
	}
	switch {
	case strings.Contains(message, "max depth"):
		return tooDeep(line)
	case strings.Contains(message, "UTF-8"):
		return invalid(line, "save the file as UTF-8")
	case strings.Contains(message, "control characters"):
		return invalid(line, `save the file as UTF-8, and write any such character in double quotes, as in "\u007f"`)
	}
	const maxBytes, maxMatches, maxDistance = 1 << 20, 100, 2
	text = text[:min(len(text), maxBytes)]
	for _, c := range causes() {
		for _, match := range c.pattern.FindAllIndex(text, maxMatches) {
			if at := countLines(text[:match[1]]) + 1; !c.near || max(at-line, line-at) <= maxDistance {
				return invalid(at, c.remedy)
			}
		}
	}
	return invalid(line, "fix the syntax at or just after this line")
}
