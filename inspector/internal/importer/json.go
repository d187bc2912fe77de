package importer

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dandyscope/dandyscope/inspector/internal/token"
)

// errShort means that the input ended inside a value: read on, or accept that it was cut.
var errShort = errors.New("the text ends inside a value")

// A leaf is one scalar of a flattened JSON value.
type leaf struct {
	scalar
	name       []byte // dotted path
	start, end int    // where the value's own text lies; equal for an empty array or object
}

// A flattener turns a JSON object into its leaves. It takes JSON as programs
// print it by hand: trailing commas, single or no quotes on keys, nan and hex.
type flattener struct {
	splits splitting
	lists  []objectList

	leaves      []leaf
	collections []collection // which are not among the leaves

	p     []byte
	i     int
	path  []byte
	arena []byte // holds names and unescaped strings until the next parse
}

// parse reads the value at the start of p and returns its length, or the offset of the fault.
func (f *flattener) parse(p []byte) (int, error) {
	f.p, f.i, f.leaves, f.path, f.arena = p, 0, f.leaves[:0], f.path[:0], f.arena[:0]
	f.collections = f.collections[:0]
	err := f.value(0)
	return f.i, err
}

// peek skips white space and returns the next byte.
func (f *flattener) peek() (byte, error) {
	for ; f.i < len(f.p); f.i++ {
		if c := f.p[f.i]; c > ' ' {
			return c, nil
		}
	}
	return 0, errShort
}

func (f *flattener) value(depth int) error {
	c, err := f.peek()
	if err != nil {
		return err
	}
	start := f.i
	switch c {
	case '{', '[':
		if depth > 0 {
			if taken, err := f.collect(); taken || err != nil {
				return err
			}
		}
		return f.members(depth+1, c+2) // each closer is two after its opener in ASCII
	case '"', '\'':
		s, err := f.quoted()
		if err != nil {
			return err
		}
		return f.add(textScalar(s), start, f.i)
	}
	word, err := f.word()
	if err != nil {
		return err
	}
	s := parseWord(word)
	if string(word) == "None" || string(word) == "nil" {
		s.kind = isNull
	}
	if s.kind == isText && !token.IsHex(cutHexPrefix(bytes.TrimPrefix(word, []byte("-")))) {
		f.i = start
		return f.unexpected("a value")
	}
	return f.add(s, start, f.i)
}

func (f *flattener) add(s scalar, start, end int) error {
	if len(f.arena) > MaxLine+maxNameBytes {
		return overLimit("a record's field names take more than %s", byteCount(maxNameBytes))
	}
	at := len(f.arena)
	f.arena = append(f.arena, f.path...)
	f.leaves = append(f.leaves, leaf{s, f.arena[at:], start, end})
	return nil
}

func (f *flattener) members(depth int, closer byte) error {
	if depth > MaxNesting {
		return overLimit("values are nested more than %d deep", MaxNesting)
	}
	f.i++
	outer := len(f.path)
	for n := 0; ; n++ {
		f.path = f.path[:outer]
		c, err := f.peek()
		if err == nil && n > 0 && c != closer {
			if c != ',' {
				return f.unexpected("a comma or " + string(closer))
			}
			f.i++
			c, err = f.peek()
		}
		if err != nil {
			return err
		}
		if c == closer {
			f.i++
			if n == 0 && depth > 1 {
				// An empty list must differ from a full one, not vanish.
				return f.add(textScalar([]byte{closer - 2, closer}), f.i, f.i)
			}
			return nil
		}
		if depth > 1 {
			f.path = append(f.path, '.')
		}
		if closer == ']' {
			f.path = strconv.AppendInt(f.path, int64(n), 10)
		} else if err := f.key(c); err != nil {
			return err
		}
		if err := f.value(depth); err != nil {
			return err
		}
	}
}

func (f *flattener) key(first byte) error {
	start := f.i
	read := f.word
	if first == '"' || first == '\'' {
		read = f.quoted
	}
	name, err := read()
	if err != nil {
		return err
	}
	c, err := f.peek()
	switch {
	case err != nil:
		return err
	case c != ':' && first-'0' < 10:
		f.i = start
		return errors.New("a number has a decimal comma, which JSON cannot hold; print it in the C locale")
	case c != ':' || f.i == start:
		return f.unexpected("a key and a colon")
	}
	f.i++
	f.path = append(f.path, name...)
	return nil
}

