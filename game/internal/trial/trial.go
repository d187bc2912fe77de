// Package trial plays a recipe beside its reference and says how it first fails.
// It proves a divergence's cause, and shrinks a failure to its smallest form.
package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/dandyscope/dandyscope/game/internal/capture"
	"github.com/dandyscope/dandyscope/game/internal/recipe"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/run"
	"github.com/dandyscope/dandyscope/inspector"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// The kinds of failure.
const (
	Divergence = "divergence"
	Hazard     = "hazard"
	Invariant  = "invariant"
	SoftLock   = "soft-lock"
	Panic      = "panic"
)

// A Way is how a run fails. Failures of one Way are taken for one bug.
type Way struct {
	Kind  string
	Class string // a cause's class, an invariant's name, or the sort of soft lock
}

// String gives the way as "divergence (stale-copy)".
func (w Way) String() string {
	if w.Class == "" {
		return w.Kind
	}
	return w.Kind + " (" + w.Class + ")"
}

// A Failure is the first thing that went wrong in a run.
type Failure struct {
	Way
	Frame   int
	Summary string
}

// A Trial is a recipe's engine and its reference, in lockstep.
type Trial struct {
	Reference *run.Session
	Subject   *run.Session // nil if the recipe's engine is the sequential one
}

// Start returns a trial before its first frame. Close it when done.
func Start(r recipe.Recipe) (*Trial, error) {
	r.Width, r.Height = 0, 0
	reference, err := run.Start(r.Reference())
	if err != nil || r.Engine == recipe.Seq {
		return &Trial{Reference: reference}, err
	}
	subject, err := run.Start(r)
	return &Trial{reference, subject}, err
}

// Close stops the engines.
func (t *Trial) Close() {
	if t.Subject != nil {
		_ = t.Subject.Close() // it records nothing, so it cannot fail
	}
}

// Follow judges the frame that the reference has just played, with the error of
// playing it. It looks for hazards if the subject is checking. A divergence
// comes without its class, which takes a recording: see [Judge].
func (t *Trial) Follow(played error) (*Failure, error) {
	w := t.Reference.World()
	if played == nil && t.Subject != nil {
		played = t.Subject.Play(w.Input)
	}
	if crash, ok := errors.AsType[*run.Crash](played); ok {
		return &Failure{Way{Kind: Panic}, crash.Frame, crash.Error()}, nil
	} else if played != nil {
		return nil, played
	}
	frame := t.Reference.Frame() - 1
	if t.Subject != nil && t.Subject.Fingerprint() != t.Reference.Fingerprint() {
		return &Failure{Way{Kind: Divergence}, frame, fmt.Sprintf("The engines part at frame %d.", frame)}, nil
	}
	if broken, ok := errors.AsType[*rules.Violation](w.Check()); ok {
		return &Failure{Way{Invariant, broken.Invariant}, frame, broken.Error()}, nil
	}
	if lock := w.SoftLock(); lock != nil {
		return &Failure{Way{SoftLock, lockNames[lock]}, frame, lock.Error()}, nil
	}
	if t.Subject != nil && t.Subject.Work() != nil {
		if found := inspector.Hazards(int64(frame), t.Subject.Work(), t.Subject.Manager().Lanes()); len(found) > 0 {
			return &Failure{Way{Hazard, found[0].Class}, frame, found[0].Summary}, nil
		}
	}
	return nil, nil
}

var lockNames = map[error]string{rules.ErrClockStopped: "clock-stopped", rules.ErrInputBlocked: "input-blocked"}

// Judge plays a recipe, and returns its first failure or nil, with the input up to there.
func Judge(ctx context.Context, r recipe.Recipe, hazards bool) (*Failure, *capture.Capture, error) {
	t, err := Start(r)
	if err != nil {
		return nil, nil, err
	}
	defer t.Close()
	if hazards && t.Subject != nil {
		t.Subject.Check(true)
	}
	var failure *Failure
	for failure == nil && !t.Reference.Done() {
		if failure, err = t.Follow(t.Reference.Step()); cmp.Or(err, ctx.Err()) != nil {
			return nil, nil, cmp.Or(err, ctx.Err())
		}
	}
	if failure != nil && failure.Kind == Divergence {
		err = failure.classify(ctx, r)
	}
	return failure, t.Reference.Capture(), err
}

// classify plays both engines again, recording the frame where they part.
func (f *Failure) classify(ctx context.Context, r recipe.Recipe) error {
	a, errA := window(ctx, r.Reference(), f.Frame)
	b, errB := window(ctx, r, f.Frame)
	if err := cmp.Or(errA, errB); err != nil {
		return err
	}
	report, err := inspector.Compare(ctx, inspector.FromTrace("a", a), inspector.FromTrace("b", b), inspector.CompareOptions{})
	if err != nil {
		return err
	}
	if f.Class = "unknown"; report.Cause != nil {
		f.Class, f.Summary = report.Cause.Class, report.Summary
	}
	return nil
}

// window records a frame and the one before.
func window(ctx context.Context, r recipe.Recipe, frame int) (*trace.Trace, error) {
	r.Frames, r.Width, r.Height = frame+1, 0, 0
	t := new(trace.Trace)
	return t, run.RecordTail(ctx, r, 2, t)
}
