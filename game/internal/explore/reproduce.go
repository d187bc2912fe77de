//go:build !js

package explore

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"

	"github.com/dandyscope/dandyscope/game/internal/recipe"
	"github.com/dandyscope/dandyscope/game/internal/run"
	"github.com/dandyscope/dandyscope/game/internal/trial"
	"github.com/dandyscope/dandyscope/inspector"
)

const (
	captureFile = "input.pad"
	// maxInline is the bytes of a capture that a recipe carries itself, so that it can be pasted anywhere.
	maxInline = 200
	// maxLink is the longest that chat programs and servers leave whole.
	maxLink = 8000
	// tracedFrames is the twenty seconds before a failure.
	tracedFrames = 1200
)

// replayable lists the failures that can be played again without ending the process.
var replayable = []string{trial.Divergence, trial.Hazard, trial.Invariant, trial.SoftLock, trial.Panic, rollback}

func (l *lockstep) Reproduce(ctx context.Context, f inspector.SoakFailure, shrink bool) (*inspector.SoakReproduction, error) {
	input := l.Reference.Capture()
	input.Frames = append(input.Frames, l.pilot.next(l.Reference.World()))
	r := l.recipe.WithCapture(input)
	r.Frames = len(input.Frames)

	found := &inspector.SoakReproduction{Failure: f}
	safe := slices.Contains(replayable, f.Kind)
	if shrink && safe {
		shrinker := trial.Shrinker{Hazards: f.Kind == trial.Hazard}
		best, err := shrinker.Shrink(ctx, r)
		if best != nil && best.Failure.Way == (trial.Way{Kind: f.Kind, Class: f.Class}) {
			r, found.Failure, found.Minimal = best.Recipe, restate(f, best.Failure), err == nil
		}
	}

	pad := r.Capture.Encode()
	named := r
	if len(pad) > maxInline {
		named.Input = captureFile
	}
	found.Recipe, found.Files = named.Flags(), map[string][]byte{captureFile: pad}
	if safe {
		found.Link = link(r, pad)
	} else if r.Frames--; r.Frames == 0 {
		return found, nil
	}
	a, errA := record(ctx, r.Reference())
	b, errB := record(ctx, r)
	found.Files["a.trace"], found.Files["b.trace"] = a, b
	return found, cmp.Or(errA, errB)
}

// link names both runs at their last frame, with the capture once, or is empty if that is too long.
func link(r recipe.Recipe, pad []byte) string {
	r = r.WithoutInput()
	text := fmt.Sprintf("a=run:%s&b=run:%s&frame=%d&pad=%s", r.Reference().Text(), r.Text(), r.Frames-1, base64.RawURLEncoding.EncodeToString(pad))
	if len(text) > maxLink {
		return ""
	}
	return text
}

// record traces the end of a recipe, or as far as its engine gets.
func record(ctx context.Context, r recipe.Recipe) ([]byte, error) {
	var out bytes.Buffer
	// The traces are wanted even when the time for shrinking has run out.
	err := run.RecordTail(context.WithoutCancel(ctx), r, tracedFrames, &out)
	if _, crashed := errors.AsType[*run.Crash](err); crashed {
		err = nil
	}
	return out.Bytes(), err
}
