package hazard

import (
	"cmp"
	"container/heap"
	"slices"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// An order is what a program guarantees about the sequence of one frame's tasks.
type order struct {
	tasks  []trace.Task
	before [][]int32 // per task, those that it directly follows
	sorted []int32   // one sequence that keeps every guarantee, otherwise as created
	rank   []int32   // per task, its place in sorted

	after   [][]int32
	waiting []int
	follows []uint64
}

// emptied returns n empty lists, which keep their memory.
func emptied(lists [][]int32, n int) [][]int32 {
	lists = slices.Grow(lists[:0], n)[:n]
	for i := range lists {
		lists[i] = lists[i][:0]
	}
	return lists
}

// reset counts the order of a lane's queue only for local store, since a task's
// transfers overlap its neighbours' there.
func (o *order) reset(w *trace.Work, local bool) {
	n := len(w.Tasks)
	o.tasks, o.sorted, o.before, o.after = w.Tasks, o.sorted[:0], emptied(o.before, n), emptied(o.after, n)
	o.rank, o.waiting, o.follows = zeroed(o.rank, n), zeroed(o.waiting, n), zeroed(o.follows, n)
	after, waiting := o.after, o.waiting
	for _, d := range w.Deps {
		if d.Before != d.After && (local || d.Kind != trace.Queued) {
			o.before[d.After] = append(o.before[d.After], d.Before)
			after[d.Before] = append(after[d.Before], d.After)
			waiting[d.After]++
		}
	}
	ready := &readyTasks{tasks: w.Tasks, list: make([]int32, 0, n)}
	for t := range int32(n) {
		if waiting[t] == 0 {
			ready.list = append(ready.list, t)
		}
	}
	for heap.Init(ready); ready.Len() > 0; {
		t := heap.Pop(ready).(int32)
		o.sorted = append(o.sorted, t)
		for _, next := range after[t] {
			if waiting[next]--; waiting[next] == 0 {
				heap.Push(ready, next)
			}
		}
	}
	// A foreign log may claim a cycle. Its tasks come last, as created.
	for t := range int32(n) {
		if waiting[t] > 0 {
			o.sorted = append(o.sorted, t)
		}
	}
	for i, t := range o.sorted {
		o.rank[t] = int32(i)
	}
}

type readyTasks struct {
	tasks []trace.Task
	list  []int32
}

func (r *readyTasks) Len() int      { return len(r.list) }
func (r *readyTasks) Swap(i, j int) { r.list[i], r.list[j] = r.list[j], r.list[i] }
func (r *readyTasks) Push(t any)    { r.list = append(r.list, t.(int32)) }

func (r *readyTasks) Less(i, j int) bool {
	a, b := r.list[i], r.list[j]
	return cmp.Or(cmp.Compare(r.tasks[a].Round, r.tasks[b].Round), cmp.Compare(a, b)) < 0
}

func (r *readyTasks) Pop() any {
	last := r.list[len(r.list)-1]
	r.list = r.list[:len(r.list)-1]
	return last
}

// fewDeps is how many of a task's dependencies are worth a look before the search.
const fewDeps = 8

// unordered keeps the conflicts whose first task is not guaranteed to precede
// the second. It settles 64 first tasks in one pass over the graph, with a bit
// for each, so it needs no table of all pairs.
func (o *order) unordered(conflicts []conflict) []conflict {
	conflicts = slices.DeleteFunc(conflicts, func(c conflict) bool {
		before := o.before[c.second.task]
		direct := slices.Contains(before[:min(len(before), fewDeps)], c.first.task)
		return direct || o.tasks[c.first.task].Round != o.tasks[c.second.task].Round
	})
	slices.SortStableFunc(conflicts, func(a, b conflict) int {
		return cmp.Compare(o.rank[a.first.task], o.rank[b.first.task])
	})
	var open []conflict
	follows := o.follows
	for len(conflicts) > 0 {
		from, to := o.rank[conflicts[0].first.task], int32(0)
		bit := func(t int32) uint64 { return 1 << (o.rank[t] - from) } // 0 past the 64th
		n := 0
		for ; n < len(conflicts) && bit(conflicts[n].first.task) != 0; n++ {
			to = max(to, o.rank[conflicts[n].second.task])
		}
		window := o.sorted[from : to+1]
		for _, t := range window {
			follows[t] = bit(t)
			for _, earlier := range o.before[t] {
				follows[t] |= follows[earlier]
			}
		}
		for _, c := range conflicts[:n] {
			if follows[c.second.task]&bit(c.first.task) == 0 {
				open = append(open, c)
			}
		}
		for _, t := range window {
			follows[t] = 0
		}
		conflicts = conflicts[n:]
	}
	return open
}
