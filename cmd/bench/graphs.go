package main

import (
	_ "embed"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"

	"github.com/dandyscope/dandyscope/cerium"
)

//go:embed peer/tbb_tasks.cpp
var tbbSource []byte

// graphTasks is the size of a graph, as in the oneTBB program.
const graphTasks = 256

// emulatedTaskLimit is the target for a task on the emulator, in nanoseconds.
const emulatedTaskLimit = 200

// line is a task's own cache line. A Cerium task fetches it into local store,
// adds one, and writes it back; its peers add in place.
type line struct {
	count int64
	state uint64
	_     [48]byte
}

// churn is work that no compiler can shorten: each step needs the one before.
func (l *line) churn(steps int) {
	x := l.state
	for range steps {
		x = x*x + 1
	}
	l.state = x
	l.count++
}

// stepsFor returns how many steps of churn take about so many nanoseconds here.
func stepsFor(nanoseconds float64) int {
	const steps = 100_000
	var l line
	least := math.Inf(1)
	for range 20 {
		took, _ := timed(func() error { l.churn(steps); return nil })
		least = min(least, max(took, 1))
	}
	return int(min(nanoseconds*steps/least, steps))
}

// A graph is built and run anew every frame, as a game's is.
type graph struct {
	name       string
	spawn      func(m *cerium.Manager, add *cerium.Kind, lines cerium.Array[line])
	goroutines func(lines []line) // or nil
	steps      int                // of churn in each task; 0 for the least body
}

var (
	independent = graph{"independent", spawnIndependent, goIndependent, 0}
	batched     = graph{"batched", spawnArrays, nil, 0}
	chain       = graph{"chain", spawnChain, goChain, 0}
	frame       = graph{"frame", spawnFrame, goFrame, 0}
)

func spawnIndependent(m *cerium.Manager, add *cerium.Kind, lines cerium.Array[line]) {
	for i := range lines.Len() {
		m.Create(add).InOut(lines.At(i)).Spawn()
	}
}

// arrayLength leaves eight arrays for the threads to share out.
const arrayLength = graphTasks / 8

func spawnArrays(m *cerium.Manager, add *cerium.Kind, lines cerium.Array[line]) {
	for i := 0; i < lines.Len(); i += arrayLength {
		m.CreateArray(add, arrayLength).EachInOut(lines.Slice(i, i+arrayLength)).Spawn()
	}
}

func spawnChain(m *cerium.Manager, add *cerium.Kind, lines cerium.Array[line]) {
	var previous cerium.Task
	for i := range lines.Len() {
		previous = m.Create(add).InOut(lines.At(i)).WaitFor(previous).Spawn()
	}
}

// spawnFrame makes independent moves, and collisions that each wait for their
// move and for the collision before.
func spawnFrame(m *cerium.Manager, add *cerium.Kind, lines cerium.Array[line]) {
	var previous cerium.Task
	half := lines.Len() / 2
	for i := range half {
		move := m.Create(add).InOut(lines.At(i)).Spawn()
		previous = m.Create(add).InOut(lines.At(half + i)).WaitFor(move).WaitFor(previous).Spawn()
	}
}

func goIndependent(lines []line) {
	var group sync.WaitGroup
	for i := range lines {
		group.Go(func() { lines[i].count++ })
	}
	group.Wait()
}

// after starts a task that waits for up to two others, and returns its end.
func after(l *line, a, b *sync.WaitGroup) *sync.WaitGroup {
	end := new(sync.WaitGroup)
	end.Go(func() {
		for _, other := range [...]*sync.WaitGroup{a, b} {
			if other != nil {
				other.Wait()
			}
		}
		l.count++
	})
	return end
}

func goChain(lines []line) {
	var previous *sync.WaitGroup
	for i := range lines {
		previous = after(&lines[i], previous, nil)
	}
	previous.Wait()
}

func goFrame(lines []line) {
	var previous *sync.WaitGroup
	half := len(lines) / 2
	for i := range half {
		previous = after(&lines[half+i], after(&lines[i], nil, nil), previous)
	}
	previous.Wait()
}

