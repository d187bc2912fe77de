package cause

import (
	"cmp"
	"math"
	"slices"

	"github.com/dandyscope/dandyscope/inspector/internal/hazard"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// far is the distance of a task from which no data leads to the difference.
const far = math.MaxInt32

// A walk follows data backwards through one run: from the differing field to the
// tasks that changed it, to those that changed their inputs, and on into earlier frames.
type walk struct {
	*frame
	states   *states
	target   rangeSet // what matters at the end of the frame
	wanted   rangeSet // that, and the inputs of the tasks on the path
	distance []int32  // per task
	path     []int32  // nearest first
	produced bool     // some task wrote the field, or was made for its object
	inputs   [][]trace.Range
	logged   *logged

	// live is what matters at the start of the frame. Addresses vary from frame to frame, so
	// it is kept as offsets into named regions.
	live map[string]rangeSet
}

func newWalk(f *frame, s *states) *walk {
	w := &walk{frame: f, states: s, logged: &s.logged, live: map[string]rangeSet{}}
	target := f.atlas.Locate(s.Object, s.Field)
	if s.Checksum {
		for _, r := range f.atlas {
			target = append(target, r.Range)
		}
	}
	w.follow(target, func(trace.Range) bool { return true })
	w.produced = len(w.path) > 0
	return w
}

// follow finds the path to some bytes, through the changes of them that matter.
func (w *walk) follow(target []trace.Range, matters func(trace.Range) bool) {
	w.target, w.path = newRangeSet(target), nil
	w.distance = slices.Repeat([]int32{far}, len(w.work.Tasks))
	reach := func(task, distance int32) {
		if w.distance[task] == far {
			w.distance[task], w.path = distance, append(w.path, task)
		}
	}
	for _, a := range w.work.Accesses {
		if (a.Op == trace.Change || a.Op == trace.PostChange) && w.distance[a.Task] == far && w.target.overlaps(a.Range) && matters(a.Range) {
			reach(a.Task, 0)
		}
	}
	if w.earlier == 0 {
		w.reachSilent(reach)
	}
	if w.wanted = w.target; len(w.path) == 0 {
		return
	}
	w.listInputs()
	wanted, changes := slices.Clone(w.target), newChangeIndex(w.frame)
	for i := 0; i < len(w.path); i++ {
		task, by := w.path[i], int64(math.MaxInt64)
		if ran := w.timings()[task].whole; ran != never {
			by = ran.end
		}
		for _, input := range w.inputs[task] {
			changes.take(input, by, func(c trace.Access) { reach(c.Task, w.distance[task]+1) })
		}
		wanted = append(wanted, w.inputs[task]...)
	}
	w.wanted = newRangeSet(wanted)
}

// reachSilent adds the tasks that left the field alone, and might have changed it given other inputs.
func (w *walk) reachSilent(reach func(task, distance int32)) {
	for i, t := range w.work.Tasks {
		if t.Object != "" && t.Object == w.states.Object {
			reach(int32(i), 0)
		}
	}
	for _, a := range w.work.Accesses {
		if a.Op == trace.WriteBack && w.target.overlaps(a.Range) {
			reach(a.Task, 1)
		}
	}
}

func (w *walk) listInputs() {
	reads := make([]bool, len(w.work.Tasks))
	for _, a := range w.work.Accesses {
		reads[a.Task] = reads[a.Task] || a.Op == trace.Read
	}
	w.inputs = make([][]trace.Range, len(w.work.Tasks))
	for _, a := range w.work.Accesses {
		if a.Op == trace.Read || a.Op == trace.PostRead || a.Op == trace.Fetch && !reads[a.Task] {
			w.inputs[a.Task] = append(w.inputs[a.Task], a.Range)
		}
	}
}

// instances returns the frame's hazards, each with its bearing on the difference.
func (w *walk) instances() []instance {
	found := append(w.hazards(), w.localGenerators()...)
	for i := range found {
		in := &found[i]
		in.nearest, in.direct = far, w.target.overlaps(in.Bytes...)
		for _, t := range in.Tasks {
			in.nearest, in.farthest = min(in.nearest, w.distance[t]), max(in.farthest, w.distance[t])
		}
		switch wanted := w.wanted.overlaps(in.Bytes...); {
		case len(in.Tasks) == 1:
			in.reaches = in.nearest != far || wanted && w.earlier == 0
		case !wanted:
		case in.Used && !in.Both:
			in.reaches = w.distance[in.Tasks[1]] != far // what the writer goes on to do is the same in either order
		default:
			in.settled = w.logged.agree(w.atlas, in.Bytes...)
			in.reaches = in.nearest != far
		}
	}
	return found
}

// localGenerators finds draws from a generator in local store.
func (w *walk) localGenerators() []instance {
	var found []instance
	for _, a := range w.work.Accesses {
		if a.Op == trace.Change && a.Space != trace.MainMemory && w.atlas.Role(a.Range) == trace.Generator {
			found = append(found, w.instance(hazard.Hazard{Class: hazard.RandomStream, Tasks: []int32{a.Task}, Bytes: []trace.Range{a.Range}}))
		}
	}
	return found
}

// walkBack returns the hazards of earlier frames that can reach the difference, within a budget of rows.
// If that runs out, it also returns how many frames it saw.
func walkBack(walks [2]*walk, rows int) (found []instance, walked int, err error) {
	s := walks[0].states
	now := [2]walk{*walks[0], *walks[1]}
	for side := range now {
		now[side].live = map[string]rangeSet{}
		now[side].carry()
	}
	lead := s.Sides[first(s.Sides[0].HasTasks)]
	for at := lead.At - 1; at >= 0 && len(now[0].live)+len(now[1].live) > 0; at-- {
		if rows <= 0 {
			return found, lead.At - at - 1, nil
		}
		earlier := lead.Number(lead.At) - lead.Number(at)
		frames, err := s.framesBefore(earlier)
		if err = cmp.Or(err, s.Cancelled()); err != nil {
			return nil, 0, err
		}
		logged := &logged{sides: &s.Sides, earlier: earlier}
		for side, f := range frames {
			w := &now[side]
			w.frame, w.logged = f, logged
			rows -= 1 + (len(f.work.Tasks)+len(f.work.Accesses)+f.work.Spans.Len())/2
			// State that both runs log, and agree on, carries no difference into the next frame.
			if w.follow(w.locateLive(), func(r trace.Range) bool { return !logged.agree(f.atlas, r) }); len(w.path) > 0 {
				found = append(found, slices.DeleteFunc(w.instances(), func(in instance) bool { return !in.reaches })...)
				w.carry()
			}
		}
		if logged.err != nil {
			return nil, 0, logged.err
		}
	}
	return found, 0, nil
}

// carry adds what the frame's path wants to what is live.
func (w *walk) carry() {
	added := map[string][]trace.Range{}
	for _, r := range w.atlas {
		i, _ := slices.BinarySearchFunc(w.wanted, from(r.Range), func(x trace.Range, start uint64) int { return cmp.Compare(to(x), start+1) })
		for ; i < len(w.wanted) && from(w.wanted[i]) < to(r.Range); i++ {
			shared, _ := r.Intersect(w.wanted[i])
			shared.Addr -= r.Addr
			added[r.Name] = append(added[r.Name], shared)
			for whole := range wholesOf(r.Name) {
				added[whole+partOf] = append(added[whole+partOf][:0], shared)
			}
		}
	}
	for name, ranges := range added {
		w.live[name] = newRangeSet(append(ranges, w.live[name]...))
	}
}

// partOf ends a key of live which says that some part of that name is live.
const partOf = ".\x00"

func (w *walk) locateLive() []trace.Range {
	var found []trace.Range
	for _, r := range w.atlas {
		for _, offset := range w.live[r.Name] {
			if shared, ok := r.Intersect(trace.Range{Addr: r.Addr + offset.Addr, Size: offset.Size, Space: offset.Space}); ok {
				found = append(found, shared)
			}
		}
		related := w.live[r.Name+partOf] != nil
		for whole := range wholesOf(r.Name) {
			related = related || w.live[whole] != nil
		}
		if related && r.Layout == nil {
			found = append(found, r.Range)
		}
	}
	return found
}

// origin finds the earliest task on the path that changed something on which the runs disagree.
func (w *walk) origin() (task int32, output string, ok bool) {
	if !w.produced {
		return 0, "", false
	}
	task, output = w.path[0], w.states.subject()
	for _, a := range w.work.Accesses {
		changes := a.Op == trace.Change || a.Op == trace.PostChange
		if changes && w.distance[a.Task] != far && w.distance[a.Task] > w.distance[task] && w.wanted.overlaps(a.Range) {
			if place, differs := w.logged.firstDiffering(w.atlas, a.Range); differs {
				task, output = a.Task, place
			}
		}
	}
	return task, output, true
}
