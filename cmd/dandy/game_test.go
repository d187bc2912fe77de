//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// needGameTool skips a test that needs what this machine lacks, but fails it in CI.
func needGameTool(t testing.TB, script string) {
	t.Helper()
	if out, err := exec.Command("sh", "-c", script).CombinedOutput(); err != nil && os.Getenv("CI") == "" {
		t.Skipf("it needs %q to work: %s", script, out)
	}
}

// buildGame returns the command of one of testdata/games.
func buildGame(t testing.TB, name string) []string {
	t.Helper()
	source, _ := filepath.Abs(filepath.Join("testdata/games", name))
	program := filepath.Join(t.TempDir(), "game")
	build := []string{"go", "build", "-o", program, source}
	switch filepath.Ext(name) {
	case ".cjs":
		modules, _ := filepath.Abs(filepath.Join(repoRoot, ".ci/node_modules"))
		t.Setenv("NODE_PATH", modules)
		needGameTool(t, `node -e 'require.resolve("planck")'`)
		return []string{"node", source}
	case ".c":
		needGameTool(t, "cc --version")
		build = []string{"cc", "-O2", "-pthread", "-o", program, source}
	case ".cpp":
		needGameTool(t, "echo '#include <box2d/box2d.h>' | c++ -E -xc++ - >/dev/null")
		build = []string{"c++", "-std=c++17", "-o", program, source, "-lbox2d"}
	}
	if out, err := exec.Command(build[0], build[1:]...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return []string{program}
}

func withGame(game []string, mistake string, flags ...string) []string {
	return slices.Concat(flags, []string{"--"}, game, strings.Fields(mistake))
}

func verifiedKind(t *testing.T, args ...string) string {
	t.Helper()
	got := dandy(t, append([]string{"verify", "--json", "--no-why"}, args...)...)
	var v struct{ Kind string }
	if err := json.Unmarshal([]byte(got.stdout), &v); err != nil || (v.Kind == "") != (got.status == exitFine) {
		t.Fatalf("%+v", got)
	}
	return v.Kind
}

func TestSoakFindsEachPlantedMistakeAsOneFindingWhoseRecipeFailsAgain(t *testing.T) {
	long := os.Getenv("DANDY_LONG") != ""
	kinds := map[string]string{"unordered": "divergence", "outside": "rollback", "crash": "crash", "hang": "hang", "deep": "invariant"}
	for name, quick := range map[string]string{"tower.c": "outside", "orchard": "unordered crash deep", "crates.cpp": "outside", "juggle.cjs": ""} {
		t.Run(name, func(t *testing.T) {
			game := buildGame(t, name)
			if s := soak(t, exitFine, withGame(game, "", "--runs", "2", "--frames", "200")...); s.Frames == 0 {
				t.Errorf("without a mistake: %+v", s)
			}
			for mistake, kind := range kinds {
				flags := []string{"--first", "--runs", "5000", "--shrink", "0"}
				if long {
					flags = []string{"--for", "1m"}
				} else if !strings.Contains(quick, mistake) {
					continue
				}
				found := soak(t, exitFound, withGame(game, mistake, flags...)...).Failures
				if len(found) != 1 || found[0].Kind != kind || verifiedKind(t, found[0].Recipe...) != kind {
					for i := range found {
						found[i].Link = "" // it holds both traces
					}
					t.Errorf("%s: %+v", mistake, found)
				}
			}
		})
	}
}

func TestGuidedSearchGetsDeeperThanBlindSearchInManyMoreRuns(t *testing.T) {
	name, times := "orchard", 2
	if os.Getenv("DANDY_LONG") != "" {
		name, times = "tower.c", 30
	}
	game := buildGame(t, name)
	guided := soak(t, exitFound, withGame(game, "deep", "--first", "--runs", "5000", "--shrink", "0")...)
	soak(t, exitFine, withGame(game, "deep", "--blind", "--runs", strconv.Itoa(times*guided.Runs))...)
}

func TestARunOfTheUsersGameIsRecordedReplayedAndShrunk(t *testing.T) {
	tower, dir := buildGame(t, "tower.c"), t.TempDir()
	pad, first, second := filepath.Join(dir, "run.pad"), filepath.Join(dir, "1.trace"), filepath.Join(dir, "2.jsonl")
	played := dandy(t, withGame(tower, "", "run", "--seed", "7", "--capture", pad, "-o", first)...)
	if again := dandy(t, withGame(tower, "", "run", "--input", pad, "--log", second)...); played.status != exitFine || again != played {
		t.Fatalf("%+v, and then %+v", played, again)
	}
	if log, _ := os.ReadFile(second); !regexp.MustCompile(`"input.buttons":"(\w+\+)+bell"`).Match(log) {
		t.Errorf("the log does not name the buttons: %.300s", log)
	}
	if got := dandy(t, "diff", first, second); got.status != exitFine {
		t.Errorf("%+v", got)
	}
	if kind := verifiedKind(t, withGame(tower, "", "--input", pad, "--reference", "'"+tower[0]+"' outside")...); kind != "" {
		t.Errorf("beside a reference that is never rolled back: %s", kind)
	}
	small := filepath.Join(dir, "small")
	got := dandy(t, withGame(tower, "outside", "shrink", "--input", pad, "-o", small)...)
	recipe, _ := os.ReadFile(filepath.Join(small, "recipe.txt"))
	if !strings.Contains(got.stdout, "1 frame: bell at 0\n") || verifiedKind(t, strings.Fields(string(recipe))[2:]...) != "rollback" {
		t.Errorf("%+v", got)
	}
}

func TestADivergenceOfAProcessGetsItsCause(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux lets addresses be pinned")
	}
	found := soak(t, exitFound, withGame(buildGame(t, "tower.c"), "unordered", "--first", "--runs", "500", "--shrink", "1m")...).Failures[0]
	got := dandy(t, append([]string{"verify"}, found.Recipe...)...)
	if found.Class != "addresses" || got.status != exitFound || !strings.Contains(got.stdout, "Cause: addresses (confirmed)") {
		t.Errorf("%+v\n%+v", found, got)
	}
}

