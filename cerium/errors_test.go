package cerium_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/spe"
)

// rig is what a mistake is made with.
type rig struct {
	*cerium.Manager
	cells cerium.Array[cell]
	add   *cerium.Kind
}

// body spawns one task on cell 0 with the given body.
func (r rig) body(f func(*cerium.Context)) {
	r.Create(define(r.Manager, "Bad", f)).For("cell", 0).InOut(r.cells.At(0)).On(cerium.SPE(1)).Spawn()
}

func (r rig) task(i int) cerium.Task { return r.Create(r.add).For("cell", i).InOut(r.cells.At(i)) }

var mistakes = []struct {
	name  string
	make  func(rig)
	cause error
	says  string
}{
	{"cycle", func(r rig) {
		outside, a, b, c := r.task(0), r.task(1), r.task(2), r.task(3)
		outside.WaitFor(a).Spawn()
		a.WaitFor(b).Spawn()
		b.WaitFor(c).Spawn()
		c.WaitFor(a).Spawn()
	}, cerium.ErrCycle, "Add(cell_1) waits for Add(cell_2) waits for Add(cell_3) waits for Add(cell_1)"},
	{"waiting for itself", func(r rig) {
		a := r.task(1)
		a.WaitFor(a).Spawn()
	}, cerium.ErrCycle, "Add(cell_1) waits for Add(cell_1)"},
	{"cycle made by a post function", func(r rig) {
		r.task(0).Post(func(*cerium.Post) {
			a, b := r.task(1), r.task(2)
			a.WaitFor(b).Spawn()
			b.WaitFor(a).Spawn()
		}).Spawn()
	}, cerium.ErrCycle, "Add(cell_1) waits for Add(cell_2)"},
	{"deadlock", func(r rig) {
		forgotten := r.task(2).WaitFor(r.task(3).Spawn())
		r.task(1).WaitFor(forgotten).Spawn()
	}, cerium.ErrDeadlock, "task Add(cell_1) in frame 7: deadlock: it waits for Add(cell_2), which was never spawned"},
	{"never spawned", func(r rig) { r.task(1) }, cerium.ErrUsage, "Add(cell_1) in frame 7: misuse: it was created but never spawned"},
	{"oversize", func(r rig) { r.task(1).In(r.cells.All()).Spawn() }, cerium.ErrTooLarge, "Add(cell_1)"},
	{"oversize area", func(r rig) { cerium.Keep[cell](r.Manager, "tiles", 1<<14) }, cerium.ErrTooLarge, `"tiles"`},
	{"too much scratch", func(r rig) {
		r.body(func(c *cerium.Context) { cerium.Scratch[cell](c, 17) })
	}, cerium.ErrTooLarge, "Bad(cell_0)"},
	{"panic", func(r rig) {
		r.body(func(*cerium.Context) { panic("boom") })
	}, cerium.ErrPanic, "task Bad(cell_0) in frame 7: panic: boom"},
	{"panic in post", func(r rig) {
		r.task(1).Post(func(p *cerium.Post) { p.Param(0) }).Spawn()
	}, cerium.ErrPanic, "Add(cell_1) in frame 7: panic in its post function: runtime error: index out of range"},
	{"size", func(r rig) {
		r.task(1).In(r.cells.All().Bytes(16, 24)).Spawn()
	}, spe.ErrSize, "Add(cell_1) in frame 7: cells at byte 16: DMA get of 24 bytes at 0x42010"},
	{"alignment", func(r rig) { r.task(1).Out(r.cells.All().Bytes(8, 16)).Spawn() }, spe.ErrAlignment, "put of 16 bytes at 0x42008"},
	{"alignment above 16 KB", func(r rig) { r.task(1).In(r.cells.All().Bytes(8, spe.MaxTransfer+8)).Spawn() }, spe.ErrAlignment, "0x42008"},
	{"own transfer's tag", func(r rig) {
		r.body(func(c *cerium.Context) { cerium.Scratch[cell](c, 1).Get(r.cells.At(2), 32) })
	}, spe.ErrTag, "Bad(cell_0) in frame 7: cells at byte 32"},
	{"own transfer's offset", func(r rig) {
		r.body(func(c *cerium.Context) { cerium.Scratch[uint32](c, 4).Get(r.cells.At(2).Bytes(4, 4), 0) })
	}, spe.ErrQuadword, "Bad(cell_0)"},
	{"overrun", func(r rig) {
		r.body(func(c *cerium.Context) { cerium.Scratch[cell](c, 1).Get(r.cells.Slice(0, 2), 0) })
	}, cerium.ErrUsage, "a get of 32 bytes overruns a view of 16"},
	{"wrong type", func(r rig) {
		r.body(func(c *cerium.Context) { cerium.Buffer[int32](c, 0) })
	}, cerium.ErrUsage, "holds cerium_test.cell and not int32"},
	{"missing buffer", func(r rig) {
		r.body(func(c *cerium.Context) { cerium.Buffer[cell](c, 1) })
	}, cerium.ErrUsage, "uses buffer 1, and has declared 1"},
	{"pointers in scratch", func(r rig) {
		r.body(func(c *cerium.Context) { cerium.Scratch[*int](c, 1) })
	}, cerium.ErrUsage, "holds pointers"},
	{"pointers in memory", func(r rig) { cerium.Share(r.Manager, "names", []struct{ S string }{{}}) }, cerium.ErrUsage, `"names"`},
	{"uneven array", func(r rig) {
		r.CreateArray(r.add, 2).EachInOut(r.cells.Slice(0, 3)).Spawn()
	}, cerium.ErrUsage, "2 elements cannot share 3 of cells evenly"},
	{"part outside", func(r rig) { r.task(0).InOutPart(r.cells.At(1), r.cells.At(2)).Spawn() }, cerium.ErrUsage, "outside"},
	{"too many regions", func(r rig) {
		task := r.task(0)
		for range cerium.MaxBuffers {
			task.In(r.cells.At(1))
		}
	}, cerium.ErrUsage, "more than 8 regions"},
	{"spawned twice", func(r rig) { r.task(1).Spawn().Spawn() }, cerium.ErrUsage, "Add(cell_1)"},
	{"changed by a post function", func(r rig) {
		var task cerium.Task
		task = r.task(1).Post(func(*cerium.Post) { task.Param(1) }).Spawn()
	}, cerium.ErrUsage, "after Spawn"},
	{"released memory", func(r rig) {
		gone := cerium.Share(r.Manager, "gone", make([]cell, 1))
		gone.Release()
		r.task(1).In(gone.All()).Spawn()
	}, cerium.ErrUsage, "released"},
	{"no such SPE", func(r rig) { r.task(1).On(cerium.SPE(-1)).Spawn() }, cerium.ErrUsage, "Add(cell_1)"},
	{"undefined kind", func(r rig) { r.Create(&cerium.Kind{Name: "Loose"}).Spawn() }, cerium.ErrUsage, "Define"},
	{"Create in a body", func(r rig) { r.body(func(*cerium.Context) { r.task(1) }) }, cerium.ErrUsage, "only the PPE"},
	{"Run in a post function", func(r rig) {
		r.task(1).Post(func(*cerium.Post) { _ = r.Run() }).Spawn()
	}, cerium.ErrUsage, "during a Run"},
}

