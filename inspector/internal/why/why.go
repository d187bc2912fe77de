//go:build !js

// Package why finds what makes a user's program differ from run to run. It pins
// all that the program takes from outside, so that it repeats, and then varies
// one thing at a time.
package why

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/dandyscope/dandyscope/inspector/internal/diff"
	"github.com/dandyscope/dandyscope/inspector/internal/launch"
	"github.com/dandyscope/dandyscope/inspector/internal/pin"
	"github.com/dandyscope/dandyscope/inspector/internal/tracer"
)

// Options say what to run and how to compare it.
type Options struct {
	// Command is run without a shell. In it, {out} becomes the log's path and
	// {run} becomes 1. Without {out}, standard output is the log.
	Command []string
	Stdin   []byte        // what each run reads on standard input
	Timeout time.Duration // for each run
	Dir     string        // where a new folder keeps the logs of each cause; empty for the temporary folder
	Compare diff.Options
	// Tries is how many runs with everything varied must agree for the verdict Equal. 0 stands for 3, which is also the least.
	Tries int
	// Flags are those for reading and comparing, to be repeated in the commands that the report suggests.
	Flags []string
	// Progress is called before each run, with its number and what it is for.
	Progress func(run int, purpose string)

	noWhere bool // leaves out the search for the call that matters
}

// A Comparer compares two log files. An error means that one of them cannot be read, or unless anyText is set, has no records.
type Comparer func(ctx context.Context, a, b string, opts diff.Options, anyText bool) (*diff.Report, error)

// Why runs the command until it can give a verdict. An error means that the job could not be done.
func Why(ctx context.Context, opts Options, compare Comparer) (*Report, error) {
	return investigate(ctx, opts, compare, (*pin.Class).Unavailable)
}

func investigate(ctx context.Context, opts Options, compare Comparer, unavailable func(*pin.Class) error) (report *Report, err error) {
	switch {
	case len(opts.Command) == 0:
		return nil, errors.New("give the command to run, after --")
	case opts.Timeout <= 0:
		return nil, errors.New("--timeout must be above zero")
	case opts.Tries != 0 && opts.Tries < int(pin.Variations):
		return nil, fmt.Errorf("--tries must be at least %d, one for each kind of variation", pin.Variations)
	}
	if err := opts.Compare.Check(); err != nil {
		return nil, err
	}
	dir, err := launch.MakeFolder(opts.Dir, "dandy-why-")
	if err != nil {
		return nil, err
	}
	s := &search{lab: newLab(ctx, opts, compare, dir), report: &Report{Causes: []*Cause{}, Untested: []Untested{}}}
	defer func() {
		// The folder is new, and holds only this call's files.
		if _ = os.RemoveAll(s.folder); err != nil || len(report.Causes) == 0 {
			_ = os.RemoveAll(dir)
		}
	}()
	if err := os.Mkdir(s.folder, 0o777); err != nil {
		return nil, err
	}
	s.classes = pin.Classes
	s.leaveOut(unavailable)
	if launch.Uses(opts.Command, "{run}") {
		s.report.Warnings = append(s.report.Warnings, "{run} is 1 in every run, since the command must stay the same")
	}
	s.investigate()
	if s.err == nil {
		s.conclude(dir)
	}
	if s.err == nil && len(s.report.Causes) == 0 {
		s.err = s.recordless
	}
	return s.report, s.err
}

// leaveOut lists classes as untested.
func (s *search) leaveOut(reason func(*pin.Class) error) {
	for _, c := range s.classes {
		if err := reason(c); err != nil {
			s.report.Untested = append(s.report.Untested, Untested{c.Name, err.Error()})
			s.classes = pin.Without(s.classes, c)
		}
	}
}

