//go:build !js

package main

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// inFolderWith moves the test to a new folder that holds these files.
func inFolderWith(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestDiffInfoAndExportKeepToTheirStatusesAndStreams(t *testing.T) {
	inFolderWith(t, map[string]string{
		"a":     "# seed 1\nframe,id,x\n1,7,1.0\n1,8,2.0\n2,7,3.0\n",
		"b":     "frame,id,x\n1,8,2\n1,7,1\n2,7,3.001\n",
		"later": "11 ab\n12 cd\n",
	})
	for _, c := range []struct {
		args           string
		status         int
		stdout, stderr string
	}{
		{"diff a a --key id", exitFine, "Equal", ""},
		{"diff a b", exitFound, "Diverged at frame 2: 7.x is 3 in A and 3.001 in B.", ""},
		{"diff a b --key id --tolerance 0.1%", exitFine, "within 0.1%", ""},
		{"diff a b --key id --range :1 --json", exitFine, `"frames_compared": 1`, ""},
		{"diff a b a --key id", exitFound, "b is the odd one", ""},
		{"diff - later", exitUnable, "--offset -10", "nothing was compared"},
		{"diff - later --offset -10", exitFine, "A: standard input", ""},
		{"diff - -", exitUnable, "", "only one file"},
		{"diff a", exitUnable, "", "two files"},
		{"diff a gone", exitUnable, "", "cannot read gone"},
		{"diff a .", exitUnable, "", "dandy: .: "},
		{"diff gone gone --tolerance lots", exitUnable, "", "--tolerance"},
		{"info a --key id", exitFine, "frames    2 (1 to 2)\nobjects   2\n", ""},
		{"info later --json", exitFine, `"warnings": []`, ""},
		{"export later --to csv", exitFine, "frame,object,hash\n11,,ab\n", ""},
		{"export a --key id --to trace -o a.trace", exitFine, "", ""},
		{"diff a.trace b --key id", exitFound, "7.x is 3 in A", ""},
		{"export a --to xml", exitUnable, "", "must be one of"},
	} {
		got := dandyReading(t, "1 ab\n2 cd\n", strings.Fields(c.args)...)
		if got.status != c.status || !strings.Contains(got.stdout, c.stdout) || !strings.Contains(got.stderr, c.stderr) ||
			c.stderr == "" && got.stderr != "" || c.stdout == "" && got.stdout != "" {
			t.Errorf("%s: %+v", c.args, got)
		}
	}
}

func needShell(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the programs to repeat are written for sh")
	}
	t.Chdir(t.TempDir())
}

func keptLogs() (names []string) {
	paths, _ := filepath.Glob("kept/*/*")
	for _, path := range paths {
		names = append(names, filepath.Base(path))
	}
	return names
}

func TestRepeatNamesTheOddRunAndKeepsOnlyTheLogsThatDiffer(t *testing.T) {
	needShell(t)
	got := dandy(t, "repeat", "--runs", "4", "-o", "kept", "--junit", "report.xml", "--json", "--",
		"sh", "-c", `echo noise; echo "1 ab" > "$1"; echo "2 c$(($0 == 3))" >> "$1" # <&>`, "{run}", "{out}")
	var report struct {
		Verdict string
		Odd     []string
		First   struct{ Frame int }
	}
	if err := json.Unmarshal([]byte(got.stdout), &report); err != nil || got.status != exitFound || strings.Join(report.Odd, "") != "run 3" || report.First.Frame != 2 {
		t.Errorf("%v: %+v", err, got)
	}
	if kept := strings.Join(keptLogs(), " "); kept != "run-1.log run-3.log" {
		t.Errorf("kept %q", kept)
	}
	var junit struct {
		Cases []struct {
			Failure string `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	text, _ := os.ReadFile("report.xml")
	if err := xml.Unmarshal(text, &junit); err != nil || len(junit.Cases) != 4 || junit.Cases[1].Failure != "" || !strings.Contains(junit.Cases[2].Failure, "frame 2") {
		t.Errorf("%v:\n%s", err, text)
	}
}

func TestRepeatUsesNoShellAndLeavesNothingWhenRunsAgree(t *testing.T) {
	needShell(t)
	got := dandy(t, "repeat", "-o", "kept", "--", "echo", `{"frame":1,"text":"$$ $(touch made); *"}`)
	if _, err := os.Stat("made"); got.status != exitFine || !strings.Contains(got.stdout, "all 5 runs") || err == nil || keptLogs() != nil {
		t.Errorf("%+v, kept %q", got, keptLogs())
	}
}

func TestRepeatReportsARunThatFails(t *testing.T) {
	needShell(t)
	for _, c := range []struct {
		script, timeout string
		status          int
		want            string
	}{
		{`echo 1 ab; [ {run} = 1 ] || { echo oops >&2; exit 3; }`, "1m", exitFound, "run 2 ended with exit status 3.\nThe standard error of run 2 ends:\n  oops"},
		{`sleep 600 & wait`, "50ms", exitUnable, "did not end within 50ms"},
		{`echo hello`, "1m", exitUnable, "cannot be read"},
		{`: {out}`, "1m", exitUnable, "wrote no log"},
	} {
		if got := dandy(t, "repeat", "-o", "kept", "--timeout", c.timeout, "--", "sh", "-c", c.script); got.status != c.status || !strings.Contains(got.stdout, c.want) {
			t.Errorf("%s: %+v", c.script, got)
		}
	}
	if got := dandy(t, "repeat", "-o", "kept", "--", "./no-such-game"); got.status != exitUnable || !strings.Contains(got.stderr, "no-such-game") {
		t.Errorf("%+v", got)
	}
}
