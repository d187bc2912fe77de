//go:build !js

package main

import (
	"encoding/json"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The expected rows in this file are those printed by Kobayashi, Kono, Tagano and Kinjo (2011).

// wantLogRows looks for rows in a log, whatever their spacing. ".." stands for a
// velocity that the paper left out.
func wantLogRows(t *testing.T, got outcome, rows ...string) {
	t.Helper()
	log := strings.Join(strings.Fields(got.stdout), " ")
	for _, row := range rows {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(row), `\.\.`, ` vx= \S+ vy= \S+`)
		if got.status != exitFine || !regexp.MustCompile(pattern).MatchString(log) {
			t.Errorf("status %d, and no row %q in %.900s", got.status, row, log)
		}
	}
}

func TestRunPrintsThePapersCollisionRows(t *testing.T) {
	const bullets = " [BULLET]tlv1 = 2, tlv2 = 0 llv1 = 0"
	for flags, secondKill := range map[string]string{
		"--engine seq":          "F117: DELETE [NAME]enemy_greenclab_2 [COORD]x= 184.000000 y= 40.000000..",
		"--engine task":         "F117: DELETE [NAME]enemy_greenclab_2 [COORD]x= 184.000000 y= 40.000000..",
		"--fault stale-bullets": "F109: DELETE [NAME]enemy_greenclab_2 [COORD]x= 184.000000 y= -24.000000..",
	} {
		wantLogRows(t, dandy(t, strings.Fields("run --log - "+flags)...),
			"F64: CREATE [NAME]enemy_greenclab_0 [COORD]x= 120.000000 y= -128.000000 "+
				"F85: DELETE [NAME]enemy_greenclab_0 [COORD]x= 120.000000 y= -44.000000 vx= 0.000000 vy= 4.000000"+bullets,
			"F109: DELETE [NAME]enemy_greenclab_1 [COORD]x= 56.000000 y= -24.000000.."+bullets+" "+secondKill+bullets)
	}
}

func TestRunPrintsThePapersMeteorsUnlessEachSPEHasAGenerator(t *testing.T) {
	meteors := func(flags string) outcome {
		return dandy(t, strings.Fields("run --stage 2 --input none --frames 1200 --log - "+flags)...)
	}
	for _, flags := range []string{"--engine seq", "--engine task", "--schedule 9"} {
		wantLogRows(t, meteors(flags), "[ID]0 [COORD]",
			"[ID]1 [COORD]x= -35.000000 y= 20.000000 vx= 3.000000 vy= 1.000000",
			"[ID]6 [COORD]x= 220.000000 y= -30.000000 vx= 1.000000 vy= 4.000000",
			"[ID]11 [COORD]x= -35.000000 y= 57.000000 vx= 3.000000 vy= 3.000000")
	}
	if meteors("--fault spe-random --schedule 1").stdout == meteors("--fault spe-random --schedule 2").stdout {
		t.Error("with spe-random, two schedules give the same meteors")
	}
}

func TestARunsFilesAgreeWithItsSummary(t *testing.T) {
	t.Chdir(t.TempDir())
	played := dandy(t, strings.Fields("run --input monkey --seed 5 --frames 300 --video 64x48 -o a.trace --capture a.pad --png a.png --json")...)
	var summary runSummary
	if err := json.Unmarshal([]byte(played.stdout), &summary); err != nil {
		t.Fatal(err, played)
	}
	want := fmt.Sprintf("frames 300, outcome stopped, hash %s\n", summary.Hash)
	pad, _ := os.ReadFile("a.pad")
	for how, got := range map[string]outcome{
		"its recipe":     dandy(t, append([]string{"run"}, summary.Recipe...)...),
		"its capture":    dandy(t, "run", "--input", "a.pad", "--engine", "seq"),
		"standard input": dandyReading(t, string(pad), "run", "--input", "-"),
	} {
		if got.stdout != want {
			t.Errorf("replayed from %s: %+v, want %q", how, got, want)
		}
	}
	if info := dandy(t, "info", "a.trace", "--json"); !strings.Contains(info.stdout, summary.Hash) {
		t.Errorf("the trace has another hash: %+v", info)
	}
	picture, _ := os.ReadFile("a.png")
	if size, err := png.DecodeConfig(strings.NewReader(string(picture))); err != nil || size.Width != 64 || size.Height != 48 {
		t.Errorf("the picture is %+v, error %v", size, err)
	}
}

func TestRunRefusesBeforeItHarmsAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	dandy(t, "run", "--frames", "5", "--capture", "a.pad")
	before, _ := os.ReadFile("a.pad")
	for flags, want := range map[string]string{
		"--input a.pad -o ./a.pad":                     "--input and -o both name",
		"-o - --log -":                                 "-o and --log both name",
		"-o a.pad --spes 12":                           "0 to 8",
		"-o a.pad --png " + filepath.Join("no", "png"): "cannot write",
		"--input a.pad --seed 3":                       "contradicts the capture a.pad",
	} {
		got := dandy(t, strings.Fields("run "+flags)...)
		after, _ := os.ReadFile("a.pad")
		if got.status != exitUnable || !strings.Contains(got.stderr, want) || string(after) != string(before) {
			t.Errorf("%s: %+v, want %q and the capture intact", flags, got, want)
		}
	}
}

func TestStatsShowWhatParallelCollisionsGain(t *testing.T) {
	frameTime := func(wiring string) float64 {
		var summary struct{ Stats taskStats }
		got := dandy(t, "run", "--stats", "--json", "--collisions", wiring)
		if err := json.Unmarshal([]byte(got.stdout), &summary); err != nil {
			t.Fatal(err, got)
		}
		s := summary.Stats
		if !s.Modelled || len(s.Lanes) != 7 || s.Lanes[6].Utilisation <= 0 || s.BytesIn <= 0 || s.CriticalPath <= 0 || s.CriticalPath > s.FrameTime {
			t.Errorf("%s: %+v", wiring, s)
		}
		return s.FrameTime
	}
	if serial, parallel := frameTime("serial"), frameTime("parallel"); parallel >= serial {
		t.Errorf("a modelled frame takes %v µs with serial collisions and %v with parallel", serial, parallel)
	}
}
