package game

import (
	"context"
	"fmt"

	"github.com/dandyscope/dandyscope/game/internal/trial"
)

// ErrNoFailure is what [Shrink] returns for a recipe that does not fail.
var ErrNoFailure = trial.ErrNoFailure

// A Shrunk is a small recipe that fails in its last frame.
type Shrunk struct {
	Recipe        Recipe // with its input as a capture
	InputChanges  int    // frames whose input differs from the frame before
	Perturbations int    // what its schedule does to single tasks
	Kind          string // "divergence", "hazard", "invariant", "soft-lock" or "panic"
	Class         string // the cause's class, the invariant's name, or the sort of soft lock
	Summary       string
}

func shrunk(c *trial.Case) *Shrunk {
	if c == nil {
		return nil
	}
	return &Shrunk{Recipe(c.Recipe), c.InputChanges(), c.Perturbations(), c.Failure.Kind, c.Failure.Class, c.Failure.Summary}
}

// Shrink reduces a failing recipe to the fewest frames, input changes, SPEs and
// perturbations that still fail with the same kind and class. It calls progress,
// unless that is nil, after each run. If ctx ends first, it returns the
// smallest recipe so far with the error.
func Shrink(ctx context.Context, r Recipe, progress func(best *Shrunk, runs int)) (*Shrunk, error) {
	var s trial.Shrinker
	if progress != nil {
		s.Progress = func(best *trial.Case, runs int) { progress(shrunk(best), runs) }
	}
	best, err := s.Shrink(ctx, r.inner())
	return shrunk(best), err
}

// Check plays a recipe beside the sequential engine, and returns an error for the
// first divergence, broken invariant, soft lock or panic, or else for the first hazard.
func Check(ctx context.Context, r Recipe) error {
	for _, hazards := range [...]bool{false, true} {
		failure, _, err := trial.Judge(ctx, r.inner(), hazards)
		if err != nil {
			return err
		}
		if failure != nil {
			return fmt.Errorf("%s in frame %d: %s", failure.Way, failure.Frame, failure.Summary)
		}
	}
	return nil
}

// Test returns the source of a Go test that fails for as long as the recipe does.
func (s *Shrunk) Test() string {
	return fmt.Sprintf(`package game_test

import (
	"testing"

	"github.com/dandyscope/dandyscope/game"
)

// This run failed in frame %d: %s.
func TestShrunkRun(t *testing.T) {
	recipe, err := game.ParseRecipe(%q)
	if err != nil {
		t.Fatal(err)
	}
	if err := game.Check(t.Context(), recipe); err != nil {
		t.Fatal(err)
	}
}
`, s.Recipe.Frames-1, trial.Way{Kind: s.Kind, Class: s.Class}, s.Recipe.Text())
}
