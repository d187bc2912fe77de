package cerium_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dandyscope/dandyscope/cerium"
)

// cell is the smallest element that DMA moves at any offset of an array.
type cell struct{ N, A, B, C uint32 }

var backEnds = []cerium.Config{
	{SPEs: 0},
	{SPEs: 1},
	{SPEs: 6},
	{SPEs: 8, Check: true},
	{SPEs: 3, Schedule: cerium.Schedule{Seed: 5}},
	{SPEs: 4, Schedule: cerium.Schedule{Seed: 9, Depth: 8}, Check: true},
	{Threads: 1},
	{Threads: 3},
	{Threads: 2, Check: true},
}

func newManager(t testing.TB, config cerium.Config) *cerium.Manager {
	t.Helper()
	m, err := cerium.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m
}

func onEveryBackEnd(t *testing.T, test func(*testing.T, *cerium.Manager)) {
	for _, c := range backEnds {
		t.Run(fmt.Sprintf("spes=%d,threads=%d,schedule=%v", c.SPEs, c.Threads, c.Schedule), func(t *testing.T) {
			test(t, newManager(t, c))
		})
	}
}

func run(t testing.TB, m *cerium.Manager) {
	t.Helper()
	if err := m.Run(); err != nil {
		t.Fatal(err)
	}
}

func define(m *cerium.Manager, name string, body func(*cerium.Context)) *cerium.Kind {
	return m.Define(cerium.Kind{Name: name, Cycles: 200, Scratch: 256, Run: body})
}

func increment(c *cerium.Context) { cerium.Buffer[cell](c, 0).Edit(0).N++ }

func TestTaskSeesItsInputsAndParameters(t *testing.T) {
	onEveryBackEnd(t, func(t *testing.T, m *cerium.Manager) {
		in, out := []cell{{N: 1}, {N: 2}, {N: 4}}, make([]uint32, 4)
		from, to := cerium.Share(m, "in", in), cerium.Share(m, "out", out)
		sum := define(m, "Sum", func(c *cerium.Context) {
			total := c.Param(0) * c.Param(1)
			for _, x := range cerium.Buffer[cell](c, 0).Read() {
				total += x.N
			}
			cerium.Buffer[uint32](c, 1).Store(0, total)
		})
		m.Create(sum).In(from.Slice(1, 3)).Out(to.At(3)).Param(10).Param(7).Spawn()
		run(t, m)
		if want := []uint32{0, 0, 0, 76}; !slices.Equal(out, want) {
			t.Errorf("got %v, want %v", out, want)
		}
	})
}

// graph is a random program whose result is the same in any legal order, and
// different in almost any other.
type graph []node

type node struct {
	reads, writes int
	waits         []int
	cpu           cerium.CPU
	scratch, post bool
}

const graphCells = 12

func randomGraph(seed uint64) graph {
	r := rand.New(rand.NewPCG(seed, 1))
	g := make(graph, 1+r.IntN(60))
	for i := range g {
		n := node{reads: r.IntN(graphCells), writes: r.IntN(graphCells), scratch: r.IntN(4) == 0, post: seed%2 == 0 && r.IntN(4) == 0}
		if r.IntN(3) == 0 {
			n.cpu = cerium.CPU(r.IntN(8) - 1)
		}
		for j, earlier := range g[:i] {
			if earlier.writes == n.reads || earlier.writes == n.writes || earlier.reads == n.writes {
				n.waits = append(n.waits, j)
			}
		}
		g[i] = n
	}
	return g
}

func stir(to, from *cell, i uint32) { to.N = to.N*31 + from.N + i }

func (g graph) inOrder() []cell {
	cells := make([]cell, graphCells)
	for i, n := range g {
		stir(&cells[n.writes], &cells[n.reads], uint32(i))
		if n.post {
			cells[n.writes].N ^= 0x55
		}
	}
	return cells
}

