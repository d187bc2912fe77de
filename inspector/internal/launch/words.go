//go:build !js

package launch

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/internal/diff"
)

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Line returns a command as it would be typed to a POSIX shell.
func Line(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// Quote indents each line of what a command printed on a line of its own, in a form that is safe for a terminal.
func Quote(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		fmt.Fprintf(&b, "\n  %s", diff.Printable(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")))
	}
	return b.String()
}
