package run

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/game/internal/recipe"
)

// The strategies of a search.
const (
	Mixed    = "mixed"    // the two below by turns, with starved SPEs, slow DMA and other numbers of SPEs
	Random   = "random"   // random placement, delays and latencies
	Priority = "priority" // PCT: random priorities, and a few tasks held back to the last
)

// priorityDepth is the usual depth of PCT: few bugs need more than three orderings.
const priorityDepth = 3

// otherSPEs is what a mixed search tries in turn, with -1 for the recipe's own
// number. Its length is prime, so each number meets every sort of schedule.
var otherSPEs = [...]int{-1, -1, -1, 8, 2, 4, 1, 3, 7, 5, 0}

// A Search is a list of variations on one recipe, all of which should play alike.
type Search struct {
	Recipe    recipe.Recipe
	Schedules int
	Strategy  string
	KeepSPEs  bool           // never change the recipe's number of SPEs
	Progress  func(done int) // may be nil; called by one goroutine at a time
}

// Validate reports why the search cannot be made.
func (s *Search) Validate() error {
	switch {
	case s.Schedules < 1:
		return fmt.Errorf("--schedules %d would compare nothing: give 1 or more", s.Schedules)
	case s.Strategy != Mixed && s.Strategy != Random && s.Strategy != Priority:
		return fmt.Errorf("unknown strategy %.40q: choose one of %s, %s, %s", s.Strategy, Mixed, Random, Priority)
	}
	return s.Recipe.Validate()
}

// Attempt returns variation n. The first is the recipe itself, and the others
// keep what its schedule forces: orders and remedies.
func (s *Search) Attempt(n int) recipe.Recipe {
	r := s.Recipe
	if n == 0 || r.Engine != recipe.Task {
		return r
	}
	schedule := cerium.Schedule{Seed: uint64(n)}
	switch s.Strategy {
	case Mixed:
		if spes := otherSPEs[n%len(otherSPEs)]; spes >= 0 && !s.KeepSPEs {
			r.SPEs = spes
		}
		schedule = cerium.NthSchedule(n, r.SPEs)
	case Priority:
		schedule.Depth = priorityDepth
	}
	given, _ := cerium.ParseSchedule(r.Schedule) // Validate has parsed it
	schedule.Orders, schedule.Remedies = given.Orders, given.Remedies
	r.Schedule = schedule.String()
	return r
}

// Run follows the reference under each variation, on every core. It returns the
// failure of the first that fails, whichever was found first, and how many
// variations that took.
func (s *Search) Run(ctx context.Context, ref *Reference) (failure *Failure, tried int, err error) {
	workers := runtime.GOMAXPROCS(0)
	if s.Recipe.Engine == recipe.Threads {
		workers = 1 // each run wants the cores for itself
	}
	h := hunt{Search: s, end: s.Schedules, cancels: map[int]context.CancelFunc{}}
	var group sync.WaitGroup
	for range workers {
		group.Go(func() {
			for {
				attemptCtx, n, ok := h.take(ctx)
				if !ok {
					return
				}
				failure, err := ref.Follow(attemptCtx, s.Attempt(n))
				h.report(n, failure, err)
			}
		})
	}
	group.Wait()
	return h.failure, h.end, h.err
}

// A hunt is a search under way.
type hunt struct {
	*Search
	mutex      sync.Mutex
	next, done int
	end        int // attempts from here on are no longer wanted
	cancels    map[int]context.CancelFunc
	failure    *Failure
	err        error
}

func (h *hunt) take(ctx context.Context) (_ context.Context, n int, ok bool) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if n = h.next; n >= h.end {
		return nil, 0, false
	}
	h.next++
	ctx, h.cancels[n] = context.WithCancel(ctx)
	return ctx, n, true
}

func (h *hunt) report(n int, failure *Failure, err error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.cancels[n]()
	delete(h.cancels, n)
	if n < h.end && (failure != nil || err != nil) {
		h.end, h.failure, h.err = n+1, failure, err
		for later, cancel := range h.cancels {
			if later > n {
				cancel()
			}
		}
	}
	if h.done++; h.Progress != nil {
		h.Progress(min(h.done, h.end))
	}
}
