package importer

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// scorePairs yields to hash lines, so that "frame 5: took=3ms" among them stays
// skipped, unless the log also names its objects in so many words.
func scorePairs(h *head, opts *Options) int {
	line, named := pairLine{opts: opts}, false
	score := h.count(func(text []byte) bool {
		if line.parse(text) != pairRecord {
			return false
		}
		named = named || line.namesSubject() && !(&hashLine{opts: opts}).parse(text)
		return slices.ContainsFunc(line.values, func(s scalar) bool { return s.isNumber() })
	})
	switch hashes := scoreHashes(h, opts); {
	case hashes == 0 || score == 0:
		return score
	case named:
		return max(score, hashes+1)
	default:
		return 0
	}
}

// A pairLine is what a print statement makes of a record, such as
// "[12:00:01] frame 7: ship pos=(1.5, 2) hp: 3".
type pairLine struct {
	opts    *Options
	frame   []byte // the digits of the line's own frame, or of its heading's
	heading []byte
	names   []string
	values  []scalar
	subject []byte // the words between the frame and the first pair
	words   []byte // the words after that
}

type pairKind uint8

const (
	pairNothing pairKind = iota
	pairHeading          // a frame alone, to which the lines below belong
	pairRecord
)

func (l *pairLine) parse(line []byte) pairKind {
	l.names, l.values, l.subject, l.words = l.names[:0], l.values[:0], l.subject[:0], l.words[:0]
	before, frame, after := cutFrame(line, l.opts)
	switch {
	case frame == nil && len(l.heading) == 0:
		return pairNothing
	case frame == nil:
		frame, after = l.heading, withoutStamp(line)
	case len(before) > 0:
		l.scan(withoutStamp(before), "", 0)
		l.subject, l.words = l.subject[:0], l.words[:0] // a logger's name
	}
	if l.frame = frame; before != nil && len(l.heading) > 0 {
		l.heading = append(l.heading[:0], frame...)
	}
	l.scan(after, "", 0)
	switch {
	case len(l.names) > 0:
		return pairRecord
	case before != nil && len(l.subject) == 0:
		l.heading = append(l.heading[:0], frame...)
		return pairHeading
	default:
		return pairNothing
	}
}

// cutFrame finds "frame 7", "frame=7" or "Frame #7". Without one, all three are nil.
func cutFrame(line []byte, opts *Options) (before, number, after []byte) {
	for _, key := range opts.frameKeys() {
		for i := 0; i+len(key) < len(line); i++ {
			if line[i]|0x20 != key[0]|0x20 || i > 0 && isNameByte(line[i-1]) || !bytes.EqualFold(line[i:i+len(key)], []byte(key)) {
				continue
			}
			rest := bytes.TrimLeft(line[i+len(key):], " \t=:#")
			after = bytes.TrimLeft(bytes.TrimPrefix(rest, []byte("-")), "0123456789")
			number = rest[:len(rest)-len(after)]
			if isDigits(bytes.TrimPrefix(number, []byte("-"))) && (len(after) == 0 || !isNameByte(after[0])) {
				return line[:i], number, after
			}
		}
	}
	return nil, nil, nil
}

func isNameByte(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c == '.' || c >= 0x80
}

// maxLabel is longer than any name, and keeps the search for one from rereading a long line.
const maxLabel = 256

// cutLabel takes "name =" or "name:" off the front of text.
func cutLabel(text []byte) (name, rest []byte) {
	n := 0
	for n < min(len(text), maxLabel) && (isNameByte(text[n]) || n == 0 && text[0] == '@' || n > 0 && (text[n] == '-' || text[n] == '[' || text[n] == ']')) {
		n++
	}
	rest = bytes.TrimLeft(text[n:], " \t")
	if n == 0 || text[0]-'0' < 10 || len(rest) == 0 || rest[0] != '=' && rest[0] != ':' || len(rest) > 1 && rest[1] == rest[0] {
		return nil, text
	}
	return text[:n], bytes.TrimLeft(rest[1:], " \t")
}

// maxPairDepth is how deep brackets are opened. What lies deeper is compared as text.
const maxPairDepth = 4

