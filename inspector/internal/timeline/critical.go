package timeline

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// An Extent is when a task ran.
type Extent struct {
	Start, End int64 // of its body
	Done       int64 // the end of all its spans, transfers and post function included
	Span       int   // the first span of its body, or failing that any; -1 if it has none
}

// Extents gives the extent of each task of a work.
func Extents(w *trace.Work) []Extent {
	extents := make([]Extent, len(w.Tasks))
	for i := range extents {
		extents[i] = Extent{Done: math.MinInt64, Span: -1}
	}
	body := func(i int) bool { return w.Spans.Kind[i] == trace.Run || w.Spans.Kind[i] == trace.Unfinished }
	for i, task := range w.Spans.Task {
		if task == trace.NoTask {
			continue
		}
		e, start, end := &extents[task], w.Spans.Start[i], w.Spans.End[i]
		e.Done = max(e.Done, end)
		switch {
		case e.Span < 0 || body(i) && !body(e.Span):
			e.Start, e.End, e.Span = start, end, i
		case body(i):
			if start < e.Start {
				e.Start, e.Span = start, i
			}
			e.End = max(e.End, end)
		}
	}
	return extents
}

// CriticalPath is the chain of tasks that decided when a frame's work ended, earliest first.
// From the task that was done last it steps back to whatever held that one up longest: a
// dependency, the body before it on its lane, or the last task of an earlier round.
func CriticalPath(w *trace.Work, extents []Extent) []int32 {
	var byLane []int32
	for task, e := range extents {
		if e.Span >= 0 {
			byLane = append(byLane, int32(task))
		}
	}
	if len(byLane) == 0 {
		return nil
	}
	later := func(a, b int32) int {
		return cmp.Or(cmp.Compare(extents[a].Done, extents[b].Done), cmp.Compare(extents[b].Start, extents[a].Start))
	}
	lastOfRound := map[int32]int32{}
	for _, task := range byLane {
		if last, ok := lastOfRound[w.Tasks[task].Round]; !ok || later(task, last) > 0 {
			lastOfRound[w.Tasks[task].Round] = task
		}
	}
	waits := map[int32][]int32{}
	for _, dep := range w.Deps {
		if dep.Kind != trace.Queued && extents[dep.Before].Span >= 0 {
			waits[dep.After] = append(waits[dep.After], dep.Before)
		}
	}
	// Among bodies that end together the outermost comes last, and so is the one stepped to.
	slices.SortFunc(byLane, func(a, b int32) int {
		return cmp.Or(cmp.Compare(w.Tasks[a].Lane, w.Tasks[b].Lane), cmp.Compare(extents[a].End, extents[b].End),
			cmp.Compare(extents[b].Start, extents[a].Start))
	})

	var path []int32
	taken := make([]bool, len(w.Tasks))
	for task := slices.MaxFunc(byLane, later); task >= 0; {
		path, taken[task] = append(path, task), true
		t, start := &w.Tasks[task], extents[task].Start
		best, freed := int32(-1), int64(math.MinInt64)
		consider := func(before int32, end int64) {
			if end > freed && !taken[before] {
				best, freed = before, end
			}
		}
		for _, before := range waits[task] {
			consider(before, extents[before].Done)
		}
		if before, ok := lastOfRound[t.Round-1]; ok {
			consider(before, extents[before].Done)
		}
		n := sort.Search(len(byLane), func(i int) bool {
			other := byLane[i]
			return w.Tasks[other].Lane > t.Lane || w.Tasks[other].Lane == t.Lane && extents[other].End > start
		})
		for n--; n >= 0 && taken[byLane[n]]; n-- {
		}
		if n >= 0 && w.Tasks[byLane[n]].Lane == t.Lane {
			consider(byLane[n], extents[byLane[n]].End)
		}
		task = best
	}
	slices.Reverse(path)
	return path
}
