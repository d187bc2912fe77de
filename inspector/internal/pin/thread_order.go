//go:build !js

package pin

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/dandyscope/dandyscope/inspector/internal/tracer"
)

// ThreadOrder is which thread or process runs first.
var ThreadOrder = &Class{
	Name:        "thread-order",
	Cure:        "Let each thread write only its own results, and combine them in a fixed order when all have finished.",
	when:        func(Level) string { return "threads take their turns in another order" },
	unavailable: tracer.Available,
}

func init() { ThreadOrder.apply = applyOrder }

func applyOrder(w *World, level Level) {
	var order tracer.Order = &inTurn{w: w}
	if level > Pinned {
		random := rand.New(rand.NewPCG(uint64(level), 0))
		late := lateness{stalls: stallsPerRun, slack: true}
		if w.setting[WallClock] == Calm {
			late = lateness{} // it would show on that clock, whose steps wake sleepers together anyway
		}
		order = choose[tracer.Order](level,
			&inTurn{w: w, lateness: late, backwards: true},
			&shuffled{random: random, lateness: late, eager: true},
			&shuffled{random: random, lateness: late, stepped: map[int]int{}})
	}
	w.plan().Order = order
}

// lateness is how far threads may fall behind the clock, so that the order decides between sleepers too.
type lateness struct {
	stalls time.Duration // what is left of them
	slack  bool
}

func (l *lateness) Slack(length time.Duration) time.Duration {
	if !l.slack {
		return 0
	}
	return overshoot(length)
}

// inTurn lets a thread run until it waits, and then the one born after it, or before it.
type inTurn struct {
	lateness
	w         *World
	backwards bool
	before    []tracer.Thread
	births    int
}

func (o *inTurn) Next(ready []tracer.Thread, last tracer.Thread) int {
	// Forwards, a thread that is woken goes first. It may be a compiler, without which the waker would stay slow.
	// Go has none, and wakes threads that then spin until the waker has gone on.
	woken := slices.IndexFunc(ready, func(t tracer.Thread) bool { return t.Birth() < o.births && t != last && !slices.Contains(o.before, t) })
	if !slices.Contains(ready, last) {
		woken = -1
	}
	o.before, o.births = ready, max(o.births, ready[len(ready)-1].Birth()+1)
	if woken >= 0 && !o.backwards && !o.w.isGo {
		return woken
	}
	at, found := slices.BinarySearchFunc(ready, last.Birth(), func(t tracer.Thread, birth int) int { return t.Birth() - birth })
	if o.backwards && !found {
		at += len(ready) - 1
	}
	return at % len(ready)
}

func (*inTurn) Steps(tracer.Thread) int  { return 0 }
func (*inTurn) Stall(time.Duration) bool { return false }

const (
	// Stepping costs some microseconds an instruction. It is spent on the start
	// of each thread, in short bursts, which is where it finds an update without a lock.
	longestBurst   = 60
	stepsPerThread = 2500
	stepsPerRun    = 8000
	// A stall is no longer than a time slice, and all together too short to set off a watchdog.
	longestStall = 10 * time.Millisecond
	stallsPerRun = 300 * time.Millisecond
)

// shuffled chooses at random, from a seed.
type shuffled struct {
	lateness
	random *rand.Rand
	// eager runs a thread as soon as it is born or woken, ahead of the one that did so.
	eager   bool
	before  []tracer.Thread
	stepped map[int]int // instructions, by birth; nil for none
	steps   int
}

func (o *shuffled) Next(ready []tracer.Thread, last tracer.Thread) int {
	before := o.before
	o.before = ready
	if o.eager {
		if woken := slices.IndexFunc(ready, func(t tracer.Thread) bool { return !slices.Contains(before, t) }); woken >= 0 {
			return woken
		}
		if at := slices.Index(ready, last); at >= 0 && o.random.IntN(4) > 0 {
			return at
		}
	}
	return o.random.IntN(len(ready))
}

func (o *shuffled) Steps(t tracer.Thread) int {
	if o.stepped == nil || o.steps > stepsPerRun || o.stepped[t.Birth()] > stepsPerThread {
		return 0
	}
	burst := 1 + o.random.IntN(longestBurst)
	o.steps, o.stepped[t.Birth()] = o.steps+burst, o.stepped[t.Birth()]+burst
	return burst
}

func (o *shuffled) Stall(d time.Duration) bool {
	if d > longestStall || o.stalls <= 0 || o.random.IntN(4) > 0 {
		return false
	}
	o.stalls -= max(d, 100*time.Microsecond)
	return true
}
