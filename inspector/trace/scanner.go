package trace

import "fmt"

// A Scanner reads states through one reused Frame, so that a pass over a whole
// trace allocates next to nothing. It is not safe for concurrent use, but
// scanners of one trace may run side by side.
type Scanner struct {
	trace   *Trace
	chunk   *chunk
	numbers []int64
	next    int // the position that the decoder reads next
	decoder stateDecoder
	scratch []byte
	arena   []uint64
	frame   Frame
}

// Scan returns a scanner of t.
func (t *Trace) Scan() *Scanner { return &Scanner{trace: t} }

// Frame returns the state at position i, which holds until the next call. Any
// order works, and a rising one is quick.
func (s *Scanner) Frame(i int) (*Frame, error) {
	if c := s.chunk; c == nil || i < max(s.next-1, c.first) || i >= c.first+c.frames {
		if err := s.enter(i); err != nil {
			return nil, err
		}
	}
	for ; s.next <= i; s.next++ {
		s.arena = s.arena[:0]
		s.frame.Number = s.numbers[s.next]
		if err := s.decoder.next(&s.frame, &s.arena); err != nil {
			c := s.chunk
			s.chunk = nil
			return nil, c.damaged(err)
		}
	}
	return &s.frame, nil
}

// enter begins the chunk that holds position i.
func (s *Scanner) enter(i int) error {
	c := chunkAt(locked(s.trace, &s.trace.chunks), i)
	s.chunk, s.numbers = nil, s.trace.Numbers()
	if c == nil {
		return fmt.Errorf("no frame at position %d of a trace of %d", i, len(s.numbers))
	}
	section, err := c.sections[sectionState].unpack(&s.scratch)
	if err == nil {
		err = s.decoder.open(section, &s.trace.shapes)
	}
	if err != nil {
		return c.damaged(err)
	}
	s.chunk, s.next = c, c.first
	return nil
}
