package game_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/game"
	"github.com/dandyscope/dandyscope/inspector"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// diagnoses is what each fault comes to: the class of its cause, or for a fault
// of the interface the failure and the words that name it.
var diagnoses = map[string]string{
	"stale-bullets": "stale-copy", "spe-random": "random-stream", "spawn-order": "completion-order",
	"missing-wait": "missing-dependency", "lost-score": "lost-update", "dma-no-wait": "dma-race",
	"short-output": "task-definition", "ls-leftover": "uninitialised", "draw-count": "task-definition",
	"spu-float":         "float-rounding",
	"tap-in-transition": "invariant one-handover", "dead-target": "invariant live-target", "stuck-blocker": "soft-lock blocker",
}

func fromFlags(t *testing.T, flags string) game.Recipe {
	t.Helper()
	r, err := game.ParseFlags(strings.Fields(flags), nil)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func verify(t *testing.T, r game.Recipe, o game.VerifyOptions) *game.Verification {
	t.Helper()
	v, err := game.Verify(t.Context(), r, o)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func classOf(r *inspector.Report) string {
	if r.Cause == nil {
		return ""
	}
	return r.Cause.Class
}

// anonymous records a recipe's last frames in a trace that says nothing of its origin.
func anonymous(t *testing.T, r game.Recipe) *inspector.File {
	t.Helper()
	var file bytes.Buffer
	_, err := game.Run(t.Context(), r, game.Options{AfterFrame: func(s *game.Session) error {
		if s.Frame() == r.Frames-4 {
			return s.Record(&file, true)
		}
		return nil
	}})
	named, errOpen := trace.Open(file.Bytes())
	if err := errors.Join(err, errOpen); err != nil {
		t.Fatal(err)
	}
	stripped := new(trace.Trace)
	w := trace.NewWriter(stripped, trace.Header{})
	for _, lane := range named.Lanes() {
		w.Lane(lane)
	}
	for i := range named.Len() {
		f, errFrame := named.Frame(i)
		work, errWork := named.Work(i)
		if err := errors.Join(errFrame, errWork, w.Write(f, work)); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return inspector.FromTrace("anonymous", stripped)
}

func TestAPlayThroughFindsEveryFaultOfTheTasksFromEvidenceAlone(t *testing.T) {
	for _, f := range game.Faults() {
		if f.Interface {
			continue
		}
		t.Run(f.Name, func(t *testing.T) {
			v := verify(t, fromFlags(t, "--input bot --fault "+f.Name), game.VerifyOptions{Schedules: 50})
			if v.Failure != "divergence" || classOf(&v.Report) != diagnoses[f.Name] {
				t.Fatalf("failure %q:\n%s", v.Failure, v)
			}
			// No change of schedule or of arithmetic gives a task the number that it was never sent.
			if confirmed := v.Cause.Proof == "confirmed"; confirmed == (f.Name == "draw-count") {
				t.Errorf("the cause is %s: %s", v.Cause.Proof, v.Cause.Experiment)
			}
			again := fromFlags(t, strings.Join(v.Flags, " "))
			report, err := inspector.Compare(t.Context(), anonymous(t, again.Reference()), anonymous(t, again), inspector.CompareOptions{})
			if err != nil || classOf(report) != diagnoses[f.Name] || report.First.Frame != v.First.Frame {
				t.Errorf("the failing recipe, recorded without its name, gives %v\n%s", err, report)
			}
		})
	}
}

func TestEveryExampleShowsItsFaultAndIsSoundWithoutIt(t *testing.T) {
	for _, f := range game.Faults() {
		v := verify(t, f.Example, game.VerifyOptions{})
		failure, words, _ := strings.Cut(diagnoses[f.Name], " ")
		if f.Interface && (v.Failure != failure || !strings.Contains(v.Summary, words)) ||
			!f.Interface && (v.Failure != "divergence" || classOf(&v.Report) != diagnoses[f.Name]) {
			t.Errorf("%s: failure %q:\n%s", f.Name, v.Failure, v)
		}
		f.Example.Fault = ""
		if v := verify(t, f.Example, game.VerifyOptions{}); v.Failure != "" {
			t.Errorf("without %s:\n%s", f.Name, v)
		}
	}
}

// Each run is compared under its own schedule, rolled back, and checked for hazards.
func TestCorrectRunsGiveNoDivergenceAndNoHazard(t *testing.T) {
	runs := 27
	if os.Getenv("DANDY_LONG") != "" {
		runs = 1000
	}
	schedules := []string{"%d", "pct=%d", "%d,slow-dma", "%d,starve=0", "pct=%d:16", "%d,starve=1", "%d"}
	for n := range runs {
		frames := 700
		if n%11 == 10 {
			frames = 4000 // through the boss
		}
		flags := fmt.Sprintf("--input %s --seed %d --stage %d --frames %d --spes %d --collisions %s --schedule "+schedules[n%len(schedules)],
			[...]string{"bot", "mixed", "bot", "monkey"}[n%4], n, 1+n%5, frames, n%9, [...]string{"serial", "parallel"}[n/4%2], n+1)
		if v := verify(t, fromFlags(t, flags), game.VerifyOptions{}); v.Failure != "" {
			t.Errorf("%s:\n%s", flags, v)
		}
	}
}

func TestARaceThatComesOutRightIsStillAHazard(t *testing.T) {
	for flags, class := range map[string]string{
		"--fault missing-wait":                              "missing-dependency",
		"--fault stale-bullets --spes 0":                    "stale-copy",
		"--fault stale-bullets --engine threads --spes 1":   "stale-copy",
		"--fault dma-no-wait --engine threads --frames 100": "dma-race",
	} {
		if v := verify(t, fromFlags(t, flags), game.VerifyOptions{}); v.Failure != "hazard" || v.Verdict != inspector.Equal || classOf(&v.Report) != class {
			t.Errorf("%s: failure %q:\n%s", flags, v.Failure, v)
		}
	}
}

func TestRollbackFindsStateOutsideTheSnapshot(t *testing.T) {
	// On one SPE its generator gives the right numbers, until a frame is played twice.
	v := verify(t, fromFlags(t, "--input none --stage 2 --frames 200 --spes 1 --fault spe-random"), game.VerifyOptions{})
	if v.Failure != "rollback" || v.First.Object != "enemy_meteor_0" || classOf(&v.Report) != "random-stream" {
		t.Errorf("failure %q:\n%s", v.Failure, v)
	}
}

func TestASearchReportsTheFirstScheduleThatFailsHoweverItsRunsFinish(t *testing.T) {
	r := fromFlags(t, "--fault lost-score")
	for _, strategy := range []string{"mixed", "random", "priority"} {
		v := verify(t, r, game.VerifyOptions{Schedules: 40, Strategy: strategy})
		if v.Failure != "divergence" || v.Schedules < 2 || strings.HasPrefix(v.Recipe.Schedule, "pct") != (strategy == "priority") {
			t.Fatalf("%s: failure %q under %v", strategy, v.Failure, v.Flags)
		}
		if fewer := verify(t, r, game.VerifyOptions{Schedules: v.Schedules - 1, Strategy: strategy}); fewer.Failure == "divergence" {
			t.Errorf("%s: an earlier schedule fails too: %v", strategy, fewer.Flags)
		}
	}
}

func TestAMixedSearchTriesOtherNumbersOfSPEsUnlessToldNotTo(t *testing.T) {
	// The PPE alone rounds as the sequential engine does.
	r := fromFlags(t, "--fault spu-float --spes 0 --frames 100")
	if v := verify(t, r, game.VerifyOptions{Schedules: 12}); v.Failure != "divergence" || !slices.Contains(v.Flags, "--spes") {
		t.Errorf("failure %q under %v", v.Failure, v.Flags)
	}
	if v := verify(t, r, game.VerifyOptions{Schedules: 12, KeepSPEs: true}); v.Failure != "" {
		t.Errorf("with the SPEs kept: failure %q under %v", v.Failure, v.Flags)
	}
}

func TestASearchKeepsTheRemediesOfItsRecipe(t *testing.T) {
	if v := verify(t, fromFlags(t, "--fault spu-float --schedule exact --frames 200"), game.VerifyOptions{Schedules: 6}); v.Failure != "" {
		t.Errorf("failure %q under %v", v.Failure, v.Flags)
	}
}

func TestVerifyStopsWhenItsContextEnds(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := game.Verify(ctx, game.DefaultRecipe(), game.VerifyOptions{Schedules: 1 << 30, Progress: func(int) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// The shot that kills twice must overlap both crabs, which touch at x=184.
func TestTheDoubleKillNeedsAShotOnTheSeam(t *testing.T) {
	paper, err := game.Start(game.DefaultRecipe().Reference(), game.Options{})
	if err != nil || paper.Finish(t.Context(), nil) != nil {
		t.Fatal(err)
	}
	for steps, wantKills := range map[int]int{10: 2, 5: 1, 15: 1} {
		c := paper.Capture()
		for frame := 20; frame < 40; frame++ {
			if c.Frames[frame].Buttons = 0; frame < 20+steps {
				c.Frames[frame].Buttons = game.ButtonRight
			}
		}
		kills := 0
		_, err := game.Run(t.Context(), fromFlags(t, "--fault stale-bullets --frames 110").WithCapture(c), game.Options{AfterFrame: func(s *game.Session) error {
			if f := s.Events(); f.Number == 109 {
				kills = len(f.Events)
			}
			return nil
		}})
		if err != nil || kills != wantKills {
			t.Errorf("after %d steps to the right there are %d kills in frame 109, want %d (error %v)", steps, kills, wantKills, err)
		}
	}
}
