package ceriumtest_test

import (
	"math"
	"math/rand/v2"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/spe"
)

// shared makes an array that a trait can also reach from the PPE.
func shared[T any](w *world, name string, n int) (cerium.Array[T], []T) {
	data := make([]T, n)
	return cerium.Share(w.Manager, name, data), data
}

func sum(values []uint32) (total uint32) {
	for _, v := range values {
		total += v
	}
	return total
}

// harmless are races that change nothing. Each feeds the next frame, so each lies on the path to any difference.
var harmless = []trait{
	func(w *world, _ int) hooks { // all store the same value
		flag, data := shared[uint32](w, "flag", 1)
		return hooks{
			declare: func(t cerium.Task, _ int) { t.Out(flag.All()) },
			body: func(c *cerium.Context, buffer, _ int, v uint32) uint32 {
				cerium.Buffer[uint32](c, buffer).Store(0, uint32(w.frame+1))
				return v
			},
			fold: func() uint32 { return data[0] },
		}
	},
	func(w *world, _ int) hooks { // post functions add whole numbers
		total, data := shared[uint32](w, "total", 1)
		return hooks{post: func(_ *cerium.Post, _ int, v uint32) { *total.Edit(0) += v }, fold: func() uint32 { return data[0] }}
	},
	func(w *world, _ int) hooks { // post functions keep a subtotal for each lane
		totals, data := shared[uint32](w, "by lane", len(w.Lanes()))
		return hooks{post: func(p *cerium.Post, _ int, v uint32) { *totals.Edit(p.Lane()) += v }, fold: func() uint32 { return sum(data) }}
	},
	func(w *world, _ int) hooks { // each SPE keeps a subtotal, and hands it in
		kept := cerium.Keep[uint32](w.Manager, "subtotal", 1)
		totals, data := shared[uint32](w, "subtotals", w.spes)
		flush := w.Define(cerium.Kind{Name: "Flush", Run: func(c *cerium.Context) {
			cerium.Buffer[uint32](c, 0).Store(0, kept.Of(c).Load(0))
			kept.Of(c).Store(0, 0)
		}})
		return hooks{
			body: func(c *cerium.Context, _, _ int, v uint32) uint32 { *kept.Of(c).Edit(0) += v; return v },
			beside: func(layer []cerium.Task) {
				for n := range w.spes {
					t := w.Create(flush).For("spe", n).On(cerium.SPE(n)).Out(totals.At(n))
					for _, before := range layer {
						t.WaitFor(before)
					}
					t.Spawn()
				}
			},
			fold: func() uint32 { return sum(data) },
		}
	},
	func(w *world, _ int) hooks { // one task changes a field beside the one that all read
		rules, data := shared[cell](w, "rules", 1)
		tick := w.Define(cerium.Kind{Name: "Tick", Cycles: 700, Run: func(c *cerium.Context) { cerium.Buffer[cell](c, 0).Edit(0).B++ }})
		return hooks{
			declare: func(t cerium.Task, _ int) { t.In(rules.All()) },
			body: func(c *cerium.Context, buffer, _ int, v uint32) uint32 {
				return v + cerium.Buffer[cell](c, buffer).At(0).A
			},
			beside: func([]cerium.Task) { w.Create(tick).InOutPart(rules.All(), rules.All().Bytes(4, 4)).Spawn() },
			fold:   func() uint32 { data[0].A += 7; return data[0].B },
		}
	},
}

// editing is a trait whose tasks all fetch one array, change it, and write it back.
func editing[T any](name string, whole bool, edit func(element *T, v uint32) uint32) func(*rand.Rand) trait {
	return always(func(w *world, n int) hooks {
		if !whole {
			n = 1
		}
		array, _ := shared[T](w, name, n)
		return hooks{
			declare: func(t cerium.Task, _ int) { t.InOut(array.All()) },
			body: func(c *cerium.Context, buffer, i int, v uint32) uint32 {
				return edit(cerium.Buffer[T](c, buffer).Edit(i%n), v)
			},
		}
	})
}

func always(t trait) func(*rand.Rand) trait { return func(*rand.Rand) trait { return t } }

type (
	score struct {
		Points uint32 `trace:",accumulator"`
	}
	energy struct {
		Joules float32 `trace:",accumulator"`
	}
	dice struct {
		State uint32 `trace:",generator"`
	}
)

func (d *dice) roll(v uint32) uint32 { d.State = d.State*1664525 + 1013904223; return v ^ d.State }

// An empty name among the tasks of an answer stands for the kind of the layer.
var one, two = []string{""}, []string{"", ""}

