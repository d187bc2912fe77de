package cause

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/dandyscope/dandyscope/inspector/internal/hazard"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// from and to place a range on one line through all spaces.
func from(r trace.Range) uint64 { return uint64(r.Space)<<33 | uint64(r.Addr) }
func to(r trace.Range) uint64   { return from(r) + uint64(r.Size) }

// A rangeSet is sorted, and its ranges do not touch.
type rangeSet []trace.Range

// newRangeSet takes over ranges.
func newRangeSet(ranges []trace.Range) rangeSet { return hazard.Joined(ranges) }

func (s rangeSet) overlaps(ranges ...trace.Range) bool {
	return slices.ContainsFunc(ranges, func(r trace.Range) bool {
		i := sort.Search(len(s), func(i int) bool { return to(s[i]) > from(r) })
		return i < len(s) && from(s[i]) < to(r)
	})
}

func (s rangeSet) intersect(other rangeSet) rangeSet {
	var shared rangeSet
	for len(s) > 0 && len(other) > 0 {
		if r, ok := s[0].Intersect(other[0]); ok {
			shared = append(shared, r)
		}
		if to(s[0]) < to(other[0]) {
			s = s[1:]
		} else {
			other = other[1:]
		}
	}
	return shared
}

func (s rangeSet) without(other rangeSet) rangeSet {
	var left rangeSet
	for _, r := range s {
		for _, cut := range other.intersect(rangeSet{r}) {
			left = append(left, trace.Range{Addr: r.Addr, Size: cut.Addr - r.Addr, Space: r.Space})
			r.Addr, r.Size = uint32(cut.End()), uint32(r.End()-cut.End())
		}
		left = append(left, r)
	}
	return slices.DeleteFunc(left, func(r trace.Range) bool { return r.Size == 0 })
}

// A changeIndex hands out each of a frame's changes once, to the first search that it fits.
// It is a binary tree over the changes by address, so a search costs about what it finds.
type changeIndex struct {
	changes []trace.Access
	leaves  int
	end     []uint64 // per node, the highest end of the changes that are left under it
	start   []int64  // and the earliest start of their tasks
}

func newChangeIndex(f *frame) *changeIndex {
	x := &changeIndex{leaves: 1}
	for _, a := range f.work.Accesses {
		if a.Op == trace.Change || a.Op == trace.PostChange {
			x.changes = append(x.changes, a)
		}
	}
	slices.SortFunc(x.changes, func(a, b trace.Access) int {
		return cmp.Or(cmp.Compare(from(a.Range), from(b.Range)), cmp.Compare(a.Task, b.Task))
	})
	for x.leaves < len(x.changes) {
		x.leaves *= 2
	}
	x.end, x.start = make([]uint64, 2*x.leaves), slices.Repeat([]int64{math.MaxInt64}, 2*x.leaves)
	for i, c := range x.changes {
		if x.end[x.leaves+i], x.start[x.leaves+i] = to(c.Range), math.MinInt64; f.timings()[c.Task].whole != never {
			x.start[x.leaves+i] = f.timings()[c.Task].whole.start
		}
	}
	for node := x.leaves - 1; node > 0; node-- {
		x.update(node)
	}
	return x
}

func (x *changeIndex) update(node int) {
	x.end[node], x.start[node] = max(x.end[2*node], x.end[2*node+1]), min(x.start[2*node], x.start[2*node+1])
}

// take removes the changes of r by tasks that had started by a time, and visits them.
func (x *changeIndex) take(r trace.Range, by int64, visit func(trace.Access)) {
	x.takeUnder(1, 0, x.leaves, r, by, visit)
}

func (x *changeIndex) takeUnder(node, first, width int, r trace.Range, by int64, visit func(trace.Access)) {
	switch {
	case x.end[node] <= from(r) || x.start[node] > by || from(x.changes[first].Range) >= to(r):
	case width == 1:
		x.end[node], x.start[node] = 0, math.MaxInt64
		visit(x.changes[first])
	default:
		x.takeUnder(2*node, first, width/2, r, by, visit)
		x.takeUnder(2*node+1, first+width/2, width/2, r, by, visit)
		x.update(node)
	}
}
