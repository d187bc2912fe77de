package run

import (
	"errors"
	"fmt"
	"io"

	"github.com/dandyscope/dandyscope/game/internal/capture"
	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/inspector"
	"github.com/dandyscope/dandyscope/inspector/harness"
)

// A Game is a session as the harness plays it.
type Game struct {
	Session *Session
	Role    harness.Role

	// What the last frame set out from.
	SceneBefore rules.Scene
	InputBefore input.Frame
}

// Step plays a frame, and draws it if the recipe has video.
func (g *Game) Step(in harness.Input) error {
	s := g.Session
	g.SceneBefore, g.InputBefore = s.game.Scene, s.game.Input
	err := s.play(capture.Frame(in), s.recipe.Width > 0)
	if crash, ok := errors.AsType[*Crash](err); ok {
		return &harness.Failure{Kind: harness.Panic, Summary: fmt.Sprintf("The engine crashes in frame %d: %v.", crash.Frame, crash.Err), Stack: string(crash.Stack)}
	}
	return err
}

// State returns the last frame as a trace has it.
func (g *Game) State() any { return g.Session.Describe() }

var lockNames = map[error]string{rules.ErrClockStopped: "clock-stopped", rules.ErrInputBlocked: "input-blocked"}

// Check holds the reference to the game's rules, and looks for hazards in an inspected engine.
func (g *Game) Check() error {
	s := g.Session
	frame := s.Frame() - 1
	if g.Role == harness.Inspected && s.Work() != nil {
		if found := inspector.Hazards(int64(frame), s.Work(), s.Manager().Lanes()); len(found) > 0 {
			found[0].Side = "b"
			return &harness.Failure{Kind: harness.Hazard, Class: found[0].Class, Summary: found[0].Summary, Cause: &found[0]}
		}
	}
	if g.Role != harness.Reference {
		return nil
	}
	err := s.Violation()
	if broken, ok := errors.AsType[*rules.Violation](err); ok {
		return &harness.Failure{Kind: harness.Invariant, Class: broken.Invariant, Summary: fmt.Sprintf("In frame %d the game breaks the invariant %v.", frame, err)}
	} else if err != nil {
		return &harness.Failure{Kind: harness.SoftLock, Class: lockNames[err], Summary: fmt.Sprintf("In frame %d the game is in a soft lock: %v.", frame, err)}
	}
	return nil
}

// Fingerprint is [Session.Fingerprint].
func (g *Game) Fingerprint() uint64 { return g.Session.Fingerprint() }

// Trace records with spans, under the recipe that replays the input.
func (g *Game) Trace(w io.Writer, input []harness.Input) error {
	s := g.Session
	s.recipe = s.recipe.WithCapture(&capture.Capture{Rules: rules.Version, Seed: s.seed, Stage: s.stage, Frames: capture.Frames(input)})
	s.recipe.Frames = len(input)
	writer, err := s.Record(w, true)
	if err == nil {
		writer.Uncompressed = true
	}
	return err
}

// Snapshot is [Session.Snapshot].
func (g *Game) Snapshot() any { return g.Session.Snapshot() }

// Restore is [Session.Restore].
func (g *Game) Restore(snapshot any) { g.Session.Restore(snapshot.(*Snapshot)) }

// Close is [Session.Close].
func (g *Game) Close() error { return g.Session.Close() }

// OwnInput is the pilot that plays a [Game]'s recipe to its end.
func OwnInput(g harness.Game) (in harness.Input, more bool) {
	s := g.(*Game).Session
	if s.Done() {
		return in, false
	}
	return capture.Input(s.player.next(s.World())), true
}
