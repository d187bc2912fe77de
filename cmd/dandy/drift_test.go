//go:build !js

package main

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

type driftResult struct {
	Steps, Expected *int
	Frozen          bool
	Verdict, Mark   string
	Table, Clocks   []any
}

func driftJSON(t *testing.T, stdin string, args ...string) (r driftResult, status int) {
	t.Helper()
	got := dandyReading(t, stdin, append([]string{"drift", "--json"}, args...)...)
	if err := json.Unmarshal([]byte(got.stdout), &r); err != nil {
		t.Fatalf("%v: %+v", args, got)
	}
	return r, got.status
}

func TestDriftGivesOneFigureOrATable(t *testing.T) {
	r, status := driftJSON(t, "", "--clock", "float32", "--hz", "60", "--start", "16384", "--span", "120")
	if status != exitFine || *r.Steps != 6827 || *r.Expected != 7200 || r.Frozen || r.Table != nil {
		t.Errorf("%+v", r)
	}
	if r, _ = driftJSON(t, "", "--uptime", "6d"); r.Steps != nil || !r.Frozen {
		t.Errorf("after six days: %+v", r)
	}
	if r, _ = driftJSON(t, "", "--hz", "120"); *r.Steps != 14401 || len(r.Table) == 0 {
		t.Errorf("from power-on: %+v", r)
	}
	if r, _ = driftJSON(t, "", "--clock", "all", "--span", "2m"); len(r.Clocks) != 8 {
		t.Errorf("all: %+v", r)
	}
	for _, want := range []string{"first frame of error", "turns fast", "turns slow", "freezes at 524288 s after 4d 19h (24986955 ticks)"} {
		if got := dandy(t, "drift"); !strings.Contains(got.stdout, want) {
			t.Errorf("no %q in %+v", want, got)
		}
	}
}

func TestDriftJudgesTheLogsOfACProgram(t *testing.T) {
	if _, err := exec.LookPath("cc"); err != nil {
		t.Skip("there is no C compiler")
	}
	program := filepath.Join(t.TempDir(), "clocks.exe")
	if out, err := exec.CommandContext(t.Context(), "cc", "-o", program, "testdata/clocks.c").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for kind, want := range map[string]string{"float": "drift float32 1", "double": "sound none 0", "millis": "drift truncation 1"} {
		for _, start := range []string{"0", "600", "16384", "300000", "524288"} {
			for _, format := range []string{"%.17g", "%.9g", "%.6f"} {
				log, err := exec.CommandContext(t.Context(), program, kind, start, "1200", format).Output()
				if err != nil {
					t.Fatal(err)
				}
				r, status := driftJSON(t, string(log), "-", "--field", "time")
				if got := fmt.Sprint(r.Verdict, " ", r.Mark, " ", status); got != want {
					t.Errorf("%s from %s as %s: %s, want %s", kind, start, format, got, want)
				}
			}
		}
	}
}

// clockLog has an object whose clock takes 16 ms steps while frames take 16.
func clockLog(object string) string {
	log := "frame,object,ms,wall,label\n"
	for frame := range 100 {
		log += fmt.Sprintf("%d,%s,%d,%.3f,x\n", frame, object, 16*frame, 0.016*float64(frame))
	}
	return log
}

func TestDriftFindsAnObjectsClockAndRealTime(t *testing.T) {
	if r, status := driftJSON(t, clockLog("a.b"), "-", "--field", "a.b.MS"); r.Mark != "truncation" || status != exitFound {
		t.Errorf("against frames: %+v", r)
	}
	if r, status := driftJSON(t, clockLog("a.b"), "-", "--field", "a.b.ms", "--real", "a.b.wall"); status != exitFine {
		t.Errorf("against real time: %+v", r)
	}
}

func TestDriftPlotsAreWellFormed(t *testing.T) {
	for _, args := range [][]string{{"--clock", "all"}, {"-", "--field", "<script>&.ms"}} {
		got := dandyReading(t, clockLog("<script>&"), append([]string{"drift", "--svg", "-"}, args...)...)
		var svg struct {
			Lines []struct{} `xml:"polyline"`
		}
		if err := xml.Unmarshal([]byte(got.stdout), &svg); err != nil || len(svg.Lines) == 0 || strings.Contains(got.stdout, "NaN") {
			t.Errorf("%v: %v, %d lines, %s", args, err, len(svg.Lines), got.stderr)
		}
	}
}

func TestDriftSaysWhatIsWrongWithARequest(t *testing.T) {
	for args, want := range map[string]string{
		"--clock sundial":              "choose one of ticks",
		"--hz 0":                       "out of range",
		"--start soon":                 "neither seconds nor a duration",
		"--start 1 --uptime 1":         "together",
		"--field time":                 "name its file",
		"- --start 5":                  "do not go with a file",
		"-":                            `no frame has a field "time"; the first has "o.ms", "o.wall"`,
		"- --field o.label":            `frame 0: o.label is "x", which is not a number`,
		"- --field o.ms --real o.when": `no frame has both "o.ms" and "o.when"`,
		"- --field o.ms --unit days":   "unknown unit",
	} {
		if got := dandyReading(t, clockLog("o"), strings.Fields("drift "+args)...); got.status != exitUnable || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: %+v", args, got)
		}
	}
}

func TestOnlyADriftingClockMakesPlayDependOnUptime(t *testing.T) {
	dir := t.TempDir()
	pad, fresh, late := filepath.Join(dir, "pad"), filepath.Join(dir, "fresh"), filepath.Join(dir, "late")
	dandy(t, "run", "--engine", "seq", "--input", "bot", "--stage", "1", "--frames", "600", "--capture", pad)
	for clock, want := range map[string]int{"ticks": exitFine, "float32-reset": exitFine, "float32": exitFound} {
		dandy(t, "run", "--engine", "seq", "--input", pad, "--clock", clock, "-o", fresh)
		dandy(t, "run", "--engine", "seq", "--input", pad, "--clock", clock, "--uptime", "5h", "-o", late)
		if got := dandy(t, "diff", fresh, late); got.status != want {
			t.Errorf("%s: %+v", clock, got)
		}
	}
	for _, field := range []string{"clock", "time"} {
		dandy(t, "run", "--engine", "seq", "--input", pad, "--clock", "float32", "--uptime", "5h", "-o", late)
		if r, _ := driftJSON(t, "", late, "--field", field, "--real", "true_time"); r.Mark != "float32" {
			t.Errorf("%s: %+v", field, r)
		}
	}
}
