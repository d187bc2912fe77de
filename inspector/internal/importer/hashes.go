package importer

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/internal/field"
)

func scoreHashes(h *head, opts *Options) int {
	line := hashLine{opts: opts}
	return h.count(line.parse)
}

// A hashLine is a frame number and a checksum: bare, as in "120 9f3a11c2", or
// labelled, as in "frame 120: crc=9f3a11c2 seed=7", with any other pairs.
type hashLine struct {
	opts   *Options
	frame  int64
	names  []string
	values []scalar
	hash   []byte
	tokens []token
	plan   *plan
}

// A token is a word, and whether = or : follows it.
type token struct {
	text   []byte
	labels bool
}

func (h *hashLine) parse(line []byte) bool {
	if before, comment, found := bytes.Cut(line, []byte(" # ")); found && len(comment) > 0 && comment[0] > '9' {
		line = before
	}
	if h.split(line); h.bare() || h.labelled() {
		return true
	}
	if rest := withoutStamp(line); len(rest) < len(line) {
		// A logger's name may follow. A long checksum tells the line from "size: 640 480".
		const longHash = 8
		if h.split(rest); len(h.tokens) == 3 && h.tokens[0].labels && len(h.tokens[2].text) >= longHash && h.tokens[0].text[0] > '9' {
			h.tokens = h.tokens[1:]
		}
		return h.bare() || h.labelled()
	}
	// Seconds or milliseconds since 1970 may come first.
	const epochDigits = 10
	if len(h.tokens) == 3 && len(h.tokens[0].text) >= epochDigits && isDigits(h.tokens[0].text) {
		h.tokens = h.tokens[1:]
		return h.bare()
	}
	return false
}

func isDigits(p []byte) bool {
	return len(p) > 0 && !slices.ContainsFunc(p, func(c byte) bool { return c-'0' >= 10 })
}

var separators = func() (set [256]bool) {
	for _, c := range []byte(" \t,;:=|#[]()<>\"'") {
		set[c] = true
	}
	return set
}()

func (h *hashLine) split(line []byte) {
	h.tokens, h.names, h.values, h.hash = h.tokens[:0], h.names[:0], h.values[:0], nil
	for i := 0; i < len(line); {
		start := i
		for i < len(line) && !separators[line[i]] {
			i++
		}
		t := token{text: line[start:i]}
		for ; i < len(line) && separators[line[i]]; i++ {
			t.labels = t.labels || line[i] == '=' || line[i] == ':'
		}
		if len(t.text) > 0 && string(t.text) != "-" {
			h.tokens = append(h.tokens, t)
		}
	}
}

func (h *hashLine) number(text []byte) bool {
	var s scalar
	if len(text) == 0 || scanNumber(text, &s) != len(text) {
		return false
	}
	var ok bool
	h.frame, ok = s.whole()
	return ok
}

// isChecksum accepts hex, or the negative decimal that a signed hash prints as.
func isChecksum(text []byte) bool {
	return isHex(cutHexPrefix(text)) || text[0] == '-' && isDigits(text[1:])
}

func (h *hashLine) bare() bool {
	if len(h.tokens) != 2 || !h.number(h.tokens[0].text) || !isChecksum(h.tokens[1].text) {
		return false
	}
	h.setHash(h.tokens[1].text)
	return true
}

func (h *hashLine) setHash(text []byte) {
	h.names, h.values, h.hash = append(h.names[:0], "hash"), append(h.values[:0], textScalar(text)), cutHexPrefix(text)
}

// maxTokens is more words than a line about one checksum has.
const maxTokens = 256

func (h *hashLine) labelled() bool {
	if len(h.tokens) > maxTokens {
		return false
	}
	rest, ok := h.afterFrame()
	if !ok {
		return false
	}
	if len(rest) == 1 && isChecksum(rest[0].text) {
		h.setHash(rest[0].text)
		return true
	}
	hashes := 0
	for i := 0; i+1 < len(rest); i++ {
		name, value := strings.ToLower(string(rest[i].text)), rest[i+1].text
		if field.IsHash(name) && isChecksum(value) {
			hashes++
		} else if !rest[i].labels {
			continue
		}
		h.names, h.values = append(h.names, name), append(h.values, parseWord(value))
		i++
	}
	// A lone checksum is the frame's hash, whatever the line calls it.
	if i := slices.IndexFunc(h.names, field.IsHash); hashes == 1 {
		h.names[i], h.hash = "hash", cutHexPrefix(h.values[i].text)
	}
	return hashes > 0
}

// afterFrame finds "frame 120", "F120" or a leading "120", and returns the other tokens from there on.
func (h *hashLine) afterFrame() ([]token, bool) {
	for i, t := range h.tokens {
		word := bytes.TrimRight(t.text, "0123456789")
		switch number := t.text[len(word):]; {
		case !h.isFrameWord(word):
		case len(number) > 0 && h.number(number):
			return h.tokens[i+1:], true
		case len(number) == 0 && i+1 < len(h.tokens) && h.number(h.tokens[i+1].text):
			if i+2 == len(h.tokens) && i >= 2 {
				return h.tokens[i-2 : i], true // the checksum came first
			}
			return h.tokens[i+2:], true
		}
	}
	if len(h.tokens) >= 3 && h.number(h.tokens[0].text) && field.IsHash(string(h.tokens[1].text)) {
		return h.tokens[1:], true
	}
	return nil, false
}

func (h *hashLine) isFrameWord(word []byte) bool {
	if h.opts.FrameKey != "" {
		return bytes.EqualFold(word, []byte(h.opts.FrameKey))
	}
	return slices.ContainsFunc([]string{"frame", "tick", "turn", "step", "f"}, func(w string) bool {
		return len(w) == len(word) && strings.EqualFold(string(word), w)
	})
}

func readHashes(b *builder) error {
	h := hashLine{opts: b.opts}
	shortest := math.MaxInt
	for {
		line, ok := b.in.next()
		if !ok {
			return nil
		}
		if line = tidy(line); isComment(line) {
			continue
		}
		switch ok := h.parse(line); {
		case b.in.open && b.records > 0 && (ok && h.hash != nil && len(h.hash) < shortest && shortest >= minCutHash || !ok && h.beginsRecord(line)):
			b.cut(b.in.line)
		case !ok:
			b.skip(line)
		default:
			if h.hash != nil {
				shortest = min(shortest, len(h.hash))
			}
			if err := h.addTo(b); err != nil {
				return atLine(b.in.line, err)
			}
		}
	}
}

// addTo lets further pairs mean what columns do, so that object=ship names an object.
func (h *hashLine) addTo(b *builder) error {
	if len(h.names) == 1 {
		return b.add(h.frame, ownRecord, 0, 0, h.names, h.values)
	}
	h.names = append(h.names, b.opts.frameKey())
	h.values = append(h.values, parseWord(strconv.AppendInt(nil, h.frame, 10)))
	if h.plan == nil || !slices.Equal(h.plan.names, h.names) {
		h.plan = b.plan(slices.Clone(h.names))
	}
	return b.row(h.plan, h.values)
}

// minCutHash is the length from which a last checksum that is shorter than
// every other, and has no line end, is taken as cut rather than as different.
const minCutHash = 4

// beginsRecord says whether a line that did not parse could be the start of one that would.
func (h *hashLine) beginsRecord(line []byte) bool {
	if h.split(withoutStamp(line)); len(h.tokens) == 0 {
		return true
	}
	_, labelled := h.afterFrame()
	return labelled || len(h.tokens) <= 2 && (h.number(h.tokens[0].text) || h.isFrameWord(h.tokens[0].text))
}