func endsWord(c byte) bool {
	return c <= ' ' || c == ',' || c == '}' || c == ']' || c == ':' || c == '"' || c == '{' || c == '['
}

func (f *flattener) word() ([]byte, error) {
	for start := f.i; f.i < len(f.p); f.i++ {
		if endsWord(f.p[f.i]) {
			return f.p[start:f.i], nil
		}
	}
	return nil, errShort
}

func (f *flattener) quoted() ([]byte, error) {
	quote, start, escaped := f.p[f.i], f.i+1, false
	for i := start; i < len(f.p); i++ {
		switch f.p[i] {
		case '\\':
			escaped = true
			i++
		case '\n':
			if len(bytes.TrimSpace(f.p[i:])) == 0 {
				return nil, errShort
			}
			return nil, errors.New("a string is not closed; were two lines written over each other?")
		case quote:
			f.i = i + 1
			if !escaped {
				return f.p[start:i], nil
			}
			at := len(f.arena)
			f.arena = appendUnescaped(f.arena, f.p[start:i])
			return f.arena[at:], nil
		}
	}
	return nil, errShort
}

// appendUnescaped keeps an escape that JSON does not know, as in an unescaped Windows path.
func appendUnescaped(dst, s []byte) []byte {
	for len(s) > 0 {
		if s[0] != '\\' || len(s) == 1 {
			dst, s = append(dst, s[0]), s[1:]
			continue
		}
		if i := bytes.IndexByte([]byte(`"'\/bfnrt`), s[1]); i >= 0 {
			dst, s = append(dst, "\"'\\/\b\f\n\r\t"[i]), s[2:]
			continue
		}
		r, size := unicodeEscape(s), 6
		if utf16.IsSurrogate(r) {
			if r, size = utf16.DecodeRune(r, unicodeEscape(s[6:])), 12; r == utf8.RuneError {
				r = -1
			}
		}
		if r < 0 {
			dst, s = append(dst, '\\'), s[1:]
			continue
		}
		dst, s = utf8.AppendRune(dst, r), s[size:]
	}
	return dst
}

// unicodeEscape returns the code of the \uXXXX that s begins with, or -1.
func unicodeEscape(s []byte) rune {
	if len(s) < 6 || s[0] != '\\' || s[1] != 'u' || !token.IsHex(s[2:6]) {
		return -1
	}
	code, _ := strconv.ParseUint(string(s[2:6]), 16, 16)
	return rune(code)
}

func (f *flattener) unexpected(want string) error {
	found, _, _ := bytes.Cut(f.p[f.i:], []byte{'\n'})
	return fmt.Errorf("expected %s at %q", want, excerpt(found))
}

// A jsonReader takes JSON values from a text, whether they lie one to a line,
// many to a line or one over many lines. Its text's line is the number of
// lines that lie wholly behind it.
type jsonReader struct {
	*text
	flattener
	layouts layouts
	last    []byte // the text of the object last read

}

// advance consumes n bytes.
func (r *jsonReader) advance(n int) {
	r.line += bytes.Count(r.unread()[:n], []byte{'\n'})
	r.pos += n
}

// skipSpace returns the next byte that is not white space, without consuming it.
func (r *jsonReader) skipSpace() (byte, bool) {
	for {
		for ; r.pos < len(r.buf); r.pos++ {
			c := r.buf[r.pos]
			if c > ' ' {
				return c, true
			}
			if c == '\n' {
				r.line++
			}
		}
		if !r.fill() {
			return 0, false
		}
	}
}

// object reads the object that is next into r.values and returns its layout.
// On an error nothing is consumed.
func (r *jsonReader) object() (*layout, error) {
	if l, n := r.layouts.match(r.unread()); l != nil {
		r.last = r.unread()[:n]
		r.pos += n
		r.line += l.lines
		return l, nil
	}
	for {
		n, err := r.parse(r.unread())
		switch {
		case err == nil:
			r.last = r.unread()[:n]
			l := r.layouts.learn(r.last, r.leaves)
			r.advance(n)
			return l, nil
		case !errors.Is(err, errShort):
			return nil, err
		case !r.fill():
			if r.err != nil {
				return nil, r.err
			}
			return nil, errShort
		}
	}
}
