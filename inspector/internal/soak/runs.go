//go:build !js

package soak

import (
	"context"
	"sync"
	"time"
)

// An answer is how one run came out.
type answer struct {
	run    int
	result *result
	err    error
}

// playRuns hands out runs and counts their results in order. It reports whether
// it got to a limit. It alone changes the runs and the plan, so it reads them freely.
func (c *campaign) playRuns(ctx context.Context, news chan<- struct{}) (complete bool, err error) {
	s := c.state
	var players sync.WaitGroup
	defer players.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	began := time.Now().Add(-seconds(s.Seconds))
	clock := func(s *state) { s.Seconds = float64(time.Since(began).Milliseconds()) / 1000 }
	var deadline <-chan time.Time
	if c.For > 0 {
		deadline = time.After(c.For - time.Since(began))
	}
	second := time.NewTicker(time.Second) // keeps the clock going while a fleet has no workers
	defer second.Stop()

	answers, waiting := make(chan answer, maxLag), map[int]*result{}
	for next, busy := s.Runs, 0; !c.enough(); {
		for ; busy < c.Parallel && next < s.Runs+len(s.Planned) && (c.Runs == 0 || next < c.Runs); next, busy = next+1, busy+1 {
			run, j := next, c.job(s.Planned[next-s.Runs])
			players.Go(func() {
				r, err := ask(ctx, c.Play, j)
				answers <- answer{run, r, err}
			})
		}
		select {
		case <-ctx.Done():
			return false, nil
		case <-deadline:
			c.change(clock)
			return true, nil
		case <-second.C:
		case a := <-answers:
			if ctx.Err() != nil {
				return false, nil
			} else if a.err != nil {
				return false, a.err
			}
			waiting[a.run], busy = a.result, busy-1
		}
		c.change(clock)
		if err := c.countWaiting(waiting, news); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (c *campaign) enough() bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.Runs > 0 && c.state.Runs >= c.Runs || c.First && len(c.state.Findings) > 0
}

// countWaiting counts the results whose turn has come.
func (c *campaign) countWaiting(waiting map[int]*result, news chan<- struct{}) (err error) {
	for s := c.state; err == nil && waiting[s.Runs] != nil && !c.enough(); {
		r, isNew := waiting[s.Runs], false
		delete(waiting, s.Runs)
		if r.Warning != "" {
			c.warn(r.Warning)
		}
		if c.change(func(s *state) { isNew, err = s.count(r) }); isNew {
			select {
			case news <- struct{}{}:
			default: // the examiner has been called already
			}
		}
	}
	return err
}
