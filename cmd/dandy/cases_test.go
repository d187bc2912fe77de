//go:build !js

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type wanted struct {
	Verdict     string
	Frame       *int64
	Shows, Args []string
}

type diffJSON struct {
	Verdict  string
	Complete *bool
	Gaps     []struct{ Kind, Summary string }
	First    *struct {
		Frame int64
		LineA int `json:"line_a"`
		LineB int `json:"line_b"`
	}
}

func diffAsJSON(t *testing.T, args ...string) (report diffJSON, status int) {
	t.Helper()
	got := dandy(t, slices.Concat([]string{"diff", "--json"}, args)...)
	if err := json.Unmarshal([]byte(got.stdout), &report); err != nil {
		t.Fatalf("%v: %+v", err, got)
	}
	return report, got.status
}

func pairIn(t *testing.T, dir string) []string {
	pair, _ := filepath.Glob(filepath.Join(dir, "[ab]*"))
	if len(pair) != 2 {
		t.Fatalf("%s holds %q", dir, pair)
	}
	return pair
}

// Each case is two logs and their right answer. The verdict "gap" is a difference, or an Equal that is not complete.
func TestCasesGiveTheirAnswers(t *testing.T) {
	answers, _ := filepath.Glob("../../inspector/testdata/cases/*/*/want.json")
	if len(answers) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range answers {
		dir := filepath.Dir(path)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			var want wanted
			if text, err := os.ReadFile(path); err != nil || json.Unmarshal(text, &want) != nil {
				t.Fatalf("cannot read %s: %v", path, err)
			}
			args := append(pairIn(t, dir), want.Args...)
			report, status := diffAsJSON(t, args...)
			text := dandy(t, append([]string{"diff"}, args...)...).stdout
			_, strict := diffAsJSON(t, append(args, "--strict")...)
			isGap := report.Verdict == "diverged" || report.Verdict == "equal" && !*report.Complete && len(report.Gaps) > 0
			switch {
			case want.Verdict == "gap" && (!isGap || strict != exitFound),
				want.Verdict != "gap" && report.Verdict != want.Verdict,
				(status == exitFine) != (report.Verdict == "equal"),
				want.Frame != nil && report.First.Frame != *want.Frame,
				slices.ContainsFunc(want.Shows, func(s string) bool { return !strings.Contains(text, s) }):
				t.Errorf("want %+v, and got, with status %d:\n%s", want, status, text)
			}
			if swapped, _ := diffAsJSON(t, append([]string{args[1], args[0]}, want.Args...)...); swapped.Verdict != report.Verdict {
				t.Errorf("with the sides swapped: %s", swapped.Verdict)
			}
			if _, err := os.Stat(filepath.Join(dir, "same")); err == nil {
				if got := dandy(t, append([]string{"diff"}, pairIn(t, filepath.Join(dir, "same"))...)...); got.status != exitFine {
					t.Errorf("the pair that differs only by noise: %+v", got)
				}
			}
		})
	}
}
