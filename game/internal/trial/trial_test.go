package trial

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dandyscope/dandyscope/game/internal/recipe"
	"github.com/dandyscope/dandyscope/inspector"
)

func parse(t *testing.T, flags string) recipe.Recipe {
	t.Helper()
	r, err := recipe.ParseFlags(strings.Fields(flags), nil)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// failing is a play-through for each fault, and how it should fail.
var failing = map[string]Way{
	"--input bot --schedule 3 --fault stale-bullets": {Divergence, "stale-copy"},
	"--input bot --schedule 3 --fault lost-score":    {Divergence, "lost-update"},
	"--input bot --schedule 3 --fault spe-random":    {Divergence, "random-stream"},
	"--input bot --schedule 3 --fault spawn-order":   {Divergence, "completion-order"},
	"--input bot --schedule 3 --fault missing-wait":  {Divergence, "missing-dependency"},
	"--input bot --schedule 3 --fault dma-no-wait":   {Divergence, "dma-race"},
	"--input bot --fault ls-leftover":                {Divergence, "uninitialised"},
	"--input bot --fault spu-float":                  {Divergence, "float-rounding"},
	"--input bot --fault short-output":               {Divergence, "task-definition"},
	"--input bot --fault draw-count":                 {Divergence, "task-definition"},
	"--fault missing-wait":                           {Hazard, "missing-dependency"},
	"--input monkey --fault tap-in-transition":       {Invariant, "one-handover"},
	"--input monkey --fault dead-target":             {Invariant, "live-target"},
	"--input monkey --fault stuck-blocker":           {SoftLock, "input-blocked"},
}

func TestEachFaultShrinksUntilEveryInputChangeIsNeeded(t *testing.T) {
	for flags, want := range failing {
		t.Run(flags, func(t *testing.T) {
			r := parse(t, flags)
			if os.Getenv("DANDY_LONG") == "" && r.Fault == "short-output" {
				t.Skip("this one takes several seconds: set DANDY_LONG=1")
			}
			t.Parallel()
			var s Shrinker
			start := time.Now()
			small, err := s.Shrink(t.Context(), r)
			if err != nil || small.Failure.Way != want {
				t.Fatalf("%+v, %v", small, err)
			}
			changes := changesOf(small.Recipe.Capture)
			t.Logf("%d frames, %d changes, %d SPEs, %d perturbations, %d runs, %v",
				small.Recipe.Frames, len(changes), small.Recipe.SPEs, small.Perturbations(), s.runs, time.Since(start))
			if small.Recipe.Frames > 1500 || len(changes) > 32 || small.Perturbations() > 8 {
				t.Errorf("still large: %s", small.Recipe.Text())
			}
			// The first round removes nothing, and must fail.
			for gone := -1; gone < len(changes); gone++ {
				c := *small.Recipe.Capture
				c.Frames = framesOf(slices.Delete(slices.Clone(changes), max(gone, 0), gone+1), len(c.Frames))
				failure, _, err := Judge(t.Context(), small.Recipe.WithCapture(&c), s.Hazards)
				if fails := failure != nil && failure.Way == want; err != nil || fails != (gone < 0) {
					t.Errorf("without change %d: %+v, %v", gone, failure, err)
				}
			}
		})
	}
}

func TestACorrectRecipeHasNothingToShrink(t *testing.T) {
	if _, err := new(Shrinker).Shrink(t.Context(), parse(t, "--schedule 5")); !errors.Is(err, ErrNoFailure) {
		t.Error(err)
	}
}

// prove compares two recipes at a frame, and proves the cause with re-runs of a and again.
func prove(t *testing.T, a, b, again recipe.Recipe, frame int) *inspector.Cause {
	t.Helper()
	traceA, errA := window(t.Context(), a, frame)
	traceB, errB := window(t.Context(), b, frame)
	if errA != nil || errB != nil {
		t.Fatal(errA, errB)
	}
	fileA, fileB := inspector.FromTrace("a", traceA), inspector.FromTrace("b", traceB)
	report, err := inspector.Compare(t.Context(), fileA, fileB, inspector.CompareOptions{})
	if err == nil {
		err = inspector.Prove(t.Context(), fileA, fileB, inspector.CompareOptions{}, report, Rerun(t.Context(), a, again))
	}
	if err != nil || report.Cause == nil {
		t.Fatal(report, err)
	}
	return report.Cause
}

func TestAReRunConfirmsEachCauseThatAChangeCanRemove(t *testing.T) {
	// No change to the machine gives a task the right count of random numbers.
	const beyondProof = "draw-count"
	for flags, way := range failing {
		if way.Kind != Divergence {
			continue
		}
		r := parse(t, flags)
		failure, _, err := Judge(t.Context(), r, false)
		if err != nil || failure == nil {
			t.Fatal(flags, err)
		}
		got := prove(t, r.Reference(), r, r, failure.Frame)
		if got.Class != way.Class || (got.Proof == "confirmed") == (r.Fault == beyondProof) {
			t.Errorf("%s:\n%s", flags, got)
		}
	}
}

func TestAChangeThatDoesNotHelpConfirmsNothing(t *testing.T) {
	r := parse(t, "--fault stale-bullets")
	// This one parts from the reference earlier, whatever order its tasks are put in.
	if got := prove(t, r.Reference(), r, parse(t, "--fault ls-leftover"), 109); got.Proof != "suspected" {
		t.Error(got)
	}
}

func TestClockDriftIsConfirmedByStartingAlike(t *testing.T) {
	fresh, late := parse(t, "--clock float32"), parse(t, "--clock float32 --uptime 5h")
	if got := prove(t, fresh, late, late, 30); got.Class != "clock-drift" || got.Proof != "confirmed" {
		t.Error(got)
	}
}
