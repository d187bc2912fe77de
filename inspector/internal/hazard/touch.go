package hazard

import (
	"cmp"
	"slices"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// ops is a set of [trace.Op].
type ops uint16

const (
	fetch      ops = 1 << trace.Fetch
	read       ops = 1 << trace.Read
	change     ops = 1 << trace.Change
	writeBack  ops = 1 << trace.WriteBack
	postRead   ops = 1 << trace.PostRead
	postChange ops = 1 << trace.PostChange

	bodyOps = fetch | read | change | writeBack
)

// A touch is all that one task does to some bytes.
type touch struct {
	task int32
	ops  ops
}

func (t touch) has(some ops) bool { return t.ops&some != 0 }
func (t touch) alters() bool      { return t.has(change | postChange) }

// A segment is a range throughout which the same tasks do the same things.
type segment struct {
	trace.Range
	touches []touch // one per task, in the order's sequence
}

// maxTouches bounds the work on one frame, where n tasks that each change a
// part of an array and write back all of it make n² touches. Such a frame has
// shown its hazard long before.
const maxTouches = 1 << 22

// segments cuts the bytes that some task altered wherever an access begins or
// ends. Bytes that nobody altered can be in no conflict, and are left out.
func segments(w *trace.Work, visit func(segment)) {
	type edge struct {
		at     uint64 // space, then address
		access int32
		opens  bool
	}
	altered := alteredRanges(w)
	var edges []edge
	// Per task, what it does to main memory at all.
	habits := make([]ops, len(w.Tasks))
	for i, a := range w.Accesses {
		if a.Space == trace.MainMemory {
			habits[a.Task] |= 1 << a.Op
		}
		if from, to := place(a.Range); altered.overlaps(from, to) {
			edges = append(edges, edge{from, int32(i), true}, edge{to, int32(i), false})
		}
	}
	slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Compare(a.at, b.at) })

	var active []int32
	var touches []touch
	where := make([]int32, len(w.Accesses)) // an access's place in active
	altering, budget := 0, maxTouches
	for i, e := range edges {
		step := 1
		if e.opens {
			where[e.access], active = int32(len(active)), append(active, e.access)
		} else {
			last := active[len(active)-1]
			active[where[e.access]], where[last] = last, where[e.access]
			active, step = active[:len(active)-1], -1
		}
		if alters(w.Accesses[e.access].Op) {
			altering += step
		}
		if altering == 0 || edges[i+1].at == e.at {
			continue
		}
		if budget -= len(active); budget < 0 {
			return
		}
		bytes := trace.Range{Space: uint16(e.at >> spaceShift), Addr: uint32(e.at), Size: uint32(edges[i+1].at - e.at)}
		touches = touches[:0]
		for _, a := range active {
			touches = append(touches, touch{w.Accesses[a].Task, 1 << w.Accesses[a].Op})
		}
		visit(segment{bytes, effective(mergeByTask(touches), habits, bytes.Space)})
	}
}

func alters(op trace.Op) bool { return op == trace.Change || op == trace.PostChange }

// spaceShift leaves room for a range that ends past the last address.
const spaceShift = 34

// place puts all spaces on one line.
func place(r trace.Range) (from, to uint64) {
	base := uint64(r.Space) << spaceShift
	return base + uint64(r.Addr), base + r.End()
}

// intervals are sorted and apart.
type intervals [][2]uint64

func alteredRanges(w *trace.Work) intervals {
	var all, merged intervals
	for _, a := range w.Accesses {
		if from, to := place(a.Range); alters(a.Op) {
			all = append(all, [2]uint64{from, to})
		}
	}
	slices.SortFunc(all, func(a, b [2]uint64) int { return cmp.Compare(a[0], b[0]) })
	for _, next := range all {
		if n := len(merged) - 1; n >= 0 && next[0] <= merged[n][1] {
			merged[n][1] = max(merged[n][1], next[1])
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

func (list intervals) overlaps(from, to uint64) bool {
	i, _ := slices.BinarySearchFunc(list, from+1, func(in [2]uint64, at uint64) int { return cmp.Compare(in[1], at) })
	return from < to && i < len(list) && list[i][0] < to
}

func mergeByTask(touches []touch) []touch {
	slices.SortFunc(touches, func(a, b touch) int { return cmp.Compare(a.task, b.task) })
	merged := touches[:0]
	for _, t := range touches {
		if n := len(merged) - 1; n >= 0 && merged[n].task == t.task {
			merged[n].ops |= t.ops
		} else {
			merged = append(merged, t)
		}
	}
	return merged
}

// effective keeps what can affect another task, or be affected by one.
func effective(touches []touch, habits []ops, space uint16) []touch {
	kept := touches[:0]
	for _, t := range touches {
		if habit := habits[t.task]; space == trace.MainMemory && habit&(fetch|writeBack) != 0 {
			if !t.has(writeBack) {
				t.ops &^= change // it changed only its copy
			}
			if habit&read == 0 && t.has(fetch) {
				t.ops |= read // reads were not recorded
			}
		}
		if t.has(^fetch) {
			kept = append(kept, t)
		}
	}
	return kept
}
