package trace

import (
	"math"
	"slices"
)

// keptBehind is how many frames before a wanted one are kept when reading turns backwards, so
// that going back through a chunk does not begin it again for every frame.
const keptBehind = 16

// A workChunk decodes a section's frames as they are asked for. Each depends on all before it, but
// passing over one needs no memory and no checking.
type workChunk struct {
	section []byte
	lanes   int
	works   []*Work
	decoder *workDecoder
	next    int // the frame that the decoder reads next
	passed  Work
}

func (c *workChunk) work(frame int) (*Work, error) {
	if c.works[frame] != nil {
		return c.works[frame], nil
	}
	first := frame
	if frame < c.next {
		first -= keptBehind
	}
	if frame < c.next || c.decoder == nil {
		c.decoder, c.next = newWorkDecoder(c.section), 0
	}
	for ; c.next <= frame; c.next++ {
		w := &c.passed
		if c.next >= first && c.works[c.next] == nil {
			w = new(Work)
		}
		var err error
		if c.decoder.next(w); c.decoder.bad() {
			err = errMalformed
		} else if w != &c.passed {
			if err = w.check(c.lanes); err == nil {
				c.works[c.next] = w
			}
		}
		if err != nil {
			c.decoder = nil
			return nil, err
		}
	}
	return c.works[frame], nil
}

// A workDecoder reads the work of one chunk's frames in order.
type workDecoder struct {
	in      cursor
	strings []string
	layouts []*Layout
	history workHistory
	num     [numberColumns]cursor
	str     [stringColumns]stringCursor
	words   int
	batch   [5][]uint64 // as many columns as a row has

	sources     cursor
	untilSource uint64 // counts tasks down to the next that has one; 0 if none has
}

func newWorkDecoder(section []byte) *workDecoder {
	d := &workDecoder{in: cursor{data: section}}
	d.strings = readStrings(&d.in)
	for i := range d.num {
		d.num[i].data = d.in.nested()
	}
	for i := range d.str {
		d.str[i].data = d.in.nested()
	}
	if d.in.more() {
		d.sources.data = d.in.nested()
		d.untilSource = d.sources.uint()
	}
	d.readLayouts()
	return d
}

func (d *workDecoder) bad() bool {
	bad := d.in.bad || d.sources.bad
	for i := range d.num {
		bad = bad || d.num[i].bad
	}
	for i := range d.str {
		bad = bad || d.str[i].bad
	}
	return bad
}

// rows reads a count of rows, each of which has a byte or more in the column of.
func (d *workDecoder) rows(in, of *cursor, words int) int {
	n := in.upTo(min(len(of.data)-of.at, (maxWords-d.words)/words))
	d.words += n * words
	return n
}

func (d *workDecoder) name(in *cursor) string { return d.strings[in.upTo(len(d.strings)-1)] }

func (c *cursor) bytes() Range {
	return Range{Addr: uint32(c.uint()), Size: uint32(c.uint()), Space: uint16(c.uint())}
}

func (d *workDecoder) readLayouts() {
	d.layouts = []*Layout{nil}
	for in := &d.num[colLayouts]; in.more(); {
		d.words += rowWords
		l := &Layout{Size: uint32(in.uint())}
		l.Members = list[Member](d.rows(in, in, rowWords))
		for i := range l.Members {
			l.Members[i] = Member{d.name(in), uint32(in.uint()), uint32(in.uint()), Role(in.uint())}
		}
		in.bad = in.bad || d.words > maxWords
		d.layouts = append(d.layouts, l)
	}
}

// list makes a slice, which is nil when empty, as it would be had nothing been appended.
func list[T any](n int) []T {
	if n == 0 {
		return nil
	}
	return make([]T, n)
}

// sized is a slice of n items to be overwritten, in the memory of an old one where there is one.
func sized[T any](old []T, n int) []T {
	if old == nil {
		return list[T](n)
	}
	return slices.Grow(old[:0], n)[:n]
}

// columns reads n rows of some columns. They hold until the next call.
func (d *workDecoder) columns(n int, columns ...int) *[5][]uint64 {
	for i, col := range columns {
		d.batch[i] = sized(d.batch[i], n)
		d.num[col].fill(d.batch[i])
	}
	return &d.batch
}

