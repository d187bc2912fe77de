//go:build !js

package harness

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A cave is a small game with one mistake, or none.
type cave struct {
	mistake string
	caveState
}

type caveState struct {
	X, Gold, Steps int
	Held           uint32
	Bats           [3]struct{ HP int }
}

const caveLeft, caveRight, caveDig = 0, 1, 2

var digsOutside int

func openCave(mistake string) func(uint64) *cave {
	return func(seed uint64) *cave {
		digsOutside = 0
		return &cave{mistake, caveState{X: int(seed % 3)}}
	}
}

func (c *cave) State() any         { return &c.caveState }
func (c *cave) Snapshot() any      { return c.caveState }
func (c *cave) Restore(s any)      { c.caveState = s.(caveState) }
func (c *cave) Controls() Controls { return Controls{Buttons: []string{"left", "right", "dig"}} }

func (c *cave) Step(in Input) error {
	pressed, before := Input{Buttons: in.Buttons &^ c.Held}, Input{Buttons: c.Held}
	c.Held, c.Steps = in.Buttons, c.Steps+1
	if in.Held(caveRight) {
		c.X++
	}
	if !pressed.Held(caveDig) {
		return nil
	}
	digsOutside++
	c.Gold++
	switch rare := before.Held(caveLeft); {
	case c.mistake == "global" || c.mistake == "outside":
		c.Gold = digsOutside
	case c.mistake == "chance" && rare && rand.IntN(6) == 0:
		c.Bats[1].HP--
	case c.mistake == "crash" && rare:
		c.Bats[c.Gold+len(c.Bats)].HP++
	case c.mistake == "hang" && rare:
		time.Sleep(time.Hour)
	case c.mistake == "invariant" && c.X > 20:
		return fmt.Errorf("dug at %d, outside the cave", c.X)
	}
	return nil
}

// A spy stands for a test that is expected to fail.
type spy struct {
	*testing.T
	failed string
}

func (s *spy) Fatalf(format string, args ...any) { s.failed = fmt.Sprintf(format, args...) }

func failureOf[G Game](t *testing.T, open func(uint64) G, o TestOptions) string {
	s := &spy{T: t}
	Test(s, open, o)
	return s.failed
}

// inScratch keeps a test's captures and traces out of the way.
func inScratch(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	t.Chdir(t.TempDir())
}

func TestAGoGameFailsWithItsFrameItsFieldAndASmallCaptureThatStays(t *testing.T) {
	for mistake, want := range map[string]string{
		"chance":    `(?s)^divergence in frame \d+\nDiverged at frame \d+: Bats\.1\.HP is -?\d+ in A`,
		"outside":   `(?s)^rollback in frame 0\n.*Gold is 1 in A and 2 in B.*1 frame: dig at 0`,
		"crash":     `(?s)^crash in frame 1\n.*crashes in harness\.\(\*cave\)\.Step: panic: .*out of range.*2 frames: left at 0, dig at 1\n`,
		"invariant": `(?s)^invariant in frame 19\n.*dug at 21, outside the cave.*20 frames: right at 0, right\+dig at 19\n`,
		"hang":      `(?s)^hang in frame 1\n.*2 frames: left at 0, dig at 1\n`,
	} {
		t.Run(mistake, func(t *testing.T) {
			o := TestOptions{Frames: 600, Hang: time.Second, Shrink: time.Minute}
			if os.Getenv(serveVariable) == "" {
				inScratch(t)
			}
			got := failureOf(t, openCave(mistake), o)
			if !regexp.MustCompile(want).MatchString(got) {
				t.Fatal(got)
			}
			if named := failureInLink(t, got); !strings.HasPrefix(got, named.Kind+" in frame "+fmt.Sprint(named.Frame)) {
				t.Errorf("the link names %+v", named)
			}
			saved, _ := filepath.Glob("testdata/*/*.pad")
			o.Frames, o.Runs = 1, 1
			if again := failureOf(t, openCave(mistake), o); len(saved) != 1 || !strings.Contains(again, "The capture "+saved[0]+" fails") {
				t.Errorf("saved %q, and then: %s", saved, again)
			}
			if mended := failureOf(t, openCave(""), o); mended != "" {
				t.Errorf("once it is mended: %s", mended)
			}
		})
	}
}

func failureInLink(t *testing.T, text string) (f Failure) {
	t.Helper()
	_, encoded, _ := strings.Cut(text, "&b=data:")
	file, errLink := base64.RawURLEncoding.DecodeString(encoded)
	opened, errTrace := trace.Open(file)
	if err := errors.Join(errLink, errTrace); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	if err := json.Unmarshal([]byte(opened.Header().Meta["failure"]), &f); err != nil {
		t.Fatal(err)
	}
	return f
}

