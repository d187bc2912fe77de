//go:build js && wasm

package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/dandyscope/dandyscope/game"
	"github.com/dandyscope/dandyscope/inspector"
	"github.com/dandyscope/dandyscope/wasm/internal/worker"
)

var errNoDivergence = errors.New("a proof makes a divergence come and go, and there is none here")

// explained compares what is open as far as its first difference, which must have a cause.
func explained(ctx context.Context, desk *inspector.Desk) (*inspector.Report, error) {
	files, options := desk.Files()
	if len(files) < 2 {
		return nil, errNoDivergence
	}
	options.Quick = true
	report, err := inspector.Compare(ctx, files[0], files[1], options)
	if err == nil && report.Cause == nil {
		err = errNoDivergence
	}
	return report, err
}

// prove re-runs the game with one thing changed, and returns the cause as that leaves it.
func prove(ctx context.Context, desk *inspector.Desk) (answer any, err error) {
	report, err := explained(ctx, desk)
	if err != nil {
		return nil, err
	}
	worker.Progress("Running again with one thing changed", -1)
	files, options := desk.Files()
	if err := game.Prove(ctx, files[0], files[1], options, report); err != nil {
		return nil, err
	}
	if report.Cause.Experiment == "" {
		report.Cause.Experiment = "No re-run can test this cause, so it stays suspected."
	}
	return desk.Explain(report.Cause)
}

// shrink reduces the run that the cause blames. A failure that is no divergence is the last run's.
func shrink(ctx context.Context, desk *inspector.Desk) (answer any, err error) {
	report, err := explained(ctx, desk)
	if err != nil && !errors.Is(err, errNoDivergence) {
		return nil, err
	}
	files, _ := desk.Files()
	blamed := files[len(files)-1]
	if err == nil && report.Cause.Side == "a" {
		blamed = files[0]
	}
	recipe, err := recipeOf(ctx, blamed)
	if err != nil {
		return nil, err
	}
	worker.Progress("Shrinking", -1)
	small, err := game.Shrink(ctx, recipe, func(best *game.Shrunk, runs int) {
		worker.Progress(fmt.Sprintf("Shrinking: run %d, frames %d, input changes %d", runs, best.Recipe.Frames, best.InputChanges), -1)
	})
	if errors.Is(err, game.ErrNoFailure) {
		return nil, fmt.Errorf("%s does not fail by itself, against the sequential engine, so there is nothing to shrink", blamed.Name())
	}
	if err != nil {
		return nil, err
	}
	return map[string]any{
		"sides": [2]*linked{link(small.Recipe.Reference()), link(small.Recipe)},
		"test":  small.Test(),
		"facts": [][2]string{
			{"Frames", strconv.Itoa(small.Recipe.Frames)},
			{"Input changes", strconv.Itoa(small.InputChanges)},
			{"SPEs", strconv.Itoa(small.Recipe.SPEs)},
			{"Perturbations", strconv.Itoa(small.Perturbations)},
		},
	}, nil
}
