package trial

import (
	"context"
	"errors"

	"github.com/dandyscope/dandyscope/game/internal/recipe"
)

// ErrNoFailure is returned for a recipe that has nothing to shrink.
var ErrNoFailure = errors.New("the recipe does not fail")

// A Case is a recipe that fails in its last frame. It carries its input as a capture.
type Case struct {
	Recipe  recipe.Recipe
	Failure Failure
}

// InputChanges counts the frames whose input differs from the frame before.
func (c *Case) InputChanges() int { return len(changesOf(c.Recipe.Capture)) }

// Perturbations counts what the schedule does to single tasks.
func (c *Case) Perturbations() int { return len(scheduleOf(c.Recipe).Perturbations) }

// A Shrinker reduces a failure. Each of its steps proposes smaller recipes, and
// it keeps those that fail in the same Way.
type Shrinker struct {
	// Hazards makes a hazard the failure to shrink even where the engines part later.
	Hazards bool
	// Progress, unless nil, is called with the smallest case so far after each run.
	Progress func(best *Case, runs int)

	ctx  context.Context
	best *Case
	runs int
	err  error
}

// Shrink returns the smallest case that it finds. If ctx ends first, it returns
// the smallest so far, if any, with the error.
func (s *Shrinker) Shrink(ctx context.Context, r recipe.Recipe) (*Case, error) {
	if r.Engine == recipe.Threads {
		return nil, errors.New("threads never run alike twice, so shrink the failure on --engine task")
	}
	s.ctx, r.Width, r.Height = ctx, 0, 0
	if !s.tryWithin(r, r.Frames) && s.err == nil && !s.Hazards {
		s.Hazards = true
		s.tryWithin(r, r.Frames)
	}
	if s.best == nil {
		if s.err == nil {
			s.err = ErrNoFailure
		}
		return nil, s.err
	}
	s.startCloser()
	s.provoke()
	s.startCloser()
	s.shrinkInput()
	// Fewer SPEs or perturbations can free more input, and the other way round.
	for changed := true; changed && s.err == nil; {
		before := s.best
		s.shrinkSchedule()
		s.shrinkSPEs()
		if changed = s.best != before; changed {
			s.shrinkInput()
		}
	}
	return s.best, s.err
}

// try runs a recipe for no longer than the best case, and makes it the best if it fails in the same way.
func (s *Shrinker) try(r recipe.Recipe) bool { return s.tryWithin(r, s.best.Recipe.Frames) }

func (s *Shrinker) tryWithin(r recipe.Recipe, frames int) bool {
	// To a recipe, 0 frames means no limit.
	if s.err != nil || s.best != nil && frames == 0 {
		return false
	}
	r.Frames = frames
	failure, input, err := Judge(s.ctx, r, s.Hazards)
	s.runs, s.err = s.runs+1, err
	same := err == nil && failure != nil && (s.best == nil || failure.Way == s.best.Failure.Way)
	if same {
		r = r.WithCapture(input)
		r.Frames = failure.Frame + 1
		s.best = &Case{r, *failure}
	}
	if s.Progress != nil && s.best != nil {
		s.Progress(s.best, s.runs)
	}
	return same
}

func (s *Shrinker) shrinkSPEs() {
	r := s.best.Recipe
	for spes := range r.SPEs {
		if r.SPEs = spes; r.Engine == recipe.Task && r.Validate() == nil && s.try(r) {
			return
		}
	}
}
