package importer

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/dandyscope/dandyscope/inspector/internal/token"
)

// A text is a window on UTF-8 input in which every line ends in \n, however it was saved.
type text struct {
	r       io.Reader
	buf     []byte // buf[pos:] is unread
	pos     int
	eof     bool
	err     error
	afterCR bool

	line int  // number of the line last returned
	open bool // that line had no line end, so a crash may have cut it
}

// newText returns an empty window of a size, which grows to hold any one line.
func newText(size int) *text { return &text{buf: make([]byte, 0, size), eof: true} }

// reset goes on to another piece of text, whose lines are counted on from the last.
func (t *text) reset(r io.Reader) {
	*t = text{r: r, buf: t.buf[:0], line: t.line}
	t.fill()
	if bytes.HasPrefix(t.buf, byteOrderMark) {
		t.pos = len(byteOrderMark)
	}
}

var byteOrderMark = []byte("\xef\xbb\xbf")

func (t *text) unread() []byte { return t.buf[t.pos:] }

// fill reads on, keeping what is unread, and says whether there may be more to
// look at. It invalidates slices returned earlier.
func (t *text) fill() bool {
	if t.eof {
		return false
	}
	kept := t.unread()
	if len(kept) > MaxLine {
		t.eof, t.err = true, overLimit("a line or record is longer than %s", byteCount(MaxLine))
		return false
	}
	if len(kept) > cap(t.buf)/2 {
		t.buf = make([]byte, 0, min(4*cap(t.buf), MaxLine+headSize))
	}
	t.buf, t.pos = append(t.buf[:0], kept...), 0
	for len(t.buf) < cap(t.buf) && !t.eof {
		free := t.buf[len(t.buf):cap(t.buf)]
		n, err := t.r.Read(free)
		t.buf = t.buf[:len(t.buf)+t.mendLineEnds(free[:n])]
		if t.eof = err != nil; t.eof && !errors.Is(err, io.EOF) {
			t.err = err
		}
	}
	return t.err == nil
}

// mendLineEnds turns \r\n and a lone \r into \n in place, and returns the new length.
func (t *text) mendLineEnds(p []byte) int {
	if len(p) == 0 {
		return 0
	}
	rest, n := p, 0
	if t.afterCR && p[0] == '\n' {
		rest = p[1:]
	}
	t.afterCR = p[len(p)-1] == '\r'
	for {
		i := bytes.IndexByte(rest, '\r')
		if i < 0 {
			if len(rest) == len(p) {
				return len(p)
			}
			return n + copy(p[n:], rest)
		}
		n += copy(p[n:], rest[:i])
		p[n] = '\n'
		n++
		rest = bytes.TrimPrefix(rest[i+1:], []byte{'\n'})
	}
}

// next returns the next line without its end. After the last, t.err says whether reading failed.
func (t *text) next() ([]byte, bool) {
	for t.err == nil {
		rest := t.unread()
		i := bytes.IndexByte(rest, '\n')
		switch {
		case i > MaxLine:
			t.eof, t.err = true, overLimit("a line or record is longer than %s", byteCount(MaxLine))
		case i >= 0:
			t.pos += i + 1
			t.line++
			return rest[:i], true
		case !t.fill() && t.err == nil:
			// A file system that crashed pads the file with zeros.
			rest = bytes.TrimRight(t.unread(), "\x00\x1a")
			t.pos = len(t.buf)
			if len(rest) == 0 {
				return nil, false
			}
			t.line++
			t.open = true
			return rest, true
		}
	}
	return nil, false
}

// tidy removes what terminals and editors put around a line's content.
func tidy(line []byte) []byte {
	if bytes.IndexByte(line, 0x1b) >= 0 {
		line = withoutColours(line)
	}
	if len(line) > 0 && line[0] > ' ' && line[0] < utf8.RuneSelf && line[len(line)-1] > ' ' && line[len(line)-1] < utf8.RuneSelf {
		return line
	}
	return bytes.TrimSpace(bytes.Trim(bytes.TrimPrefix(line, byteOrderMark), "\x00"))
}

func withoutColours(line []byte) []byte {
	plain := make([]byte, 0, len(line))
	for i := 0; i < len(line); i++ {
		if line[i] != 0x1b || i+1 == len(line) || line[i+1] != '[' {
			plain = append(plain, line[i])
			continue
		}
		for i += 2; i < len(line) && (line[i] < '@' || line[i] > '~'); {
			i++
		}
	}
	return plain
}

// isComment is true of a tidied line that is blank or a comment. A # may also
// begin a number, a row of a map or the heading of a frame.
func isComment(line []byte) bool {
	if len(line) == 0 || line[0] != '#' {
		return len(line) == 0 || bytes.HasPrefix(line, []byte("//")) || bytes.HasPrefix(line, []byte("```"))
	}
	rest := bytes.TrimLeft(line, "#")
	if len(rest) > 0 && rest[0] != ' ' && rest[0] != '\t' && rest[0] != '!' && (rest[0]|0x20)-'a' >= 26 {
		return false
	}
	if bytes.HasSuffix(rest, []byte("#")) && len(bytes.Trim(rest, "# -=*")) > 0 && !bytes.ContainsFunc(rest, unicode.IsLetter) {
		return false
	}
	word, number, _ := bytes.Cut(bytes.Trim(rest, "# :"), []byte(" "))
	return !token.IsDigits(number) || counterRank(string(word)) < rankUsual
}

func isASCII(p []byte) bool {
	for _, c := range p {
		if c >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// canonical returns p as composed UTF-8, so that a name is the same from every
// system. It reports whether p had to be read as Windows-1252.
func canonical(p []byte) (text []byte, legacy bool) {
	if isASCII(p) {
		return p, false
	}
	if utf8.Valid(p) {
		return norm.NFC.Bytes(p), false
	}
	for _, c := range p {
		r := charmap.Windows1252.DecodeByte(c)
		if r == utf8.RuneError {
			r = rune(c) // the five unassigned bytes must stay distinct
		}
		text = utf8.AppendRune(text, r)
	}
	return text, true
}

const longestExcerpt = 60

// excerpt shortens a piece of the user's file for a message.
func excerpt(p []byte) string {
	if len(p) <= longestExcerpt {
		return string(p)
	}
	return strings.ToValidUTF8(string(p[:longestExcerpt]), "") + "…"
}