func (g graph) run(t testing.TB, m *cerium.Manager) []cell {
	cells := make([]cell, graphCells)
	array := cerium.Share(m, "cells", cells)
	defer array.Release()
	body := func(c *cerium.Context) {
		stir(cerium.Buffer[cell](c, 1).Edit(0), cerium.Buffer[cell](c, 0).At(0), c.Param(0))
	}
	small := define(m, "Small", body)
	large := m.Define(cerium.Kind{Name: "Large", Cycles: 3000, Scratch: 130 << 10, Run: body}) // two do not fit together
	post := func(p *cerium.Post) { array.Edit(g[p.Param(0)].writes).N ^= 0x55 }
	tasks := make([]cerium.Task, len(g))
	for i, n := range g {
		kind := small
		if n.scratch {
			kind = large
		}
		task := m.Create(kind).For("node", i).In(array.At(n.reads)).InOut(array.At(n.writes)).Param(uint32(i)).On(n.cpu)
		for _, j := range n.waits {
			task.WaitFor(tasks[j])
		}
		if n.post {
			task.Post(post)
		}
		tasks[i] = task.Spawn()
	}
	run(t, m)
	return cells
}

func TestRandomGraphsEqualTheSequentialOrder(t *testing.T) {
	onEveryBackEnd(t, func(t *testing.T, m *cerium.Manager) {
		for seed := range uint64(200) {
			m.BeginFrame(int64(seed))
			g := randomGraph(seed)
			if got, want := g.run(t, m), g.inOrder(); !slices.Equal(got, want) {
				t.Fatalf("graph %d: got %v, want %v", seed, got, want)
			}
			if hazards := m.Hazards(); len(hazards) > 0 {
				t.Fatalf("graph %d is correct, but: %v", seed, hazards)
			}
		}
	})
}

func TestRandomGraphsSurviveEverySchedule(t *testing.T) {
	for spes := range 9 {
		m := newManager(t, cerium.Config{SPEs: spes})
		for n := range 100 {
			s := cerium.NthSchedule(n, spes)
			if err := m.SetSchedule(s); err != nil {
				t.Fatal(err)
			}
			m.BeginFrame(int64(n))
			g := randomGraph(uint64(n*9 + spes))
			if got, want := g.run(t, m), g.inOrder(); !slices.Equal(got, want) {
				t.Fatalf("%d SPEs, schedule %v: got %v, want %v", spes, s, got, want)
			}
		}
	}
}

func TestTaskArrayDividesSomeRegionsAndSharesOthers(t *testing.T) {
	onEveryBackEnd(t, func(t *testing.T, m *cerium.Manager) {
		cells, total := []cell{{N: 1}, {N: 2}, {N: 3}, {N: 4}}, make([]cell, 1)
		each, shared := cerium.Share(m, "cells", cells), cerium.Share(m, "total", total)
		prefix := define(m, "Prefix", func(c *cerium.Context) {
			own, sum := cerium.Buffer[cell](c, 0), cerium.Buffer[cell](c, 1).Edit(0)
			sum.N += own.Load(0).N
			own.Store(0, cell{sum.N, uint32(c.Index()), uint32(c.Len()), uint32(own.Len())})
		})
		m.CreateArray(prefix, 3).EachInOut(each.Slice(1, 4)).InOut(shared.All()).Spawn()
		m.CreateArray(prefix, 0).EachInOut(each.Slice(0, 0)).Spawn()
		run(t, m)
		if want := []cell{{N: 1}, {2, 0, 3, 1}, {5, 1, 3, 1}, {9, 2, 3, 1}}; !slices.Equal(cells, want) || total[0].N != 9 {
			t.Errorf("got %v and %v, want %v and 9", cells, total, want)
		}
		if s := m.Stats(); s.Tasks != 2 || s.Calls != 3 || s.BytesIn != 64 || s.BytesOut != 64 {
			t.Errorf("stats are %+v", s)
		}
	})
}

