package recipe

import (
	"fmt"
	"net/url"
	"strings"
)

// Text returns the recipe in a form that links, shells and chat programs leave
// alone: its settings as name.value joined by "~", with a byte that is not a
// letter, a digit or one of "-.,:/@" written as "_" and two hexadecimal digits.
// A capture is carried whole, in URL-safe base 64, as the setting "pad".
func (r Recipe) Text() string {
	if r.Capture != nil {
		r.Input = ""
	}
	var parts []string
	for _, s := range r.settings() {
		if encoded, inline := strings.CutPrefix(s.value, inlinePrefix); inline && s.name == "input" {
			parts = append(parts, "pad."+encoded)
		} else if s.name != "engine" || s.value != Task {
			parts = append(parts, s.name+"."+escape(s.value))
		}
	}
	if parts == nil {
		return "engine." + Task
	}
	return strings.Join(parts, "~")
}

func escape(value string) string {
	var b strings.Builder
	for _, c := range []byte(value) {
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte("-.,:/@", c) >= 0 {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "_%02x", c)
		}
	}
	return b.String()
}

// ParseText reads what [Recipe.Text] writes. It opens no file.
func ParseText(text string) (Recipe, error) {
	var list []setting
	for part := range strings.SplitSeq(strings.TrimSpace(text), "~") {
		name, value, ok := strings.Cut(part, ".")
		if ok && name == "pad" {
			list = append(list, setting{"input", inlinePrefix + value})
			continue
		}
		value, err := url.PathUnescape(strings.ReplaceAll(value, "_", "%"))
		if !ok || err != nil {
			return Recipe{}, fmt.Errorf("the recipe is damaged at %.40q: a setting reads like engine.seq", part)
		}
		list = append(list, setting{name, value})
	}
	return parse(list, nil)
}
