//go:build !js

package inspector

import (
	"context"
	"io"

	"github.com/dandyscope/dandyscope/inspector/internal/diff"
	"github.com/dandyscope/dandyscope/inspector/internal/repeat"
)

type (
	// RepeatOptions say what [Repeat] runs and how it compares the logs.
	RepeatOptions = repeat.Options
	// A RepeatReport is what "dandy repeat --json" prints.
	RepeatReport = repeat.Report
)

// Failed is the verdict of [Repeat] where a run crashed, hung or left no readable log.
const Failed = repeat.Failed

// Repeat runs a command several times, compares its logs and keeps those that differ.
func Repeat(ctx context.Context, opts RepeatOptions, read OpenOptions) (*RepeatReport, error) {
	return repeat.Repeat(ctx, opts, func(name string, r io.Reader) (*diff.Run, []string, error) {
		f, err := Open(ctx, name, r, read)
		if err != nil {
			return nil, nil, err
		}
		return f.run(), f.Warnings(), nil
	})
}
