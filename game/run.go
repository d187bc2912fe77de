package game

import (
	"context"

	"github.com/dandyscope/dandyscope/game/internal/run"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// View is the [trace.Header.View] of the game's traces, which a [Viewer] can draw.
const View = run.View

// A Result is how a run ended.
type Result struct {
	Frames  int
	Hash    uint64 // of the last frame's state
	Outcome string // "ending", "game-over" or "stopped"
}

// Run plays a recipe to its end. If ctx ends first or the engine fails, it
// returns how far it got with the error, and the trace is whole up to there.
func Run(ctx context.Context, r Recipe, o Options) (Result, error) {
	s, err := Start(r, o)
	if err != nil {
		return Result{}, err
	}
	err = s.Finish(ctx, o.AfterFrame)
	if errClose := s.Close(); err == nil {
		err = errClose
	}
	return Result{s.Frame(), s.Hash(), s.Outcome()}, err
}

// Finish steps the session until its recipe runs out, calling afterFrame, which
// may be nil, after each step.
func (s *Session) Finish(ctx context.Context, afterFrame func(*Session) error) error {
	for !s.run.Done() {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := s.Step(); err != nil {
			return err
		}
		if afterFrame != nil {
			if err := afterFrame(s); err != nil {
				return err
			}
		}
	}
	return nil
}

// RecipeOf returns the recipe that made one of the game's traces. It opens no
// file: a capture is rebuilt from the input that the trace recorded.
func RecipeOf(t *trace.Trace) (Recipe, error) {
	r, err := run.RecipeOf(t)
	return Recipe(r), err
}
