//go:build !js

package harness

import (
	"fmt"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// appendRecord spells a record as a line of the protocol.
func appendRecord(line []byte, r *trace.Record, isEvent bool, from int) []byte {
	line = append(line, '{')
	switch {
	case isEvent:
		line = append(appendText(append(appendText(append(line, `"event":`...), r.Name), `,"object":`...), r.Object), ',')
	case r.Name != "":
		line = append(appendText(append(line, `"object":`...), r.Name), ',')
	case len(r.Bits) == from:
		return line[:len(line)-1]
	}
	for i := from; i < len(r.Bits); i++ {
		line = append(appendText(line, keyOf(r.Shape.Fields[i])), ':')
		switch v := r.Value(i); v.Kind {
		case trace.Text:
			line = appendText(line, v.Text)
		case trace.Absent:
			line = append(line, "null"...)
		default:
			line = append(line, v.String()...)
		}
		line = append(line, ',')
	}
	return append(line[:len(line)-1], '}', '\n')
}

// keyOf keeps a field's name from being read as one of JSON Lines' own keys.
func keyOf(f trace.Field) string {
	if f.Note {
		return "@" + f.Name
	}
	for _, key := range [...]string{"frame", "tick", "object", "event", "task"} {
		if strings.EqualFold(f.Name, key) {
			return "." + f.Name
		}
	}
	if strings.HasPrefix(f.Name, "@") || strings.HasPrefix(f.Name, ".") {
		return "." + f.Name
	}
	return f.Name
}

// appendText quotes text for JSON. A byte that is no UTF-8 stays apart from every other, which encoding/json would lose.
func appendText(line []byte, text string) []byte {
	line = append(line, '"')
	for i, c := range text {
		switch {
		case c == '"' || c == '\\':
			line = append(line, '\\', byte(c))
		case c < ' ':
			line = fmt.Appendf(line, `\u%04x`, c)
		case c == '\ufffd' && !strings.HasPrefix(text[i:], "\ufffd"):
			line = fmt.Appendf(line, `\\x%02x`, text[i])
		default:
			line = append(line, string(c)...)
		}
	}
	return append(line, '"')
}
