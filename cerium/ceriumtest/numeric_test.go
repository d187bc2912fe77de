package ceriumtest_test

import (
	"math/rand/v2"
	"slices"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/spe"
)

// Each program here and in systems_test.go is correct, unless it is given the name of a bug.

func numbers(n, below int) []int32 {
	r, list := rand.New(rand.NewPCG(7, uint64(n))), make([]int32, n)
	for i := range list {
		list[i] = int32(r.IntN(below))
	}
	return list
}

func prefixSum(m *cerium.Manager, bug string) error {
	const blocks, size = 8, 64
	values, sums := cerium.Share(m, "values", numbers(blocks*size, 100)), cerium.Share(m, "sums", make([]int32, blocks))
	scan := m.Define(cerium.Kind{Name: "Scan", Cycles: 600, Run: func(c *cerium.Context) {
		v := cerium.Buffer[int32](c, 0).Modify()
		for i := 1; i < len(v); i++ {
			v[i] += v[i-1]
		}
		cerium.Buffer[int32](c, 1).Store(0, v[len(v)-1])
	}})
	offsets := m.Define(cerium.Kind{Name: "Offsets", Cycles: 100, Run: func(c *cerium.Context) {
		s, running := cerium.Buffer[int32](c, 0).Modify(), int32(0)
		for i := range s {
			s[i], running = running, running+s[i]
		}
	}})
	shift := m.Define(cerium.Kind{Name: "Shift", Cycles: 300, Run: func(c *cerium.Context) {
		v, by := cerium.Buffer[int32](c, 0).Modify(), cerium.Buffer[int32](c, 1).Load(0)
		for i := range v {
			v[i] += by
		}
	}})
	middle, scans := m.Create(offsets), make([]cerium.Task, blocks)
	for b := range blocks {
		scans[b] = m.Create(scan).For("block", b).InOut(values.Slice(b*size, (b+1)*size)).Out(sums.At(b)).Spawn()
		middle.WaitFor(scans[b])
	}
	if bug == "offsets only fetched" {
		middle.In(sums.All()).Spawn()
	} else {
		middle.InOut(sums.All()).Spawn()
	}
	for b := range blocks {
		t := m.Create(shift).For("block", b).InOut(values.Slice(b*size, (b+1)*size)).In(sums.At(b)).WaitFor(scans[b])
		if bug != "waits for its own block only" {
			t.WaitFor(middle)
		}
		t.Spawn()
	}
	return m.Run()
}

func matrixProduct(m *cerium.Manager, bug string) error {
	const n = 16
	left, right := cerium.Share(m, "left", numbers(n*n, 9)), cerium.Share(m, "right", numbers(n*n, 7))
	product := cerium.Share(m, "product", make([]int32, n*n))
	row := m.Define(cerium.Kind{Name: "Row", Scratch: 2 * 4 * n, Run: func(c *cerium.Context) {
		rows := [2]cerium.Local[int32]{cerium.Scratch[int32](c, n), cerium.Scratch[int32](c, n)}
		factors, out := cerium.Buffer[int32](c, 0).Read(), cerium.Buffer[int32](c, 1).Write()
		if bug != "never cleared" {
			clear(out)
		}
		rows[0].Get(right.Slice(0, n), 0)
		for k := range n {
			if bug == "waits for tag 0" {
				c.Wait(0)
			} else {
				c.Wait(k % 2)
			}
			current := rows[k%2].Read()
			if k+1 < n {
				rows[(k+1)%2].Get(right.Slice((k+1)*n, (k+2)*n), (k+1)%2)
			}
			for j, v := range current {
				out[j] += factors[k] * v
			}
			c.Spend(450)
		}
	}})
	for frame := range int64(2) {
		m.BeginFrame(frame)
		for i := range n {
			m.Create(row).For("row", i).In(left.Slice(i*n, (i+1)*n)).Out(product.Slice(i*n, (i+1)*n)).Spawn()
		}
		if err := m.Run(); err != nil {
			return err
		}
	}
	return nil
}

// cheapestPath fills a table by diagonals, and notes its dearest entry.
func cheapestPath(m *cerium.Manager, bug string) error {
	const n = 5
	type entry struct{ Toll, Cost, FromAbove, _ int32 }
	type record struct{ Toll, Where int32 }
	entries := make([]entry, (n+1)*(n+1))
	for i, toll := range numbers(len(entries), 4) {
		entries[i].Toll = toll + 1
	}
	table, dearest := cerium.Share(m, "table", entries), cerium.Share(m, "dearest", make([]record, 1))
	fill := m.Define(cerium.Kind{Name: "Fill", Cycles: 250, Run: func(c *cerium.Context) {
		e, above, left := cerium.Buffer[entry](c, 0).Edit(0), cerium.Buffer[entry](c, 1).At(0), cerium.Buffer[entry](c, 2).At(0)
		if e.Cost = e.Toll + min(above.Cost, left.Cost); above.Cost < left.Cost {
			e.FromAbove = 1
		}
	}})
	note := func(p *cerium.Post) {
		at := int32(p.Param(0))
		toll, best := table.Load(int(at)).Toll, dearest.Load(0)
		if toll > best.Toll || toll == best.Toll && (at < best.Where || bug == "the last tie wins") {
			dearest.Store(0, record{toll, at})
		}
	}
	tasks := make([]cerium.Task, len(entries))
	for y := 1; y <= n; y++ {
		for x := 1; x <= n; x++ {
			at := y*(n+1) + x
			t := m.Create(fill).For("entry", at).Param(uint32(at)).InOut(table.At(at)).In(table.At(at - n - 1)).In(table.At(at - 1)).Post(note)
			if t.WaitFor(tasks[at-n-1]); bug != "waits for the diagonal" {
				t.WaitFor(tasks[at-1])
			}
			tasks[at] = t.WaitFor(tasks[at-n-2]).Spawn()
		}
	}
	return m.Run()
}

