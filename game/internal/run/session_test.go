package run

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/game/internal/capture"
	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/recipe"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/task"
	"github.com/dandyscope/dandyscope/inspector/harness/monkey"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// long returns the exhaustive size of a test if DANDY_LONG is set.
func long(quick, exhaustive int) int {
	if os.Getenv("DANDY_LONG") != "" {
		return exhaustive
	}
	return quick
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(t testing.TB, flags string) recipe.Recipe {
	t.Helper()
	r, err := recipe.ParseFlags(strings.Fields(flags), nil)
	check(t, err)
	return r
}

func start(t testing.TB, r recipe.Recipe) *Session {
	t.Helper()
	s, err := Start(r)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

// finish returns the hash of each remaining frame.
func finish(t testing.TB, s *Session) (hashes []uint64) {
	t.Helper()
	for !s.Done() {
		check(t, s.Step())
		hashes = append(hashes, s.World().Hash())
	}
	return hashes
}

func hashes(t testing.TB, flags string) []uint64 {
	t.Helper()
	return finish(t, start(t, parse(t, flags)))
}

func steps(t testing.TB, s *Session, n int) {
	t.Helper()
	for range n {
		check(t, s.Step())
	}
}

func record(t testing.TB, r recipe.Recipe, spans bool) []byte {
	t.Helper()
	var file bytes.Buffer
	s := start(t, r)
	_, err := s.Record(&file, spans)
	check(t, err)
	finish(t, s)
	check(t, s.StopRecording())
	return file.Bytes()
}

func TestAPlayThroughIsTheSameOnEveryEngine(t *testing.T) {
	played := start(t, parse(t, "--input bot --engine seq"))
	want := finish(t, played)
	if len(want) < 15_000 || played.World().Outcome != rules.Ending {
		t.Fatalf("the bot reached %v after %d frames", played.World().Outcome, len(want))
	}
	replay, err := recipe.ReadCapture(played.Capture().Encode())
	check(t, err)
	for _, flags := range []string{"", "--collisions parallel --schedule 5", "--engine threads"} {
		if got := finish(t, start(t, parse(t, flags).WithCapture(replay))); !slices.Equal(got, want) {
			t.Errorf("%q plays otherwise", flags)
		}
	}
}

// A shot kills one enemy and a bomb the next, whose row must count no shot left.
// No hash holds that count.
func TestEveryWiringLogsABombsKillAfterTheShotsBeforeIt(t *testing.T) {
	play := func(flags string) *Session {
		s := start(t, parse(t, "--input none --stage 1 "+flags))
		s.game.BombFrames = 10
		for n, kind := range []rules.Kind{rules.Minnow, rules.Gull, rules.ShotLight} {
			s.game.Add(rules.Object{X: float32(100 + n%2*100), Y: 100, W: 16, H: 16, HP: 1, ID: rules.MakeID(kind, 0)})
		}
		steps(t, s, 1)
		return s
	}
	reference := play("--engine seq")
	kills := reference.Journal().Events
	if len(kills) != 2 || kills[0].Bullets[0] != 1 || kills[1].Bullets[0] != 0 {
		t.Fatalf("the scene is not as intended: %+v", kills)
	}
	want := reference.Fingerprint()
	for _, wiring := range []string{recipe.Serial, recipe.Parallel} {
		if s := play("--collisions " + wiring); s.Fingerprint() != want {
			t.Errorf("%s collisions log %+v", wiring, s.Journal().Events)
		}
	}
	if slices.Reverse(kills); reference.Fingerprint() != want {
		t.Error("the order of events changes the fingerprint")
	}
	if kills[0].Bullets[0]++; reference.Fingerprint() == want {
		t.Error("a count of bullets does not change the fingerprint")
	}
}

// Run it with DANDY_LONG=1 and -race for 200 runs under the race detector.
func TestThreadsEqualTheSequentialEngine(t *testing.T) {
	for n := range long(6, 200) {
		flags := fmt.Sprintf("--input mixed --seed %d --stage %d --frames 1500", n, 1+n%rules.Stages)
		wiring := [...]string{recipe.Serial, recipe.Parallel}[n%2]
		if !slices.Equal(hashes(t, flags+" --engine threads --collisions "+wiring), hashes(t, flags+" --engine seq")) {
			t.Errorf("%s plays otherwise on threads with %s collisions", flags, wiring)
		}
	}
}

func TestWhatIsKeptOfARunDoesNotChangeIt(t *testing.T) {
	const flags = "--input bot --stage 3 --frames 300"
	s := start(t, parse(t, flags+" --video 64x48"))
	_, err := s.Record(io.Discard, true)
	check(t, err)
	s.TimeHandlers(new(monkey.Timings))
	if !slices.Equal(finish(t, s), hashes(t, flags)) {
		t.Error("video and recording changed the game")
	}
}

func TestOnlyVideoCreatesRenderTasks(t *testing.T) {
	tasks := func(flags string) int {
		s := start(t, parse(t, flags))
		steps(t, s, 1)
		return s.Manager().Stats().Tasks
	}
	if without, with := tasks("--input none"), tasks("--input none --video 64x48"); without != 0 || with == 0 {
		t.Errorf("the title takes %d tasks without video and %d with", without, with)
	}
}

func TestEveryEngineDrawsTheSamePicture(t *testing.T) {
	picture := func(engine string) []byte {
		s := start(t, parse(t, "--frames 109 --engine "+engine))
		finish(t, s)
		img, err := s.Image()
		check(t, err)
		return img.Pix
	}
	if want := picture("seq"); !bytes.Equal(picture("task"), want) || !bytes.Equal(picture("threads"), want) {
		t.Error("the pictures differ")
	}
}

func TestTaskDandyAllocatesNothingOnceWarm(t *testing.T) {
	const warm, measured = 3300, 200
	for _, flags := range []string{"", "--schedule 3", "--collisions parallel", "--engine threads"} {
		s := start(t, parse(t, "--input bot --stage 5 "+flags))
		steps(t, s, warm)
		snapshot := s.Snapshot()
		var played []input.Frame
		for range measured {
			steps(t, s, 1)
			played = append(played, s.World().Input)
		}
		// One run of many frames, since AllocsPerRun rounds its mean down. The
		// driver is stepped alone: a session's capture has to grow.
		allocs := testing.AllocsPerRun(1, func() {
			s.game.World = snapshot.world
			for _, in := range played {
				check(t, s.tasks.Step(in))
			}
		})
		if allocs > 0 {
			t.Errorf("%q: %v allocations in %d frames", flags, allocs, measured)
		}
	}
}

func TestASnapshotGoesOnAlikeOnAnyEngine(t *testing.T) {
	const flags = "--input mixed --stage 2 --frames 1200"
	first := start(t, parse(t, flags+" --engine seq"))
	steps(t, first, 700)
	snapshot := first.Snapshot()
	want := finish(t, first)

	second := start(t, parse(t, flags))
	steps(t, second, 50)
	second.Restore(snapshot)
	if !slices.Equal(finish(t, second), want) || !reflect.DeepEqual(second.Capture(), first.Capture()) {
		t.Error("the restored game played otherwise, or lost its input")
	}
}

func TestEachInputEndsWhereItShould(t *testing.T) {
	for flags, want := range map[string]int{
		"":                           len(input.Paper()),
		"--frames 900":               900,
		"--input none":               3600,
		"--input monkey":             3600,
		"--input none --frames 5000": 5000,
	} {
		s := start(t, parse(t, flags+" --engine seq"))
		if got := len(finish(t, s)); got != want || !errors.Is(s.Step(), io.EOF) || s.Play(input.Frame{}) != nil {
			t.Errorf("%q ran %d frames, want %d, then the end for Step but not for Play", flags, got, want)
		}
	}
	stuck := start(t, parse(t, "--input bot --engine seq --clock float32 --uptime 200h"))
	if n := len(finish(t, stuck)); n > 1000 {
		t.Errorf("the bot waited %d frames on a frozen clock", n)
	}
}

func TestTheMonkeyLeavesDebugControlsAlone(t *testing.T) {
	// Every few frames the game is put back in the options, where those controls are.
	s := start(t, parse(t, "--input none --engine seq"))
	for _, buttons := range []input.Buttons{input.Down, 0, input.Down, 0, input.Fire} {
		check(t, s.Play(input.Frame{Buttons: buttons}))
	}
	steps(t, s, 4*rules.FadeLength)
	options, m := s.Snapshot(), NewMonkey(1)
	var presses, debugFocus int
	for presses < long(50_000, 1_000_000) {
		if s.World().Scene != rules.SceneOptions || s.World().Handover != rules.Settled {
			s.Restore(options)
		}
		check(t, s.Play(m.Next(s.World(), 0)))
		for _, e := range s.Journal().Events {
			if target := rules.Widgets()[e.Widget.Target]; target.Debug {
				t.Fatalf("%s got a %v", target.Name, e.Widget.Type)
			} else if e.Type == rules.EventWidget && e.Widget.Type.String() == "press" {
				presses++
			}
		}
		if rules.Widgets()[s.World().UI.Focus].Debug {
			debugFocus++
		}
	}
	if debugFocus == 0 {
		t.Error("the pad never came to a debug control, so that was not tested")
	}
}

func TestPointerEventsAreRecordedWithTheirTargetsAndTimed(t *testing.T) {
	s := start(t, parse(t, "--input none"))
	var timings monkey.Timings
	s.TimeHandlers(&timings)
	var touch input.Frame
	touch.Pointers[2] = input.Pointer{X: 160, Y: 140, Down: true}
	check(t, s.Play(touch))
	e := s.Events().Events[0]
	got := fmt.Sprint(e.Name, " ", e.Get("target"), " ", e.Get("pointer"), " ", e.Get("x"), " ", timings.Slowest()[0].Handler)
	if want := "press title.start 2 160 title.start press"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestACrashNamesItsFrameAndARestoreMendsIt(t *testing.T) {
	s := start(t, recipe.Default())
	steps(t, s, 100)
	snapshot, sound := s.Snapshot(), s.tasks.MoveKind
	s.tasks.MoveKind = s.tasks.DefineMove(func(c *cerium.Context) { _ = task.Sight(c).Draws[c.Len()+9] }, 0)
	for range 2 {
		if crash, ok := errors.AsType[*Crash](s.Step()); !ok || crash.Frame != 100 || !strings.Contains(crash.Error(), "Move(") || crash.Stack == nil {
			t.Fatalf("got %v", crash)
		}
	}
	s.tasks.MoveKind = sound
	s.Restore(snapshot)
	if !slices.Equal(finish(t, s), hashes(t, "")[100:]) {
		t.Error("after the restore it played otherwise")
	}
}

func TestOneRecipeWritesOneFileOfBoundedSize(t *testing.T) {
	r := parse(t, "--input bot --stage 5 --schedule 7") // the busiest stage
	full, lean := record(t, r, true), record(t, r, false)
	opened, err := trace.Open(full)
	check(t, err)
	if !bytes.Equal(full, record(t, r, true)) {
		t.Error("two runs wrote different files")
	}
	if n := opened.Len(); len(full) > 3000*n || len(lean) > 1000*n || len(lean) >= len(full) {
		t.Errorf("a frame takes %d bytes, and %d without spans", len(full)/n, len(lean)/n)
	}
}

func recordInMemory(t *testing.T, s *Session) *trace.Trace {
	recorded := new(trace.Trace)
	_, err := s.Record(recorded, true)
	check(t, err)
	return recorded
}

func TestATraceGivesBackItsRecipeWithoutTheCaptureFile(t *testing.T) {
	played := start(t, parse(t, "--input monkey --seed 9 --stage 2 --frames 200 --schedule 4 --fault spu-float"))
	played.Live = true
	live := recordInMemory(t, played)
	finish(t, played)
	check(t, played.StopRecording())

	want := played.recipe.WithCapture(played.Capture())
	want.Frames = 0
	fromFile := want
	fromFile.Input = "gone.pad"
	whole, err := trace.Open(record(t, fromFile, false))
	check(t, err)

	late := start(t, fromFile)
	steps(t, late, 50)
	part := recordInMemory(t, late)
	finish(t, late)
	check(t, late.StopRecording())

	for name, recorded := range map[string]*trace.Trace{"live": live, "whole": whole, "part": part} {
		if got, err := RecipeOf(recorded); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v, error %v", name, got.Flags(), err)
		}
	}
}

func TestTheRecordedStateIsTheWorld(t *testing.T) {
	s := start(t, recipe.Default().WithCapture(&capture.Capture{Rules: 1, Seed: 1, Stage: 1, Frames: input.Paper()}))
	steps(t, s, 110)
	f := s.Describe()
	crab := f.Object("enemy_greenclab_2")
	got := fmt.Sprint(f.Number, crab.Get("x"), crab.Get("y"), crab.Get("hp"), f.Object("enemy_greenclab_1").Get("hp"), f.Own.Get("stage"), f.Own.Get("hash"))
	if want := fmt.Sprintf("109 184 -24 1 0 1 %016x", s.World().Hash()); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func BenchmarkPlayThrough(b *testing.B) {
	played := start(b, parse(b, "--input bot --engine seq"))
	finish(b, played)
	for _, flags := range []string{"--engine seq", "--engine task", "--schedule 1", "--collisions parallel", "--engine threads", "trace"} {
		b.Run(strings.Trim(strings.ReplaceAll(flags, " ", "="), "-"), func(b *testing.B) {
			r := parse(b, strings.TrimPrefix(flags, "trace")).WithCapture(played.Capture())
			for b.Loop() {
				s := start(b, r)
				if flags == "trace" {
					_, err := s.Record(io.Discard, true)
					check(b, err)
				}
				for s.Step() == nil {
				}
				check(b, s.Close())
			}
			b.ReportMetric(float64(b.N*played.Frame())/b.Elapsed().Seconds(), "frames/s")
		})
	}
}
