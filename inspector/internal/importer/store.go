package importer

import (
	"cmp"
	"encoding/binary"
	"sort"
)

// A list grows by pages. A slice of millions would be copied as it grew, and
// its dead copies would take more memory than the log.
type list[T any] struct {
	pages [][]T
	n     int
}

const listPage = 1 << 12

func (l *list[T]) add(v T) {
	switch {
	case l.n == 0:
		l.pages = append(l.pages, nil)
	case l.n%listPage == 0:
		l.pages = append(l.pages, make([]T, 0, listPage))
	}
	last := &l.pages[len(l.pages)-1]
	*last = append(*last, v)
	l.n++
}

func (l *list[T]) at(i int) *T { return &l.pages[uint(i)/listPage][uint(i)%listPage] }

// A store keeps packed records in the order of the file, and finds them by
// frame. Nothing in it is indexed by a frame's number, so a huge one is free.
type store struct {
	pages      [][]byte
	batches    list[batch]
	disordered bool
	first      []uint32 // per frame, its first batch; set by index
}

// storePage is what a batch's 16-bit offsets reach. A longer record has a page to itself.
const storePage = 1 << 16

// A batch is consecutive records of one frame on one page.
type batch struct {
	frame       int64
	page        uint32 // shifted left by one; the low bit says that it continues the batch before
	first, last uint16 // where its first and last records begin
}

func (b *batch) continues() bool { return b.page&1 != 0 }

func (s *store) add(frame int64, record []byte) {
	need := binary.MaxVarintLen32 + len(record)
	if n := len(s.pages); n == 0 || len(s.pages[n-1])+need > storePage {
		s.pages = append(s.pages, make([]byte, 0, max(storePage, need)))
	}
	number := uint32(len(s.pages) - 1)
	page := &s.pages[number]
	at := uint16(len(*page))
	*page = append(binary.AppendUvarint(*page, uint64(len(record))), record...)

	next := batch{frame, number << 1, at, at}
	if s.batches.n > 0 {
		switch last := s.batches.at(s.batches.n - 1); {
		case last.frame != frame:
			s.disordered = s.disordered || frame < last.frame
		case last.page>>1 == number:
			last.last = at
			return
		default:
			next.page |= 1
		}
	}
	s.batches.add(next)
}

type byFrame struct{ *list[batch] }

func (l byFrame) Len() int      { return l.n }
func (l byFrame) Swap(i, j int) { *l.at(i), *l.at(j) = *l.at(j), *l.at(i) }
func (l byFrame) Less(i, j int) bool {
	a, b := l.at(i), l.at(j)
	if a.frame != b.frame {
		return a.frame < b.frame
	}
	return cmp.Or(cmp.Compare(a.page>>1, b.page>>1), cmp.Compare(a.first, b.first)) < 0
}

// index brings each frame's batches together.
func (s *store) index() {
	if s.disordered {
		sort.Sort(byFrame{&s.batches})
	}
	begins := func(i int) bool { return i == 0 || s.batches.at(i-1).frame != s.batches.at(i).frame }
	frames := 0
	for i := range s.batches.n {
		if begins(i) {
			frames++
		}
	}
	s.first = make([]uint32, 0, frames)
	for i := range s.batches.n {
		if begins(i) {
			s.first = append(s.first, uint32(i))
		}
	}
}

func (s *store) number(i int) int64 { return s.batches.at(int(s.first[i])).frame }

// A place is where a record lies.
type place struct {
	batch  uint32
	offset uint16
}

// records yields the records of the frame at position i.
func (s *store) records(i int) func(yield func(place, packed) bool) {
	return func(yield func(place, packed) bool) {
		frame := s.number(i)
		for n := int(s.first[i]); n < s.batches.n && s.batches.at(n).frame == frame; n++ {
			b := s.batches.at(n)
			page := s.pages[b.page>>1]
			for at := int(b.first); at <= int(b.last); {
				rest := packed(page[at:])
				size := int(rest.uint())
				if !yield(place{uint32(n), uint16(at)}, rest[:size]) {
					return
				}
				at = len(page) - len(rest) + size
			}
		}
	}
}

// dropBefore forgets the records of the frame at position i that lie before p.
func (s *store) dropBefore(i int, p place) {
	s.first[i] = p.batch
	s.batches.at(int(p.batch)).first = p.offset
}

// packed is the unread rest of a record. The builder wrote it, so it is not checked.
type packed []byte

func (p *packed) uint() uint64 {
	if c := (*p)[0]; c < 0x80 {
		*p = (*p)[1:]
		return uint64(c)
	}
	v, n := binary.Uvarint(*p)
	*p = (*p)[n:]
	return v
}

func (p *packed) int() int64 {
	u := p.uint()
	return int64(u>>1) ^ -int64(u&1)
}

func (p *packed) take(n int) []byte {
	taken := (*p)[:n]
	*p = (*p)[n:]
	return taken
}

// A value's tag is its kind, or for a decimal its places with tagDecimal.
const (
	tagDecimal  = 0x80
	tagNegative = 0x40
	// tagWide holds the digits of a double printed in full in 7 bytes, where a varint takes 8.
	tagWide = 0x20
)

func appendScalar(p []byte, s *scalar) []byte {
	tag := byte(s.kind)
	if s.kind == isDecimal {
		tag = tagDecimal | s.places
	}
	switch s.kind {
	case isInteger, isDecimal:
		if s.negative {
			tag |= tagNegative
		}
		if s.digits >= 1<<42 && s.digits < 1<<56 {
			return binary.LittleEndian.AppendUint64(p, s.digits<<8|uint64(tag|tagWide))
		}
		return binary.AppendUvarint(append(p, tag), s.digits)
	case isFloat:
		return binary.LittleEndian.AppendUint64(append(p, tag), s.digits)
	case isText:
		return appendText(append(p, tag), s.text)
	default:
		return append(p, tag)
	}
}

func appendText(p, text []byte) []byte {
	return append(binary.AppendUvarint(p, uint64(len(text))), text...)
}

func (p *packed) text() []byte { return p.take(int(p.uint())) }

func (p *packed) scalar() scalar {
	whole := *p
	tag := p.take(1)[0]
	s := scalar{kind: scalarKind(tag & maxPlaces), negative: tag&tagNegative != 0}
	if tag&tagDecimal != 0 {
		s.kind, s.places = isDecimal, tag&maxPlaces
	}
	switch s.kind {
	case isInteger, isDecimal:
		if tag&tagWide == 0 {
			s.digits = p.uint()
		} else {
			s.digits, *p = binary.LittleEndian.Uint64(whole)>>8, whole[8:]
		}
	case isFloat:
		s.digits = binary.LittleEndian.Uint64(p.take(8))
	case isText:
		s.text = p.text()
	default:
	}
	return s
}
