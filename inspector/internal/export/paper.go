package export

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/internal/field"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// Paper writes the paper's text log. A game that logs the paper's events gets
// those rows alone. Any other run gets a row for every event and, marked
// [STATE], for every object and each frame's own fields.
func Paper(ctx context.Context, out *bufio.Writer, s Source, isGame bool) error {
	var p []byte
	rows := 0
	err := s.each(ctx, out, false, func(f *trace.Frame, _ *trace.Work) {
		if isGame {
			p = AppendPaperRows(p[:0], f)
		} else {
			p = appendAllRows(p[:0], f)
		}
		rows += len(p)
		_, _ = out.Write(p)
	})
	if err == nil && rows == 0 && s.Totals.Spans > 0 && !isGame {
		return errors.New("it has only spans, which a text log cannot hold; export it to jsonl, csv or chrome")
	}
	return err
}

// AppendPaperRows appends a frame's CREATE, DELETE and ID events, spaced as the paper printed them.
func AppendPaperRows(p []byte, f *trace.Frame) []byte {
	for i := range f.Events {
		if e := &f.Events[i]; e.Name == field.Create || e.Name == field.Delete || e.Name == field.Frameless {
			p = appendEvent(p, f.Number, e, false)
		}
	}
	return p
}

func appendAllRows(p []byte, f *trace.Frame) []byte {
	eachRecord(f, func(key string, r *trace.Record) {
		if key == "event" {
			p = appendEvent(p, f.Number, r, true)
			return
		}
		if len(r.Bits) == 0 && key == "" {
			return
		}
		p = fmt.Appendf(p, "F%d: [STATE]", f.Number)
		if r.Name != "" {
			p = append(append(p, " [NAME]"...), word(r.Name)...)
		}
		for i := range r.Bits {
			p = appendPair(append(p, ' '), r, i, "= ", true)
		}
		p = append(p, '\n')
	})
	return p
}

func appendEvent(p []byte, frame int64, e *trace.Record, exact bool) []byte {
	indent := len("[COORD]")
	if _, id := field.SplitNumber(e.Object); e.Name == field.Frameless && id != "" {
		start := len(p)
		p = fmt.Appendf(p, "[ID]%s  ", id)
		indent += len(p) - start
	} else {
		name := word(e.Name)
		if name != strings.ToUpper(name) && name[0] != '"' {
			name = strconv.Quote(name)
		}
		if p = fmt.Appendf(p, "F%d: %s", frame, name); e.Object != "" {
			p = append(append(p, "  [NAME]"...), word(e.Object)...)
		}
		p = append(p, '\n')
	}
	written := make([]bool, len(e.Bits))
	line := func(opening, equals string, separators []string, names ...string) {
		n := 0
		for i, f := range e.Fields() {
			if written[i] || names != nil && !slices.Contains(names, f.Name) {
				continue
			}
			if n == 0 {
				p = append(p, opening...)
			} else {
				p = append(p, separators[min(n, len(separators))-1]...)
			}
			p, written[i], n = appendPair(p, e, i, equals, exact), true, n+1
		}
		if n > 0 {
			p = append(p, '\n')
		}
	}
	line("[COORD]", "= ", []string{"  "}, "x", "y")
	line(strings.Repeat(" ", indent), "= ", []string{"  "}, "vx", "vy")
	line("[BULLET]", " = ", []string{", ", " "}, "tlv1", "tlv2", "llv1")
	line("[FIELDS]", "= ", []string{"  "})
	if e.Name == field.Frameless && p[len(p)-1] == '\n' {
		return p
	}
	return append(p, '\n')
}

// appendPair prints a float with the paper's %f, unless it must be exact and that would change it.
func appendPair(p []byte, r *trace.Record, i int, equals string, exact bool) []byte {
	f, v := r.Shape.Fields[i], r.Value(i)
	name := field.Escape(f)
	if name = word(name); name != strings.ToLower(name) && name[0] != '"' {
		name = strconv.Quote(name)
	}
	text, isText := spell(f.Name, v)
	if number, _ := v.Number(); isText {
		text = strconv.Quote(text)
	} else if (v.Kind == trace.Float32 || v.Kind == trace.Float64) && number-number == 0 {
		fixed := strconv.FormatFloat(number, 'f', 6, 64)
		if back, _ := strconv.ParseFloat(fixed, 64); !exact || back == number && len(fixed) < 24 {
			text = fixed
		}
	}
	return append(append(append(p, name...), equals...), text...)
}

// word quotes what the reader would not take as one word.
func word(text string) string {
	plain := text != "" && text[0] != '.' && !strings.Contains(text, "..") && !strings.ContainsFunc(text, func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.@-", r)
	})
	if plain {
		return text
	}
	return strconv.Quote(text)
}
