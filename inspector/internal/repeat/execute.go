//go:build !js

package repeat

import (
	"context"

	"github.com/dandyscope/dandyscope/inspector/internal/launch"
)

// execute runs the command once, and notes in run how it failed, if it did.
func execute(ctx context.Context, opts Options, number int, run *Run) error {
	outcome, err := launch.Run(ctx, launch.Job{Command: opts.Command, Number: number, Log: run.Log, Timeout: opts.Timeout})
	run.Seconds, run.Error, run.Stderr = outcome.Took.Seconds(), outcome.Error, outcome.Stderr
	return err
}
