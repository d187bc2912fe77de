//go:build !js

package inspector

import (
	"context"
	"io"
	"os"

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
	return repeat.Repeat(ctx, opts, repeat.Logs{
		Check: func(log repeat.Log) error {
			file, err := os.Open(log.Path)
			if err != nil {
				return err
			}
			defer file.Close()
			_, _, err = Check(ctx, log.Name, file, read)
			return err
		},
		Compare: func(ctx context.Context, a, b repeat.Log, opts CompareOptions) (*Report, error) {
			// Each was checked alone, and together they may be read as plain lines.
			together := read
			together.AnyText = true
			return CompareSources(ctx, onDisk(a), onDisk(b), together, opts)
		},
	})
}

func onDisk(log repeat.Log) Source {
	return Source{log.Name, func() (io.ReadCloser, error) { return os.Open(log.Path) }}
}
