package cerium_test

import (
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/cerium"
)

// Each slip should leave 7 in cells[1].B, and does so once cured.
var slips = []struct {
	name, cure, want string
	make             func(rig)
}{
	{"get not waited for", "instant-dma", "dma-race: Bad(cell_0) in frame 7 used a buffer without waiting for the get with tag 3 that fills it (cells[2])", func(r rig) {
		r.body(func(c *cerium.Context) {
			buffer := cerium.Scratch[cell](c, 1)
			buffer.Get(r.cells.At(2), 3)
			c.Wait(4)
			value := buffer.Load(0)
			c.Wait(3)
			buffer.Store(0, value)
			buffer.Put(r.cells.At(1), 3)
		})
	}},
	{"put not waited for", "instant-dma", "dma-race: Bad(cell_0) in frame 7 changed a buffer without waiting for the put with tag 0 that sends it (cells[1])", func(r rig) {
		r.body(func(c *cerium.Context) {
			buffer := cerium.Scratch[cell](c, 1)
			buffer.Store(0, cell{B: 7})
			buffer.Put(r.cells.At(1), 0)
			buffer.Store(0, cell{})
		})
	}},
	{"no fence", "instant-dma", "dma-race: Bad(cell_0) in frame 7 issued two transfers of the same bytes", func(r rig) {
		r.Create(r.Define(cerium.Kind{Name: "Bad", Scratch: 16 << 10, Run: func(c *cerium.Context) {
			buffer := cerium.Scratch[cell](c, 1024)
			buffer.Get(r.cells.Slice(2, 1026), 0)
			buffer.Put(r.cells.At(1), 0)
		}})).For("cell", 0).Spawn()
	}},
	{"output edited", "zero-store", "uninitialised: Bad in frame 7 read local store that it had neither fetched nor set (cells[1])", func(r rig) {
		litter := r.task(2).On(cerium.SPE(0)).Spawn()
		r.Create(define(r.Manager, "Bad", func(c *cerium.Context) {
			cerium.Buffer[cell](c, 0).Edit(0).B += 7
		})).Out(r.cells.At(1)).On(cerium.SPE(0)).WaitFor(litter).Spawn()
	}},
	{"scratch read", "zero-store", "uninitialised: Bad in frame 7 read local store that it had neither fetched nor set (scratch space on ", func(r rig) {
		litter := r.task(3).In(r.cells.At(2)).On(cerium.SPE(0)).Spawn()
		r.Create(define(r.Manager, "Bad", func(c *cerium.Context) {
			cerium.Buffer[cell](c, 0).Edit(0).B = 7 + cerium.Scratch[cell](c, 1).Load(0).B
		})).InOut(r.cells.At(1)).On(cerium.SPE(0)).WaitFor(litter).Spawn()
	}},
	{"short write-back", "write-all", "task-definition: Bad in frame 7 changed bytes that it does not write back (cells[1]+8)", func(r rig) {
		r.Create(define(r.Manager, "Bad", func(c *cerium.Context) {
			own := cerium.Buffer[cell](c, 0).Edit(0)
			own.A, own.B = 1, 7
		})).InOutPart(r.cells.At(1), r.cells.At(1).Bytes(0, 8)).Spawn()
	}},
	{"input changed", "write-all", "task-definition: Bad in frame 7 changed bytes that it does not write back (cells[1]+8)", func(r rig) {
		r.Create(define(r.Manager, "Bad", func(c *cerium.Context) {
			cerium.Buffer[cell](c, 0).Modify()[1].B = 7
		})).In(r.cells.Slice(0, 2)).Spawn()
	}},
}

func schedule(t testing.TB, text string) cerium.Schedule {
	t.Helper()
	s, err := cerium.ParseSchedule(text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestSlipsAreSeenAndTheirRemediesWork(t *testing.T) {
	for _, slip := range slips {
		t.Run(slip.name, func(t *testing.T) {
			try := func(config cerium.Config) (bool, []cerium.Hazard) {
				r := newRig(t, config)
				r.cells.Store(2, cell{B: 7})
				slip.make(r)
				run(t, r.Manager)
				return r.cells.Load(1).B == 7, r.Hazards()
			}
			for _, config := range []cerium.Config{{SPEs: 6, Check: true}, {Check: true}, {Threads: 2, Check: true}} {
				if _, hazards := try(config); len(hazards) != 1 || !strings.HasPrefix(hazards[0].String(), slip.want) {
					t.Errorf("%+v:\n got %v\nwant %s", config, hazards, slip.want)
				}
			}
			for text, want := range map[string]bool{"0": false, slip.cure: true, slip.cure + "=7:7": true, slip.cure + "=8:9": false, "exact": false} {
				for _, check := range []bool{false, true} {
					if right, _ := try(cerium.Config{SPEs: 6, Schedule: schedule(t, text), Check: check}); right != want {
						t.Errorf("schedule %s, checking %t: the result is right: %t", text, check, right)
					}
				}
			}
		})
	}
}

func TestUnwaitedGetIsAHazardEvenWhenItsBytesArriveInTime(t *testing.T) {
	for text, want := range map[string]uint32{"0": 7, "slow-dma": 0} {
		r := newRig(t, cerium.Config{SPEs: 2, Check: true, Schedule: schedule(t, text)})
		r.cells.Store(2, cell{B: 7})
		r.body(func(c *cerium.Context) {
			buffer := cerium.Scratch[cell](c, 1)
			buffer.Get(r.cells.At(2), 0)
			c.Spend(1000)
			cerium.Buffer[cell](c, 0).Store(0, buffer.Load(0))
		})
		run(t, r.Manager)
		if got, hazards := r.cells.Load(0).B, r.Hazards(); got != want || len(hazards) != 1 {
			t.Errorf("schedule %s: read %d, want %d; hazards %v", text, got, want, hazards)
		}
	}
}

func TestOutputThatIsNeverSetIsAHazard(t *testing.T) {
	r := newRig(t, cerium.Config{SPEs: 1, Check: true})
	r.task(0).Out(r.cells.At(5)).Spawn()
	run(t, r.Manager)
	if h := r.Hazards(); len(h) != 1 || h[0].Class != cerium.Uninitialised || h[0].Where != "cells[5]" {
		t.Errorf("got %v", h)
	}
}

func TestArithmeticIsTheProcessors(t *testing.T) {
	const ieee, spu = 1 + 1.0/(1<<23), 1
	for _, tc := range []struct {
		config cerium.Config
		cpu    cerium.CPU
		want   float32
	}{
		{cerium.Config{SPEs: 6}, cerium.AnySPE, spu},
		{cerium.Config{Threads: 1}, cerium.AnySPE, spu},
		{cerium.Config{SPEs: 6}, cerium.PPE, ieee},
		{cerium.Config{}, cerium.SPE(0), ieee},
		{cerium.Config{SPEs: 6, Schedule: schedule(t, "exact")}, cerium.AnySPE, ieee},
	} {
		m, sum := newManager(t, tc.config), make([]float32, 1)
		m.Create(define(m, "Add", func(c *cerium.Context) {
			cerium.Buffer[float32](c, 0).Store(0, c.Add(1, 0.75/(1<<23)))
		})).Out(cerium.Share(m, "sum", sum).All()).On(tc.cpu).Spawn()
		if run(t, m); sum[0] != tc.want {
			t.Errorf("%+v on %v: got %v, want %v", tc.config, tc.cpu, sum[0], tc.want)
		}
	}
}
