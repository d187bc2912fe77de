package trace

import (
	"encoding/binary"
	"fmt"

	"github.com/cespare/xxhash/v2"
)

// flatFields are values, and a key that spells their names and kinds.
type flatFields struct {
	key    column
	values []Value
	// Fields past the limit are kept as one digest, in the field restField.
	rest    uint64
	hasRest bool
}

const restField = "(rest)"

// The flags of a field in a key.
const (
	flagNote  = 1 << iota
	flagFirst // it is the first of its argument
)

func (f *flatFields) reset() {
	f.key, f.values, f.rest, f.hasRest = f.key[:0], f.values[:0], 0, false
}

func (f *flatFields) add(name []byte, v Value, flags byte) {
	f.key.nest(name)
	f.key = append(f.key, byte(v.Kind), flags)
	f.values = append(f.values, v)
}

// fold adds a field to the digest of the rest.
func (f *flatFields) fold(name []byte, v Value) {
	var buffer [128]byte
	spelled := append(binary.AppendUvarint(buffer[:0], uint64(len(name))), name...)
	spelled = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(spelled, f.rest), v.Bits)
	f.rest, f.hasRest = xxhash.Sum64(append(append(spelled, byte(v.Kind)), v.Text...)), true
}

func digestValue(digest uint64) Value { return TextValue(fmt.Sprintf("%016x", digest)) }

// A flatShape is a key's shape, and where each value goes in it.
type flatShape struct {
	shape  *Shape
	places []int
}

// A shapeCache holds the shapes of the keys seen lately.
type shapeCache struct {
	shapes map[string]*flatShape
	bytes  int
}

// maxCachedKeys bounds the bytes of a shapeCache's keys, for a game whose lists keep changing in length.
const maxCachedKeys = 4 << 20

func (c *shapeCache) fill(r *Record, from *flatFields) {
	if from.hasRest {
		from.add([]byte(restField), digestValue(from.rest), 0)
	}
	s := c.shapes[string(from.key)]
	if s == nil {
		if c.shapes == nil || c.bytes > maxCachedKeys {
			c.shapes, c.bytes = map[string]*flatShape{}, 0
		}
		s = newFlatShape(from.key)
		c.shapes[string(from.key)] = s
		c.bytes += len(from.key)
	}
	r.Reset(s.shape)
	for i, v := range from.values {
		r.Set(s.places[i], v)
	}
}

// newFlatShape lets a later argument replace a field. Where one argument gives a name
// twice, as a struct does that hides an embedded field, the earlier gets another name.
func newFlatShape(key []byte) *flatShape {
	type use struct{ place, argument, hidden int }
	var fields []Field
	var places []int
	uses, argument := map[string]use{}, 0
	for in := (cursor{data: key}); in.more(); {
		name, flags := string(in.nested()), in.take(2)
		if flags[1]&flagFirst != 0 {
			argument++
		}
		u, taken := uses[name]
		if taken && u.argument == argument {
			u.hidden++
			fields[u.place].Name, taken = fmt.Sprintf("hidden(%s, %d)", name, u.hidden), false
		}
		if !taken {
			u.place, fields = len(fields), append(fields, Field{})
		}
		u.argument = argument
		uses[name] = u
		fields[u.place] = Field{name, Kind(flags[0]), flags[1]&flagNote != 0}
		places = append(places, u.place)
	}
	return &flatShape{NewShape(fields...), places}
}
