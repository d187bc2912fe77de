//go:build linux && amd64

package why_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/dandyscope/dandyscope/inspector"
	"github.com/dandyscope/dandyscope/inspector/internal/launch"
	"github.com/dandyscope/dandyscope/inspector/internal/pin"
	"github.com/dandyscope/dandyscope/inspector/internal/why"
)

func TestTheCureNamesAChangedOrderOfObjects(t *testing.T) {
	t.Parallel()
	const game = `
for frame in range(9):
    for n, name in enumerate({f"orc_{i}" for i in range(9)}):
        print(f"frame {frame}: {name} hp={9 - (frame > 4) * n}")`
	python := program(t, "python dice")[0]
	report := ask(t, options(t, python, "-c", game))
	if len(report.Causes) != 1 || !strings.Contains(report.Causes[0].Cure, "another order from frame 0") {
		t.Error(report)
	}
}

func TestWhereIsTheLineOfTheCallThatMatters(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ words, file, mark, function, call string }{
		{"c dice", "parts.c", "the clock that matters", "seed_dice", "time"},
		{"static dice", "parts.c", "the clock that matters", "seed_dice", "time"},
		{"c urandom", "parts.c", "the entropy that matters", "urandom", "a read of /dev/urandom"},
		{"c++ device", "parts.cpp", "the entropy that matters", "rollDevice", ""}, // the call depends on the processor
		{"go dice", "parts.go", "the clock that matters", "main.rollDice", "time.Now"},
		{"python dice", "parts.py", "the clock that matters", "roll_dice", "clock_gettime"},
	} {
		t.Run(c.words, func(t *testing.T) {
			t.Parallel()
			report := ask(t, options(t, program(t, c.words)...))
			if len(report.Causes) != 1 || report.Causes[0].Where == nil {
				t.Fatal(report)
			}
			source, _ := os.ReadFile(c.file)
			before, _, _ := strings.Cut(string(source), c.mark)
			line, got := strings.Count(before, "\n")+1, report.Causes[0].Where
			if filepath.Base(got.File) != c.file || got.Line != line || got.Function != c.function || c.call != "" && got.Call != c.call {
				t.Errorf("want line %d, got %+v", line, got)
			}
		})
	}
}

// A program that differs for a reason of its own must not have that pinned on whatever was being varied.
func TestWhatChangesByItselfIsNeverConfirmed(t *testing.T) {
	patterns := []string{"abcdefg", "ababba", "aaaabaa", "abbabbbb"}
	period := 4
	if long {
		period = 9
	}
	// Each way to repeat two letters, up to that period.
	for n := 2; n < 1<<period; n++ {
		patterns = append(patterns, strings.NewReplacer("1", "a", "0", "b").Replace(strconv.FormatInt(int64(n), 2)))
	}
	for step := 1; step < 7; step++ {
		patterns = append(patterns, strings.Repeat("a", step)+strings.Repeat("b", 99), strings.Repeat("a", step-1)+"b"+strings.Repeat("a", 99))
	}
	random, coins := rand.New(rand.NewPCG(1, 2)), 10
	if long {
		coins = 300
	}
	for range coins {
		flips := []byte("a")
		for range 60 {
			flips = append(flips, "ab"[random.IntN(2)])
		}
		if strings.Contains(string(flips[:6]), "b") {
			patterns = append(patterns, string(flips))
		}
	}
	for _, pattern := range patterns {
		t.Setenv("COUNTER", filepath.Join(t.TempDir(), "counter"))
		t.Setenv("PATTERN", pattern)
		report := ask(t, why.WithoutWhere(options(t, program(t, "c pattern")...)))
		noticed := strings.Contains(strings.Repeat(pattern, 6)[:6], "b")
		if got := causes(report); noticed && !slices.Equal(got, []string{"unknown?"}) || !noticed && got != nil {
			t.Errorf("%s:\n%s", pattern, report)
		}
	}
}

