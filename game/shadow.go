package game

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dandyscope/dandyscope/game/internal/run"
	"github.com/dandyscope/dandyscope/inspector/harness"
)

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
func (s *Session) Mismatch(other *Session) *Mismatch {
	if s.run.Fingerprint() == other.run.Fingerprint() {
		return nil
	}
	d, _ := harness.Difference(&run.Game{Session: s.run}, &run.Game{Session: other.run}) // the game's own frames can always be read
	if d == nil {
		return &Mismatch{Field: "fingerprint", A: fmt.Sprintf("%016x", s.run.Fingerprint()), B: fmt.Sprintf("%016x", other.run.Fingerprint())}
	}
	m := &Mismatch{Event: d.Event, Object: d.Object, Field: d.Field, A: *cmp.Or(d.A, new(string)), B: *cmp.Or(d.B, new(string))}
	if d.Event != "" && (d.A == nil || d.B == nil) {
		m.Field, m.A, m.B = "", strings.Replace(m.A, d.Event, "present", 1), strings.Replace(m.B, d.Event, "present", 1)
	}
	return m
}

// Lead has a shadow play the frame that s has just played, and returns their [Session.Mismatch].
func (s *Session) Lead(shadow *Session) (*Mismatch, error) {
	if err := shadow.Play(s.Input()); err != nil {
		return nil, err
	}
	return s.Mismatch(shadow), nil
}

// Check returns the first of the game's invariants that does not hold, or else
// the reason why input has stopped having any effect, or nil.
func (s *Session) Check() error { return s.run.Violation() }
