package diff

import (
	"fmt"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// shorter returns the side that ends early, or -1.
func (c *pass) shorter() (int, error) {
	for i := range c.sides {
		if early, err := c.endsEarly(i); early || c.cutOff[i] || err != nil {
			return i, err
		}
	}
	return -1, nil
}

// endsEarly says whether a log stops although it would have had more to write:
// a sample of state that is due, or an event that the other has.
func (p *Pair) endsEarly(i int) (bool, error) {
	s, end := &p.sides[i], min(p.sides[1-i].last(), p.settings.to)
	if s.early != nil {
		return *s.early, nil
	}
	early := s.last() < end
	if early && !s.Truncated && !p.excusesNothing {
		last, stride, err := s.samples()
		if early = stride > 0 && uint64(end-last) >= stride; !early && err == nil {
			early, err = p.eventsAfter(i, end)
		}
		if err != nil {
			return false, fmt.Errorf("%s: %w", s.Name, err)
		}
	}
	s.early = &early
	return early, nil
}

// samples returns a run's last frame with state, and the greatest distance of
// which all between such frames are multiples. That is 0 for a log of events alone.
func (r *Run) samples() (last int64, stride uint64, err error) {
	read, seen := r.Scan(), false
	for at := 0; at < r.Len && stride != 1; at++ {
		if r.Totals.Events > 0 {
			f, err := read(at)
			if err != nil {
				return 0, 0, err
			}
			if !hasState(f) && len(f.Events) > 0 {
				continue
			}
		}
		for gap := uint64(r.within(r.Number(at)) - r.within(last)); seen && gap != 0 && r.within(r.Number(at)) > r.within(last); {
			stride, gap = gap, stride%gap
		}
		last, seen = r.Number(at), true
	}
	if seen && stride <= 1 {
		return r.last(), 1, nil
	}
	return last, stride, nil
}

// eventsAfter says whether, between the end of one side and a frame, the other has an event that the first would have logged.
func (p *Pair) eventsAfter(short int, end int64) (bool, error) {
	s, other := &p.sides[short], &p.sides[1-short]
	if s.Totals.Events == 0 {
		return false, nil
	}
	wouldLog := func(e *trace.Record) bool {
		return p.of(e).hasRecord() && (!s.Holds().OnlyLifetimes || other.Holds().OnlyLifetimes || isLifetime(e.Name) && !isFrameless(e))
	}
	read := other.Scan()
	for at, _ := other.Find(s.last() + 1); at < other.Len && other.Number(at) <= end; at++ {
		f, err := read(at)
		if err != nil {
			return false, err
		}
		for i := range f.Events {
			if wouldLog(&f.Events[i]) {
				return true, nil
			}
		}
	}
	return false, nil
}
