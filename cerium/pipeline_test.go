package cerium_test

import (
	"testing"
	"time"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/spe"
)

// stream runs 96 tasks that each move 16 KB in and out, and returns the frame's figures.
func stream(t *testing.T, spes int, cycles spe.Cycles, scratch int, chained bool) cerium.Stats {
	m := newManager(t, cerium.Config{SPEs: spes})
	blocks := cerium.Share(m, "blocks", make([][spe.MaxTransfer]byte, 96))
	kind := m.Define(cerium.Kind{Name: "Work", Cycles: cycles, Scratch: scratch, Run: func(*cerium.Context) {}})
	var previous cerium.Task
	for i := range blocks.Len() {
		if task := m.Create(kind).InOut(blocks.At(i)).WaitFor(previous).Spawn(); chained {
			previous = task
		}
	}
	run(t, m)
	return m.Stats()
}

func TestPipelineHidesTransfersUnlessTasksDoNotFitTogether(t *testing.T) {
	const cycles = 6000 // somewhat more than both transfers
	if load := stream(t, 1, cycles, 0, false).Load(1); load < 0.9 {
		t.Errorf("with room for three tasks the SPE's load is %.2f", load)
	}
	if load := stream(t, 1, cycles, 200<<10, false).Load(1); load > 0.6 {
		t.Errorf("with room for one task the SPE's load is %.2f", load)
	}
}

func TestSpeedUpIsBoundByWorkThenByTheBus(t *testing.T) {
	speedUp := func(cycles spe.Cycles) float64 {
		return float64(stream(t, 1, cycles, 0, false).Elapsed) / float64(stream(t, 6, cycles, 0, false).Elapsed)
	}
	if s := speedUp(100_000); s < 5.5 || s > 6 {
		t.Errorf("long tasks run %.2f times as fast on six SPEs", s)
	}
	if s := speedUp(100); s > 1.5 {
		t.Errorf("tasks that only move bytes run %.2f times as fast on six SPEs", s)
	}
}

func TestCriticalPathIsTheLongestChain(t *testing.T) {
	const cycles, each = 32_000, 10 * time.Microsecond
	if got := stream(t, 6, cycles, 0, false).CriticalPath; got != each {
		t.Errorf("independent tasks: %v, want %v", got, each)
	}
	if s := stream(t, 6, cycles, 0, true); s.CriticalPath != 96*each || s.Elapsed < s.CriticalPath {
		t.Errorf("a chain: %v of %v, want %v", s.CriticalPath, s.Elapsed, 96*each)
	}
}
