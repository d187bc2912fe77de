package game

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dandyscope/dandyscope/game/internal/recipe"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/run"
	"github.com/dandyscope/dandyscope/inspector"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// VerifyOptions say how hard to look. The zero value tries the recipe alone.
type VerifyOptions struct {
	// Schedules is how many runs are compared with the sequential one. The first
	// is the recipe as it stands.
	Schedules int
	// Strategy chooses the others: "random" seeds, "priority" search (PCT), or by
	// default "mixed": both, with starved SPEs, slow DMA and other numbers of SPEs.
	Strategy string
	// KeepSPEs holds a mixed search to the recipe's number of SPEs.
	KeepSPEs bool
	// Progress is told how many schedules have been tried, by one goroutine at a time.
	Progress func(done int)
}

// A Verification is what "dandy verify --json" prints.
type Verification struct {
	// The Report compares the sequential run, as A, with the failing one.
	inspector.Report
	// Failure is empty if all is well, or else one of
	//
	//	divergence  the engines part under some schedule
	//	rollback    they part once a snapshot has been restored
	//	hazard      they agree, but only by luck; the Cause says how
	//	crash       the task engine could not finish a frame
	//	invariant   the game broke one of its own rules, on every engine
	//	soft-lock   input stopped having any effect, on every engine
	Failure string `json:"failure,omitempty"`
	// Schedules is how many were tried, the failing one included.
	Schedules int `json:"schedules"`
	// Flags are those of Recipe, if there is a failure.
	Flags []string `json:"recipe,omitempty"`
	// Recipe is the failing run. It ends with the frame that fails.
	Recipe Recipe `json:"-"`
}

// Verify plays a recipe on the sequential engine and replays that input on the
// recipe's engine under many schedules. Where they part, it explains why and
// tests the explanation by a re-run. If they never do, it goes on to roll the
// recipe's own run back every few frames, and then to check it for hazards.
func Verify(ctx context.Context, r Recipe, o VerifyOptions) (*Verification, error) {
	search := run.Search{
		Recipe: r.inner(), Schedules: cmp.Or(o.Schedules, 1), Strategy: cmp.Or(o.Strategy, run.Mixed),
		KeepSPEs: o.KeepSPEs, Progress: o.Progress,
	}
	if err := search.Validate(); err != nil {
		return nil, err
	}
	if r.Engine == recipe.Seq {
		return nil, errors.New("verify compares the sequential engine with another: choose --engine task or threads")
	}
	ref, err := run.NewReference(ctx, search.Recipe)
	if err != nil {
		return nil, err
	}
	v := &Verification{Report: inspector.Report{Verdict: inspector.Equal, FramesCompared: ref.Frames(), Schedule: "differs"}}
	if err := v.investigate(ctx, &search, ref); err != nil {
		return nil, err
	}
	return v, nil
}

func (v *Verification) investigate(ctx context.Context, search *run.Search, ref *run.Reference) error {
	r := search.Recipe
	failure, tried, err := search.Run(ctx, ref)
	if v.Schedules = tried; failure != nil || err != nil {
		return cmp.Or(err, v.explain(ctx, "divergence", failure))
	}
	if ref.Violation != nil {
		v.violated(r, ref.Frames()-1, ref.Violation)
		return nil
	}
	if failure, err = ref.Rollback(ctx, r); failure != nil || err != nil {
		return cmp.Or(err, v.explain(ctx, "rollback", failure))
	}
	err = ref.Inspect(ctx, r, func(frame int, work *trace.Work, lanes []string) bool {
		if hazards := inspector.Hazards(int64(frame), work, lanes); len(hazards) > 0 {
			v.Cause = &hazards[0]
			v.Cause.Side = "b"
			v.fail("hazard", r, frame)
		}
		return v.Cause == nil
	})
	v.Summary = fmt.Sprintf("The engines agree on %s under %s", count(v.FramesCompared, "frame"), count(v.Schedules, "schedule"))
	if v.Cause != nil {
		v.Summary += fmt.Sprintf(", but frame %d has a hazard.", v.Cause.Frame)
	} else {
		v.Summary += " and after rollbacks, with no hazard."
	}
	return err
}

func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

func (v *Verification) fail(failure string, r recipe.Recipe, frame int) {
	r.Frames = frame + 1
	v.Failure, v.Recipe, v.Flags = failure, Recipe(r), r.Flags()
}

func (v *Verification) violated(r recipe.Recipe, frame int, violation error) {
	failure, what := "soft-lock", "is in a soft lock"
	if _, ok := errors.AsType[*rules.Violation](violation); ok {
		failure, what = "invariant", "breaks the invariant"
	} else {
		what += ":"
	}
	v.fail(failure, r, frame)
	v.Summary = fmt.Sprintf("The engines agree, but in frame %d the game %s %v.", frame, what, violation)
}

// explain reports on a failure, unless it is nil.
func (v *Verification) explain(ctx context.Context, failure string, f *run.Failure) error {
	if f == nil {
		return nil
	}
	if f.Crash != nil {
		v.fail("crash", f.Recipe, f.Frame)
		v.Verdict, v.FramesCompared = inspector.Shorter, f.Frame
		v.Summary = fmt.Sprintf("The task engine crashes in frame %d: %v.", f.Frame, f.Crash.Err)
		return nil
	}
	v.fail(failure, f.Recipe, f.Frame)
	a, b := inspector.FromTrace("Super Dandy", f.A), inspector.FromTrace("Task Dandy", f.B)
	report, err := inspector.Compare(ctx, a, b, inspector.CompareOptions{})
	if err != nil {
		return err
	}
	// A re-run from the recipe repeats a divergence, but knows nothing of rollbacks.
	if failure == "divergence" {
		if err := Prove(ctx, a, b, inspector.CompareOptions{}, report); err != nil {
			return err
		}
	}
	// The hashes have vouched for the frames before the traces, whose extents would only mislead.
	report.Details = slices.DeleteFunc(report.Details, func(line string) bool {
		return strings.HasPrefix(line, "  A: "+a.Name()) || strings.HasPrefix(line, "  B: "+b.Name())
	})
	v.Report, v.FramesCompared = *report, f.Frame+1
	return nil
}
