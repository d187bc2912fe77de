package rules

import (
	"errors"
	"fmt"

	"github.com/dandyscope/dandyscope/game/internal/ui"
)

// An Assertion is an invariant that only holds or fails in passing, so the
// rules check it on the spot and keep the first failure in the Status.
type Assertion int32

// The assertions.
const (
	Unbroken Assertion = iota
	HandedOverTwice
	EventForDeadWidget
)

func (s *Status) assert(holds bool, a Assertion) {
	if !holds && s.Broken == Unbroken {
		s.Broken = a
	}
}

// A Violation is a broken invariant.
type Violation struct {
	Invariant string // a fixed name, by which failures can be grouped
	Detail    string
}

// Error returns the invariant's name and what was found.
func (v *Violation) Error() string { return v.Invariant + ": " + v.Detail }

func violated(invariant, format string, args ...any) error {
	return &Violation{invariant, fmt.Sprintf(format, args...)}
}

// Check returns a [*Violation] for the first invariant that does not hold
// between frames, or nil. It is cheap enough to call after each.
func (w *World) Check() error {
	switch w.Broken {
	case HandedOverTwice:
		return violated("one-handover", "a change of scene was asked for while another was under way")
	case EventForDeadWidget:
		return violated("live-target", "an event reached a widget that was no longer on the screen")
	case Unbroken:
	}
	if err := w.checkStatus(); err != nil {
		return err
	}
	return w.checkObjects()
}

func (w *World) checkStatus() error {
	for _, r := range [...]struct {
		name       string
		value, top int32
	}{
		{"lives", w.Lives, MaxLives}, {"bombs", w.Bombs, MaxBombs}, {"weapon", w.Weapon, MaxWeapon},
		{"energy", w.Energy, MaxEnergy}, {"credits", w.Credits, startCredits}, {"score", w.Score, 1<<31 - 1},
	} {
		if r.value < 0 || r.value > r.top {
			return violated("counter-range", "%s is %d, outside 0 to %d", r.name, r.value, r.top)
		}
	}
	switch {
	case w.Scene.ShowsField() != (w.Stage > 0):
		return violated("stage-matches-scene", "scene %s in stage %d", w.Scene, w.Stage)
	case w.Ship.Alive() && w.Lives == 0:
		return violated("ship-has-life", "the ship flies with no life left")
	case w.UI.Focus != ui.None && !w.Screen().Has(w.UI.Focus):
		return violated("focus-on-screen", "%s has the focus in scene %s", menu.widgets[w.UI.Focus].Name, w.Scene)
	case w.Phase == PhaseBoss && w.Boss() == nil:
		return violated("boss-present", "the boss of stage %d is gone without being destroyed", w.Stage)
	}
	for i := 1; i < TableRows; i++ {
		if w.Table[i].Score > w.Table[i-1].Score {
			return violated("table-sorted", "row %d of the score table beats the row above", i+1)
		}
	}
	return nil
}

// strayLimit is further from the field than any object has cause to be.
const strayLimit = 160

func (w *World) checkObjects() error {
	var next [Kinds]int32
	for _, objects := range [...][]Object{w.Actors(), w.Shots()} {
		for i := range objects {
			o := &objects[i]
			kind := o.Kind()
			switch {
			case o.HP < 0 || o.HP > kind.Spec().HP:
				return violated("hp-range", "%s has %d hp", o.ID, o.HP)
			case !(abs(o.X-Width/2) < Width/2+strayLimit && abs(o.Y-Height/2) < Height/2+strayLimit):
				return violated("near-field", "%s is at %g, %g", o.ID, o.X, o.Y)
			case o.ID.Number() < next[kind] && w.Created[kind] < 1<<numberBits:
				return violated("creation-order", "%s comes after a later object of its kind", o.ID)
			}
			next[kind] = o.ID.Number() + 1
		}
	}
	return nil
}

// softLockFrames is ten times the longest that input is rightly blocked, in a hand-over.
const softLockFrames = 10 * 2 * FadeLength

// The ways in which the game can run on while no input gets it any further.
var (
	ErrClockStopped = errors.New("the game is waiting on a clock that has stopped")
	ErrInputBlocked = errors.New("the input blocker has stayed up, so input has no effect")
)

// SoftLock returns ErrClockStopped or ErrInputBlocked once that has lasted four seconds, or else nil.
func (s *Status) SoftLock() error {
	waiting := s.Handover != Settled || s.Scene == ScenePlay || s.Scene.Timeout() > 0
	switch {
	case s.StillFrames >= softLockFrames && waiting:
		return ErrClockStopped
	case s.BlockedFrames >= softLockFrames:
		return ErrInputBlocked
	default:
		return nil
	}
}
