package game

import (
	"context"
	"fmt"

	"github.com/dandyscope/dandyscope/game/internal/recipe"
	"github.com/dandyscope/dandyscope/game/internal/run"
	"github.com/dandyscope/dandyscope/game/internal/trial"
	"github.com/dandyscope/dandyscope/inspector"
)

// Prove tests the cause in a report on two traces of this game, by running
// their recipes again with one thing changed. It sets the cause's Proof and Experiment.
func Prove(ctx context.Context, a, b *inspector.File, opts inspector.CompareOptions, report *inspector.Report) error {
	var recipes [2]recipe.Recipe
	for i, file := range [...]*inspector.File{a, b} {
		t, err := file.Trace(ctx)
		if err != nil {
			return err
		}
		if recipes[i], err = run.RecipeOf(t); err != nil {
			return fmt.Errorf("%s: %w", file.Name(), err)
		}
	}
	return inspector.Prove(ctx, a, b, opts, report, trial.Rerun(ctx, recipes[0], recipes[1]))
}
