package importer

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A header is the row that names a table's columns.
type header struct {
	text    []byte // the line as it stands
	comma   byte
	names   []string
	frame   int
	stamped bool // every line begins with a logger's timestamp
}

// rowsBelowHeader is how far below the header the first record may lie, under units or rules.
const rowsBelowHeader = 4

// findHeader returns the first line that has a frame column and numbers under it.
func findHeader(text []byte, opts *Options) *header {
	var lines [][]byte
	for line := range bytes.Lines(text) {
		if line = tidyRow(line); len(bytes.TrimSpace(line)) > 0 {
			lines = append(lines, line)
		}
	}
	keys, tried := opts.frameKeys(), 0
	for i, line := range lines {
		lower := bytes.ToLower(line)
		if !slices.ContainsFunc(keys, func(key string) bool { return bytes.Contains(lower, []byte(strings.ToLower(key))) }) {
			continue
		}
		if tried++; tried > sampleLines {
			break // so many lines mention a frame that they are the records
		}
		below := lines[i+1 : min(i+1+rowsBelowHeader, len(lines))]
		for _, comma := range []byte("\t;,| ") {
			for _, stamped := range []bool{false, true} {
				if h := (&header{text: line, comma: comma, stamped: stamped}); h.parse(keys) && h.heads(below) {
					return h
				}
			}
		}
	}
	return nil
}

// tidyRow is tidy without the trimming, since a tab at either end is an empty cell.
func tidyRow(line []byte) []byte {
	if bytes.IndexByte(line, 0x1b) >= 0 {
		line = withoutColours(line)
	}
	return bytes.TrimSuffix(bytes.TrimPrefix(line, byteOrderMark), []byte{'\n'})
}

func (h *header) parse(keys []string) bool {
	var s splitter
	// numpy.savetxt and gnuplot write the header as a comment.
	cells, whole := s.split(h.content(bytes.TrimLeft(h.text, "#")), h.comma)
	for _, cell := range cells {
		word := parseWord(cell)
		if word.isNumber() && len(h.names) < 2 || h.comma == ' ' && bytes.ContainsAny(cell, "=:") {
			return false
		}
		h.names = append(h.names, string(withoutTextMark(cell)))
	}
	for _, key := range keys {
		if h.frame = slices.IndexFunc(h.names, func(n string) bool { return strings.EqualFold(n, key) }); h.frame >= 0 {
			return whole && len(cells) > 1
		}
	}
	return false
}

func (h *header) content(line []byte) []byte {
	if h.stamped {
		return withoutStamp(line)
	}
	return line
}

func (h *header) heads(below [][]byte) bool {
	var s splitter
	return len(below) == 0 && h.comma != ' ' || slices.ContainsFunc(below, func(line []byte) bool {
		cells, _ := s.split(h.content(line), h.comma)
		if len(cells) <= h.frame || h.comma == ' ' && len(cells) != len(h.names) {
			return false
		}
		cell := cells[h.frame]
		if h.frame == 0 {
			cell = withoutStamp(cell)
		}
		return len(cell) > 0 && len(bytes.TrimLeft(bytes.Map(narrow, cell), "-+0123456789.,eE \u00a0\u202f")) == 0
	})
}

func scoreTable(h *head, opts *Options) int {
	found := findHeader(h.text, opts)
	if found == nil {
		return 0
	}
	// A header says more than hash lines under it, and less than rows of JSON with commas in them.
	return 1 + h.count(func(line []byte) bool { return line[0] != '{' && bytes.IndexByte(line, found.comma) >= 0 })
}

// A splitter cuts a row into trimmed cells.
type splitter struct {
	cells [][]byte
	arena []byte
}

// split reports false if the row ends inside quotes. A comma of ' ' stands for any run of blanks.
func (s *splitter) split(row []byte, comma byte) ([][]byte, bool) {
	s.cells, s.arena = s.cells[:0], s.arena[:0]
	if comma == ' ' {
		row = bytes.TrimSpace(row)
	}
	for i := 0; len(s.cells) <= MaxFields; i++ {
		for i < len(row) && (row[i] == ' ' || row[i] == '\t' && comma != '\t') {
			i++
		}
		start := i
		var cell []byte
		if i < len(row) && row[i] == '"' {
			n := 0
			if cell, n = s.unquote(row[i:]); n == 0 {
				s.cells = append(s.cells, row[i:])
				return s.cells, false
			}
			i += n
		}
		closed := i
		for i < len(row) && row[i] != comma && (comma != ' ' || row[i] != '\t') {
			i++
		}
		if closed == start || len(bytes.TrimSpace(row[closed:i])) > 0 {
			cell = row[start:i]
		}
		if n := len(cell); n > 0 && (cell[n-1] <= ' ' || cell[0] <= ' ') {
			cell = bytes.Trim(cell, " \t\x00")
		}
		if s.cells = append(s.cells, cell); i >= len(row) {
			break
		}
	}
	return s.cells, true
}

// unquote returns the content and the length of the quoted text that p begins with.
func (s *splitter) unquote(p []byte) ([]byte, int) {
	from := len(s.arena)
	for i := 1; ; i++ {
		n := bytes.IndexByte(p[i:], '"')
		if n < 0 {
			return nil, 0
		}
		s.arena = append(s.arena, p[i:i+n]...)
		if i += n + 1; i == len(p) || p[i] != '"' {
			return s.arena[from:], i
		}
		s.arena = append(s.arena, '"')
	}
}

