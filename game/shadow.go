package game

// A Mismatch is a place where the last frames of two sessions differ.
type Mismatch struct {
	Event  string // the kind of event that differs; "" where the state does
	Object string // "" for a field of the frame itself, or an event about no object
	Field  string // "" where the object or the event is on one side only
	A, B   string // the two values; "" on a side that lacks the object or the event
}

// Mismatch compares s, as side A, with a session that has run in lockstep with it.
// It looks where "dandy diff" does, in the same order, and needs no trace.
// It returns nil if the two have the same state and the same events.
func (s *Session) Mismatch(other *Session) *Mismatch { return (*Mismatch)(s.run.Mismatch(other.run)) }

// Check returns the first of the game's invariants that does not hold, or else
// the reason why input has stopped having any effect, or nil.
func (s *Session) Check() error { return s.run.Violation() }
