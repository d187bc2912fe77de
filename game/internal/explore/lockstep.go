//go:build !js

package explore

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/recipe"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/run"
	"github.com/dandyscope/dandyscope/game/internal/trial"
	"github.com/dandyscope/dandyscope/inspector"
)

// rollback is the kind of a failure that shows only after a restored snapshot, as "dandy verify" calls it.
const rollback = "rollback"

// A lockstep is one run. Frames that are skipped are played by the reference
// alone, and the task engine joins it at the first that is judged.
type lockstep struct {
	*trial.Trial
	program  *program
	recipe   recipe.Recipe
	pilot    pilot
	branched bool // the task engine has not played from frame 0
}

func (l *lockstep) Steer(seed uint64) { l.pilot = l.program.pilot(seed) }

func (l *lockstep) Skip() error { return l.Reference.Play(l.pilot.next(l.Reference.World())) }

func (l *lockstep) Snapshot() any { return l.Reference.Snapshot() }

func (l *lockstep) Restore(snapshot any) { l.Reference.Restore(snapshot.(*run.Snapshot)) }

func (l *lockstep) Step(notes *inspector.SoakNotes) (*inspector.SoakFailure, error) {
	if l.Subject.Frame() != l.Reference.Frame() {
		l.Subject.Restore(l.Reference.Snapshot())
		l.branched = true
	}
	w := l.Reference.World()
	in := l.pilot.next(w)
	noteTouches(notes, w, &in)
	played := l.Reference.Play(in)
	failure, err := l.Follow(played)
	for _, feature := range l.Reference.Journal().Reached {
		notes.Reach(int(feature))
	}
	if w.Scene == rules.ScenePlay && w.Stage > 0 && w.Ship.Alive() {
		x, y := w.Ship.Centre()
		notes.Mark(shipMap(w.Stage), int(x), int(y))
	}
	if failure == nil {
		return nil, err
	}
	found := describe(*failure)
	if failure.Kind == trial.Panic && played == nil {
		played = l.Subject.Play(in) // a session that has crashed repeats its error
	}
	if crash, ok := errors.AsType[*run.Crash](played); ok {
		found.Stack = string(crash.Stack)
	}
	return &found, err
}

func noteTouches(notes *inspector.SoakNotes, w *rules.World, in *input.Frame) {
	for i, p := range in.Pointers {
		if p.Down && !w.Input.Pointers[i].Down {
			notes.Mark(touchMap(w.Scene), int(p.X), int(p.Y))
		}
	}
}

// describe makes a sentence of a summary that is an error's text.
func describe(f trial.Failure) inspector.SoakFailure {
	summary := f.Summary
	if f.Kind == trial.Invariant || f.Kind == trial.SoftLock {
		summary = fmt.Sprintf("In frame %d, %s.", f.Frame, strings.TrimPrefix(summary, f.Class+": "))
	}
	return inspector.SoakFailure{Kind: f.Kind, Class: f.Class, Frame: f.Frame, Summary: summary}
}

// restate describes a replay of a failure, which has no stack of its own.
func restate(first inspector.SoakFailure, again trial.Failure) inspector.SoakFailure {
	f := describe(again)
	if f.Kind == first.Kind {
		f.Stack = first.Stack
	}
	return f
}

// Diagnose replays the run from frame 0, as its recipe will. That names a
// divergence's cause, and gives the task engine the past that a branch lacks.
func (l *lockstep) Diagnose(ctx context.Context, f inspector.SoakFailure) (inspector.SoakFailure, error) {
	if !l.branched && f.Kind != trial.Divergence {
		return f, nil
	}
	r := l.recipe.WithCapture(l.Reference.Capture())
	again, _, err := trial.Judge(ctx, r, f.Kind == trial.Hazard)
	if again == nil && err == nil && f.Kind != trial.Hazard {
		again, _, err = trial.Judge(ctx, r, true)
	}
	if again != nil {
		return restate(f, *again), err
	}
	f.Kind, f.Class = rollback, f.Kind
	f.Summary = "The task engine fails only after a snapshot has been restored, so it keeps state outside the snapshot. " + f.Summary
	return f, err
}
