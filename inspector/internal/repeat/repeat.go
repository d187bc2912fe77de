//go:build !js

// Package repeat runs a user's program several times and compares its logs.
package repeat

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/dandyscope/dandyscope/inspector/internal/diff"
)

// Options say what to run and how to compare it.
type Options struct {
	// Command is run without a shell. In it, {run} becomes the run's number,
	// from 1, and {out} the log's path. Without {out}, standard output is the log.
	Command []string
	Runs    int
	Timeout time.Duration // for each run
	Dir     string        // where logs that differ are kept; empty for a new temporary folder
	Compare diff.Options
	// Progress is called before each run.
	Progress func(run int)
}

// MaxRuns keeps a mistyped count from filling the disk.
const MaxRuns = 100_000

// A Report is what "dandy repeat --json" prints. Runs are named "run 1" and so on.
type Report struct {
	diff.PeerReport
	Runs []Run `json:"runs"`

	command []string
}

// A Run is one execution of the command.
type Run struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
	Log     string  `json:"log,omitempty"`    // where it was kept
	Error   string  `json:"error,omitempty"`  // why the run has no log to compare
	Stderr  string  `json:"stderr,omitempty"` // the end of it, for a run that failed
}

// Failed is the verdict where a run crashed, hung or left no readable log.
const Failed diff.Verdict = "failed"

// An Opener reads a log, and returns it with its warnings.
type Opener func(name string, r io.Reader) (*diff.Run, []string, error)

// Repeat runs the command until all runs are done or one fails. A failure is in
// the report; an error means that the job could not be done.
func Repeat(ctx context.Context, opts Options, open Opener) (report *Report, err error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	dir, err := makeDir(opts.Dir)
	if err != nil {
		return nil, err
	}
	report = &Report{command: opts.Command}
	defer func() {
		if err != nil || report.Verdict == diff.Equal {
			_ = os.RemoveAll(dir) // it is new, and holds only this call's logs
		} else {
			_ = os.Remove(dir) // only if it is empty
		}
	}()
	peers := diff.Peers{Options: opts.Compare}
	var warnings []string
	for number := 1; number <= opts.Runs; number++ {
		if opts.Progress != nil {
			opts.Progress(number)
		}
		run := Run{Name: fmt.Sprint("run ", number), Log: filepath.Join(dir, fmt.Sprintf("run-%d.log", number))}
		if err := execute(ctx, opts, number, &run); err != nil {
			return nil, err
		}
		told, err := run.compare(ctx, &peers, open)
		if err != nil {
			return nil, err
		}
		for _, w := range told {
			if !slices.Contains(warnings, w) && len(warnings) < maxWarnings {
				warnings = append(warnings, w)
				report.Warnings = append(report.Warnings, run.Name+": "+w)
			}
		}
		if report.Runs = append(report.Runs, run); run.Error != "" {
			break
		}
	}
	return report, report.conclude(ctx, &peers)
}

// maxWarnings is enough, since runs of one program repeat each other's.
const maxWarnings = 10

func (o *Options) check() error {
	switch {
	case len(o.Command) == 0:
		return errors.New("give the command to run, after --")
	case o.Runs < 2 || o.Runs > MaxRuns:
		return fmt.Errorf("--runs must be from 2 to %d", MaxRuns)
	case o.Timeout <= 0:
		return errors.New("--timeout must be above zero")
	}
	return o.Compare.Check()
}

// makeDir makes a folder of its own, so that nothing of the user's is overwritten or removed.
func makeDir(parent string) (dir string, err error) {
	if parent != "" {
		err = os.MkdirAll(parent, 0o777)
	}
	if err == nil {
		dir, err = os.MkdirTemp(parent, "dandy-repeat-")
	}
	if err != nil {
		return "", fmt.Errorf("cannot make a folder for the logs: %w", err)
	}
	return filepath.Abs(dir)
}

// compare adds the run's log to peers, and removes it if an earlier log says the same.
func (run *Run) compare(ctx context.Context, peers *diff.Peers, open Opener) (warnings []string, err error) {
	f, err := os.Open(run.Log)
	if err != nil {
		if run.Log = ""; run.Error == "" && errors.Is(err, fs.ErrNotExist) {
			run.Error = "wrote no log at the path given as {out}"
		} else if run.Error == "" {
			return nil, err
		}
		return nil, nil
	}
	defer f.Close()
	if run.Error != "" {
		return nil, nil
	}
	log, warnings, err := open(run.Name, f)
	if err != nil {
		run.Error = "left a log that cannot be read (" + err.Error() + ")"
		return nil, ctx.Err()
	}
	run.Stderr = ""
	alone, err := peers.Add(ctx, log)
	if err == nil && !alone {
		_ = f.Close() // Windows cannot remove an open file
		run.Log, err = "", os.Remove(run.Log)
	}
	return warnings, err
}

func (r *Report) conclude(ctx context.Context, peers *diff.Peers) error {
	compared, err := peers.Report(ctx)
	if err != nil {
		return err
	}
	compared.Warnings = r.Warnings
	r.PeerReport = *compared
	if last := r.Runs[len(r.Runs)-1]; last.Error != "" {
		r.Verdict, r.Summary = Failed, fmt.Sprintf("Failed: %s %s.", last.Name, last.Error)
	} else if r.Verdict == diff.Equal {
		for i := range r.Runs {
			r.Runs[i].Log = ""
		}
	}
	return nil
}