// Every class stirs the entropy of Go and of Node, and so may flip a coin that the first other seeds all left alone.
func TestOneCoinIsNeverBlamedOnWhatStirsIt(t *testing.T) {
	salts := map[string]int{"go": 6}
	if long {
		salts = map[string]int{"go": 60, "node": 12}
	}
	for language, count := range salts {
		found := 0
		for salt := range count {
			t.Setenv("SALT", strconv.Itoa(salt))
			report := ask(t, why.WithoutWhere(options(t, program(t, language+" coin")...)))
			switch got := strings.Join(causes(report), " "); got {
			case "os-random":
				found++
			case "", "os-random?", "unknown?": // six runs can all give the same side
			default:
				t.Errorf("%s with the salt %d:\n%s", language, salt, report)
			}
		}
		if found < count/2 {
			t.Errorf("%s: only %d of %d were found", language, found, count)
		}
	}
}

func TestAFieldThatChanceSeldomMovesIsNoSecondCause(t *testing.T) {
	salts := 2
	if long {
		salts = 40
	}
	for salt := range salts {
		t.Setenv("SALT", strconv.Itoa(salt))
		if report := ask(t, why.WithoutWhere(options(t, program(t, "go map_order coin")...))); !slices.Equal(causes(report), []string{"os-random"}) {
			t.Errorf("with the salt %d:\n%s", salt, report)
		}
	}
}

func TestMoreTriesFindWhatSeldomMatters(t *testing.T) {
	opts := why.WithoutWhere(options(t, program(t, "c rare_second")...))
	if report := ask(t, opts); report.Verdict != inspector.Equal || !strings.Contains(report.String(), "raise --tries") {
		t.Fatal(report)
	}
	opts.Tries = 20
	if report := ask(t, opts); !slices.Equal(causes(report), []string{"wall-clock"}) {
		t.Error(report)
	}
}

func TestAGoLoopWithATimeBudgetIsNotBlamedOnTheRuntimesGenerator(t *testing.T) {
	t.Parallel()
	report := ask(t, why.WithoutWhere(options(t, program(t, "go time_budget")...)))
	if !slices.Equal(causes(report), []string{"wall-clock?"}) || !strings.Contains(report.String(), "Not ruled out: os-random") {
		t.Error(report)
	}
}

// Whether it is confirmed depends on where the interpreter's own readings fall.
func TestAPythonLoopWithATimeBudgetIsNotBlamedOnItsThreads(t *testing.T) {
	if t.Parallel(); !long {
		t.Skip("set DANDY_LONG to run it")
	}
	report := ask(t, why.WithoutWhere(options(t, program(t, "python time_budget")...)))
	if got := strings.Join(causes(report), " "); strings.TrimSuffix(got, "?") != "wall-clock" {
		t.Error(report)
	}
}

func TestARaceThatOnlyLongerSleepsReachIsNotBlamedOnTheClock(t *testing.T) {
	t.Parallel()
	report := ask(t, options(t, program(t, "c long_loads")...))
	if !slices.Equal(causes(report), []string{"thread-order?"}) || !strings.Contains(report.Causes[0].Cure, "count frames") || !strings.Contains(report.String(), "Not ruled out: wall-clock") {
		t.Error(report)
	}
}

func TestRubysGeneratorIsBlamedOnEntropyThoughItStirsInAnAddress(t *testing.T) {
	t.Parallel()
	program(t, "c") // skips where a class cannot be tried
	if _, err := exec.LookPath("ruby"); err != nil {
		t.Skip(err)
	}
	report := ask(t, why.WithoutWhere(options(t, "ruby", "--disable-gems", "-e", `5.times { |i| puts "frame #{i} roll=#{rand(1000)}" }`)))
	if !slices.Equal(causes(report), []string{"os-random"}) {
		t.Error(report)
	}
}

