package importer

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A task is one span on its way into the store.
type task struct {
	start, end   int64
	name, object uint32
	lane         uint16
	kind         trace.SpanKind
	detail       []byte
	links        []link
}

type linkKind uint8

const (
	linkRead   linkKind = iota // to a name
	linkWrite                  // to a name
	linkAfter                  // to the name of other tasks of the frame
	linkAtomic                 // to a name that it changes in one step, with a result that no order alters
	linkBefore                 // to the position of a task in the frame, which this one follows
)

type link struct {
	kind linkKind
	to   uint32
}

func (b *builder) addTask(frame int64, t *task) {
	b.begin(b.bare[taskRecord], t.name, 0)
	p := append(b.record, byte(t.kind))
	p = binary.AppendUvarint(binary.AppendUvarint(p, uint64(t.lane)), uint64(t.object))
	p = binary.AppendUvarint(binary.AppendVarint(p, t.start), uint64(t.end-t.start))
	p = appendText(p, b.clean(t.detail))
	for _, l := range t.links {
		p = binary.AppendUvarint(append(p, byte(l.kind)), uint64(l.to))
	}
	b.record = p
	b.end(frame)
}

func (b *builder) addCounter(frame int64, name uint32, time int64, value float64) {
	b.begin(b.bare[counterRecord], name, 0)
	b.record = binary.AppendUvarint(binary.AppendVarint(b.record, time), math.Float64bits(value))
	b.end(frame)
}

// isTask is false of the spans that only serve a task, such as its transfers.
func isTask(kind trace.SpanKind) bool {
	return kind == trace.Run || kind >= trace.Instant
}

// A workDecoder builds one frame's work at a time, reusing its memory.
type workDecoder struct {
	log      *Log
	work     trace.Work
	ordinals map[[2]uint32]int32
	regions  map[uint32]trace.Range
	names    []uint32 // per task
	waits    []namedWait
}

type namedWait struct {
	task int32
	name uint32
}

// ScanWork returns a function that gives the work at a position. What it returns holds until its next call.
func (l *Log) ScanWork() func(i int) (*trace.Work, error) {
	d := &workDecoder{log: l, ordinals: map[[2]uint32]int32{}, regions: map[uint32]trace.Range{}}
	return func(i int) (*trace.Work, error) {
		d.work.Reset()
		clear(d.ordinals)
		clear(d.regions)
		d.names, d.waits = d.names[:0], d.waits[:0]
		if l.Totals.Spans/int64(l.Len()) > largeFrame {
			d.reserve(i)
		}
		for _, p := range l.store.records(i) {
			switch f, name := l.forms[p.uint()], uint32(p.uint()); f.kind {
			case taskRecord:
				d.task(name, p)
			case counterRecord:
				d.work.Counters = append(d.work.Counters, trace.Counter{Name: l.name(name), Time: p.int(), Value: math.Float64frombits(p.uint())})
			default:
			}
		}
		d.resolveWaits()
		return &d.work, nil
	}
}

// largeFrame is the count of spans from which growing a frame's lists step by step would waste megabytes.
const largeFrame = 1 << 14

func (d *workDecoder) reserve(i int) {
	n := 0
	for _, p := range d.log.store.records(i) {
		if d.log.forms[p.uint()].kind == taskRecord {
			n++
		}
	}
	w, s := &d.work, &d.work.Spans
	w.Tasks, d.names = slices.Grow(w.Tasks, n), slices.Grow(d.names, n)
	s.Start, s.End, s.Task = slices.Grow(s.Start, n), slices.Grow(s.End, n), slices.Grow(s.Task, n)
	s.Bytes, s.Lane, s.Kind = slices.Grow(s.Bytes, n), slices.Grow(s.Lane, n), slices.Grow(s.Kind, n)
}

func (d *workDecoder) task(name uint32, p packed) {
	w := &d.work
	span := trace.Span{Task: trace.NoTask, Kind: trace.SpanKind(p.uint()), Lane: uint16(p.uint())}
	object := uint32(p.uint())
	span.Start = p.int()
	span.End = span.Start + int64(p.uint())
	if isTask(span.Kind) {
		span.Task = int32(len(w.Tasks))
		identity := [2]uint32{name, object}
		ordinal := d.ordinals[identity]
		d.ordinals[identity] = ordinal + 1
		d.names = append(d.names, name)
		w.Tasks = append(w.Tasks, trace.Task{
			Kind: d.log.name(name), Object: d.log.name(object), Detail: string(p.text()), Ordinal: ordinal, Lane: span.Lane,
		})
		for len(p) > 0 {
			d.link(span.Task, linkKind(p.uint()), uint32(p.uint()))
		}
	}
	w.Spans.Add(span)
}

func (d *workDecoder) link(task int32, kind linkKind, to uint32) {
	w := &d.work
	switch kind {
	case linkAfter:
		d.waits = append(d.waits, namedWait{task, to})
	case linkBefore:
		w.Deps = append(w.Deps, trace.Dep{Before: int32(to), After: task})
	case linkRead, linkWrite, linkAtomic:
		at, ok := d.regions[to]
		if !ok {
			at = trace.Range{Addr: uint32(len(w.Regions)), Size: 1}
			d.regions[to] = at
			w.Regions = append(w.Regions, trace.Region{Range: at, Name: d.log.name(to)})
		}
		op := trace.Change
		if kind == linkRead {
			op = trace.Read
		}
		w.Accesses = append(w.Accesses, trace.Access{Range: at, Task: task, Op: op})
		if kind == linkAtomic {
			w.Accesses = append(w.Accesses, trace.Access{Range: at, Task: task, Op: trace.Atomic})
		}
	}
}

// maxSpelledOut is how many dependencies, for each task concerned, one name in "after" may become.
const maxSpelledOut = 16

// resolveWaits makes each task follow every task that its "after" names. Where
// many wait for many, each gets one dependency that stands for them all.
func (d *workDecoder) resolveWaits() {
	if len(d.waits) == 0 {
		return
	}
	w := &d.work
	ends := make([]int64, len(w.Tasks))
	for i, task := range w.Spans.Task {
		if task != trace.NoTask {
			ends[task] = w.Spans.End[i]
		}
	}
	groups := map[uint32]*taskGroup{}
	for _, wait := range d.waits {
		g := groups[wait.name]
		if g == nil {
			g = new(taskGroup)
			groups[wait.name] = g
		}
		g.waiters++
	}
	for i, name := range d.names {
		if g := groups[name]; g != nil {
			if g.tasks = append(g.tasks, int32(i)); len(g.tasks) == 1 || ends[i] >= ends[g.last] {
				g.last = int32(i)
			}
		}
	}
	for _, wait := range d.waits {
		g := groups[wait.name]
		before := g.tasks
		switch n := int64(len(g.tasks)); {
		case n*g.waiters <= maxSpelledOut*(n+g.waiters):
		case d.names[wait.task] != wait.name:
			w.Deps = append(w.Deps, trace.Dep{Before: g.last, After: wait.task, Kind: trace.WaitsForKind})
			continue
		case g.inTurn == nil:
			g.inTurn = []int32{wait.task}
		default:
			// Tasks that wait for their own name cannot each follow all the others, so they take turns.
			before, g.inTurn = g.inTurn, []int32{wait.task}
		}
		for _, t := range before {
			if t != wait.task {
				w.Deps = append(w.Deps, trace.Dep{Before: t, After: wait.task})
			}
		}
	}
}

// A taskGroup is a frame's tasks of one name.
type taskGroup struct {
	tasks   []int32
	last    int32 // to end
	waiters int64
	inTurn  []int32 // the latest that waits for its own name
}