// timeGraph returns the cost per task of running a graph over the lines.
func timeGraph(lines []line, frames int, once func() error) (float64, error) {
	repeat := func(n int) (err error) {
		for i := 0; i < n && err == nil; i++ {
			err = once()
		}
		return err
	}
	warmUp := frames / 4
	if err := repeat(warmUp); err != nil {
		return 0, err
	}
	took, err := timed(func() error { return repeat(frames) })
	for i := range lines {
		if err == nil && lines[i].count != int64(warmUp+frames) {
			err = fmt.Errorf("task %d ran %d times in %d frames", i, lines[i].count, warmUp+frames)
		}
	}
	return took / float64(frames*len(lines)), err
}

func ceriumSide(name string, g graph, config cerium.Config, tasks, frames int) *side {
	return &side{name: name, run: func() (float64, error) {
		m, err := cerium.New(config)
		if err != nil {
			return 0, err
		}
		defer m.Close()
		data := make([]line, tasks)
		lines := cerium.Share(m, "lines", data)
		body := func(c *cerium.Context) { cerium.Buffer[line](c, 0).Edit(0).count++ }
		if g.steps > 0 {
			body = func(c *cerium.Context) { cerium.Buffer[line](c, 0).Edit(0).churn(g.steps) }
		}
		add := m.Define(cerium.Kind{Name: "Add", Cycles: 200, Run: body})
		return timeGraph(data, frames, func() error {
			m.BeginFrame(0)
			g.spawn(m, add, lines)
			return m.Run()
		})
	}}
}

func goroutineSide(g graph, threads, frames int) *side {
	return &side{name: "goroutines", run: func() (float64, error) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		lines := make([]line, graphTasks)
		return timeGraph(lines, frames, func() error { g.goroutines(lines); return nil })
	}}
}

func buildTBB(temp string) (program string, err error) {
	source, program := filepath.Join(temp, "tbb_tasks.cpp"), filepath.Join(temp, "tbb_tasks")
	if err := os.WriteFile(source, tbbSource, 0o600); err != nil {
		return "", err
	}
	_, err = command(nil, "c++", "-O2", "-std=c++17", source, "-ltbb", "-o", program)
	return program, err
}

func compareTasks(r *report, s settings) error {
	program, noTBB := buildTBB(s.temp)
	if noTBB != nil {
		r.note("oneTBB was not measured; install a C++ compiler and libtbb-dev. %v", noTBB)
	}
	compare := func(work string, g graph, threads, frames int, want target) error {
		ours := ceriumSide("Cerium", g, cerium.Config{Threads: threads}, graphTasks, frames)
		var peers []*side
		if noTBB == nil {
			peers = append(peers, &side{name: "oneTBB", run: func() (float64, error) {
				return costFrom(program, g.name, strconv.Itoa(threads), strconv.Itoa(frames), strconv.Itoa(g.steps))
			}})
		} else {
			want = target{}
		}
		if g.goroutines != nil {
			peers = append(peers, goroutineSide(g, threads, frames))
		}
		// The tasks of a busy graph take far longer than scheduling them, so one thread shows whether two really share them.
		if g.steps > 0 {
			peers = append(peers, ceriumSide("one thread", g, cerium.Config{Threads: 1}, graphTasks, frames))
		}
		if err := alternate(s.rounds, append(peers, ours)...); err != nil {
			return err
		}
		for _, peer := range peers {
			r.compare(work, ours, peer, want)
			work, want = "the same", target{}
		}
		return nil
	}
	for _, threads := range []int{1, 2} {
		for _, g := range []graph{independent, batched, chain, frame} {
			work := fmt.Sprintf("a task: %s, %s", g.name, []string{1: "one thread", 2: "two threads"}[threads])
			if err := compare(work, g, threads, s.graphFrames, atMost(1)); err != nil {
				return err
			}
		}
	}
	for _, micros := range []int{1, 10} {
		busy := graph{name: "busy", spawn: spawnIndependent, steps: stepsFor(1000 * float64(micros))}
		if err := compare(fmt.Sprintf("a task of %d µs, two threads", micros), busy, 2, max(s.graphFrames/4/micros, 1), atMost(1)); err != nil {
			return err
		}
	}

	emulated := ceriumSide("emulated", frame, cerium.Config{SPEs: ps3SPEs}, graphTasks, s.graphFrames)
	if err := alternate(s.rounds, emulated); err != nil {
		return err
	}
	r.absolute("a task: frame, on the emulated Cell", emulated.costs, emulatedTaskLimit)
	return nil
}