// If the order showed on the calm clock, a game that only reads the clock could be blamed on its threads.
func TestTheOrderOfThreadsMovesThePinnedClockButNotTheCalmOne(t *testing.T) {
	dir := t.TempDir()
	job := launch.Job{Command: program(t, "c beside_timer"), Log: filepath.Join(dir, "log"), Folder: dir, Timeout: time.Minute, Readings: 3200}
	logged := func(clock, order pin.Level) string {
		job.Setting = pin.Setting{}.With(pin.Pinned, pin.Classes...).With(clock, pin.WallClock).With(order, pin.ThreadOrder)
		if outcome, err := launch.Run(t.Context(), job); err != nil || outcome.Error != "" {
			t.Fatal(err, outcome.Error)
		}
		log, _ := os.ReadFile(job.Log)
		return string(log)
	}
	const newThreadsFirst = 2
	for clock, shows := range map[pin.Level]bool{pin.Pinned: true, pin.Calm: false} {
		if a, b := logged(clock, pin.Pinned), logged(clock, newThreadsFirst); (a != b) != shows {
			t.Errorf("at level %d of the clock:\n%.60s\n%.60s", clock, a, b)
		}
	}
}

func compareFiles(ctx context.Context, a, b string, opts inspector.CompareOptions, _ bool) (*inspector.Report, error) {
	var files []*inspector.File
	for _, path := range []string{a, b} {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		f, err := inspector.Open(ctx, path, strings.NewReader(string(text)), inspector.OpenOptions{})
		if err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return inspector.Compare(ctx, files[0], files[1], opts)
}

func TestWithoutTracingTheEnvironmentIsVariedAndTheRestIsUntested(t *testing.T) {
	forbidden := func(c *pin.Class) error {
		if c.ByEnvironment {
			return nil
		}
		return errors.New("tracing is forbidden here")
	}
	for words, want := range map[string][]string{
		"c unset local_hour": {"time-zone", "uninitialised"},
		"c urandom":          {"unknown?"},
		"c listing":          nil,
	} {
		report, err := why.Investigate(t.Context(), options(t, program(t, words)...), compareFiles, forbidden)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(causes(report), want) || len(report.Untested) != 7 || !strings.Contains(report.Summary, "7 could not be tried") ||
			slices.Contains(report.RuledOut, "file-order") {
			t.Errorf("%s:\n%s", words, report)
		}
	}
}

func TestAProgramThatRefusesToBeTracedIsStillTried(t *testing.T) {
	script := `grep -q 'TracerPid:.0' /proc/$$/status || exit 9; exec "$@"`
	report := ask(t, options(t, append([]string{"sh", "-c", script, "sh"}, program(t, "c unset")...)...))
	if !slices.Equal(causes(report), []string{"uninitialised"}) || len(report.Untested) != 7 || !strings.Contains(report.Untested[0].Reason, "exit status 9") {
		t.Error(report)
	}
}

func TestACausesLogsShowItsFirstDifference(t *testing.T) {
	opts := options(t, append([]string{"sh", "-c", `"$@" >{out}; echo chatter $$`, "sh"}, program(t, "c input unset")...)...)
	opts.Stdin = []byte("A")
	report := ask(t, opts)
	if !slices.Equal(causes(report), []string{"uninitialised"}) {
		t.Fatal(report)
	}
	c := report.Causes[0]
	shown, err := compareFiles(t.Context(), c.Logs[0], c.Logs[1], inspector.CompareOptions{}, true)
	if err != nil || shown.First.Frame != 7 || shown.First.Object != "unset" || c.First.Frame != 7 {
		t.Errorf("%v %v", shown, err)
	}
	if log, _ := os.ReadFile(c.Logs[1]); !strings.Contains(string(log), fmt.Sprint("v", int('A'))) {
		t.Errorf("the run did not read its input:\n%s", log)
	}
	if kept, _ := filepath.Glob(filepath.Join(opts.Dir, "*", "*")); len(kept) != 4 {
		t.Errorf("want two logs, the panel's file and the input, got %v", kept)
	}
}

func TestRunsThatCouldMeetGoOneAtATime(t *testing.T) {
	program(t, "c seeded")
	lock := filepath.Join(t.TempDir(), "lock")
	for name, script := range map[string]string{
		"a lock":         `mkdir "$1" || exit 1; sleep 0.05; rmdir "$1"; echo '{"frame":0,"x":1}' >{out}`,
		"its log's path": `echo '{"frame":0,"path":"{out}"}' >{out}`,
	} {
		opts := options(t, "sh", "-c", script, "sh", lock)
		report := ask(t, opts)
		if left, _ := os.ReadDir(opts.Dir); report.Verdict != inspector.Equal || len(left) > 0 {
			t.Errorf("%s left %v:\n%s", name, left, report)
		}
	}
}

func TestAPacedGameTakesNoRealTimeToWait(t *testing.T) {
	program(t, "c seeded")
	// Only a traced run sleeps, and for longer than the time limit.
	script := `grep -q 'TracerPid:.0' /proc/$$/status || sleep 86400; echo '{"frame":0,"x":1}'`
	if report := ask(t, options(t, "sh", "-c", script)); report.Verdict != inspector.Equal || len(report.Untested) > 0 {
		t.Error(report)
	}
}

func TestACommandWithNothingToCompareIsAnError(t *testing.T) {
	for want, command := range map[string][]string{
		"cannot run the command":     {"./no-such-program"},
		"exit status 3\n  no assets": {"sh", "-c", "echo no assets >&2; exit 3"},
		"wrote no log":               {"true", "{out}"},
		"did not end within 50ms":    program(t, "c hang"),
		"no records":                 {"echo", "usage: game"},
		"log":                        {"true"},
	} {
		opts := options(t, command...)
		if strings.Contains(want, "within") {
			opts.Timeout = 50 * time.Millisecond
		}
		_, err := inspector.Why(t.Context(), opts, inspector.OpenOptions{})
		if left, _ := os.ReadDir(opts.Dir); err == nil || !strings.Contains(err.Error(), want) || len(left) > 0 {
			t.Errorf("want %q, got %v, and left %v", want, err, left)
		}
	}
}

func TestCancellingEndsTheSearchAtAnyRun(t *testing.T) {
	for _, last := range []int{1, 2, 4, 9, 18, 23} {
		ctx, cancel := context.WithCancel(t.Context())
		opts := options(t, program(t, "c dice")...)
		opts.Progress = func(run int, _ string) {
			if run == last {
				cancel()
			}
		}
		_, err := inspector.Why(ctx, opts, inspector.OpenOptions{})
		if left, _ := os.ReadDir(opts.Dir); !errors.Is(err, context.Canceled) || len(left) > 0 {
			t.Errorf("at run %d: %v, and left %v", last, err, left)
		}
		cancel()
	}
}

// logsUnder returns what a command logs under each setting.
func logsUnder(t *testing.T, command []string, settings ...pin.Setting) (logs []string) {
	folder := t.TempDir()
	for _, setting := range settings {
		job := launch.Job{Command: command, Log: filepath.Join(folder, "log"), Timeout: time.Minute, Setting: setting, Folder: folder, Mixed: true}
		if outcome, err := launch.Run(t.Context(), job); err != nil || outcome.Error != "" {
			t.Fatal(outcome.Error, err)
		}
		log, err := os.ReadFile(job.Log)
		if err != nil || len(log) == 0 {
			t.Fatal("no log:", err)
		}
		logs = append(logs, string(log))
	}
	return logs
}

// Otherwise the heap's bytes would take the blame for where blocks lie.
func TestFillingTheHeapMovesNoBlock(t *testing.T) {
	t.Parallel()
	unfilled := pin.Setting{pin.Addresses: pin.Pinned}
	if logs := logsUnder(t, program(t, "c reuse"), unfilled, unfilled.With(1, pin.Uninitialised)); logs[0] != logs[1] {
		t.Errorf("unfilled:\n%s\nfilled:\n%s", logs[0], logs[1])
	}
}

// Otherwise a class would take the blame for the variables that it adds.
func TestEveryRunHasTheSameVariablesAndStack(t *testing.T) {
	t.Parallel()
	pinned := pin.Setting{}.With(pin.Pinned, pin.Classes...)
	for part, classes := range map[string][]*pin.Class{"c variables": pin.Classes, "c stack": pin.Without(pin.Classes, pin.Addresses)} {
		settings := []pin.Setting{pinned}
		for _, c := range classes {
			settings = append(settings, pinned.With(1, c), pinned.With(pin.Free, c))
		}
		logs := logsUnder(t, program(t, part), settings...)
		if at := slices.IndexFunc(logs, func(log string) bool { return log != logs[0] }); at >= 0 {
			t.Errorf("%s differs under %v", part, settings[at])
		}
	}
}
