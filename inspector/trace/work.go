package trace

// Work is what the processors did to make one frame. Tasks are referred to by
// their index in Tasks, and lanes by their index in [Trace.Lanes]. Times count
// from the start of the run, at the header's [Header.TimeRate].
type Work struct {
	Tasks    []Task
	Spans    Spans
	Deps     []Dep
	Accesses []Access
	Regions  []Region
	Hazards  []Hazard
	Counters []Counter
	// Sources says where the program created each task, as "file.go:12". It may be short or have gaps.
	Sources []string
}

// Reset empties w and keeps its memory.
func (w *Work) Reset() {
	s := &w.Spans
	*w = Work{
		w.Tasks[:0], Spans{s.Start[:0], s.End[:0], s.Task[:0], s.Bytes[:0], s.Lane[:0], s.Kind[:0]},
		w.Deps[:0], w.Accesses[:0], w.Regions[:0], w.Hazards[:0], w.Counters[:0], w.Sources[:0],
	}
}

// NoTask stands in a span that belongs to no task.
const NoTask = -1

// A Task is one piece of work. Kind, Object and Ordinal identify it within its
// frame, whatever the schedule.
type Task struct {
	Kind    string // what it does, such as "collision"
	Object  string // what it works on, if anything
	Detail  string // free text, such as a profiler's arguments
	Ordinal int32  // tells apart tasks of one kind and object
	Round   int32  // every task of a lower round has ended before this one starts
	Store   uint32 // bytes of local store in use while it ran
	Lane    uint16 // where it ran
}

// A SpanKind says what a lane was doing.
type SpanKind uint8

// The kinds of span. Their numbers are part of the file format.
const (
	Run        SpanKind = iota // a task's body
	DMAIn                      // bytes on their way to local store
	DMAOut                     // bytes on their way to main memory
	Stall                      // waiting for a transfer or a mailbox
	Mail                       // a mailbox message
	Post                       // a task's post function
	Instant                    // a mark without duration
	Async                      // an interval that does not occupy its lane
	Unfinished                 // a body that never ended; End is the end of the trace
)

// A Span is an interval on a lane.
type Span struct {
	Start, End int64
	Task       int32  // or NoTask
	Bytes      uint32 // moved by a transfer
	Lane       uint16
	Kind       SpanKind
}

// Spans holds spans in columns of equal length, in any order.
type Spans struct {
	Start, End []int64
	Task       []int32
	Bytes      []uint32
	Lane       []uint16
	Kind       []SpanKind
}

// Len returns the number of spans.
func (s *Spans) Len() int { return len(s.Start) }

// At returns span i.
func (s *Spans) At(i int) Span {
	return Span{s.Start[i], s.End[i], s.Task[i], s.Bytes[i], s.Lane[i], s.Kind[i]}
}

// Add appends a span.
func (s *Spans) Add(span Span) {
	s.Start = append(s.Start, span.Start)
	s.End = append(s.End, span.End)
	s.Task = append(s.Task, span.Task)
	s.Bytes = append(s.Bytes, span.Bytes)
	s.Lane = append(s.Lane, span.Lane)
	s.Kind = append(s.Kind, span.Kind)
}

// A DepKind says how firmly one task follows another.
type DepKind uint8

// The kinds of dependency. Their numbers are part of the file format.
const (
	// Waits: the later task begins once the earlier has ended, its write-back
	// and post function included.
	Waits DepKind = iota
	// Created: the earlier task's post function made the later one.
	Created
	// Queued: both are bound to one lane, and their bodies run in this order
	// under every schedule. Their transfers may overlap, so this orders their
	// use of local store and not of main memory.
	Queued
	// WaitsForKind is Waits for every task of the earlier one's kind, so that many
	// tasks can wait for many with one dependency each. It names the last to end.
	WaitsForKind
)

// A Dep says that the program orders two tasks, under every schedule.
type Dep struct {
	Before, After int32
	Kind          DepKind
}

// A Counter is a sample of a quantity that changes over time.
type Counter struct {
	Name  string
	Time  int64
	Value float64
	Lane  uint16
}
