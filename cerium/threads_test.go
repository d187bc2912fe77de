package cerium

import (
	"os"
	"runtime"
	"sync"
	"testing"
	"time"
)

const patience = time.Minute

func parkedThreads(t *testing.T, n int) (*Manager, func()) {
	m, err := New(Config{Threads: n})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m, func() {
		t.Helper()
		for deadline := time.Now().Add(patience); int(m.backEnd.(*threads).sleepers.Load()) < n-1; time.Sleep(spinFor) {
			if time.Now().After(deadline) {
				t.Fatal("idle workers did not park")
			}
		}
	}
}

// The tasks end only if all run at once, so every worker must wake and steal one.
func TestIdleWorkersParkAndWakeToSteal(t *testing.T) {
	const workers = 4
	m, awaitParking := parkedThreads(t, workers)
	var meeting sync.WaitGroup
	meet := m.Define(Kind{Name: "Meet", Run: func(*Context) {
		meeting.Done()
		meeting.Wait()
	}})
	nothing := m.Define(Kind{Name: "Nothing", Run: func(*Context) {}})
	for _, released := range []bool{false, true, false} {
		awaitParking()
		meeting.Add(workers)
		var first Task
		if released {
			first = m.Create(nothing).Spawn()
		}
		for range workers {
			m.Create(meet).WaitFor(first).Spawn()
		}
		if err := m.Run(); err != nil {
			t.Fatal(err)
		}
	}
	for lane, busy := range m.Stats().Busy {
		if busy <= 0 {
			t.Errorf("lane %d was never busy", lane)
		}
	}
}

// Pauses near the time at which workers park look for a wake-up that is lost,
// which would hang a Run.
func TestWorkHandedOverAsAWorkerParksIsNotLost(t *testing.T) {
	m, _ := parkedThreads(t, 3)
	count := make([]uint32, 4)
	array := Share(m, "count", count)
	add := m.Define(Kind{Name: "Add", Run: func(c *Context) {
		for start := time.Now(); time.Since(start) < time.Duration(c.Param(0)); {
			runtime.Gosched()
		}
		*Buffer[uint32](c, 0).Edit(0)++
	}})
	runs := uint32(100)
	if os.Getenv("DANDY_LONG") != "" {
		runs = 20_000
	}
	post := func(*Post) { *array.Edit(0)++ }
	for run := range runs {
		var previous Task
		for hop := range uint32(4) {
			pause := uint32(spinFor) / 50 * ((run*7 + hop*31) % 60)
			previous = m.Create(add).InOut(array.All()).Param(pause).On(CPU((run>>hop + hop) % 4)).WaitFor(previous)
			if run%2 == 0 {
				previous.Post(post)
			}
			previous.Spawn()
		}
		if err := m.Run(); err != nil {
			t.Fatal(err)
		}
	}
	if count[0] != 6*runs {
		t.Errorf("counted %d, want %d", count[0], 6*runs)
	}
}
