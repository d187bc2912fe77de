// Package tracing turns what a task manager did into the Work of a trace: tasks,
// spans, dependencies, the memory they touched, and names for that memory.
package tracing

import (
	"io"
	"iter"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/cerium/internal/journal"
	"github.com/dandyscope/dandyscope/inspector/trace"
	"github.com/dandyscope/dandyscope/spe"
)

// Recorder follows one task manager. Once it has met every name, it allocates nothing.
type Recorder struct {
	m       *cerium.Manager
	journal *journal.Journal
	work    trace.Work
	start   int64 // of the current frame, on the emulator
	names   map[numbered]string
	recent  []recentName // by task index: frames mostly repeat the last one's tasks
	details map[detail]string
	sources map[journal.Source]string
	stores  []journal.Store
	regions
}

type numbered struct {
	name   string
	number int32
}

type recentName struct {
	numbered
	text string
}

type detail struct {
	elements int32
	rounded  bool
}

// maxNames bounds the caches of names, since a long run keeps numbering new objects.
const maxNames = 1 << 14

// New turns the manager's checking on and returns a recorder for it. Call it
// between frames.
//
// An array's layout comes from its element's Go type. A field is named in
// snake case, nested ones with dots, unless a tag such as `trace:"hp"` names it
// or `trace:"-"` leaves it out. `trace:",accumulator"` marks a sum, and
// `trace:",generator"` the state of a random number generator.
func New(m *cerium.Manager) *Recorder {
	m.SetCheck(true)
	return &Recorder{
		m: m, journal: journal.Of(m), names: map[numbered]string{}, details: map[detail]string{},
		regions: regions{described: map[string]*description{}, goNames: journal.Of(m).GoNames},
	}
}

// RecordSources makes each task say on which line of the program it was created.
// That costs about a microsecond a task. Call it between frames.
func (r *Recorder) RecordSources() {
	r.journal.Sources, r.sources = true, map[journal.Source]string{{}: ""}
}

func (r *Recorder) source(calls journal.Source) string {
	text, ok := r.sources[calls]
	if !ok {
		frames := runtime.CallersFrames(slices.Clone(calls[:]))
		call, _ := frames.Next()
		if strings.HasSuffix(call.Function, "/cerium.(*Manager).CreateArray") {
			call, _ = frames.Next()
		}
		text = path.Base(call.File) + ":" + strconv.Itoa(call.Line)
		r.sources[calls] = text
	}
	return text
}

// NewWriter starts a trace with the manager's lanes and unit of time.
func (r *Recorder) NewWriter(out io.Writer, header trace.Header) *trace.Writer {
	header.Modelled, header.TimeRate = r.journal.Modelled, 0
	if header.Modelled {
		header.TimeRate = spe.ClockHz
	}
	w := trace.NewWriter(out, header)
	for _, lane := range r.m.Lanes() {
		w.Lane(lane)
	}
	return w
}

// Work returns what the current frame's Runs did, valid until the next call.
// Call it once a frame, after the last Run. Modelled frames are laid end to end
// in time; on threads times are real.
func (r *Recorder) Work() *trace.Work {
	j, w := r.journal, &r.work
	w.Reset()
	r.addTasks()
	for _, d := range j.Deps {
		kind := trace.Waits
		if d.Created {
			kind = trace.Created
		}
		w.Deps = append(w.Deps, trace.Dep{Before: d.Before, After: d.After, Kind: kind})
	}

	start := j.Start
	if j.Modelled {
		start = r.start
		r.start += j.Length
	}
	for _, log := range j.Logs {
		addSpans(&w.Spans, log.Spans, start)
		accesses := extend(&w.Accesses, len(log.Accesses))
		for i := range accesses {
			from, to := &log.Accesses[i], &accesses[i]
			to.Addr, to.Size, to.Space, to.Task, to.Op = from.Addr, from.Size, from.Space, from.Task, ops[from.Op]
		}
		for _, h := range log.Hazards {
			w.Hazards = append(w.Hazards, trace.Hazard{Range: trace.Range(h.Range), Class: h.Class, Detail: h.Detail, Task: h.Task})
		}
	}
	r.markEqualStores()
	r.addRegions(w, j)
	return w
}

