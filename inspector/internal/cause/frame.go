package cause

import (
	"math"
	"slices"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/internal/hazard"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A frame is one run's work in one frame.
type frame struct {
	work    *trace.Work
	atlas   hazard.Atlas
	lanes   []string
	side    int   // or -1 for a run by itself
	earlier int64 // frames before the difference
	number  int64
	// transfers says that a runtime recorded the work, which knows every address and dependency.
	transfers bool
	twin      *frame // the other run's, if there is one
	// sequential says that the other run has no tasks at all.
	sequential bool

	times   []timing
	indexes map[identity]int32
}

type identity struct {
	kind, object string
	ordinal      int32
}

func identify(t trace.Task) identity { return identity{t.Kind, t.Object, t.Ordinal} }

func newFrame(w *trace.Work, number int64, lanes []string) *frame {
	f := &frame{work: w, number: number, lanes: lanes, side: -1, atlas: hazard.NewAtlas(w)}
	f.transfers = slices.ContainsFunc(w.Accesses, func(a trace.Access) bool {
		return a.Op != trace.Read && a.Op != trace.Change && a.Op != trace.Atomic || a.Space != trace.MainMemory
	})
	if !f.transfers {
		f.work = withParts(w)
	}
	return f
}

// maxParts bounds the accesses that withParts adds to a frame.
const maxParts = 1 << 20

// withParts makes a log's use of "ship" a use of "ship.x" too, where both are named.
func withParts(w *trace.Work) *trace.Work {
	if !slices.ContainsFunc(w.Regions, func(r trace.Region) bool { return strings.Contains(r.Name, ".") }) {
		return w
	}
	named := make(map[string]trace.Range, len(w.Regions))
	for _, r := range w.Regions {
		named[r.Name] = r.Range
	}
	parts := map[trace.Range][]trace.Range{}
	for _, r := range w.Regions {
		for whole := range wholesOf(r.Name) {
			if at, ok := named[whole]; ok {
				parts[at] = append(parts[at], r.Range)
			}
		}
	}
	wider := *w
	wider.Accesses = slices.Clip(w.Accesses)
	for _, a := range w.Accesses {
		for _, a.Range = range parts[a.Range] {
			if len(wider.Accesses) == len(w.Accesses)+maxParts {
				return &wider
			}
			wider.Accesses = append(wider.Accesses, a)
		}
	}
	return &wider
}

// maxDepth is deeper than real names nest.
const maxDepth = 8

// wholesOf yields "ship" and "ship.pos" for "ship.pos.x".
func wholesOf(name string) func(func(string) bool) {
	return func(yield func(string) bool) {
		for i, depth := 1, 0; i < len(name) && depth < maxDepth; i++ {
			if name[i] == '.' {
				if depth++; !yield(name[:i]) {
					return
				}
			}
		}
	}
}

// framesBefore returns both runs' work some frames before they part. It is empty where a run lacks that frame.
func (q *Question) framesBefore(earlier int64) (frames [2]*frame, err error) {
	for i, side := range q.Sides {
		number, w := side.Number(side.At)-earlier, new(trace.Work)
		at, found := side.Find(number)
		if found {
			if w, err = side.Work(at); err != nil {
				return frames, err
			}
		}
		frames[i] = newFrame(w, number, side.Lanes)
		frames[i].side, frames[i].earlier, frames[i].sequential = i, earlier, !q.Sides[1-i].HasTasks
	}
	frames[0].twin, frames[1].twin = frames[1], frames[0]
	return frames, nil
}

// index finds a task of another run or re-run.
func (f *frame) index(t trace.Task) (int32, bool) {
	if f.indexes == nil {
		f.indexes = make(map[identity]int32, len(f.work.Tasks))
		for i, t := range f.work.Tasks {
			f.indexes[identify(t)] = int32(i)
		}
	}
	i, ok := f.indexes[identify(t)]
	return i, ok
}

// An interval is empty if it ends before it starts.
type interval struct{ start, end int64 }

var never = interval{math.MaxInt64, math.MinInt64}

func (v interval) with(u interval) interval {
	return interval{min(v.start, u.start), max(v.end, u.end)}
}

// A timing says when a task ran.
type timing struct {
	body, post interval
	whole      interval // with its transfers
	ownDMA     bool     // its body moves bytes itself
}

func (f *frame) timings() []timing {
	if f.times != nil {
		return f.times
	}
	f.times = slices.Repeat([]timing{{body: never, post: never, whole: never}}, len(f.work.Tasks))
	spans := &f.work.Spans
	for i, task := range spans.Task {
		if task == trace.NoTask {
			continue
		}
		t, span := &f.times[task], interval{spans.Start[i], spans.End[i]}
		switch spans.Kind[i] {
		case trace.Stall, trace.Mail:
			continue
		case trace.Post:
			t.post = t.post.with(span)
		case trace.DMAIn, trace.DMAOut:
		default:
			t.body = t.body.with(span)
		}
		t.whole = t.whole.with(span)
	}
	for i, task := range spans.Task {
		if kind := spans.Kind[i]; task != trace.NoTask && (kind == trace.DMAIn || kind == trace.DMAOut) {
			t := &f.times[task]
			t.ownDMA = t.ownDMA || t.body.start <= spans.Start[i] && spans.Start[i] < t.body.end
		}
	}
	return f.times
}

// A meeting is how two tasks ran beside each other.
type meeting int

const (
	untimed meeting = iota
	inOrder
	reversed
	overlapped
)

func (f *frame) meeting(h *hazard.Hazard, a, b int32) meeting {
	x, y := f.timings()[a], f.timings()[b]
	first, second := x.whole, y.whole
	switch {
	case !f.transfers || !h.Indivisible:
	case h.Class == hazard.CompletionOrder || h.Bytes[0].Space == trace.MainMemory && x.post != never && y.post != never:
		first, second = x.post, y.post
	default:
		first, second = x.body, y.body
	}
	switch before, after := first.end <= second.start, second.end <= first.start; {
	case first == never || second == never || before && after:
		return untimed
	case before:
		return inOrder
	case after:
		return reversed
	default:
		return overlapped
	}
}

// An instance is a hazard in one frame of one run.
type instance struct {
	hazard.Hazard
	*frame
	met meeting
	// raced says that it may have gone otherwise than in the other run.
	raced bool

	// What a walk back from a difference found.
	reaches, direct   bool
	settled           bool // the runs agree on the bytes afterwards
	nearest, farthest int32
}

// hazards returns the frame's hazards. A log of reads and writes alone does not say what
// orders its tasks, so there a pair counts only if it was seen to race.
func (f *frame) hazards() []instance {
	all := hazard.Find(f.work)
	found, declared := make([]instance, 0, len(all)), f.transfers || len(f.work.Deps) > 0
	for _, h := range all {
		in := f.instance(h)
		if declared || in.raced && (in.met == overlapped || in.met == untimed || !f.sequential && f.twinMeeting(&in) != untimed) {
			found = append(found, in)
		}
	}
	return found
}

func (f *frame) instance(h hazard.Hazard) instance {
	in := instance{Hazard: h, frame: f, raced: true}
	if len(h.Tasks) < 2 {
		return in
	}
	if in.met = f.meeting(&h, h.Tasks[0], h.Tasks[1]); in.met == untimed || in.met == overlapped {
		return in
	}
	if f.sequential {
		in.raced = (in.met == inOrder) != (h.Tasks[0] < h.Tasks[1])
	} else {
		in.raced = f.twinMeeting(&in) != in.met
	}
	return in
}

func (f *frame) twinMeeting(in *instance) meeting {
	if f.twin == nil {
		return untimed
	}
	a, okA := f.twin.counterpart(f, in.Tasks[0])
	b, okB := f.twin.counterpart(f, in.Tasks[1])
	if !okA || !okB {
		return untimed
	}
	return f.twin.meeting(&in.Hazard, a, b)
}

// counterpart finds another frame's task. Two runs mostly create theirs in one order.
func (f *frame) counterpart(other *frame, task int32) (int32, bool) {
	t := other.work.Tasks[task]
	if int(task) < len(f.work.Tasks) && identify(f.work.Tasks[task]) == identify(t) {
		return task, true
	}
	return f.index(t)
}
