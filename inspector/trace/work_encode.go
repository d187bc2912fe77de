package trace

import (
	"errors"
	"math"
)

// The number columns of a work section, in their order in the file.
const (
	colCounts = iota // per frame, the number of rows of each sort
	colRare          // regions, hazards and counters, row by row
	colLayouts
	colOrdinal
	colRound
	colStore
	colTaskLane
	colSpanPlace // lane and kind
	colSpanTask
	colStart
	colLength
	colBytes
	colDepAfter
	colDepBefore // with the kind
	colAccessTask
	colAccessPlace // space and op
	colAddr
	colSize
	numberColumns
)

// The string columns, which follow them.
const (
	colKind = iota
	colObject
	colDetail
	colElement
	stringColumns
)

// kindBits is the room for a SpanKind, DepKind or Op beside another number.
const kindBits = 4

// workHistory is what the encoder and the decoder both remember, to predict from.
type workHistory struct {
	laneEnd [256]int64  // by lane: the end of its last span
	addr    [256]uint32 // by op and size: the last address, since a kind of task strides through an array
	sample  int64       // the time of the last counter
}

func (h *workHistory) addrFor(op Op, size uint32) *uint32 {
	return &h.addr[(size<<kindBits|uint32(op))*0x9E3779B1>>24]
}

// A workEncoder gathers the work section of one chunk.
type workEncoder struct {
	strings stringTable
	layouts map[*Layout]int
	history workHistory
	num     [numberColumns]column
	str     [stringColumns]stringColumn
	words   int

	// sources is a last, optional column: for each task that has one, the tasks since the previous such, and the text.
	sources     column
	sinceSource int
}

func (e *workEncoder) reset() {
	e.strings.reset()
	if e.layouts == nil {
		e.layouts = map[*Layout]int{}
	}
	clear(e.layouts)
	e.history, e.words, e.sources, e.sinceSource = workHistory{}, 0, e.sources[:0], 0
	for i := range e.num {
		e.num[i] = e.num[i][:0]
	}
	for i := range e.str {
		e.str[i].column = e.str[i].column[:0]
		e.str[i].chain.reset()
	}
}

func (e *workEncoder) add(w *Work) {
	for _, n := range [...]int{len(w.Tasks), w.Spans.Len(), len(w.Deps), len(w.Accesses), len(w.Regions), len(w.Hazards), len(w.Counters)} {
		e.num[colCounts].count(n)
		e.words += n * rowWords
	}
	e.tasks(w.Tasks, w.Sources)
	e.spans(&w.Spans)
	e.deps(w.Deps)
	e.accesses(w.Accesses)
	e.regions(w.Regions)
	rare := &e.num[colRare]
	for _, h := range w.Hazards {
		rare.bytes(h.Range)
		e.name(rare, h.Class)
		e.name(rare, h.Detail)
		rare.count(int(h.Task))
	}
	for _, c := range w.Counters {
		e.name(rare, c.Name)
		rare.int(c.Time - e.history.sample)
		rare.uint(math.Float64bits(c.Value))
		rare.count(int(c.Lane))
		e.history.sample = c.Time
	}
}

func (e *workEncoder) name(c *column, s string) { c.count(int(e.strings.id(s))) }

func (c *column) bytes(r Range) {
	c.uint(uint64(r.Addr))
	c.uint(uint64(r.Size))
	c.uint(uint64(r.Space))
}

func (e *workEncoder) tasks(tasks []Task, sources []string) {
	var ordinal int32
	for i := range tasks {
		t := &tasks[i]
		e.str[colKind].put(&e.strings, t.Kind)
		e.str[colObject].put(&e.strings, t.Object)
		e.str[colDetail].put(&e.strings, t.Detail)
		e.num[colOrdinal].int(int64(t.Ordinal - ordinal))
		e.num[colRound].int(int64(t.Round))
		e.num[colStore].uint(uint64(t.Store))
		e.num[colTaskLane].uint(uint64(t.Lane))
		ordinal = t.Ordinal
		if e.sinceSource++; i < len(sources) && sources[i] != "" {
			e.sources.count(e.sinceSource)
			e.name(&e.sources, sources[i])
			e.sinceSource = 0
		}
	}
}

