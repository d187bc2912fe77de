//go:build !js

// Package repeat runs a user's program several times and compares its logs.
package repeat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/dandyscope/dandyscope/inspector/internal/diff"
	"github.com/dandyscope/dandyscope/inspector/internal/launch"
	"github.com/dandyscope/dandyscope/inspector/internal/pin"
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
	Golden  string // a file that each run must also equal, strictly
	Stdin   []byte // what each run reads on standard input
	// Pin names the classes of "dandy why" to hold still, or "all". Vary names
	// those that runs after the first vary, with all others pinned.
	Pin, Vary []string
	// Flags are those for reading and comparing, to be repeated in the command that the report suggests.
	Flags []string
	// Progress is called before each run.
	Progress func(run int)
}

// MaxRuns keeps a mistyped count from filling the disk.
const MaxRuns = 100_000

// A Report is what "dandy repeat --json" prints. Runs are named "run 1" and so on.
type Report struct {
	diff.PeerReport
	Runs []Run `json:"runs"`
	// Golden compares that file, as A, with the first run that does not equal it.
	Golden *diff.Report `json:"golden,omitempty"`
	// Why is a command line that looks for the cause, if runs differ.
	Why string `json:"why,omitempty"`

	command []string
}

// A Run is one execution of the command.
type Run struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
	Log     string  `json:"log,omitempty"`    // where it was kept
	Error   string  `json:"error,omitempty"`  // why the run has no log to compare
	Stderr  string  `json:"stderr,omitempty"` // the end of it, for a run that failed

	golden *diff.Report // if it does not equal that file
}

// Failed is the verdict where a run crashed, hung or left no readable log.
const Failed diff.Verdict = "failed"

// A Log is a file that a run wrote.
type Log struct{ Name, Path string }

// Logs reads them.
type Logs struct {
	Check   func(Log) error
	Compare func(ctx context.Context, a, b Log, opts diff.Options) (*diff.Report, error)
}

// Repeat runs the command until all runs are done or one fails. A failure is in
// the report; an error means that the job could not be done.
func Repeat(ctx context.Context, opts Options, logs Logs) (report *Report, err error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	if opts.Golden != "" {
		if err := logs.Check(Log{opts.Golden, opts.Golden}); err != nil {
			return nil, fmt.Errorf("--golden: %w", err)
		}
	}
	series, err := pin.NewSeries(opts.Pin, opts.Vary)
	if err != nil {
		return nil, err
	}
	dir, err := launch.MakeFolder(opts.Dir, "dandy-repeat-")
	if err != nil {
		return nil, err
	}
	report = &Report{command: opts.Command}
	folder := filepath.Join(dir, "work")
	defer func() {
		if _ = os.RemoveAll(folder); err != nil || report.Verdict == diff.Equal {
			_ = os.RemoveAll(dir) // it is new, and holds only this call's logs
		} else {
			_ = os.Remove(dir) // only if it is empty
		}
	}()
	peers := diff.Peers{Options: diff.OfOneProgram(opts.Compare), Compare: func(ctx context.Context, a, b int, opts diff.Options) (*diff.Report, error) {
		return logs.Compare(ctx, report.Runs[a].log(), report.Runs[b].log(), opts)
	}}
	for number := 1; number <= opts.Runs; number++ {
		if opts.Progress != nil {
			opts.Progress(number)
		}
		run := Run{Name: fmt.Sprint("run ", number), Log: filepath.Join(dir, fmt.Sprintf("run-%d.log", number))}
		outcome, err := launch.Run(ctx, launch.Job{
			Command: opts.Command, Number: number, Log: run.Log, Stdin: opts.Stdin, Timeout: opts.Timeout,
			Setting: series.Setting(number), Folder: folder,
		})
		if err != nil {
			return nil, err
		}
		run.Seconds, run.Error, run.Stderr = outcome.Took.Seconds(), outcome.Error, outcome.Stderr
		report.Runs = append(report.Runs, run)
		last := &report.Runs[number-1]
		if err := last.compare(ctx, &peers, logs, opts); err != nil {
			return nil, err
		}
		if last.Error != "" {
			break
		}
	}
	if err := report.conclude(ctx, &peers); err != nil {
		return nil, err
	}
	report.Warnings = append(report.Warnings, series.Skipped...)
	if report.Verdict != diff.Equal && report.Verdict != diff.NothingCompared && len(report.Runs) > 1 {
		report.Why = launch.Line(slices.Concat([]string{"dandy", "why"}, opts.Flags, []string{"--"}, opts.Command))
	}
	return report, nil
}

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

func (run *Run) log() Log { return Log{run.Name, run.Log} }

// compare adds the run's log to peers, and removes it if an earlier log says the same.
func (run *Run) compare(ctx context.Context, peers *diff.Peers, logs Logs, opts Options) error {
	if _, err := os.Stat(run.Log); err != nil {
		if run.Log = ""; run.Error == "" && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		run.Error = cmp.Or(run.Error, launch.NoLog)
	}
	if run.Error != "" {
		return nil
	}
	if err := logs.Check(run.log()); err != nil {
		run.Error = "left a log that cannot be read (" + err.Error() + ")"
		return ctx.Err()
	}
	if run.Stderr = ""; opts.Golden != "" {
		opts.Compare.Strict = true
		report, err := logs.Compare(ctx, Log{opts.Golden, opts.Golden}, run.log(), opts.Compare)
		if err != nil {
			return err
		}
		if report.Verdict != diff.Equal {
			run.golden = report
		}
	}
	needed, err := peers.Add(ctx, run.Name)
	if err == nil && !needed {
		run.Log, err = "", os.Remove(run.Log)
	}
	return err
}

func (r *Report) conclude(ctx context.Context, peers *diff.Peers) error {
	compared, err := peers.Report(ctx)
	if err != nil {
		return err
	}
	r.PeerReport = *compared
	if i := slices.IndexFunc(r.Runs, func(run Run) bool { return run.golden != nil }); i >= 0 {
		r.Golden = r.Runs[i].golden
	}
	switch last := r.Runs[len(r.Runs)-1]; {
	case last.Error != "":
		r.Verdict, r.Complete, r.Summary = Failed, nil, fmt.Sprintf("Failed: %s %s.", last.Name, last.Error)
	case r.Verdict == diff.Equal && r.Golden != nil:
		r.Verdict, r.First, r.Complete, r.Gaps = r.Golden.Verdict, r.Golden.First, r.Golden.Complete, r.Golden.Gaps
		r.Summary = fmt.Sprintf("The %d runs agree with each other, but not with the golden file.", len(r.Runs))
	case r.Verdict == diff.Equal:
		for i := range r.Runs {
			r.Runs[i].Log = ""
		}
	}
	return nil
}
