package diff

import (
	"fmt"
	"regexp"
	"strings"
)

// compileGlobs joins patterns into one expression, or nil for none. A star
// crosses dots and slashes, since names are not paths. A pattern also matches
// all that is nested under what it names: vel covers vel.x.
func compileGlobs(patterns []string) (*regexp.Regexp, error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	patterns = withListsSplit(patterns)
	for _, p := range patterns {
		if _, err := regexp.Compile(globExpression(p)); err != nil {
			return nil, fmt.Errorf("%q is not a glob: use *, ? and [a-z]", p)
		}
	}
	return regexp.Compile(globsExpression(patterns))
}

func globsExpression(patterns []string) string {
	var choices []string
	for _, p := range patterns {
		// pos[0] is a usual field name, so a pattern also stands for its own text.
		choices = append(choices, regexp.QuoteMeta(p), globExpression(p))
	}
	return `(?s)^(?:` + strings.Join(choices, "|") + `)(?:\..*)?$`
}

// withListsSplit adds the parts of "time,dt". The commas of a name such as "Draw(int, int)" are its own.
func withListsSplit(patterns []string) (all []string) {
	for _, p := range patterns {
		if all = append(all, p); strings.Contains(p, ",") && !strings.ContainsAny(p, " ([<\\") {
			all = append(all, strings.Split(p, ",")...)
		}
	}
	return all
}

func globExpression(glob string) string {
	var b strings.Builder
	for i := 0; i < len(glob); i++ {
		class, _, closed := strings.Cut(glob[i+1:], "]")
		switch c := glob[i]; {
		case c == '*':
			b.WriteString(".*")
		case c == '?':
			b.WriteString(".")
		case c == '[' && closed && strings.TrimLeft(class, "!^") != "":
			i += len(class) + 1
			b.WriteByte('[')
			if class[0] == '!' || class[0] == '^' {
				b.WriteByte('^')
				class = class[1:]
			}
			b.WriteString(regexp.QuoteMeta(class) + "]")
		case c == '\\' && i+1 < len(glob):
			i++
			fallthrough
		default:
			b.WriteString(regexp.QuoteMeta(glob[i : i+1]))
		}
	}
	return b.String()
}