var (
	spanKinds = [...]trace.SpanKind{
		journal.Run: trace.Run, journal.DMAIn: trace.DMAIn, journal.DMAOut: trace.DMAOut,
		journal.Stall: trace.Stall, journal.Mail: trace.Mail, journal.Post: trace.Post,
	}
	ops = [...]trace.Op{
		journal.Fetch: trace.Fetch, journal.Read: trace.Read, journal.Change: trace.Change,
		journal.WriteBack: trace.WriteBack, journal.PostRead: trace.PostRead, journal.PostChange: trace.PostChange,
	}
)

func addSpans(to *trace.Spans, spans []journal.Span, start int64) {
	n := len(spans)
	starts, ends, tasks := extend(&to.Start, n), extend(&to.End, n), extend(&to.Task, n)
	bytes, lanes, kinds := extend(&to.Bytes, n), extend(&to.Lane, n), extend(&to.Kind, n)
	for i := range spans {
		s := &spans[i]
		starts[i], ends[i], tasks[i] = start+s.Start, start+s.End, s.Task
		bytes[i], lanes[i], kinds[i] = s.Bytes, s.Lane, spanKinds[s.Kind]
	}
}

// extend lengthens a list by n elements, and returns them to be filled in.
func extend[T any](list *[]T, n int) []T {
	had := len(*list)
	*list = slices.Grow(*list, n)[:had+n]
	return (*list)[had:]
}

func (r *Recorder) addTasks() {
	for i := range r.journal.Tasks {
		t := &r.journal.Tasks[i]
		if i == len(r.recent) {
			r.recent = append(r.recent, recentName{})
		}
		if key := (numbered{t.Object, t.Number}); r.recent[i].numbered != key {
			r.recent[i] = recentName{key, r.name(key)}
		}
		r.work.Tasks = append(r.work.Tasks, trace.Task{
			Kind: t.Kind, Object: r.recent[i].text, Detail: r.detail(detail{t.Elements, t.Rounded}),
			Ordinal: t.Ordinal, Round: t.Round, Store: t.Store, Lane: t.Lane,
		})
		if r.sources != nil {
			r.work.Sources = append(r.work.Sources, r.source(t.Source))
		}
	}
}

func (r *Recorder) name(key numbered) string {
	if key.name == "" || key.number < 0 {
		return key.name
	}
	text, ok := r.names[key]
	if !ok {
		if len(r.names) >= maxNames {
			clear(r.names)
		}
		text = key.name + "_" + strconv.Itoa(int(key.number))
		r.names[key] = text
	}
	return text
}

func (r *Recorder) detail(key detail) string {
	if key == (detail{elements: 1}) {
		return ""
	}
	text, ok := r.details[key]
	if ok {
		return text
	}
	if key.elements != 1 {
		text = "array of " + strconv.Itoa(int(key.elements))
	}
	if key.rounded {
		if text != "" {
			text += "; "
		}
		text += "rounded toward zero"
	}
	if len(r.details) >= maxNames {
		clear(r.details)
	}
	r.details[key] = text
	return text
}

// Arrays yields the name and the bytes of every shared array, in the order in
// which they were shared. The bytes are main memory itself, not a copy.
func (r *Recorder) Arrays() iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for _, b := range r.journal.Blocks {
			if !yield(b.Name, b.Data) {
				return
			}
		}
	}
}

// TaskID returns the name by which a schedule knows a task of a trace.
func TaskID(frame int64, t trace.Task) cerium.TaskID {
	return cerium.TaskID{Frame: frame, Kind: t.Kind, Object: t.Object, Ordinal: int(t.Ordinal)}
}