// investigate takes six runs for a correct program: two plain, one pinned, and three with everything varied.
func (s *search) investigate() {
	s.purpose = "as it is"
	s.plain[0] = s.fresh(nil)[0]
	if s.plain[0].Error != "" {
		s.plain[1] = s.fresh(nil)[0]
	}
	if !s.checkPlain() {
		return
	}
	if s.survey(); s.err != nil {
		return
	}
	// A plain run that is unlike the control has something in it that no variation may reach.
	unlike := s.differ(s.plain[0], s.plain[1]) != nil || s.differ(s.control, s.plain[0]) != nil
	if s.odd == nil && !unlike {
		return
	}
	s.purpose = "pinned again"
	if !s.repeats(s.control, s.fresh(s.control.setting)[0]) {
		return
	}
	for level := pin.Level(1); level <= pin.Variations; level++ {
		s.hunt(level, s.classes)
	}
	if s.oddLevel > pin.Variations {
		s.hunt(s.oddLevel, s.classes)
	}
	// Something does part the runs, so the first variations were unlucky.
	for level := pin.Variations + 1; unlike && len(s.findings) == 0 && level <= lastLevel; level++ {
		s.hunt(level, s.classes)
	}
	s.weighOrder()
	s.huntBehindOthers()
	s.dropEchoes()
	// Leaving things to the machine is for races that no fixed order reaches.
	if unlike && s.found(pin.ThreadOrder) == nil {
		s.hunt(pin.Free, s.classes)
		s.dropEchoes()
	}
	s.proveAll()
	s.unexplained = len(s.findings) == 0
}

// checkPlain refuses a command that never succeeds, or whose log holds nothing to compare.
func (s *search) checkPlain() bool {
	good := s.plain[0]
	if good.Error != "" {
		good = s.plain[1]
	}
	if s.err == nil && good.Error != "" {
		s.err = fmt.Errorf("the command %s%s", good.Error, launch.Quote(good.Stderr))
	}
	if s.err != nil {
		return false
	}
	s.calibrate(good)
	return s.err == nil
}

// survey makes the control, and sees whether varying everything changes anything.
func (s *search) survey() {
	s.purpose = "everything pinned"
	s.control = s.cached(pin.Setting{}.With(pin.Pinned, s.classes...))[0]
	untraceable := s.err
	if errors.Is(untraceable, tracer.ErrUnsupported) {
		s.err = nil
		s.surveyUntraced(untraceable)
		return
	}
	s.allowSideBySide(s.control)
	s.shortenTimeout(s.control)
	s.readings = s.control.Calls[pin.WallClock]
	if s.control.Stirs {
		// Every other class then disturbs entropy, so it must be blamed first.
		s.classes = append([]*pin.Class{pin.OSRandom}, pin.Without(s.classes, pin.OSRandom)...)
	}

	s.purpose = "everything varied"
	everything := func(level pin.Level) pin.Setting { return pin.Setting{}.With(level, s.classes...) }
	var runs []*run
	if s.plain[1] == nil {
		runs = s.cached(everything(1), nil)
		runs, s.plain[1] = runs[:1], runs[1]
	} else {
		runs = s.cached(everything(1))
	}
	if s.differ(s.control, runs[0]) == nil {
		runs = s.cached(everything(2), everything(3))
	}
	if at := slices.IndexFunc(runs, func(r *run) bool { return s.differ(s.control, r) != nil }); at >= 0 {
		s.odd = runs[at]
	}
	for level := pin.Variations + 1; s.odd == nil && s.err == nil && int(level) <= s.opts.Tries; level++ {
		if r := s.cached(everything(level))[0]; s.differ(s.control, r) != nil {
			s.odd, s.oddLevel = r, level
		}
	}
	allFail := s.control.Error != "" && !slices.ContainsFunc(runs, func(r *run) bool { return r.Error == "" })
	if allFail && s.control.Traced && s.err == nil {
		s.surveyUntraced(fmt.Errorf("when traced, the command %s", s.control.Error))
	}
}

// surveyUntraced begins again with what the environment alone can vary.
func (s *search) surveyUntraced(reason error) {
	s.leaveOut(func(c *pin.Class) error {
		if c.ByEnvironment {
			return nil
		}
		return reason
	})
	s.odd, s.oddLevel = nil, 0
	s.survey()
}
