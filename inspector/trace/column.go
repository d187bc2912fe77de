package trace

import (
	"encoding/binary"
	"errors"
)

// errMalformed is content that passed its checksum and still makes no sense.
var errMalformed = errors.New("its content is malformed")

// A column is a series of varints being written.
type column []byte

func (c *column) uint(v uint64) {
	if v < 0x80 {
		*c = append(*c, byte(v))
		return
	}
	*c = binary.AppendUvarint(*c, v)
}

func (c *column) int(v int64) { c.uint(uint64(v<<1) ^ uint64(v>>63)) }

func (c *column) count(n int) { c.uint(uint64(n)) }

func (c *column) text(s string) {
	c.count(len(s))
	*c = append(*c, s...)
}

func (c *column) nest(inner []byte) {
	c.count(len(inner))
	*c = append(*c, inner...)
}

// A cursor reads a column. Past the end or after a bad value it yields zeros
// and sets bad, so that callers check once.
type cursor struct {
	data []byte
	at   int
	bad  bool
}

func (c *cursor) uint() uint64 {
	if c.at < len(c.data) && c.data[c.at] < 0x80 {
		c.at++
		return uint64(c.data[c.at-1])
	}
	v, n := binary.Uvarint(c.data[c.at:])
	if n <= 0 {
		c.bad = true
		return 0
	}
	c.at += n
	return v
}

// fill reads many numbers at once, which spares a call for each.
func (c *cursor) fill(values []uint64) {
	data, at := c.data, c.at
	for i := range values {
		switch {
		case at < len(data) && data[at] < 0x80:
			values[i] = uint64(data[at])
			at++
		case at+1 < len(data) && data[at+1] < 0x80:
			values[i] = uint64(data[at]&0x7f) | uint64(data[at+1])<<7
			at += 2
		default:
			c.at = at
			values[i] = c.uint()
			at = c.at
		}
	}
	c.at = at
}

func signed(u uint64) int64 { return int64(u>>1) ^ -int64(u&1) }

func (c *cursor) int() int64 { return signed(c.uint()) }

// upTo reads a number that may be limit at most.
func (c *cursor) upTo(limit int) int {
	v := c.uint()
	if limit < 0 || v > uint64(limit) {
		c.bad = true
		return 0
	}
	return int(v)
}

// count reads the number of items that follow, each of a byte or more.
func (c *cursor) count() int { return c.upTo(len(c.data) - c.at - 1) }

func (c *cursor) take(n int) []byte {
	if n > len(c.data)-c.at {
		c.bad = true
		return nil
	}
	c.at += n
	return c.data[c.at-n : c.at : c.at]
}

func (c *cursor) nested() []byte { return c.take(c.count()) }

func (c *cursor) more() bool { return c.at < len(c.data) && !c.bad }

// A stringTable numbers the distinct strings of one section. Number 0 is the empty string.
type stringTable struct {
	list []string
	ids  map[string]int32
}

func (t *stringTable) reset() {
	if t.ids == nil {
		t.ids = map[string]int32{}
	}
	clear(t.ids)
	t.list = append(t.list[:0], "")
}

func (t *stringTable) id(s string) int32 {
	if s == "" {
		return 0
	}
	id, ok := t.ids[s]
	if !ok {
		id = int32(len(t.list))
		t.ids[s], t.list = id, append(t.list, s)
	}
	return id
}

func (t *stringTable) appendTo(out *column) {
	out.count(len(t.list) - 1)
	for _, s := range t.list[1:] {
		out.text(s)
	}
}

func readStrings(in *cursor) []string {
	list := make([]string, 1+min(in.count(), maxWords/rowWords))
	from := in.at
	for range list[1:] {
		in.nested()
	}
	// One allocation holds the text of them all.
	all := string(in.data[from:in.at])
	again := cursor{data: in.data[from:in.at]}
	for i := range list[1:] {
		n := len(again.nested())
		list[i+1] = all[again.at-n : again.at]
	}
	return list
}

// A chain guesses the next number of a series to be the one that followed the
// last number before. Frames list much the same things in the same order, so a
// right guess saves both the bytes and the map lookup.
type chain struct {
	next []int32
	last int32
}

func (c *chain) reset() { c.next, c.last = c.next[:0], 0 }

func (c *chain) guess() int32 {
	if int(c.last) < len(c.next) {
		return c.next[c.last]
	}
	return 0
}

func (c *chain) learn(id int32) {
	for int(c.last) >= len(c.next) {
		c.next = append(c.next, 0)
	}
	c.next[c.last], c.last = id, id
}

// A stringColumn stores 0 for a right guess, and otherwise the string's number plus 1.
type stringColumn struct {
	column
	chain chain
}

func (c *stringColumn) put(table *stringTable, s string) {
	if id := c.chain.guess(); table.list[id] == s {
		c.chain.last = id
		c.uint(0)
		return
	}
	id := table.id(s)
	c.chain.learn(id)
	c.uint(uint64(id) + 1)
}

type stringCursor struct {
	cursor
	chain chain
}

func (c *stringCursor) get(table []string) string {
	if c.at < len(c.data) && c.data[c.at] == 0 { // as nearly always, and without a call
		c.at++
		c.chain.last = c.chain.guess()
	} else if code := c.upTo(len(table)); code == 0 {
		c.chain.last = c.chain.guess()
	} else {
		c.chain.learn(int32(code - 1))
	}
	return table[c.chain.last]
}
