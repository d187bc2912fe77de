package importer

import (
	"bytes"
	"errors"
)

func scoreJSONL(h *head, opts *Options) int {
	n := h.count(func(line []byte) bool {
		i := bytes.IndexByte(line, '{')
		return i >= 0 && mentionsFrame(line[i:], opts)
	})
	// An indented file, or one without frames, is still JSON.
	if n == 0 && h.count(func(line []byte) bool { return bytes.HasPrefix(bytes.TrimLeft(line, "[ "), []byte("{")) }) > 0 {
		return 1
	}
	return n
}

// mentionsFrame says whether text has a frame's key, and so was meant as a record.
func mentionsFrame(text []byte, opts *Options) bool {
	lower := bytes.ToLower(text)
	for _, key := range opts.frameKeys() {
		key := bytes.ToLower([]byte(key))
		for rest := lower; ; {
			before, after, found := bytes.Cut(rest, key)
			if !found {
				break
			}
			if len(before) > 0 && !isWordByte(before[len(before)-1]) && bytes.HasPrefix(bytes.TrimLeft(after, `"' `), []byte(":")) {
				return true
			}
			rest = after
		}
	}
	return false
}

func readJSONL(b *builder) error {
	r := &jsonReader{text: b.in}
	for {
		c, ok := r.skipSpace()
		var err error
		switch {
		case !ok:
			return nil
		case c == '{':
			err = b.jsonRecord(r, true)
		case c == ',' || c == ']' || c == '[' && opensList(r.unread()):
			r.pos++ // the records may stand in one array
		default:
			err = b.jsonAfterPrefix(r)
		}
		if errors.Is(err, errShort) {
			b.cut(r.line + 1)
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// opensList tells the [ of an array of records from that of a timestamp.
func opensList(p []byte) bool {
	rest := bytes.TrimLeft(p[1:], " \t\n")
	return len(rest) == 0 || rest[0] == '{' || rest[0] == ']'
}

// jsonRecord reads the object that is next. One that cannot be read is an error
// if it may be a record, since leaving it out could hide a difference.
func (b *builder) jsonRecord(r *jsonReader, startsLine bool) error {
	line := r.line + 1
	l, err := r.object()
	if errors.Is(err, ErrTooLarge) {
		return atLine(line, err)
	}
	if err != nil {
		text := r.restOfLine()
		meant := mentionsFrame(text, b.opts) || startsLine && (len(text) < 2 || text[1] == '"')
		switch {
		case !meant:
			b.skipJSONLine(r)
			return nil
		case errors.Is(err, errShort):
			return err
		case r.eof && len(text) == len(bytes.TrimRight(r.unread(), "\x00")):
			return errShort
		}
		return atLine(line, err)
	}
	p, ok := l.plan.(*plan)
	if !ok {
		p = b.plan(l.names)
		l.plan = p
	}
	if err = b.row(p, r.layouts.values); err == nil {
		return nil
	}
	if !errors.Is(err, errNoFrame) {
		return atLine(line, err)
	}
	b.log.Skipped++
	b.tallyAt(line, "skipped %s without a frame", "line", nil)
	return nil
}

// restOfLine returns the text up to the next line end, without consuming it.
func (r *jsonReader) restOfLine() []byte {
	for {
		line, _, found := bytes.Cut(r.unread(), []byte{'\n'})
		if found {
			return line
		}
		if !r.fill() {
			return r.unread()
		}
	}
}

func (b *builder) skipJSONLine(r *jsonReader) {
	if line, ok := r.next(); ok {
		if line = tidy(line); !isComment(line) {
			b.skip(line)
		}
	}
}

// maxPrefixes allows for threads whose line ends came late, and bounds how often one line is searched.
const maxPrefixes = 64

// jsonAfterPrefix reads a record that follows a timestamp or a logger's tag, or skips a banner.
func (b *builder) jsonAfterPrefix(r *jsonReader) error {
	line := r.restOfLine()
	start := recordStart(line)
	if start < 0 || isComment(tidy(line)) {
		if plain := tidy(line); bytes.HasSuffix(plain, []byte("}")) && !isComment(plain) && mentionsFrame(plain, b.opts) && start < 0 && b.records > 0 {
			return atLine(r.line+1, errors.New("a record has lost its beginning; were two lines written over each other?"))
		}
		b.skipJSONLine(r)
		return nil
	}
	if r.prefixLine != r.line {
		r.prefixLine, r.prefixes = r.line, 0
	}
	if r.prefixes++; r.prefixes > maxPrefixes {
		return atLine(r.line+1, errors.New("records and other text are mixed without line ends; write a record to a line"))
	}
	r.pos += start
	return b.jsonRecord(r, false)
}

// recordStart finds the first brace that a key follows, passing over tags such as {main}.
func recordStart(line []byte) int {
	for at := 0; ; at++ {
		i := bytes.IndexByte(line[at:], '{')
		if i < 0 {
			return -1
		}
		at += i
		rest := bytes.TrimLeft(line[at+1:], " ")
		n := wordLength(rest)
		if len(rest) == 0 || rest[0] == '"' || rest[0] == '\'' || n > 0 && n < len(rest) && rest[n] == ':' && rest[0] > '9' {
			return at
		}
	}
}

func isWordByte(c byte) bool { return c-'0' < 10 || (c|0x20)-'a' < 26 || c == '_' }

func wordLength(p []byte) int {
	n := 0
	for n < len(p) && isWordByte(p[n]) {
		n++
	}
	return n
}
