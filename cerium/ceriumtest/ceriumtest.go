// Package ceriumtest tests a Cerium program under many schedules.
//
//	func TestCount(t *testing.T) {
//		ceriumtest.Explore(t, ceriumtest.Options{}, func(m *cerium.Manager) error {
//			_, err := wordcount.Count(m, text)
//			return err
//		})
//	}
package ceriumtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/cerium/tracing"
	"github.com/dandyscope/dandyscope/inspector"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A Program shares its arrays, creates its tasks and runs them, for one frame or
// many. It is called once for each schedule, so it must make its data afresh.
// Its result is what its shared arrays hold at the end of each frame, and as
// each is released.
type Program func(m *cerium.Manager) error

// Options say how far to explore. The zero value suits most programs.
type Options struct {
	Schedules int    // how many to try; 0 stands for 50
	SPEs      int    // 0 stands for 6
	Schedule  string // try only this one, as a failure names it
}

const (
	defaultSchedules = 50
	defaultSPEs      = 6
)

// Explore runs a program under the plain schedule and many others. It fails
// the test, with the cause and the schedule, if the program returns an error,
// gives another result, or has a hazard that has not yet changed its result.
func Explore(t testing.TB, opts Options, program Program) {
	t.Helper()
	e := explorer{program, cmp.Or(opts.SPEs, defaultSPEs)}
	var schedules []cerium.Schedule
	if opts.Schedule != "" {
		only, err := cerium.ParseSchedule(opts.Schedule)
		if err != nil {
			t.Fatal(err)
		}
		schedules = append(schedules, only)
	} else {
		for n := 1; n < cmp.Or(opts.Schedules, defaultSchedules); n++ {
			schedules = append(schedules, cerium.NthSchedule(n, e.spes))
		}
	}
	if err := e.explore(t.Context(), schedules); err != nil {
		t.Fatal(err)
	}
}

type explorer struct {
	program Program
	spes    int
}

func (e explorer) explore(ctx context.Context, schedules []cerium.Schedule) error {
	plain := e.run(cerium.Schedule{})
	var failure error
	// A result that differs makes the best report, so the search goes on after a lesser failure.
	if failure = plain.failure(); plain.err != nil {
		return failure
	}
	for _, schedule := range schedules {
		other := e.run(schedule)
		a, b := inspector.FromTrace("plain", plain.trace), inspector.FromTrace("other", other.trace)
		report, err := inspector.Compare(ctx, a, b, inspector.CompareOptions{})
		if err != nil {
			return err
		}
		switch {
		case report.Cause != nil, report.First != nil && other.err == nil:
			return e.explain(ctx, a, b, report, other)
		case other.err == nil && !slices.Equal(other.frames, plain.frames):
			return other.report("The program runs other frames than under the plain schedule.", other.hazard)
		}
		if failure = cmp.Or(failure, other.failure()); other.err != nil {
			break
		}
	}
	return failure
}

func (e explorer) explain(ctx context.Context, a, b *inspector.File, report *inspector.Report, other *run) error {
	err := inspector.Prove(ctx, a, b, inspector.CompareOptions{}, report, func(change inspector.Change) (*trace.Trace, *trace.Trace, error) {
		change.Frame = other.frames[change.Frame]
		return e.run(tracing.Amend(cerium.Schedule{}, change)).trace, e.run(tracing.Amend(other.schedule, change)).trace, nil
	})
	if err != nil {
		return err
	}
	return other.report(fmt.Sprintf("%q ends frame %d with other content than under the plain schedule.",
		report.First.Object, other.frames[report.First.Frame]), report.Cause)
}

// failure is what one run shows by itself.
func (r *run) failure() error {
	switch {
	case r.err != nil:
		return r.report("The program failed: "+r.err.Error(), r.hazard)
	case r.hazard != nil:
		return r.report(fmt.Sprintf("Frame %d has a hazard, although no schedule that was tried changed the result.", r.hazard.Frame), r.hazard)
	default:
		return nil
	}
}

func (r *run) report(what string, why *inspector.Cause) error {
	lines := []string{what}
	if why != nil {
		lines = append(lines, why.String())
	}
	return errors.New(strings.Join(append(lines, fmt.Sprintf("To repeat it, set Schedule: %q.", r.schedule.String())), "\n"))
}
