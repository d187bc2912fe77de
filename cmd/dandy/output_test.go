//go:build unix

package main

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
)

func TestNoOutputReplacesTheInputUnderAnyName(t *testing.T) {
	t.Chdir(t.TempDir())
	const log = "frame,time\n1,0.5\n"
	if err := errors.Join(os.WriteFile("a.csv", []byte(log), 0o600), os.Symlink("a.csv", "soft"), os.Link("a.csv", "hard")); err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{
		"export a.csv --to jsonl -o ./a.csv", "export a.csv --to jsonl -o soft", "export a.csv --to jsonl -o hard",
		"export - --to jsonl -o a.csv", "drift a.csv --svg a.csv",
	} {
		stdin, err := os.Open("a.csv")
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		status := execute(&console{t.Context(), stdin, &out, &out}, strings.Fields(line))
		_ = stdin.Close()
		if kept, _ := os.ReadFile("a.csv"); status != exitUnable || !strings.Contains(out.String(), "both name") || string(kept) != log {
			t.Fatalf("%s: status %d, %s", line, status, &out)
		}
	}
}

func TestACaptureMayPassFromStandardInputToStandardOutput(t *testing.T) {
	pad := dandy(t, "run", "--frames", "5", "--capture", "-").stdout
	if got := dandyReading(t, pad, "run", "--input", "-", "--capture", "-"); got.status != exitFine || got.stdout != pad {
		t.Errorf("%+v", got)
	}
}

func TestAJUnitReportHasStandardOutputToItself(t *testing.T) {
	got := dandy(t, "repeat", "--junit", "-", "--", "echo", "1 ab")
	if !strings.HasPrefix(got.stdout, "<") || xml.Unmarshal([]byte(got.stdout), new(struct{})) != nil || !strings.HasPrefix(got.stderr, "Equal") {
		t.Errorf("%+v", got)
	}
}

func TestARefusedCommandLeavesNothingBehind(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, want := range map[string]string{
		"shrink --fault stale-bullets -o -":               "names a folder",
		"shrink --fault stale-bullets -o s --site host":   "--site",
		"shrink --fault stale-bullets -o s --timeout -1s": "--timeout",
		"shrink --frames 5 -o s":                          "does not fail",
		"repeat --junit absent/r.xml -- touch ran":        "cannot write absent/r.xml",
		"repeat --junit - --json -- touch ran":            "both want standard output",
	} {
		got := dandy(t, strings.Fields(line)...)
		if left, _ := os.ReadDir("."); got.status != exitUnable || !strings.Contains(got.stderr, want) || len(left) > 0 {
			t.Fatalf("%s: %+v, leaving %v", line, got, left)
		}
	}
}

// A silentPipe presses Ctrl-C at the first read, and never answers.
type silentPipe struct {
	interrupt func()
	end       <-chan struct{}
}

func (p silentPipe) Read([]byte) (int, error) {
	p.interrupt()
	<-p.end
	return 0, io.EOF
}

func TestCtrlCEndsAWaitForStandardInput(t *testing.T) {
	for _, line := range []string{"info -", "run --input -", "open - --no-browser"} {
		ctx, interrupt := context.WithCancel(t.Context())
		var out strings.Builder
		status := execute(&console{ctx, silentPipe{interrupt, t.Context().Done()}, &out, &out}, strings.Fields(line))
		if status != exitUnable || out.String() != "dandy: interrupted\n" {
			t.Errorf("%s: status %d, %s", line, status, &out)
		}
	}
}

func TestAClosedPipeEndsACommandQuietlyAndLeavesNoDraft(t *testing.T) {
	t.Chdir(t.TempDir())
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	_ = r.Close()
	defer w.Close()
	var stderr strings.Builder
	status := execute(&console{t.Context(), nil, w, &stderr}, strings.Fields("run -o - --log rows"))
	if left, _ := os.ReadDir("."); status != exitUnable || stderr.Len() > 0 || len(left) > 0 {
		t.Errorf("status %d, %s, leaving %v", status, &stderr, left)
	}
}