func TestSilentCrashesAndHangsAreToldApartByTheirFunctions(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("only there are stacks read")
	}
	twins := buildGame(t, "twins.c")
	for mistake, want := range map[string][]string{"crash": {"fire", "jump"}, "hang": {"swim", "wade"}} {
		got := dandy(t, soakArgs(t, withGame(twins, mistake, "--runs", "6", "--hang", "200ms", "--shrink", "0")...)...)
		var named []string
		for _, match := range regexp.MustCompile(`"summary": .* in (\w+)[.:]`).FindAllStringSubmatch(got.stdout, -1) {
			named = append(named, match[1])
		}
		if slices.Sort(named); !slices.Equal(named, want) {
			t.Errorf("%q in %+v", named, got)
		}
	}
}

func TestAFileThatIsNotOursIsNeverOverwritten(t *testing.T) {
	tower := buildGame(t, "tower.c")
	for file, args := range map[string][]string{"report.html": {"soak"}, "a.trace": {"verify"}, "input.pad": {"shrink"}} {
		dir := t.TempDir()
		args, path := withGame(tower, "outside", append(args, "-o", dir)...), filepath.Join(dir, file)
		if err := os.WriteFile(path, []byte("mine"), 0o600); err != nil {
			t.Fatal(err)
		}
		got := dandy(t, args...)
		if kept, _ := os.ReadFile(path); got.status != exitUnable || !strings.Contains(got.stderr, path) || string(kept) != "mine" {
			t.Errorf("%s: %+v", file, got)
		}
		if os.Remove(path) != nil || dandy(t, args...).status == exitUnable || dandy(t, args...).status == exitUnable {
			t.Errorf("%s: our own cannot be replaced", file)
		}
	}
}

