package recipe

import (
	"io/fs"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/dandyscope/dandyscope/game/internal/capture"
	"github.com/dandyscope/dandyscope/game/internal/input"
)

var played = &capture.Capture{Rules: 1, Seed: 7, Stage: 3, Frames: []input.Frame{{}, {Buttons: input.Fire}}}

func readFile(path string) ([]byte, error) {
	switch path {
	case "my run.pad", "-":
		return played.Encode(), nil
	case "future.pad":
		return (&capture.Capture{Rules: 99}).Encode(), nil
	case "notes.txt":
		return []byte("hello"), nil
	}
	return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
}

func everySetting() Recipe {
	return Recipe{
		Engine: Threads, Input: Bot, Seed: 4000000000, Stage: 2, Frames: 99, SPEs: 0, Schedule: "pct=17,exact", Collisions: Parallel,
		Fault: "dead-target", Clock: "float32-spu", Uptime: 5*time.Hour + time.Millisecond, Width: 640, Height: 480,
	}
}

func TestARecipeComesBackFromItsFlagsAndItsText(t *testing.T) {
	linkSafe := regexp.MustCompile(`^[A-Za-z0-9~._,:/@-]+$`)
	for _, want := range []Recipe{Default(), everySetting(), everySetting().Reference(), everySetting().WithCapture(played)} {
		if got, err := ParseFlags(want.Flags(), nil); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q reads as %+v, error %v", want.Flags(), got, err)
		}
		if got, err := ParseText(want.Text()); err != nil || !reflect.DeepEqual(got, want) || !linkSafe.MatchString(want.Text()) {
			t.Errorf("%q reads as %+v, error %v", want.Text(), got, err)
		}
	}
}

func TestLinksOfVersionOneStillRead(t *testing.T) {
	const text = "engine.threads~input.bot~seed.4000000000~stage.2~frames.99~spes.0~schedule.pct_3d17,exact~collisions.parallel" +
		"~fault.dead-target~clock.float32_2dspu~uptime.5h0.001s~video.640x480"
	if got, err := ParseText(text); err != nil || got != everySetting() {
		t.Errorf("%+v, error %v", got, err)
	}
}

func TestACaptureBringsItsSeedAndStage(t *testing.T) {
	for path, inputFlag := range map[string]string{"my run.pad": "my run.pad", "-": inlinePrefix} {
		r, err := ParseFlags([]string{"--input", path, "--seed=7"}, readFile)
		if err != nil || r.Seed != 7 || r.Start() != 3 || !strings.HasPrefix(r.Flags()[3], inputFlag) {
			t.Fatalf("%+v, error %v", r, err)
		}
		if linked, err := ParseText(r.Text()); err != nil || !reflect.DeepEqual(linked.Capture, played) {
			t.Errorf("its link lost the capture: %v", err)
		}
	}
}

func TestUptimeIsReadAndWrittenAsPeopleSayIt(t *testing.T) {
	for given, want := range map[string]string{"5h": "5h", "90s": "1m30s", "6d": "144h", "1.5d10m": "36h10m", "3601s": "1h1s", "0": "0s"} {
		if r, err := ParseFlags([]string{"--uptime", given}, nil); err != nil || r.uptimeText() != want {
			t.Errorf("%s is %s, error %v; want %s", given, r.uptimeText(), err, want)
		}
	}
}

func TestABadRecipeIsRefusedWithItsCause(t *testing.T) {
	for args, want := range map[string]string{
		"--engine gpu":                 "choose one of task, seq, threads",
		"--spes 9":                     "0 to 8",
		"--spes six":                   "whole number",
		"--fault typo":                 "one of stale-bullets",
		"--schedule soon":              "schedule term",
		"--seed -1":                    "0 to 4294967295",
		"--input bot --stage 6":        "0 to 5",
		"--frames 0":                   "run nothing",
		"--frames 99999999":            "out of range",
		"--clock sundial":              "unknown clock",
		"--uptime 5":                   "such as 90s",
		"--uptime -5h":                 "out of range",
		"--uptime 1e30d":               "the limit is",
		"--video 4000x10":              "1920x1080",
		"--video big":                  "640x480",
		"--stage 2":                    "contradicts the capture paper, which has stage 1",
		"--seed 2":                     "contradicts the capture paper, which has seed 1",
		"--input - --stage 0":          "which has stage 3",
		"--input - --seed 1":           "which has seed 7",
		"--input bto":                  "one of paper, bot",
		"--input notes.txt":            "notes.txt: not a .pad capture",
		"--input future.pad":           "upgrade",
		"--input pad:***":              "damaged",
		"--colour red":                 `no setting "colour"`,
		"--spes":                       "needs a value",
		"bot":                          "not one",
		"--input none --collisions no": "serial, parallel",
	} {
		if _, err := ParseFlags(strings.Fields(args), readFile); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
}

func FuzzParseText(f *testing.F) {
	f.Add(everySetting().WithCapture(played).Text())
	f.Add("input./etc/passwd~_")
	f.Fuzz(func(t *testing.T, text string) {
		r, err := ParseText(text)
		if err != nil {
			return
		}
		if again, err := ParseText(r.Text()); err != nil || again.Text() != r.Text() {
			t.Errorf("%q does not read back: %v", r.Text(), err)
		}
	})
}