var mistakes = []struct {
	answer
	plant func(*rand.Rand) trait
}{
	{answer{"stale-copy", two, "board"}, editing("board", true, func(c *cell, v uint32) uint32 { c.B += v | 1; return v })},
	{answer{"lost-update", two, "score.Points"}, editing("score", false, func(s *score, v uint32) uint32 { s.Points += v%100 + 1; return v })},
	{answer{"random-stream", two, "dice.State"}, editing("dice", false, (*dice).roll)},
	{answer{"random-stream", nil, "own dice.State"}, always(func(w *world, _ int) hooks {
		kept := cerium.Keep[dice](w.Manager, "own dice", 1)
		return hooks{body: func(c *cerium.Context, _, _ int, v uint32) uint32 { return kept.Of(c).Edit(0).roll(v) }}
	})},
	{answer{"completion-order", two, "queue"}, always(func(w *world, n int) hooks {
		length, used := shared[uint32](w, "queue length", 1)
		queue, _ := shared[uint32](w, "queue", n)
		return hooks{
			post: func(_ *cerium.Post, _ int, v uint32) { queue.Store(int(length.Load(0)), v); *length.Edit(0)++ },
			fold: func() uint32 { used[0] = 0; return 0 },
		}
	})},
	{answer{"completion-order", two, "energy.Joules"}, always(func(w *world, _ int) hooks {
		total, data := shared[energy](w, "energy", 1)
		return hooks{
			post: func(_ *cerium.Post, _ int, v uint32) { total.Edit(0).Joules += 1 / float32(v%997+1) },
			fold: func() uint32 { return math.Float32bits(data[0].Joules) },
		}
	})},
	{answer{"completion-order", two, ""}, always(func(*world, int) hooks {
		var list []uint32
		return hooks{post: func(_ *cerium.Post, _ int, v uint32) { list = append(list, v) }, fold: func() (h uint32) {
			for _, v := range list {
				h = scramble(h, v)
			}
			list = nil
			return h
		}}
	})},
	{answer{"shared-variable", two, ""}, always(func(*world, int) hooks {
		var captured uint32
		return hooks{body: func(_ *cerium.Context, _, _ int, v uint32) uint32 { captured++; return v + captured }}
	})},
	{answer{"uninitialised", one, "results"}, always(func(*world, int) hooks {
		return hooks{unset: true, body: func(c *cerium.Context, _, _ int, v uint32) uint32 {
			cerium.Scratch[cell](c, 1).Store(0, cell{v, v, v, v})
			return v
		}}
	})},
	{answer{"uninitialised", one, "scratch space"}, always(func(*world, int) hooks {
		return hooks{body: func(c *cerium.Context, _, _ int, v uint32) uint32 {
			running := cerium.Scratch[uint32](c, 1).Edit(0)
			*running += v
			return *running
		}}
	})},
	{answer{"dma-race", one, "table"}, func(r *rand.Rand) trait {
		work := 100 + r.IntN(800)
		return func(w *world, n int) hooks {
			table, data := shared[cell](w, "table", n)
			for i := range data {
				data[i].A = scramble(1, uint32(i+2))
			}
			return hooks{body: func(c *cerium.Context, _, i int, v uint32) uint32 {
				row := cerium.Scratch[cell](c, 1)
				row.Get(table.At(i), 2)
				c.Spend(spe.Cycles(work))
				return v + row.Load(0).A
			}}
		}
	}},
	{answer{"task-definition", one, "ages"}, always(func(w *world, n int) hooks {
		ages, _ := shared[cell](w, "ages", n)
		return hooks{
			declare: func(t cerium.Task, i int) { t.In(ages.At(i)) },
			body: func(c *cerium.Context, buffer, _ int, v uint32) uint32 {
				cerium.Buffer[cell](c, buffer).Edit(0).C++
				return v
			},
		}
	})},
	{answer{"placement", []string{"Recall"}, "memo"}, always(func(w *world, _ int) hooks {
		memo := cerium.Keep[uint32](w.Manager, "memo", 1)
		out, _ := shared[uint32](w, "recalled", 1)
		recall := w.Define(cerium.Kind{Name: "Recall", Run: func(c *cerium.Context) {
			*memo.Of(c).Edit(0) += uint32(w.frame + 1)
			cerium.Buffer[uint32](c, 0).Store(0, memo.Of(c).Load(0))
		}})
		return hooks{beside: func([]cerium.Task) { w.Create(recall).Out(out.All()).Spawn() }}
	})},
	// The race fills a kept area, which only the last frame uses.
	{answer{"missing-dependency", []string{"Carve", "Plan"}, "mesh"}, always(func(w *world, _ int) hooks {
		route, planned := cerium.Keep[uint32](w.Manager, "route", 1), false
		mesh, _ := shared[uint32](w, "mesh", 1)
		place, _ := shared[uint32](w, "place", 1)
		carve := w.Define(cerium.Kind{Name: "Carve", Cycles: 900, Run: func(c *cerium.Context) { *cerium.Buffer[uint32](c, 0).Edit(0) += 5 }})
		plan := w.Define(cerium.Kind{Name: "Plan", Run: func(c *cerium.Context) { route.Of(c).Store(0, 1+cerium.Buffer[uint32](c, 0).Load(0)) }})
		walk := w.Define(cerium.Kind{Name: "Walk", Run: func(c *cerium.Context) { cerium.Buffer[uint32](c, 0).Store(0, route.Of(c).Load(0)) }})
		return hooks{beside: func([]cerium.Task) {
			if !planned {
				planned = true
				w.Create(carve).InOut(mesh.All()).Spawn()
				w.Create(plan).In(mesh.All()).On(cerium.SPE(1)).Spawn()
			} else if w.frame == w.frames-1 {
				w.Create(walk).Out(place.All()).On(cerium.SPE(1)).Spawn()
			}
		}}
	})},
	// The generator outlives a run, as the order of a Go map would, and mostly gives the same.
	{answer{"unrepeatable", []string{}, ""}, func(r *rand.Rand) trait {
		odds := 2 + r.IntN(7)
		return func(*world, int) hooks {
			luck := uint32(min(r.IntN(odds), 1))
			return hooks{fold: func() uint32 { return luck }}
		}
	}},
}