// next decodes one frame, and reuses w's memory.
func (d *workDecoder) next(w *Work) {
	count := func(col int) int { return d.rows(&d.num[colCounts], &d.num[col], rowWords) }
	w.Tasks = sized(w.Tasks, count(colOrdinal))
	s, n := &w.Spans, count(colStart)
	*s = Spans{sized(s.Start, n), sized(s.End, n), sized(s.Task, n), sized(s.Bytes, n), sized(s.Lane, n), sized(s.Kind, n)}
	w.Deps = sized(w.Deps, count(colDepAfter))
	w.Accesses = sized(w.Accesses, count(colAddr))
	w.Regions = sized(w.Regions, count(colRare))
	w.Hazards = sized(w.Hazards, count(colRare))
	w.Counters = sized(w.Counters, count(colRare))

	d.tasks(w.Tasks)
	w.Sources = d.taskSources(w.Sources[:0], len(w.Tasks))
	d.spans(&w.Spans)
	d.deps(w.Deps)
	d.accesses(w.Accesses)
	d.regions(w.Regions)
	rare := &d.num[colRare]
	for i := range w.Hazards {
		w.Hazards[i] = Hazard{rare.bytes(), d.name(rare), d.name(rare), int32(rare.uint())}
	}
	for i := range w.Counters {
		name := d.name(rare)
		d.history.sample += rare.int()
		w.Counters[i] = Counter{name, d.history.sample, math.Float64frombits(rare.uint()), uint16(rare.uint())}
	}
}

func (d *workDecoder) tasks(tasks []Task) {
	c := d.columns(len(tasks), colOrdinal, colRound, colStore, colTaskLane)
	ordinals, rounds, stores, lanes := c[0], c[1], c[2], c[3]
	var ordinal int32
	for i := range tasks {
		ordinal += int32(signed(ordinals[i]))
		tasks[i] = Task{
			Kind:    d.str[colKind].get(d.strings),
			Object:  d.str[colObject].get(d.strings),
			Detail:  d.str[colDetail].get(d.strings),
			Ordinal: ordinal,
			Round:   int32(signed(rounds[i])),
			Store:   uint32(stores[i]),
			Lane:    uint16(lanes[i]),
		}
	}
}

func (d *workDecoder) taskSources(sources []string, tasks int) []string {
	for i := 0; i < tasks && d.untilSource > 0; i++ {
		if d.untilSource--; d.untilSource > 0 {
			continue
		}
		sources = append(append(sources, make([]string, i-len(sources))...), d.name(&d.sources))
		if d.sources.more() {
			d.untilSource = d.sources.uint()
		}
	}
	return sources
}

const kindMask = 1<<kindBits - 1

func (d *workDecoder) spans(s *Spans) {
	c := d.columns(s.Len(), colSpanPlace, colSpanTask, colStart, colLength, colBytes)
	places, tasks, starts, lengths, bytes := c[0], c[1], c[2], c[3], c[4]
	var task int32
	for i, place := range places {
		s.Lane[i], s.Kind[i] = uint16(place>>kindBits), SpanKind(place&kindMask)
		task += int32(signed(tasks[i]))
		end := &d.history.laneEnd[byte(place>>kindBits)]
		s.Start[i] = *end + signed(starts[i])
		*end = s.Start[i] + int64(lengths[i])
		s.Task[i], s.End[i], s.Bytes[i] = task, *end, uint32(bytes[i])
	}
}

func (d *workDecoder) deps(deps []Dep) {
	c := d.columns(len(deps), colDepAfter, colDepBefore)
	var after int32
	var before [1 << kindBits]int32
	for i := range deps {
		after += int32(signed(c[0][i]))
		code := signed(c[1][i])
		kind := DepKind(code & kindMask)
		before[kind] += int32(code >> kindBits)
		deps[i] = Dep{before[kind], after, kind}
	}
}

func (d *workDecoder) accesses(accesses []Access) {
	c := d.columns(len(accesses), colAccessTask, colAccessPlace, colSize, colAddr)
	tasks, places, sizes, addrs := c[0], c[1], c[2], c[3]
	var task int32
	for i, place := range places {
		task += int32(signed(tasks[i]))
		op, size := Op(place&kindMask), uint32(sizes[i])
		addr := d.history.addrFor(op, size)
		*addr += uint32(signed(addrs[i]))
		// Field by field, since a whole Access would be built apart and copied.
		a := &accesses[i]
		a.Addr, a.Size, a.Space, a.Task, a.Op = *addr, size, uint16(place>>kindBits), task, op
	}
}

func (d *workDecoder) regions(regions []Region) {
	rare, elements := &d.num[colRare], &d.str[colElement]
	for i := range regions {
		r := &regions[i]
		r.Range, r.Name = rare.bytes(), d.name(rare)
		r.Layout = d.layouts[rare.upTo(len(d.layouts)-1)]
		r.Objects = sized(r.Objects, d.rows(rare, &elements.cursor, 2))
		for j := range r.Objects {
			r.Objects[j] = elements.get(d.strings)
		}
	}
}