// scan reads the pairs and words of text. Within brackets, prefix is the name before them.
func (l *pairLine) scan(text []byte, prefix string, depth int) {
	start, elements := len(l.names), 0
	// Where blanks follow the commas of a list, a comma without one may be a decimal mark.
	tight := depth > 0 && !bytes.ContainsAny(text, " ;")
	for len(l.names) <= MaxFields {
		if text = bytes.TrimLeft(text, " \t,;:|)]}"); len(text) == 0 {
			return
		}
		name, rest := cutLabel(text)
		next, _ := cutLabel(rest)
		switch {
		case name != nil && (next != nil || len(rest) == 0) && bytes.IndexByte(text[:len(text)-len(rest)], ':') >= 0:
			l.word(name, len(l.names) == start && depth == 0) // "ship: x=1"
			text = rest
		case name != nil && next != nil && isBlank(text[len(text)-len(rest)-1]):
			l.add(prefix+string(name), textScalar(nil)) // "name= x=1"
			text = rest
		case name != nil:
			text = l.value(prefix+string(name), rest, depth, tight)
		case depth > 0:
			text = l.value(prefix+strconv.Itoa(elements), text, depth, tight)
			elements++
		case closers[text[0]] != 0:
			text = text[1:]
		default:
			n := max(1, bareLength(text, false))
			if open := bytes.IndexAny(text[:n], "([{"); open > 0 {
				if inner, _ := cutLabel(text[open+1:]); inner != nil {
					n = open // "ship(x=1)"
				}
			}
			l.word(bytes.TrimRight(text[:n], ":"), len(l.names) == start)
			text = text[n:]
		}
	}
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

// word keeps what is neither a name nor a value, so that no difference is lost. Rules and arrows carry nothing.
func (l *pairLine) word(word []byte, leads bool) {
	if !slices.ContainsFunc(word, func(c byte) bool { return c != '.' && isNameByte(c) }) {
		return
	}
	to := &l.words
	if leads {
		to = &l.subject
	}
	*to = appendWord(*to, word)
}

func appendWord(words, word []byte) []byte {
	if len(words) > 0 && len(word) > 0 {
		words = append(words, ' ')
	}
	return append(words, word...)
}

var closers = [256]byte{'(': ')', '[': ']', '{': '}', '<': '>', '"': '"', '\'': '\''}

// value reads the value that text begins with, and returns what follows it.
func (l *pairLine) value(name string, text []byte, depth int, tight bool) []byte {
	n := enclosedLength(text)
	switch {
	case n < 0:
		l.add(name, textScalar(text))
		return nil
	case n == 0:
		n = bareLength(text, tight)
		l.add(name, parseWord(text[:n]))
	case text[0] == '"' || text[0] == '\'':
		l.add(name, textScalar(text[1:n-1]))
	case depth == maxPairDepth || n == 2:
		l.add(name, textScalar(text[:n]))
	default:
		l.scan(text[1:n-1], name+".", depth+1)
	}
	return text[n:]
}

// enclosedLength measures the quoted or bracketed text at the front. It is 0 if
// there is none, and -1 if it never closes.
func enclosedLength(text []byte) int {
	if len(text) == 0 || closers[text[0]] == 0 {
		return 0
	}
	open := 1
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case closers[text[0]]:
			if open--; open == 0 {
				return i + 1
			}
		case text[0]:
			open++
		}
	}
	return -1
}

// bareLength ends a word at a blank, a separator or a bracket that it did not
// open. Unless tight, a comma before a digit is part of it, so 1,5 stays text.
func bareLength(text []byte, tight bool) int {
	open := 0
	for i, c := range text {
		switch c {
		case '(', '[', '{':
			open++
		case ')', ']', '}':
			if open--; open < 0 {
				return i
			}
		case ',':
			if tight || i+1 == len(text) || text[i+1]-'0' >= 10 && text[i+1] != '-' {
				return i
			}
		case ' ', '\t', ';', '|':
			return i
		}
	}
	return len(text)
}

func (l *pairLine) add(name string, value scalar) {
	l.names, l.values = append(l.names, name), append(l.values, value)
}

// namesSubject says whether a pair names the record's object, event or task.
func (l *pairLine) namesSubject() bool {
	return slices.ContainsFunc(l.names, func(name string) bool {
		return slices.ContainsFunc([]string{"object", "event", "task", l.opts.Key}, func(key string) bool { return strings.EqualFold(name, key) })
	})
}

// columns completes the record with its frame and its words. Beside an id,
// as in "moved id=3 x=1", the leading words are a part of the object's name.
func (l *pairLine) columns() {
	switch id := slices.IndexFunc(l.names, namesObjects); {
	case l.namesSubject():
		l.words = appendWord(l.subject, l.words)
		l.subject = nil // words has its array now
	case len(l.subject) > 0:
		if id >= 0 {
			l.subject = appendWord(l.subject, l.values[id].text)
		}
		l.add("object", textScalar(l.subject))
	}
	if len(l.words) > 0 {
		l.add("text", textScalar(l.words))
	}
	l.add(l.opts.frameKey(), parseWord(l.frame))
}

// distinct numbers the repeats of a name, which would otherwise hide one another.
func distinct(names []string) []string {
	out, seen := slices.Clone(names), make(map[string]int, len(names))
	seen[names[len(names)-1]]++ // the frame keeps its name
	for i, name := range names[:len(names)-1] {
		if seen[name]++; seen[name] > 1 {
			out[i] += "#" + strconv.Itoa(seen[name])
		}
	}
	return out
}

func readPairs(b *builder) error {
	l, h := pairLine{opts: b.opts}, hashLine{opts: b.opts}
	var p *plan
	var planned []string
	for {
		line, ok := b.in.next()
		if !ok {
			return nil
		}
		if line = tidy(line); isComment(line) {
			continue
		}
		var err error
		switch kind := l.parse(line); {
		case len(l.names) > MaxFields:
			err = overLimit("a record has more than %d fields", MaxFields)
		case kind == pairRecord:
			if l.columns(); !slices.Equal(planned, l.names) {
				planned = append(planned[:0], l.names...)
				p = b.plan(distinct(planned))
			}
			err = b.row(p, l.values)
		case kind == pairHeading:
		case h.parse(line):
			err = h.addTo(b)
		default:
			b.skip(line)
		}
		if err != nil {
			return atLine(b.in.line, err)
		}
	}
}
