package importer

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/dandyscope/dandyscope/inspector/internal/field"
	"github.com/dandyscope/dandyscope/inspector/internal/token"
)

// A cellReader gives cells their meaning. Whether 1,234 is about one or about a
// thousand is settled by the numbers in the table that can be read only one way.
type cellReader struct {
	commas, points bool // that mark has been seen as a decimal mark
	semicolons     bool
}

type numberForms struct {
	either, comma, point *regexp.Regexp
}

var forms = sync.OnceValue(func() numberForms {
	const blank = `[ \x{a0}\x{202f}'’]`
	return numberForms{
		either: regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`),
		comma:  regexp.MustCompile(`^[-+]?(?:\d+,\d+(?:[eE][-+]?\d+)?|[1-9]\d{0,2}(?:(?:\.|` + blank + `)\d{3})+,\d+)$`),
		point:  regexp.MustCompile(`^[-+]?(?:\d+\.\d+(?:[eE][-+]?\d+)?|[1-9]\d{0,2}(?:(?:,|` + blank + `)\d{3})+\.\d+)$`),
	}
})

// studiedCells is how many numbers with a mark are looked at.
const studiedCells = 2000

func (c *cellReader) study(text []byte, h *header) {
	c.semicolons = h.comma == ';'
	_, text, _ = bytes.Cut(text, h.text)
	var s splitter
	studied := 0
	for line := range bytes.Lines(text) {
		cells, _ := s.split(h.content(tidyRow(line)), h.comma)
		for _, cell := range cells {
			if len(cells) != len(h.names) || !bytes.ContainsAny(cell, ".,") || forms().either.Match(cell) {
				continue
			}
			c.commas = c.commas || forms().comma.Match(cell)
			c.points = c.points || forms().point.Match(cell)
			if studied++; studied == studiedCells {
				return
			}
		}
	}
}

func (c *cellReader) read(cell []byte, s *scalar) error {
	if len(cell) == 0 {
		*s = scalar{kind: isAbsent}
		return nil
	}
	n := scanNumber(cell, s)
	switch {
	case n == len(cell):
		if s.kind == isDecimal && s.places == 3 && c.commas && !c.points && forms().either.Match(cell) {
			*s = respell(cell, 0)
		}
	case n > 0 && cell[len(cell)-1]-'0' < 10:
		return c.readMarked(cell, s)
	case cell[0] == '\'':
		*s = textScalar(withoutTextMark(cell))
	case hasWideDigits(cell):
		var folded scalar
		err := c.read(bytes.Map(narrow, cell), &folded)
		if *s = textScalar(cell); folded.isNumber() {
			*s, s.text = folded, cell
		}
		return err
	default:
		*s = parseWord(cell)
	}
	return nil
}

// narrow maps full-width signs and digits, and the minus of Nordic locales, to ASCII.
func narrow(r rune) rune {
	switch {
	case r == '−':
		return '-'
	case r >= '＋' && r <= '９':
		return r - '＋' + '+'
	default:
		return r
	}
}

func hasWideDigits(cell []byte) bool {
	first, _ := utf8.DecodeRune(cell)
	return narrow(first) != first
}

// readMarked reads what begins and ends like a number, and has more in it than a point.
func (c *cellReader) readMarked(cell []byte, s *scalar) error {
	mark := bytes.IndexByte(cell, ',')
	switch plain := mark > 0 && token.IsDigits(bytes.TrimPrefix(cell[:mark], []byte("-"))) && token.IsDigits(cell[mark+1:]); {
	case plain && c.commas && !c.points:
		*s = respell(cell, ',') // the usual case, which needs no expression
	case mark > 0 && forms().either.Match(cell):
		switch {
		case c.points && !c.commas:
			*s = respell(cell, 0)
		case !c.points && (c.commas || c.semicolons):
			*s = respell(cell, ',')
		default:
			return fmt.Errorf("%q may have a decimal comma or a thousands comma; write numbers without thousands marks, and with a point", cell)
		}
	case mark > 0 && forms().comma.Match(cell) && (c.semicolons || !c.points):
		*s = respell(cell, ',')
	case forms().point.Match(cell):
		*s = respell(cell, '.')
	default:
		*s = parseWord(cell)
	}
	return nil
}

// respell reads a number whose decimal mark is given, dropping all other marks. It keeps the cell as its text.
func respell(cell []byte, decimal byte) scalar {
	plain := make([]byte, 0, 32)
	for _, c := range cell {
		if c == decimal {
			plain = append(plain, '.')
		} else if strings.IndexByte("0123456789+-eE", c) >= 0 {
			plain = append(plain, c)
		}
	}
	s := parseWord(plain)
	s.text = cell
	return s
}

// TextCell returns text as a table holds it. As in a spreadsheet, an
// apostrophe marks text that would otherwise be a formula, a number or nothing.
// Blanks at its end are kept by two more. Text with control codes, which a
// terminal would obey and a line end would part, follows it quoted as in Go.
func TextCell(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return "'" + strconv.Quote(text)
	}
	if needsClosing([]byte(text)) {
		return "'" + text + "''"
	}
	if needsTextMark([]byte(text)) {
		return "'" + text
	}
	return text
}

func needsClosing(text []byte) bool {
	return len(bytes.TrimRight(text, " \t\x00")) < len(text) || bytes.HasSuffix(text, []byte("''"))
}

func needsTextMark(text []byte) bool {
	if len(text) == 0 || text[0] <= ' ' || text[0] == '\'' || field.LooksLikeFormula(string(text[:1])) {
		return true
	}
	var number scalar
	return scanNumber(text, &number) > 0 || hasWideDigits(text) || parseWord(text).kind != isText
}

// withoutTextMark undoes TextCell, and leaves alone an apostrophe that it would not have written.
func withoutTextMark(cell []byte) []byte {
	text, marked := bytes.CutPrefix(cell, []byte("'"))
	if marked && bytes.HasPrefix(text, []byte(`"`)) {
		if inner, err := strconv.Unquote(string(text)); err == nil && strings.ContainsFunc(inner, unicode.IsControl) {
			return []byte(inner)
		}
	}
	if inner, closed := bytes.CutSuffix(text, []byte("''")); marked && closed && needsClosing(inner) {
		return inner
	}
	if marked && needsTextMark(text) {
		return text
	}
	return cell
}