func TestFlagsThatCannotApplyAreRefused(t *testing.T) {
	for want, line := range map[string]string{
		"--fault is a flag of the game Dandy": "verify --fault lost-score -- true",
		"--spes is a flag of the game Dandy":  "soak --spes 2 -- true",
		"--reference is for your own game":    "verify --reference true",
		"cannot run":                          "run -- ./absent",
		"needs {seed} or {input}":             "verify -- true",
		"give its file with --input":          "shrink -- true {input}",
		"--timeout 1ns ran out":               "shrink --timeout 1ns --input bot --fault lost-score",
	} {
		t.Chdir(t.TempDir())
		if got := dandy(t, strings.Fields(line)...); got.status != exitUnable || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: %+v", line, got)
		}
	}
}

func TestThreeWorkersOfWhichOneIsKilledGiveTheResultsOfOneProcessOnACGame(t *testing.T) {
	tower, alone, together := buildGame(t, "tower.c"), t.TempDir(), t.TempDir()
	flags := []string{"--runs", "30", "--frames", "100", "--shrink", "0"}
	soak(t, exitFound, withGame(tower, "outside", append(flags, "--jobs", "1", "--out", alone)...)...)

	coordinator := startChild(t, soakArgs(t, withGame(tower, "outside", append(flags, "--jobs", "0", "--listen", "127.0.0.1:0", "--out", together)...)...)...)
	address, game, _ := strings.Cut(coordinator.await(t, "to join: dandy "), " -- ")
	join := func(game ...string) *child {
		return startChild(t, withGame(game, "", append(strings.Fields(address), "--jobs", "1", "--once")...)...)
	}
	if other := join(buildGame(t, "dots.c")...); !strings.Contains(other.await(t, "dandy: "), "playing") {
		t.Error("a worker with another game was not refused")
	}
	// This worker's game answers the first hello, and then holds its job until it is killed.
	mark := filepath.Join(t.TempDir(), "mark")
	holder := filepath.Join(t.TempDir(), filepath.Base(tower[0]))
	script := fmt.Sprintf("#!/bin/sh\nmkdir %[1]s 2>/dev/null && exec %[2]s\ntouch %[1]s/busy\nexec cat >/dev/null 3>&1\n", mark, game)
	if err := os.WriteFile(holder, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	doomed := join(holder)
	eventually(t, "the worker has a job", func() bool { _, err := os.Stat(filepath.Join(mark, "busy")); return err == nil })
	if err := doomed.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	join(strings.Fields(game)...)
	join(strings.Fields(game)...)
	_ = coordinator.Wait()
	_, want := results(t, alone)
	if runs, got := results(t, together); runs != 30 || got != want || coordinator.ProcessState.ExitCode() != exitFound {
		t.Errorf("%v after %d runs:\n%s\nwant\n%s", coordinator.ProcessState, runs, got, want)
	}
}

func TestNoChildOutlivesDandy(t *testing.T) {
	if _, err := os.Stat("/proc/self/stat"); err != nil {
		t.Skip("it takes /proc to see that a process has ended")
	}
	// The script's first child stays in its process group. The second leaves, and gives dandy time to see that.
	const script = `sleep 600 & echo $! >> "$0"; setsid sh -c 'sleep 0.5; echo $$ >> "$0"; exec sleep 600' "$0" & echo $$ >> "$0"; wait`
	needGameTool(t, "command -v setsid")
	// Under nohup a child would ignore hang-ups too, unless its parent handles them.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	t.Cleanup(func() { signal.Stop(hangups) })
	for _, c := range []struct {
		signal         syscall.Signal
		line, argument string
	}{
		{syscall.SIGHUP, "soak -j 1", ""}, {syscall.SIGHUP, "repeat", ""},
		{syscall.SIGKILL, "soak -j 1", ""}, {syscall.SIGKILL, "soak -j 1", "{seed}"}, {syscall.SIGKILL, "worker --nats nats://127.0.0.1:1", ""},
		{syscall.SIGKILL, "run", ""}, {syscall.SIGKILL, "verify", ""}, {syscall.SIGKILL, "shrink", ""}, {syscall.SIGKILL, "repeat", ""}, {syscall.SIGKILL, "why", ""},
	} {
		args := strings.Fields(c.line)
		t.Run(args[0]+" "+c.signal.String(), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if args[0] != "worker" {
				args = append(args, "-o", filepath.Join(dir, "out"))
			}
			parent := startChild(t, append(args, "--", "sh", "-c", script, filepath.Join(dir, "ids"), c.argument)...)
			var ids []string
			eventually(t, "the game has started", func() bool {
				text, _ := os.ReadFile(filepath.Join(dir, "ids"))
				ids = strings.Fields(string(text))
				return len(ids) >= 3
			})
			if err := parent.Process.Signal(c.signal); err != nil {
				t.Fatal(err)
			}
			for _, id := range ids {
				eventually(t, "process "+id+" has ended", func() bool {
					stat, err := os.ReadFile("/proc/" + id + "/stat")
					return err != nil || strings.Contains(string(stat), ") Z ")
				})
			}
		})
	}
}