func (e *workEncoder) spans(s *Spans) {
	var task int32
	for i, start := range s.Start {
		end := &e.history.laneEnd[byte(s.Lane[i])]
		e.num[colSpanPlace].uint(uint64(s.Lane[i])<<kindBits | uint64(s.Kind[i]))
		e.num[colSpanTask].int(int64(s.Task[i] - task))
		e.num[colStart].int(start - *end)
		e.num[colLength].uint(uint64(s.End[i] - start))
		e.num[colBytes].uint(uint64(s.Bytes[i]))
		task, *end = s.Task[i], s.End[i]
	}
}

func (e *workEncoder) deps(deps []Dep) {
	var after int32
	var before [1 << kindBits]int32
	for _, d := range deps {
		e.num[colDepAfter].int(int64(d.After - after))
		e.num[colDepBefore].int(int64(d.Before-before[d.Kind])<<kindBits | int64(d.Kind))
		after, before[d.Kind] = d.After, d.Before
	}
}

func (e *workEncoder) accesses(accesses []Access) {
	var task int32
	for _, a := range accesses {
		addr := e.history.addrFor(a.Op, a.Size)
		e.num[colAccessTask].int(int64(a.Task - task))
		e.num[colAccessPlace].uint(uint64(a.Space)<<kindBits | uint64(a.Op))
		e.num[colSize].uint(uint64(a.Size))
		e.num[colAddr].int(int64(int32(a.Addr - *addr)))
		task, *addr = a.Task, a.Addr
	}
}

func (e *workEncoder) regions(regions []Region) {
	rare := &e.num[colRare]
	for i := range regions {
		r := &regions[i]
		rare.bytes(r.Range)
		e.name(rare, r.Name)
		rare.count(e.layoutID(r.Layout))
		rare.count(len(r.Objects))
		e.words += 2 * len(r.Objects)
		for _, name := range r.Objects {
			e.str[colElement].put(&e.strings, name)
		}
	}
}

func (e *workEncoder) layoutID(l *Layout) int {
	id, ok := e.layouts[l]
	if ok || l == nil {
		return id
	}
	id = len(e.layouts) + 1
	e.layouts[l] = id
	e.words += rowWords * (1 + len(l.Members))
	out := &e.num[colLayouts]
	out.uint(uint64(l.Size))
	out.count(len(l.Members))
	for _, m := range l.Members {
		e.name(out, m.Name)
		out.uint(uint64(m.Offset))
		out.uint(uint64(m.Size))
		out.uint(uint64(m.Role))
	}
	return id
}

func (e *workEncoder) appendTo(out *column) {
	e.strings.appendTo(out)
	for _, c := range e.num {
		out.nest(c)
	}
	for i := range e.str {
		out.nest(e.str[i].column)
	}
	if len(e.sources) > 0 {
		out.nest(e.sources)
	}
}

// check reports whether every index in w points at something, so that no reader need look.
func (w *Work) check(lanes int) error {
	s := &w.Spans
	if n := s.Len(); len(s.End) != n || len(s.Task) != n || len(s.Bytes) != n || len(s.Lane) != n || len(s.Kind) != n {
		return errors.New("the columns of its spans differ in length")
	}
	tasks := uint32(len(w.Tasks))
	ok := true
	for i := range w.Tasks {
		ok = ok && int(w.Tasks[i].Lane) < lanes
	}
	for i, start := range s.Start {
		if s.End[i] < start {
			return errors.New("a span ends before it starts")
		}
		ok = ok && uint32(s.Task[i]+1) <= tasks && int(s.Lane[i]) < lanes && s.Kind[i] < 1<<kindBits
	}
	for _, d := range w.Deps {
		ok = ok && uint32(d.Before) < tasks && uint32(d.After) < tasks && d.Kind < 1<<kindBits
	}
	for _, a := range w.Accesses {
		ok = ok && uint32(a.Task) < tasks && a.Op < 1<<kindBits
	}
	for _, h := range w.Hazards {
		ok = ok && uint32(h.Task) < tasks
	}
	for _, c := range w.Counters {
		ok = ok && int(c.Lane) < lanes
	}
	if !ok {
		return errors.New("its work refers to a task, lane or kind that does not exist")
	}
	return nil
}
