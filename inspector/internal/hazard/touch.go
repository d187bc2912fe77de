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
	atomic     ops = 1 << trace.Atomic

	bodyOps = fetch | read | change | writeBack
)

// A touch is all that one task does to some bytes.
type touch struct {
	task int32
	ops  ops
}

func (t touch) has(some ops) bool { return t.ops&some != 0 }
func (t touch) alters() bool      { return t.has(change | postChange) }

// isBlind reports whether the task writes the bytes back without having fetched them.
func (t touch) isBlind() bool { return t.has(writeBack) && !t.has(fetch) }

// A segment is a range throughout which the same tasks do the same things.
type segment struct {
	trace.Range
	touches []touch // one per task, in the order's sequence
}

// maxTouches bounds the work on one frame, where n tasks that each change a
// part of an array and write back all of it make n² touches. Such a frame has
// shown its hazard long before.
const maxTouches = 1 << 22

// An edge is where an access begins or ends, packed so that edges sort as
// integers: the address, then whether it begins, then the access's index.
type edge uint64

const (
	// indexBits is room for all the accesses that a trace's frame can hold.
	indexBits = 30
	opens     = edge(1) << indexBits
)

func (e edge) at() uint64    { return uint64(e >> (indexBits + 1)) }
func (e edge) access() int32 { return int32(e & (opens - 1)) }

// A sweep finds segments. It keeps its memory from one frame to the next.
type sweep struct {
	habits  []ops // per task, what it does to main memory at all
	edges   map[uint16][]edge
	active  []int32
	where   []int32 // an access's place in active
	touches []touch
	budget  int
}

// segments cuts the bytes that some task altered wherever an access begins or
// ends. Bytes that nobody altered can be in no conflict, and are left out.
func (s *sweep) segments(w *trace.Work, visit func(segment)) {
	s.habits, s.where, s.budget = zeroed(s.habits, len(w.Tasks)), zeroed(s.where, len(w.Accesses)), maxTouches
	var spaces []uint16
	for space := range s.edges {
		s.edges[space] = s.edges[space][:0]
	}
	main := s.edges[trace.MainMemory]
	for i, a := range w.Accesses {
		begin, end := edge(a.Addr)<<(indexBits+1)|opens|edge(i), edge(a.End())<<(indexBits+1)|edge(i)
		switch {
		case a.Size == 0:
		case a.Space == trace.MainMemory:
			s.habits[a.Task] |= 1 << a.Op
			main = append(main, begin, end)
		default:
			if len(s.edges[a.Space]) == 0 {
				spaces = append(spaces, a.Space)
			}
			s.edges[a.Space] = append(s.edges[a.Space], begin, end)
		}
	}
	s.edges[trace.MainMemory] = main
	s.walk(w, trace.MainMemory, visit)
	for _, space := range spaces {
		s.walk(w, space, visit)
	}
}

func zeroed[T any](list []T, n int) []T {
	list = slices.Grow(list[:0], n)[:n]
	clear(list)
	return list
}

func (s *sweep) walk(w *trace.Work, space uint16, visit func(segment)) {
	edges := s.edges[space]
	slices.Sort(edges)
	s.active = s.active[:0]
	altering := 0
	for i, e := range edges {
		step := 1
		if e&opens != 0 {
			s.where[e.access()], s.active = int32(len(s.active)), append(s.active, e.access())
		} else {
			last, at := s.active[len(s.active)-1], s.where[e.access()]
			s.active[at], s.where[last] = last, at
			s.active, step = s.active[:len(s.active)-1], -1
		}
		if op := w.Accesses[e.access()].Op; op == trace.Change || op == trace.PostChange {
			altering += step
		}
		if altering == 0 || edges[i+1].at() == e.at() {
			continue
		}
		if s.budget -= len(s.active); s.budget < 0 {
			return
		}
		s.touches = s.touches[:0]
		for _, a := range s.active {
			s.touches = append(s.touches, touch{w.Accesses[a].Task, 1 << w.Accesses[a].Op})
		}
		if touches := effective(mergeByTask(s.touches), s.habits, space); len(touches) > 1 {
			visit(segment{trace.Range{Space: space, Addr: uint32(e.at()), Size: uint32(edges[i+1].at() - e.at())}, touches})
		}
	}
}

func mergeByTask(touches []touch) []touch {
	if !slices.ContainsFunc(touches, func(t touch) bool { return t.task != touches[0].task }) {
		return nil // one task alone is the usual case, and conflicts with nothing
	}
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