func TestPostFunctionsCreateTasksThatWaitForAnyOther(t *testing.T) {
	onEveryBackEnd(t, func(t *testing.T, m *cerium.Manager) {
		const chains, length = 8, 50
		cells := make([]cell, chains)
		array, add := cerium.Share(m, "cells", cells), define(m, "Add", increment)
		var latest [chains]cerium.Task
		first := m.Create(define(m, "First", func(*cerium.Context) {})).Spawn()
		var again func(*cerium.Post)
		start := func(i int) {
			// From a post function, first has ended, and the next chain's task may be ending on another thread.
			task := m.Create(add).InOut(array.At(i)).Param(uint32(i)).Post(again)
			task.WaitFor(first).WaitFor(latest[i]).WaitFor(latest[(i+1)%chains])
			latest[i] = m.Create(add).InOut(array.At(i)).WaitFor(task).Spawn()
			task.Spawn()
		}
		again = func(p *cerium.Post) {
			if i := int(p.Param(0)); array.Load(i).N < 2*length-1 {
				start(i)
			}
		}
		for i := range chains {
			start(i)
		}
		run(t, m)
		for i, c := range cells {
			if c.N != 2*length {
				t.Errorf("chain %d counted %d, want %d", i, c.N, 2*length)
			}
		}
	})
}

func TestPostFunctionSpawnsATaskCreatedBeforeTheRun(t *testing.T) {
	onEveryBackEnd(t, func(t *testing.T, m *cerium.Manager) {
		cells := make([]cell, 1)
		array, add := cerium.Share(m, "cells", cells), define(m, "Add", increment)
		second := m.Create(add)
		first := m.Create(add).InOut(array.All()).Post(func(*cerium.Post) { second.InOut(array.All()).Spawn() }).Spawn()
		second.WaitFor(first)
		m.Create(add).InOut(array.All()).WaitFor(second).Spawn()
		run(t, m)
		if cells[0].N != 3 {
			t.Errorf("counted %d, want 3", cells[0].N)
		}
	})
}

func TestWaitingForATaskOfAnEarlierRunDoesNotHang(t *testing.T) {
	onEveryBackEnd(t, func(t *testing.T, m *cerium.Manager) {
		cells := make([]cell, 1)
		array, add := cerium.Share(m, "cells", cells), define(m, "Add", increment)
		var previous cerium.Task
		for range 3 { // each task reuses the record of the one it waits for
			previous = m.Create(add).InOut(array.All()).WaitFor(previous).Spawn()
			run(t, m)
		}
		if cells[0].N != 3 {
			t.Errorf("counted %d, want 3", cells[0].N)
		}
	})
}

func TestPlacementWrapsAround(t *testing.T) {
	for _, tc := range []struct {
		config cerium.Config
		cpu    cerium.CPU
		want   string
	}{
		{cerium.Config{SPEs: 6}, cerium.SPE(4), "SPE4"},
		{cerium.Config{SPEs: 6, Schedule: cerium.Schedule{Seed: 3}}, cerium.PPE, "PPE"},
		{cerium.Config{SPEs: 3}, cerium.SPE(4), "SPE1"},
		{cerium.Config{SPEs: 0}, cerium.SPE(4), "PPE"},
		{cerium.Config{Threads: 3}, cerium.SPE(5), "Thread2"},
		{cerium.Config{Threads: 3}, cerium.PPE, "PPE"},
	} {
		m := newManager(t, tc.config)
		nothing := define(m, "Nothing", func(*cerium.Context) {})
		for range 20 {
			m.Create(nothing).On(tc.cpu).Post(func(p *cerium.Post) {
				if got := m.Lanes()[p.Lane()]; got != tc.want {
					t.Errorf("%+v: a task for %v ran on %s, want %s", tc.config, tc.cpu, got, tc.want)
				}
			}).Spawn()
		}
		run(t, m)
	}
}