// The guide's four programs play one game, so each must agree with the first, and survive rollbacks.
func TestTheGuidesGamesSpeakTheProtocol(t *testing.T) {
	guide, err := os.ReadFile("../../docs/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	dir, reference := t.TempDir(), ""
	for _, c := range []struct{ language, file, tool, build, run string }{
		{"c", "game.c", "cc", `cc -std=c99 -Wall -Werror -o "$0.bin" "$0"`, "%s.bin"},
		{"js", "game.mjs", "node", "", "node %s"},
		{"python", "game.py", "python3", "", "python3 %s"},
		{"csharp", "game.cs", "mcs", `mcs -out:"$0.exe" "$0"`, "mono %s.exe"},
	} {
		t.Run(c.language, func(t *testing.T) {
			needGameTool(t, "command -v "+c.tool)
			source := filepath.Join(dir, c.file)
			if err := os.WriteFile(source, regexp.MustCompile("(?s)```" + c.language + "\n(.*?)```").FindSubmatch(guide)[1], 0o600); err != nil {
				t.Fatal(err)
			}
			if out, err := exec.Command("sh", "-c", c.build, source).CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			command := fmt.Sprintf(c.run, source)
			if reference == "" {
				reference = command
			}
			got := dandy(t, withGame(strings.Fields(command), "", "verify", "--reference", reference)...)
			if got.status != exitFine || !strings.Contains(got.stdout, "3,600 frames, and after rollbacks") {
				t.Errorf("%+v", got)
			}
		})
	}
}

// It is built for the browser, since on a desktop Ebitengine needs cgo and the window system's headers.
func TestTheGuidesEbitengineWindowCompiles(t *testing.T) {
	if os.Getenv("DANDY_LONG") == "" {
		t.Skip("it compiles Ebitengine: set DANDY_LONG=1")
	}
	guide, err := os.ReadFile("../../docs/harness.md")
	if err != nil {
		t.Fatal(err)
	}
	source := filepath.Join(t.TempDir(), "window.go")
	code := regexp.MustCompile("(?s)With Ebitengine.*?```go\n(.*?)```").FindSubmatch(guide)[1]
	if err := os.WriteFile(source, code, 0o600); err != nil {
		t.Fatal(err)
	}
	build := exec.Command("go", "build", source)
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func BenchmarkVerifyThroughTheProtocol(b *testing.B) {
	const frames = 200_000
	args := withGame(buildGame(b, "dots.c"), "", "verify", "--frames", strconv.Itoa(frames))
	for b.Loop() {
		if got := dandy(b, args...); got.status != exitFine {
			b.Fatalf("%+v", got)
		}
	}
	b.ReportMetric(float64(b.N*frames)/b.Elapsed().Seconds(), "frames/s")
}