func newRig(t *testing.T, config cerium.Config) rig {
	m := newManager(t, config)
	m.BeginFrame(7)
	return rig{m, cerium.Share(m, "cells", make([]cell, 1<<14)), define(m, "Add", increment)}
}

func (r rig) stillWorks(t *testing.T) {
	t.Helper()
	before := r.cells.Load(9).N
	r.task(9).WaitFor(r.task(9).On(cerium.SPE(1)).Spawn()).Spawn()
	if err := r.Run(); err != nil || r.cells.Load(9).N != before+2 {
		t.Errorf("the next Run added %d rather than 2; %v", r.cells.Load(9).N-before, err)
	}
}

func TestMistakesAreNamedAndLeaveTheManagerUsable(t *testing.T) {
	for _, mistake := range mistakes {
		t.Run(mistake.name, func(t *testing.T) {
			for _, config := range []cerium.Config{{}, {SPEs: 6, Check: true, Schedule: cerium.Schedule{Seed: 2, Depth: 16}}, {Threads: 2}} {
				r := newRig(t, config)
				mistake.make(r)
				for i := range 40 { // bystanders, in flight when it fails
					r.task(100 + i).Spawn()
				}
				err := r.Run()
				if !errors.Is(err, mistake.cause) || !strings.Contains(err.Error(), mistake.says) {
					t.Errorf("%+v:\n got %v\nwant %q, caused by %q", config, err, mistake.says, mistake.cause)
				}
				r.stillWorks(t)
			}
		})
	}
}

func TestLongCycleListsEveryTaskAndPrintsFew(t *testing.T) {
	r := newRig(t, cerium.Config{SPEs: 2})
	first := r.task(0)
	previous := first
	for i := 1; i < 1000; i++ {
		previous = r.task(i).WaitFor(previous).Spawn()
	}
	first.WaitFor(previous).Spawn()
	failure, ok := errors.AsType[*cerium.Error](r.Run())
	if !ok || len(failure.Tasks) != 1000 || len(failure.Error()) > 400 {
		t.Errorf("got %v", failure)
	}
}

// A test's Fatal inside a body exits whichever goroutine runs it.
func TestBodyThatExitsItsGoroutineDoesNotHang(t *testing.T) {
	for _, config := range []cerium.Config{{SPEs: 2}, {Threads: 1}, {Threads: 2}} {
		r := newRig(t, config)
		r.body(func(*cerium.Context) { runtime.Goexit() })
		var err error
		done := make(chan struct{})
		go func() {
			defer close(done)
			err = r.Run()
		}()
		if <-done; err == nil { // Run's own goroutine exited
			err = r.Run()
		}
		if !errors.Is(err, cerium.ErrPanic) {
			t.Errorf("%+v: got %v", config, err)
		}
		r.stillWorks(t)
	}
}

func TestBadConfigsAreRefused(t *testing.T) {
	for _, config := range []cerium.Config{{SPEs: 9}, {SPEs: -1}, {Threads: -1}, {Threads: 65}, {Schedule: cerium.Schedule{Depth: 1}}} {
		if _, err := cerium.New(config); err == nil {
			t.Errorf("%+v was accepted", config)
		}
	}
	r := newRig(t, cerium.Config{Threads: 2})
	r.Close()
	r.task(0).Spawn()
	if err := r.Run(); !errors.Is(err, cerium.ErrUsage) {
		t.Errorf("Run after Close: %v", err)
	}
}