type tableReader struct {
	*builder
	*header
	splitter
	cells  cellReader
	plan   *plan
	values []scalar
	joined []byte
}

func readTable(b *builder) error {
	h := findHeader(b.in.unread(), b.opts)
	if h == nil {
		return errors.New("the table has no header")
	}
	h.text = bytes.Clone(h.text)
	r := tableReader{builder: b, header: h, plan: b.plan(h.names), values: make([]scalar, len(h.names))}
	r.cells.study(b.in.unread(), h)
	for headed := false; ; {
		line, ok := b.in.next()
		if !ok {
			return nil
		}
		line = tidyRow(line)
		first := b.in.line
		var err error
		switch {
		case bytes.Equal(line, h.text):
			// Logs that were joined repeat their header.
			headed, err = true, h.check()
		case isComment(bytes.TrimLeft(line, " \t")) && (!headed || !r.isRecord(line)):
		case !headed:
			if !bytes.HasPrefix(bytes.ToLower(line), []byte("sep=")) {
				b.skip(line)
			}
		default:
			err = r.row(line)
		}
		if err != nil {
			return atLine(first, err)
		}
	}
}

func (h *header) check() error {
	if len(h.names) > MaxFields {
		return overLimit("the table has more than %d columns", MaxFields)
	}
	seen := map[string]bool{}
	for _, name := range h.names {
		if seen[name] && name != "" {
			return fmt.Errorf("two columns are named %q", excerpt([]byte(name)))
		}
		seen[name] = true
	}
	return nil
}

// isRecord tells a row whose first cell begins with # from a comment.
func (r *tableReader) isRecord(line []byte) bool {
	cells, _ := r.split(line, r.comma)
	return r.frame > 0 && len(cells) == len(r.names) && isDigits(cells[r.frame])
}

// wholeRow reads on while the row is inside quotes.
func (r *tableReader) wholeRow(line []byte) ([][]byte, bool, error) {
	cells, whole := r.split(r.content(line), r.comma)
	if whole {
		return cells, true, nil
	}
	r.joined = append(r.joined[:0], r.content(line)...)
	for len(r.joined) <= MaxLine {
		more, ok := r.in.next()
		if !ok {
			if bytes.Count(r.joined, []byte{'\n'}) > 1 {
				return nil, false, errors.New("a quote is opened and never closed")
			}
			return nil, false, nil
		}
		// An even number of quotes leaves the row inside them.
		if r.joined = append(append(r.joined, '\n'), more...); bytes.Count(more, []byte{'"'})%2 == 1 {
			if cells, whole = r.split(r.joined, r.comma); whole {
				return cells, true, nil
			}
		}
	}
	return nil, false, overLimit("a quoted cell is longer than %s", byteCount(MaxLine))
}

func (r *tableReader) row(line []byte) error {
	first := r.in.line
	cells, whole, err := r.wholeRow(line)
	if err != nil {
		return err
	}
	if whole && !slices.ContainsFunc(cells, func(cell []byte) bool { return len(cell) > 0 }) {
		return nil
	}
	if !whole || r.in.open && len(cells) < len(r.names) && (len(cells) > 1 || isDigits(cells[0])) {
		r.cut(first)
		return nil
	}
	if r.in.line != first {
		line = r.joined
	}
	if ok, err := r.frameOf(cells); err != nil {
		return err
	} else if !ok {
		r.skip(line)
		return nil
	}
	for i := len(r.names); i < len(cells); i++ {
		if len(cells[i]) > 0 {
			return fmt.Errorf("the row has %d cells and the header %d; a cell that holds %q must be in quotes", len(cells), len(r.names), r.comma)
		}
	}
	if len(cells) < len(r.names) {
		r.tally("took the missing cells of %s as empty", "short row", line)
	}
	for i := range r.values {
		switch {
		case i == r.frame:
		case i >= len(cells):
			r.values[i] = scalar{kind: isAbsent}
		case r.names[i] == "" && len(cells[i]) > 0:
			r.tally("ignored %s in a column without a name", "cell", cells[i])
		default:
			if err := r.cells.read(cells[i], &r.values[i]); err != nil {
				return fmt.Errorf("column %q: %w", r.names[i], err)
			}
		}
	}
	return r.builder.row(r.plan, r.values)
}

// frameOf reads the frame's cell. It reports false for a row of units, totals or prose.
func (r *tableReader) frameOf(cells [][]byte) (bool, error) {
	i := r.frame
	if i >= len(cells) {
		return false, nil
	}
	v := &r.values[i]
	if err := r.cells.read(cells[i], v); err != nil {
		return false, err
	}
	if v.kind == isText && i == 0 {
		*v = parseWord(withoutStamp(cells[0]))
	}
	if !v.isNumber() && len(cells) == len(r.names) && r.records > 0 && r.hasNumbers(cells) && v.kind != isText {
		return false, fmt.Errorf("the row has values but no %s", r.names[i])
	}
	return v.isNumber(), nil
}

func (r *tableReader) hasNumbers(cells [][]byte) bool {
	return slices.ContainsFunc(cells, func(cell []byte) bool {
		s := parseWord(cell)
		return s.isNumber()
	})
}