// twoMethods hides all else of a game.
type twoMethods struct{ Game }

func TestASoundGamePassesEvenWithGlobalVariables(t *testing.T) {
	inScratch(t)
	Test(t, openCave(""), TestOptions{Runs: 2})
	Test(t, func(seed uint64) Game { return twoMethods{openCave("global")(seed)} }, TestOptions{Runs: 2})
}

func TestAGameThatDoesNotRepeatIsNeverBlamedOnItsSnapshot(t *testing.T) {
	input := []Input{{Buttons: 1 << caveLeft}, {Buttons: 1 << caveDig}}
	setup := goSetup{open: func(seed uint64) Game { return openCave("chance")(seed) }, hang: time.Minute}
	firstSeen := 0
	for range 150 {
		r, err := Verify(t.Context(), Case{Setup: setup, Input: input}, Options{})
		if err != nil || r.Failure != nil && r.Failure.Kind != Divergence {
			t.Fatal(r.Failure, err)
		}
		if r.Failure != nil && r.RolledBack {
			firstSeen++
		}
	}
	if firstSeen == 0 {
		t.Error("it never showed first under rollback")
	}
}

type showing struct{ state func() any }

func (showing) Step(Input) error { return nil }
func (s showing) State() any     { return s.state() }

func TestNoDifferenceOfStateGoesUnseen(t *testing.T) {
	type node struct{ HP int }
	for name, states := range map[string][2]any{
		"a key that one side lacks":     {map[string]int{"a": 1}, map[string]int{"a": 1, "b": 1}},
		"an object that one side lacks": {struct{ L []node }{[]node{{1}}}, struct{ L []node }{[]node{{1}, {1}}}},
		"behind a pointer":              {&struct{ P *node }{&node{1}}, &struct{ P *node }{&node{2}}},
		"a bare number":                 {1, 2},
		"a field called input":          {struct{ Input int }{1}, struct{ Input int }{2}},
	} {
		opened := 0
		setup := goSetup{hang: time.Minute, open: func(uint64) Game {
			side := opened % 2
			opened++
			return showing{func() any { return states[side] }}
		}}
		r, err := Verify(t.Context(), Case{Setup: setup, Input: make([]Input, 3)}, Options{})
		if err != nil || r.Failure == nil || r.Failure.Kind != Divergence || r.Failure.Frame != 0 {
			t.Errorf("%s: %+v, %v", name, r, err)
		}
	}
}

func TestAGameWithoutStateIsRefused(t *testing.T) {
	for _, state := range []any{nil, struct{}{}} {
		got := failureOf(t, func(uint64) Game { return showing{func() any { return state }} }, TestOptions{Frames: 5})
		if !strings.Contains(got, "showed no state") {
			t.Errorf("%#v: %q", state, got)
		}
	}
}

func TestFieldsAreDealtToObjectsByTheirNames(t *testing.T) {
	for name, want := range map[string][2]string{
		"Score":             {"", "Score"},
		"Ship.Pos.X":        {"Ship", "Pos.X"},
		"Level.Rocks.3.P.X": {"Level.Rocks.3", "P.X"},
		"Heights.3":         {"Heights", "3"},
		"type(Shapes.2)":    {"", "type(Shapes.2)"},
	} {
		if object, field := splitName(name); object != want[0] || field != want[1] {
			t.Errorf("%s is %q of %q", name, field, object)
		}
	}
}

type swarm struct {
	Bodies []struct {
		X, Y, VX, VY float32
		HP           int
	}
}

func (s *swarm) State() any { return s }

func (s *swarm) Step(in Input) error {
	for i := range s.Bodies {
		s.Bodies[i].X += float32(i) + float32(in.Buttons)
	}
	return nil
}

// BenchmarkGoGame gives the whole cost of a compared frame, both sides included, for each object.
func BenchmarkGoGame(b *testing.B) {
	for _, objects := range []int{10, 1000} {
		b.Run(fmt.Sprint(objects, " objects"), func(b *testing.B) {
			input, _ := Controls{}.Monkey(1, 3600)
			setup := goSetup{hang: time.Minute, open: func(uint64) Game {
				s := new(swarm)
				s.Bodies = append(s.Bodies, make([]struct {
					X, Y, VX, VY float32
					HP           int
				}, objects)...)
				return s
			}}
			for b.Loop() {
				if r, err := Verify(b.Context(), Case{Setup: setup, Input: input}, Options{}); err != nil || r.Frames != len(input) {
					b.Fatal(r, err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*objects*len(input)), "ns/object")
		})
	}
}
