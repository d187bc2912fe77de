//go:build linux && amd64

package main

import (
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/inspector"
)

// zoneGame logs an hour in local time, and one that no setting moves.
const zoneGame = `echo "{\"step\":3,\"object\":\"sun\",\"hour\":\"$(date -d @0 +%H)h\",\"utc\":\"$(date -u -d @0 +%H)h\"}"`

// typed splits a command line as a shell does, and drops the word "dandy".
func typed(t *testing.T, line string) []string {
	out, err := exec.Command("sh", "-c", `printf '%s\0' `+line).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")[1:]
}

func TestWhyGivesCommandsThatShowAndRepeatTheCause(t *testing.T) {
	got := dandy(t, "why", "--json", "--out", filepath.Join(t.TempDir(), "it's here"), "--frame-key", "step", "--", "sh", "-c", zoneGame)
	var report inspector.WhyReport
	if err := json.Unmarshal([]byte(got.stdout), &report); err != nil || got.status != exitFound || report.Verdict != inspector.Fragile || len(report.Causes) != 1 {
		t.Fatalf("%v %+v", err, got)
	}
	cause := report.Causes[0]
	if cause.Class != "time-zone" || cause.First.Field != "hour" {
		t.Errorf("%+v", cause)
	}

	s := inBackground(t, nil, append(typed(t, cause.Open), "--no-browser")...)
	_, fragment, _ := strings.Cut(s.line(), "#")
	keys, _ := url.ParseQuery(fragment)
	var failure struct {
		Kind  string
		Frame int
		Cause struct{ Class, Proof, Cure string }
	}
	if err := json.Unmarshal([]byte(keys.Get("failure")), &failure); err != nil || keys.Get("frame-key") != "step" ||
		failure.Kind != "divergence" || failure.Frame != 3 || failure.Cause.Class != cause.Class || failure.Cause.Proof != "confirmed" || failure.Cause.Cure == "" {
		t.Errorf("%v in %s", err, fragment)
	}
	s.interrupt()
}

func TestWhyFindsNothingInWhatIsIgnored(t *testing.T) {
	if got := dandy(t, "why", "--frame-key", "step", "--ignore", "hour", "--", "sh", "-c", zoneGame); got.status != exitFine || !strings.HasPrefix(got.stdout, "Equal") {
		t.Errorf("%+v", got)
	}
}

func TestOpenRefusesAFailureThatItCannotShow(t *testing.T) {
	log, path := savedLog(t, `{"frame":0,"x":1}`), filepath.Join(t.TempDir(), "cause.json")
	for text, want := range map[string]string{"{": "not a JSON object", "[]": "not a JSON object", "{}": "no summary", strings.Repeat(" ", 20<<10): "longer than"} {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if got := dandy(t, "open", log, "--no-browser", "--failure", path); got.status != exitUnable || !strings.Contains(got.stderr, want) || !strings.Contains(got.stderr, path) {
			t.Errorf("%+v", got)
		}
	}
}
