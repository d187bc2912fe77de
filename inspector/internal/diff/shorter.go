package diff

import "github.com/dandyscope/dandyscope/inspector/trace"

// shorter returns the side that ends early, or -1. A log does not if it had
// nothing more to write: its next sample would lie past the other's end, or it
// logs only events and the other has no more of them.
func (c *pass) shorter() (int, error) {
	for i := range c.sides {
		s, end := &c.sides[i], min(c.sides[1-i].last(), c.settings.to)
		if s.last() == end && s.Cut && c.excused[i] {
			return i, nil
		}
		if s.last() >= end {
			continue
		}
		samples, err := s.samplesState()
		switch {
		case err != nil || s.Cut:
			return i, err
		case samples && uint64(end-s.last()) >= s.stride():
			return i, nil
		case !samples:
			if more, err := c.eventsAfter(i, end); more || err != nil {
				return i, err
			}
		}
	}
	return -1, nil
}

// samplesState is false of a log that has a frame only where it has an event.
func (s *side) samplesState() (bool, error) {
	for at := range s.Len {
		if f, err := s.read(at); err != nil || hasState(f) || len(f.Events) == 0 {
			return true, err
		}
	}
	return false, nil
}

// stride is the greatest distance of which all between a run's frames are multiples.
func (s *side) stride() uint64 {
	var divisor uint64
	for at := 1; at < s.Len && divisor != 1; at++ {
		for gap := uint64(s.Number(at) - s.Number(at-1)); gap != 0; {
			divisor, gap = gap, divisor%gap
		}
	}
	return max(divisor, 1)
}

// eventsAfter says whether, between the end of one side and a frame, the other has an event that the first would have logged.
func (c *pass) eventsAfter(short int, end int64) (bool, error) {
	s, other := &c.sides[short], &c.sides[1-short]
	wouldLog := func(e *trace.Record) bool {
		return c.of(e).hasRecord() && (!s.isPaper() || other.isPaper() || isPaperEvent(e.Name) && !isFrameless(e))
	}
	for at, _ := other.Find(s.last() + 1); at < other.Len && other.Number(at) <= end; at++ {
		f, err := other.read(at)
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
