package finding

import (
	"strconv"
	"strings"
	"unicode"
)

// Printable escapes whatever in text a terminal would act on or hide,
// and "##[", which starts a command of GitHub Actions anywhere in a line.
func Printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return strings.ReplaceAll(b.String(), "##[", `##\x5b`)
}
