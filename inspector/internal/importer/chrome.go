package importer

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Categories that an export gives to what Chrome's format has no word for.
const (
	// CategoryPrefix begins each. The rest names a kind of span, or is one of the two below.
	CategoryPrefix = "dandy."
	// FrameCategory spans a frame, and is no task.
	FrameCategory = CategoryPrefix + "frame"
	// RecordCategory is an instant whose arguments are a record of JSON Lines.
	RecordCategory = CategoryPrefix + "record"
)

// SpanKindNames are the categories of each [trace.SpanKind], after CategoryPrefix.
var SpanKindNames = []string{"run", "dma-in", "dma-out", "stall", "mail", "post", "instant", "async", "unfinished"}

var chromeSigns = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"traceEvents"\s*:|"ph"\s*:\s*"[a-zA-Z]"`)
})

func isChrome(h *head, opts *Options) bool {
	const sample = 32 << 10
	start := jsonStart(h.text)
	if start < 0 {
		return false
	}
	text := h.text[start:]
	if !bytes.Contains(text, []byte(`"traceEvents"`)) {
		// A record of JSON Lines may have a field named ph, but an event has no frame outside its arguments.
		text = text[:min(len(text), sample)]
		first, _, _ := bytes.Cut(text, []byte("}"))
		if first, _, _ = bytes.Cut(first, []byte(`"args"`)); mentionsFrame(first, opts.FrameKey) || mentionsFrame(first, "tick") {
			return false
		}
	}
	return chromeSigns().Match(text)
}

// jsonStart finds the first line that begins an object or a list of them, below any banner.
func jsonStart(text []byte) int {
	at := 0
	for line := range bytes.Lines(text) {
		rest := bytes.TrimLeft(text[at:at+len(line)], " \t")
		if start := at + len(line) - len(rest); len(rest) > 0 && (rest[0] == '{' || rest[0] == '[' && opensList(text[start:])) {
			return start
		}
		at += len(line)
	}
	return -1
}

// An eventPlan says where a layout has each part of an event, or -1.
type eventPlan struct {
	ph, name, cat, pid, tid, ts, dur int
	id, bindID, flowIn, flowOut, bp  int
	idIsLocal                        bool // it is unique only within its process
	argName, argFrame, argObject     int
	args                             []int
	argNames                         []string
	links                            []linkColumn
	record                           *schema
}

func newEventPlan(names []string) *eventPlan {
	find := func(wanted ...string) int {
		return slices.IndexFunc(names, func(n string) bool { return slices.Contains(wanted, n) })
	}
	p := &eventPlan{
		ph: find("ph"), name: find("name"), cat: find("cat"), pid: find("pid"), tid: find("tid"), ts: find("ts"), dur: find("dur"),
		id: find("id", "id2.local", "id2.global"), bindID: find("bind_id"), flowIn: find("flow_in"), flowOut: find("flow_out"), bp: find("bp"),
		argName: find("args.name"), argFrame: find("args.frame", "args.tick"), argObject: find("args.object"),
	}
	p.idIsLocal = p.id >= 0 && names[p.id] == "id2.local"
	for i, n := range names {
		arg, ok := strings.CutPrefix(n, "args.")
		if !ok {
			continue
		}
		p.args, p.argNames = append(p.args, i), append(p.argNames, arg)
		stem, _, indexed := strings.Cut(arg, ".")
		if kind := slices.Index([]string{linkRead: "reads", linkWrite: "writes", linkAfter: "after", linkAtomic: "atomic"}, stem); kind >= 0 {
			p.links = append(p.links, linkColumn{i, linkKind(kind), !indexed})
		}
	}
	return p
}

func readChrome(b *builder) error {
	c := newChromeReader(b)
	r := &c.json
	r.advance(max(jsonStart(r.unread()), 0))
	var err error
	if first, _ := r.skipSpace(); first == '{' && bytes.Contains(r.unread(), []byte(`"traceEvents"`)) {
		err = c.container()
	} else {
		err = c.events()
	}
	switch {
	case errors.Is(err, errShort):
		b.cut(r.line + 1)
	case err != nil:
		return atLine(r.line+1, err)
	}
	return c.finish()
}

// container reads the object form, passing over everything but its events.
func (c *chromeReader) container() error {
	r := &c.json
	r.pos++
	for {
		next, ok := r.skipSpace()
		switch {
		case !ok:
			c.warnf("the file's last brace is missing, so the program may have ended early")
			return nil
		case next == '}':
			return nil
		case next == ',':
			r.pos++
			continue
		case next != '"':
			return fmt.Errorf("expected a key at %q", excerpt(r.restOfLine()))
		}
		const key = `"traceEvents"`
		if len(r.unread()) < len(key) {
			r.fill()
		}
		isEvents := bytes.HasPrefix(r.unread(), []byte(key))
		if err := r.skipValue(); err != nil {
			return err
		}
		if next, ok = r.skipSpace(); !ok {
			return nil
		} else if next != ':' {
			return fmt.Errorf("expected a colon at %q", excerpt(r.restOfLine()))
		}
		r.pos++
		read := r.skipValue
		if isEvents {
			read = c.events
		}
		if err := read(); err != nil {
			return err
		}
	}
}

// skipValue passes over a value of any size without holding it.
func (r *jsonReader) skipValue() error {
	if _, ok := r.skipSpace(); !ok {
		return nil
	}
	depth, quoted, escaped := 0, false, false
	for {
		for ; r.pos < len(r.buf); r.pos++ {
			c := r.buf[r.pos]
			switch {
			case c == '\n':
				r.line++
			case escaped:
				escaped = false
			case quoted && c == '\\':
				escaped = true
			case c == '"':
				if quoted = !quoted; !quoted && depth == 0 {
					r.pos++
					return nil
				}
			case quoted:
			case c == '{' || c == '[':
				depth++
			case depth == 0 && (c == ',' || c == '}' || c == ']'):
				if c == ']' {
					return errors.New("a ] closes nothing")
				}
				return nil
			case c == '}' || c == ']':
				if depth--; depth == 0 {
					r.pos++
					return nil
				}
			}
		}
		if !r.fill() {
			return errShort
		}
	}
}

// events reads a list of events. The format allows the closing bracket to be missing, so that is no cut.
func (c *chromeReader) events() error {
	r := &c.json
	if next, _ := r.skipSpace(); next == '[' {
		r.pos++
	}
	for {
		next, ok := r.skipSpace()
		switch {
		case !ok:
			return nil
		case next == ',':
			r.pos++
		case next == ']':
			r.pos++
			return nil
		case next == '{':
			if err := c.event(); err != nil {
				return err
			}
		case isComment(tidy(r.restOfLine())):
			r.next()
		default:
			return fmt.Errorf("expected an event at %q", excerpt(r.restOfLine()))
		}
	}
}
