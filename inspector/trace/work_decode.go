package trace

import "math"

// A workDecoder reads the work of one chunk's frames in order.
type workDecoder struct {
	strings []string
	layouts []*Layout
	history workHistory
	num     [numberColumns]cursor
	str     [stringColumns]stringCursor
	words   int
}

// decodeWork reads a whole work section.
func decodeWork(section []byte, frames, lanes int) ([]Work, error) {
	in := cursor{data: section}
	d := &workDecoder{strings: readStrings(&in)}
	for i := range d.num {
		d.num[i].data = in.nested()
	}
	for i := range d.str {
		d.str[i].data = in.nested()
	}
	d.readLayouts()
	works := make([]Work, frames)
	for i := range works {
		d.next(&works[i])
		if in.bad || d.bad() {
			return nil, errMalformed
		}
		if err := works[i].check(lanes); err != nil {
			return nil, err
		}
	}
	return works, nil
}

func (d *workDecoder) bad() bool {
	bad := false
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

func (d *workDecoder) next(w *Work) {
	count := func(col int) int { return d.rows(&d.num[colCounts], &d.num[col], rowWords) }
	w.Tasks = list[Task](count(colOrdinal))
	n := count(colStart)
	w.Spans = Spans{list[int64](n), list[int64](n), list[int32](n), list[uint32](n), list[uint16](n), list[SpanKind](n)}
	w.Deps = list[Dep](count(colDepAfter))
	w.Accesses = list[Access](count(colAddr))
	w.Regions = list[Region](count(colRare))
	w.Hazards = list[Hazard](count(colRare))
	w.Counters = list[Counter](count(colRare))

	d.tasks(w.Tasks)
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
	var ordinal int32
	for i := range tasks {
		ordinal += int32(d.num[colOrdinal].int())
		tasks[i] = Task{
			Kind:    d.str[colKind].get(d.strings),
			Object:  d.str[colObject].get(d.strings),
			Detail:  d.str[colDetail].get(d.strings),
			Ordinal: ordinal,
			Round:   int32(d.num[colRound].int()),
			Store:   uint32(d.num[colStore].uint()),
			Lane:    uint16(d.num[colTaskLane].uint()),
		}
	}
}

const kindMask = 1<<kindBits - 1

func (d *workDecoder) spans(s *Spans) {
	var task int32
	for i := range s.Start {
		place := d.num[colSpanPlace].uint()
		s.Lane[i], s.Kind[i] = uint16(place>>kindBits), SpanKind(place&kindMask)
		task += int32(d.num[colSpanTask].int())
		end := &d.history.laneEnd[byte(s.Lane[i])]
		s.Start[i] = *end + d.num[colStart].int()
		*end = s.Start[i] + int64(d.num[colLength].uint())
		s.Task[i], s.End[i], s.Bytes[i] = task, *end, uint32(d.num[colBytes].uint())
	}
}

func (d *workDecoder) deps(deps []Dep) {
	var after int32
	var before [1 << kindBits]int32
	for i := range deps {
		after += int32(d.num[colDepAfter].int())
		code := d.num[colDepBefore].int()
		kind := DepKind(code & kindMask)
		before[kind] += int32(code >> kindBits)
		deps[i] = Dep{before[kind], after, kind}
	}
}

func (d *workDecoder) accesses(accesses []Access) {
	var task int32
	for i := range accesses {
		task += int32(d.num[colAccessTask].int())
		place, size := d.num[colAccessPlace].uint(), uint32(d.num[colSize].uint())
		op := Op(place & kindMask)
		addr := d.history.addrFor(op, size)
		*addr += uint32(d.num[colAddr].int())
		accesses[i] = Access{Range{*addr, size, uint16(place >> kindBits)}, task, op}
	}
}

func (d *workDecoder) regions(regions []Region) {
	rare, elements := &d.num[colRare], &d.str[colElement]
	for i := range regions {
		r := &regions[i]
		r.Range, r.Name = rare.bytes(), d.name(rare)
		r.Layout = d.layouts[rare.upTo(len(d.layouts)-1)]
		r.Objects = list[string](d.rows(rare, &elements.cursor, 2))
		for j := range r.Objects {
			r.Objects[j] = elements.get(d.strings)
		}
	}
}
