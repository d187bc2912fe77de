package trace

import (
	"math/bits"
	"slices"
	"sync"
)

// A stateDecoder reads the frames of one chunk in order.
type stateDecoder struct {
	strings []string
	shapes  []*Shape
	series  []series
	history []uint64
	chain   chain
	words   int

	order, masks, errors cursor
}

func (d *stateDecoder) open(section []byte, known *shapeSet) error {
	in := cursor{data: section}
	d.strings = readStrings(&in)
	shapes := cursor{data: in.nested()}
	d.order, d.masks, d.errors = cursor{data: in.nested()}, cursor{data: in.nested()}, cursor{data: in.nested()}
	d.shapes, d.series = append(d.shapes[:0], nil), append(d.series[:0], series{})
	d.history, d.words = d.history[:0], 0
	d.chain.reset()
	for total := 0; shapes.more(); {
		fields := make([]Field, shapes.upTo(MaxFields))
		for i := range fields {
			name := d.strings[shapes.upTo(len(d.strings)-1)]
			flags := shapes.upTo(int(Text)<<1 | 1)
			fields[i] = Field{name, Kind(flags >> 1), flags&1 != 0}
		}
		if total += rowWords + len(fields); total > maxWords {
			return errMalformed
		}
		d.shapes = append(d.shapes, known.intern(fields))
	}
	if in.bad || shapes.bad {
		return errMalformed
	}
	return nil
}

// next decodes one frame. It reuses f's lists, and takes the values from the end of arena.
func (d *stateDecoder) next(f *Frame, arena *[]uint64) error {
	objects, events := d.order.count(), d.order.count()
	if d.words += rowWords * (1 + objects + events); d.words > maxWords {
		return errMalformed
	}
	f.Objects = slices.Grow(f.Objects[:0], objects)[:objects]
	f.Events = slices.Grow(f.Events[:0], events)[:events]
	ok := d.record(&f.Own, arena)
	for _, list := range [...][]Record{f.Objects, f.Events} {
		for i := 0; ok && i < len(list); i++ {
			ok = d.record(&list[i], arena)
		}
	}
	if !ok || d.order.bad || d.masks.bad || d.errors.bad {
		return errMalformed
	}
	return nil
}

// arenaWords is the size of the slabs from which records take their values.
const arenaWords = 1 << 14

func (d *stateDecoder) record(r *Record, arena *[]uint64) bool {
	s := d.find()
	n := len(s.fields)
	if d.words += n; d.words > maxWords {
		return false
	}
	last, change := s.history(d.history)
	for group, mask := range d.masks.take((n + 7) / 8) {
		for ; mask != 0; mask &= mask - 1 {
			i := group*8 + bits.TrailingZeros8(mask)
			if i >= n {
				return false
			}
			change[i] += uint64(d.errors.int())
		}
	}
	if cap(*arena)-len(*arena) < n {
		*arena = make([]uint64, 0, max(arenaWords, 2*cap(*arena)))
	}
	from := len(*arena)
	*arena = (*arena)[:from+n]
	values := (*arena)[from : from+n : from+n]
	last, change = last[:len(values)], change[:len(values)]
	for i := range values {
		last[i] += change[i]
		values[i] = last[i]
	}
	s.settle(change)
	r.Name, r.Object, r.Shape, r.Bits, r.texts = s.name, s.object, s.shape, values, nil
	if s.hasText {
		r.texts = d.strings[1:len(d.strings):len(d.strings)]
		for i, f := range s.fields {
			if f.Kind == Text && values[i] >= uint64(len(d.strings)) {
				return false
			}
		}
	}
	return true
}

func (d *stateDecoder) find() *series {
	switch code := d.order.upTo(len(d.series) - 1 + codeKnown); code {
	case codeGuessed:
		d.chain.last = d.chain.guess()
	case codeNew:
		var key seriesKey
		key.name = d.strings[d.order.upTo(len(d.strings)-1)]
		key.object = d.strings[d.order.upTo(len(d.strings)-1)]
		key.shape = d.shapes[d.order.upTo(len(d.shapes)-1)]
		d.chain.learn(int32(len(d.series)))
		d.series = append(d.series, newSeries(key, &d.history))
	default:
		d.chain.learn(int32(code - codeKnown))
	}
	return &d.series[d.chain.last]
}

// A shapeSet gives equal shapes one address throughout a trace, so that readers
// can key what they work out about a shape by its pointer.
type shapeSet struct {
	mu     sync.Mutex
	shapes map[string]*Shape
	key    column
}

func (s *shapeSet) intern(fields []Field) *Shape {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.key = s.key[:0]
	for _, f := range fields {
		s.key.text(f.Name)
		s.key = append(s.key, byte(f.Kind), byte(BoolValue(f.Note).Bits))
	}
	shape := s.shapes[string(s.key)]
	if shape == nil {
		if s.shapes == nil {
			s.shapes = map[string]*Shape{}
		}
		// The key holds the names again, apart from the chunk's whole string table.
		key, in := string(s.key), cursor{data: s.key}
		for i := range fields {
			n := len(in.nested())
			fields[i].Name = key[in.at-n : in.at]
			in.take(2)
		}
		shape = &Shape{fields}
		s.shapes[key] = shape
	}
	return shape
}