func TestKeptAreaOutlivesTasksAndFramesUntilCleared(t *testing.T) {
	onEveryBackEnd(t, func(t *testing.T, m *cerium.Manager) {
		result := make([]cell, 1)
		array, area := cerium.Share(m, "result", result), cerium.Keep[cell](m, "count", 1)
		count := define(m, "Count", func(c *cerium.Context) {
			area.Of(c).Edit(0).N++
			area.Of(c).Put(array.All(), 0)
		})
		for frame, want := range []uint32{5, 10, 5} {
			m.BeginFrame(int64(frame))
			if frame == 2 {
				area.Clear()
			}
			var previous cerium.Task
			for range 5 {
				previous = m.Create(count).On(cerium.SPE(1)).WaitFor(previous).Spawn()
			}
			run(t, m)
			if result[0].N != want {
				t.Errorf("frame %d counted %d, want %d", frame, result[0].N, want)
			}
		}
	})
}

func TestOwnTransfersGatherScatterAndSplit(t *testing.T) {
	onEveryBackEnd(t, func(t *testing.T, m *cerium.Manager) {
		const n = 10_000 // above 16 KB
		in, out, picked := make([]uint32, n), make([]uint32, n), make([]uint32, 8)
		for i := range in {
			in[i] = uint32(i)
		}
		from, to, few := cerium.Share(m, "in", in), cerium.Share(m, "out", out), cerium.Share(m, "picked", picked)
		m.Create(m.Define(cerium.Kind{Name: "Copy", Scratch: 4*n + 32, Run: func(c *cerium.Context) {
			all, some := cerium.Scratch[uint32](c, n), cerium.Scratch[uint32](c, 8)
			all.Get(from.All(), 1)
			c.Fence()
			all.Put(to.All(), 1)
			some.GetList([]cerium.Region{from.Slice(40, 44), from.Slice(8, 12)}, 2)
			c.Wait(2)
			some.Slice(1, 2).Get(from.At(77), 2)
			c.Barrier()
			some.Slice(4, 8).Put(few.Slice(0, 4), 2)
			some.PutList([]cerium.Region{few.Slice(4, 6), few.Slice(0, 0)}, 2)
			some.Slice(2, 4).Put(few.Slice(6, 8), 2)
		}})).Spawn()
		run(t, m)
		if want := []uint32{8, 9, 10, 11, 40, 77, 42, 43}; !slices.Equal(picked, want) || !slices.Equal(in, out) {
			t.Errorf("picked %v, want %v; the copy is equal: %t", picked, want, slices.Equal(in, out))
		}
		if hazards := m.Hazards(); len(hazards) > 0 {
			t.Errorf("the task is correct, but: %v", hazards)
		}
	})
}

func TestWarmFrameAllocatesNothing(t *testing.T) {
	onEveryBackEnd(t, func(t *testing.T, m *cerium.Manager) {
		array := cerium.Share(m, "cells", make([]cell, 200))
		add := define(m, "Add", func(c *cerium.Context) {
			increment(c)
			extra := cerium.Scratch[cell](c, 1)
			extra.Get(array.At(199), 0)
			c.Wait(0)
		})
		post := func(p *cerium.Post) { array.Edit(int(p.Param(0))).A++ }
		frame := func() {
			m.BeginFrame(1)
			var previous cerium.Task
			for i := range 100 {
				move := m.Create(add).For("cell", i).InOut(array.At(i)).Spawn()
				previous = m.Create(add).InOut(array.At(i)).Param(uint32(i)).WaitFor(move).WaitFor(previous).Post(post).Spawn()
			}
			run(t, m)
			m.Stats()
		}
		for range 20 {
			frame()
		}
		if allocs := testing.AllocsPerRun(100, frame); allocs > 0 {
			t.Errorf("%v allocations a frame", allocs)
		}
	})
}
