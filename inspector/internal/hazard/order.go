package hazard

import (
	"cmp"
	"container/heap"
	"slices"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// An order is what a program guarantees about the sequence of one frame's tasks.
// Its nodes are the tasks, and then joins, each of which stands for the end of many.
type order struct {
	tasks  []trace.Task
	before [][]int32 // per node, those that it directly follows
	after  [][]int32
	sorted []int32          // one sequence that keeps every guarantee, otherwise as created
	rank   []int32          // per node, its place in sorted
	kinds  map[string]int32 // the join of each kind that is waited for as a whole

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

func (o *order) link(before, after int32) {
	o.before[after], o.after[before] = append(o.before[after], before), append(o.after[before], after)
}

func (o *order) addJoin() int32 {
	o.before, o.after = append(o.before, nil), append(o.after, nil)
	return int32(len(o.before) - 1)
}

// build counts the order of a lane's queue only for local store, since a task's
// transfers overlap its neighbours' there.
func (o *order) build(w *trace.Work, local bool) {
	o.tasks, o.kinds = w.Tasks, nil
	o.before, o.after = emptied(o.before, len(w.Tasks)), emptied(o.after, len(w.Tasks))
	var posts map[int32]int32
	for _, d := range w.Deps {
		switch {
		case d.Before == d.After || d.Kind == trace.Queued && !local:
		case d.Kind == trace.WaitsForKind:
			o.link(o.joinOfKind(w.Tasks[d.Before].Kind), d.After)
		case d.Kind == trace.Created:
			if posts == nil {
				posts = o.joinPosts(w)
			}
			if join, ok := posts[d.Before]; ok {
				o.link(join, d.After)
			}
			fallthrough
		default:
			o.link(d.Before, d.After)
		}
	}
	for t := 0; t < len(w.Tasks) && o.kinds != nil; t++ {
		if join, ok := o.kinds[w.Tasks[t].Kind]; ok {
			o.link(int32(t), join)
		}
	}
}

func (o *order) joinOfKind(kind string) int32 {
	join, ok := o.kinds[kind]
	if !ok {
		if o.kinds == nil {
			o.kinds = map[string]int32{}
		}
		join = o.addJoin()
		o.kinds[kind] = join
	}
	return join
}

// joinPosts gives each task with a post function a join for its own and all that
// ran earlier. A post function can count those, so what it spawns follows them.
func (o *order) joinPosts(w *trace.Work) map[int32]int32 {
	var spans []int
	for i, kind := range w.Spans.Kind {
		if kind == trace.Post && w.Spans.Task[i] != trace.NoTask {
			spans = append(spans, i)
		}
	}
	slices.SortStableFunc(spans, func(a, b int) int { return cmp.Compare(w.Spans.Start[a], w.Spans.Start[b]) })
	joins := map[int32]int32{}
	for n, i := range spans {
		join := o.addJoin()
		if joins[w.Spans.Task[i]] = join; n > 0 {
			o.link(join-1, join)
		}
		o.link(w.Spans.Task[i], join)
	}
	return joins
}

func (o *order) reset(w *trace.Work, local bool) {
	o.build(w, local)
	n := len(o.before)
	o.sorted, o.rank, o.waiting, o.follows = o.sorted[:0], zeroed(o.rank, n), zeroed(o.waiting, n), zeroed(o.follows, n)
	if n == len(w.Tasks) && keepsCreation(w) {
		for t := range int32(n) {
			o.sorted, o.rank[t] = append(o.sorted, t), t
		}
		return
	}
	after, waiting := o.after, o.waiting
	ready := &readyTasks{tasks: w.Tasks, list: make([]int32, 0, n)}
	for t := range int32(n) {
		if waiting[t] = len(o.before[t]); waiting[t] == 0 {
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
	// A foreign log may claim a cycle. Its tasks come last, as created, each after its joins.
	for t := range int32(n) {
		if waiting[t] == 0 {
			continue
		}
		for _, join := range o.before[t] {
			if int(join) >= len(w.Tasks) && waiting[join] > 0 {
				o.sorted, waiting[join] = append(o.sorted, join), 0
			}
		}
		o.sorted, waiting[t] = append(o.sorted, t), 0
	}
	for i, t := range o.sorted {
		o.rank[t] = int32(i)
	}
}

// keepsCreation reports whether the order of creation keeps every guarantee, as it mostly does.
func keepsCreation(w *trace.Work) bool {
	return !slices.ContainsFunc(w.Deps, func(d trace.Dep) bool { return d.Before > d.After }) &&
		slices.IsSortedFunc(w.Tasks, func(a, b trace.Task) int { return cmp.Compare(a.Round, b.Round) })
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
	if int(max(a, b)) >= len(r.tasks) {
		return a > b // joins first
	}
	return cmp.Or(cmp.Compare(r.tasks[a].Round, r.tasks[b].Round), cmp.Compare(a, b)) < 0
}

func (r *readyTasks) Pop() any {
	last := r.list[len(r.list)-1]
	r.list = r.list[:len(r.list)-1]
	return last
}

// Ancestors says of each task whether one of some others is sure to follow it.
func Ancestors(w *trace.Work, of ...int32) []bool {
	var o order
	o.build(w, false)
	seen := make([]bool, len(o.before))
	for stack := slices.Clone(of); len(stack) > 0; {
		node := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, earlier := range o.before[node] {
			if !seen[earlier] {
				seen[earlier], stack = true, append(stack, earlier)
			}
		}
	}
	return seen[:len(w.Tasks)]
}

// fewDeps is how many of a task's dependencies are worth a look before the search.
const fewDeps = 8

// adjacent reports whether a glance shows that one task follows another.
func (o *order) adjacent(first, second int32) bool {
	before, after := o.before[second], o.after[first]
	before, after = before[:min(len(before), fewDeps)], after[:min(len(after), fewDeps)]
	return slices.Contains(before, first) ||
		slices.ContainsFunc(after, func(next int32) bool { return next == second || slices.Contains(before, next) })
}

// unordered keeps the conflicts whose first task is not guaranteed to precede
// the second. It settles 64 first tasks in one pass over the graph, with a bit
// for each, so it needs no table of all pairs.
func (o *order) unordered(conflicts []conflict) []conflict {
	conflicts = slices.DeleteFunc(conflicts, func(c conflict) bool {
		return o.tasks[c.first.task].Round != o.tasks[c.second.task].Round || o.adjacent(c.first.task, c.second.task)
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