func kMeans(m *cerium.Manager, bug string) error {
	const k, chunks, size, spes = 2, 12, 16, 6
	type tally struct {
		Sum, Count int32
		Spread     float32
		_          int32
	}
	centres, partial := []int32{100, 800, 0, 0}, make([]tally, spes*k)
	points, means := cerium.Share(m, "points", numbers(chunks*size, 1000)), cerium.Share(m, "centres", centres)
	partials, own := cerium.Share(m, "partials", partial), cerium.Keep[tally](m, "tallies", k)
	assign := m.Define(cerium.Kind{Name: "Assign", Cycles: 800, Run: func(c *cerium.Context) {
		mean := cerium.Buffer[int32](c, 1).Read()
		for _, p := range cerium.Buffer[int32](c, 0).Read() {
			nearest := 0
			if 2*p > mean[0]+mean[1] {
				nearest = 1
			}
			t := own.Of(c).Edit(nearest)
			if t.Sum, t.Count = t.Sum+p, t.Count+1; bug == "sums floats" {
				t.Spread += float32(p-mean[nearest]) / 7
			}
		}
	}})
	collect := m.Define(cerium.Kind{Name: "Collect", Run: func(c *cerium.Context) {
		copy(cerium.Buffer[tally](c, 0).Write(), own.Of(c).Read())
		clear(own.Of(c).Write())
	}})
	for round := range int64(3) {
		m.BeginFrame(round)
		for i := range chunks {
			m.Create(assign).For("chunk", i).In(points.Slice(i*size, (i+1)*size)).In(means.All()).Spawn()
		}
		if err := m.Run(); err != nil {
			return err
		}
		for i := range spes {
			t := m.Create(collect).For("spe", i).Out(partials.Slice(i*k, (i+1)*k))
			if bug != "collects anywhere" {
				t.On(cerium.SPE(i))
			}
			t.Spawn()
		}
		if err := m.Run(); err != nil {
			return err
		}
		for c := range k {
			var all tally
			for i := range spes {
				all.Sum, all.Count = all.Sum+partial[i*k+c].Sum, all.Count+partial[i*k+c].Count
			}
			centres[c] = all.Sum / max(all.Count, 1)
		}
	}
	return nil
}

// darts estimates pi.
func darts(m *cerium.Manager, bug string) error {
	const throwers, throws = 10, 200
	type board struct {
		Hits int64 `trace:",accumulator"`
	}
	hits, total := cerium.Share(m, "hits", make([]int64, throwers)), cerium.Share(m, "board", make([]board, 1))
	house := rand.New(rand.NewPCG(3, 4))
	throw := m.Define(cerium.Kind{Name: "Throw", Run: func(c *cerium.Context) {
		r, inside := rand.New(rand.NewPCG(3, uint64(c.Param(0)))), int64(0)
		if bug == "one generator" {
			r = house
		}
		for range throws {
			if x, y := r.Int64N(1000), r.Int64N(1000); x*x+y*y < 1e6 {
				inside++
			}
		}
		c.Spend(spe.Cycles(20 * inside))
		if cerium.Buffer[int64](c, 0).Store(0, inside); bug == "adds on the SPE" {
			cerium.Buffer[board](c, 1).Edit(0).Hits += inside
		}
	}})
	for i := range throwers {
		t := m.Create(throw).Param(uint32(i)).Out(hits.At(i))
		if bug == "adds on the SPE" {
			t.InOut(total.All())
		} else {
			t.Post(func(*cerium.Post) { total.Edit(0).Hits += hits.Load(i) })
		}
		t.Spawn()
	}
	return m.Run()
}

// flood finds each room's distance from room 0, a level at a time.
func flood(m *cerium.Manager, bug string) error {
	const rooms = 24
	type room struct{ Depth, Via, _, _ int32 }
	state := slices.Repeat([]room{{Depth: -1}}, rooms)
	state[0].Depth = 0
	maze := cerium.Share(m, "rooms", state)
	doors := func(r int) []int { return []int{(2*r + 1) % rooms, (3*r + 2) % rooms, (r + 5) % rooms} }
	enter := m.Define(cerium.Kind{Name: "Enter", Cycles: 300, Run: func(c *cerium.Context) {
		entered := room{Depth: cerium.Buffer[room](c, 0).Load(0).Depth + 1}
		if bug == "remembers the way" {
			entered.Via = int32(c.Param(0))
		}
		cerium.Buffer[room](c, 1).Store(0, entered)
	}})
	seen := map[int]bool{0: true}
	var level func(frontier []int)
	level = func(frontier []int) {
		var steps [][2]int
		var next []int
		for _, from := range frontier {
			for _, to := range doors(from) {
				if !seen[to] {
					steps, next = append(steps, [2]int{from, to}), append(next, to)
				}
			}
		}
		for _, r := range next {
			seen[r] = true
		}
		slices.Sort(next)
		next = slices.Compact(next)
		left := len(steps)
		for i, s := range steps {
			m.Create(enter).For("room", s[1]).Param(uint32(s[0])).In(maze.At(s[0])).Out(maze.At(s[1])).Post(func(*cerium.Post) {
				left--
				if bug == "trusts the last created" && i == len(steps)-1 || bug != "trusts the last created" && left == 0 {
					level(next)
				}
			}).Spawn()
		}
	}
	level([]int{0})
	return m.Run()
}
