// Package recipe names a run. A recipe is all that decides one, and has two
// written forms: an array of flags for "dandy run", and a text for links.
package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/cerium/scene"
	"github.com/dandyscope/dandyscope/game/internal/capture"
	"github.com/dandyscope/dandyscope/game/internal/clock"
	"github.com/dandyscope/dandyscope/game/internal/fault"
	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/inspector/harness"
	"github.com/dandyscope/dandyscope/spe"
)

// The engines.
const (
	Seq     = "seq"     // Super Dandy
	Task    = "task"    // Task Dandy on the emulated Cell
	Threads = "threads" // Task Dandy on real cores
)

// The built-in inputs.
const (
	Paper  = "paper"  // the capture of the paper's experiment
	Bot    = "bot"    // plays to the ending
	Monkey = "monkey" // random pointers and buttons
	Mixed  = "mixed"  // the bot and the monkey by turns
	None   = "none"   // touches nothing
)

// The ways to wire collisions.
const (
	Serial   = "serial"   // the paper's fix: all on one SPE
	Parallel = "parallel" // tested on every SPE, resolved in order
)

const (
	// DefaultSPEs is what a PlayStation 3 offers.
	DefaultSPEs = 6
	// MaxUptime is far past the point at which any of the clocks stops or wraps.
	MaxUptime = 100 * 365 * 24 * time.Hour
)

var (
	engines = []string{Task, Seq, Threads}
	inputs  = []string{Paper, Bot, Monkey, Mixed, None}
)

// A Recipe is all that decides a run. The package game documents its fields.
type Recipe struct {
	Engine        string
	Input         string
	Capture       *capture.Capture
	Seed          uint32
	Stage         int
	Frames        int
	SPEs          int
	Schedule      string
	Collisions    string
	Fault         string
	Clock         string
	Uptime        time.Duration
	Width, Height int
}

// Default returns the recipe of "dandy run" without flags.
func Default() Recipe {
	return Recipe{Engine: Task, Input: Paper, Seed: 1, SPEs: DefaultSPEs, Schedule: "0", Collisions: Serial, Clock: clock.Ticks.String()}
}

// WithCapture returns the recipe that replays c, from c's seed and stage.
func (r Recipe) WithCapture(c *capture.Capture) Recipe {
	r.Input, r.Capture, r.Seed, r.Stage = "", c, c.Seed, c.Stage
	return r
}

// WithoutInput returns the recipe with the default input, seed and stage.
func (r Recipe) WithoutInput() Recipe {
	plain := Default()
	r.Input, r.Capture, r.Seed, r.Stage = plain.Input, nil, plain.Seed, plain.Stage
	return r
}

// Reference returns the same run on the sequential engine, which has no tasks
// to schedule or to get wrong.
func (r Recipe) Reference() Recipe {
	plain := Default()
	r.Engine, r.SPEs, r.Schedule, r.Collisions = Seq, plain.SPEs, plain.Schedule, plain.Collisions
	if f, _ := fault.Find(r.Fault); f.Tasks != nil {
		r.Fault = ""
	}
	return r
}

// Start returns the stage in which the run begins, or 0 for the title.
func (r Recipe) Start() int {
	if _, stage, captured := r.captured(); captured {
		return stage
	}
	return r.Stage
}

// captured returns the seed and stage that the input dictates, if it does.
func (r Recipe) captured() (seed uint32, stage int, ok bool) {
	if r.Capture != nil {
		return r.Capture.Seed, r.Capture.Stage, true
	}
	return input.PaperSeed, input.PaperStage, r.Input == Paper
}

// Validate reports the first reason why the recipe cannot run.
func (r Recipe) Validate() error {
	_, errClock := clock.Parse(cmp.Or(r.Clock, clock.Ticks.String()))
	_, errSchedule := cerium.ParseSchedule(r.Schedule)
	return cmp.Or(
		oneOf("engine", r.Engine, engines),
		r.validateInput(),
		within("stage", r.Stage, 0, rules.Stages),
		within("frames", r.Frames, 0, harness.MaxFrames),
		within("spes", r.SPEs, 0, spe.MaxSPEs),
		errSchedule,
		oneOf("collisions", cmp.Or(r.Collisions, Serial), []string{Serial, Parallel}),
		r.validateFault(),
		errClock,
		within("uptime", r.Uptime, 0, MaxUptime),
		r.validateVideo(),
	)
}

func (r Recipe) validateInput() error {
	if r.Capture == nil {
		if err := oneOf("input", r.Input, inputs); err != nil {
			return err
		}
	} else if err := Playable(r.Capture); err != nil {
		return err
	} else if slices.Contains(inputs, r.Input) {
		return fmt.Errorf("the recipe has both a capture and --input %s", r.Input)
	}
	switch seed, stage, captured := r.captured(); {
	case captured && r.Seed != seed:
		return r.contradiction("seed", int64(r.Seed), int64(seed))
	case captured && r.Stage != 0 && r.Stage != stage:
		return r.contradiction("stage", int64(r.Stage), int64(stage))
	}
	return nil
}

func (r Recipe) contradiction(flag string, given, held int64) error {
	holds := fmt.Sprintf("has %s %d", flag, held)
	if flag == "stage" && held == 0 {
		holds = "starts at the title"
	}
	name := strings.TrimSpace("the capture " + r.Input)
	return fmt.Errorf("--%s %d contradicts %s, which %s: leave the flag out, or choose --input bot, monkey or none", flag, given, name, holds)
}

// validateFault lets the sequential engine ignore a fault of the tasks, so that
// one set of flags serves both sides of a comparison.
func (r Recipe) validateFault() error {
	f, err := fault.Find(r.Fault)
	if f.Tasks != nil && r.Collisions == Parallel {
		return fmt.Errorf("--fault %s is a mistake in the serial wiring: leave out --collisions parallel", r.Fault)
	}
	return err
}

func (r Recipe) validateVideo() error {
	if r.Width == 0 && r.Height == 0 || 0 < r.Width && r.Width <= scene.MaxWidth && 0 < r.Height && r.Height <= scene.MaxHeight {
		return nil
	}
	return fmt.Errorf("--video %dx%d is out of range: give a size from 1x1 to %dx%d", r.Width, r.Height, scene.MaxWidth, scene.MaxHeight)
}

// Playable reports why this build cannot replay a capture.
func Playable(c *capture.Capture) error {
	switch {
	case c.Rules > rules.Version:
		return fmt.Errorf("the capture was played under rules version %d and this build has version %d: upgrade Dandyscope", c.Rules, rules.Version)
	case c.Rules != rules.Version:
		return fmt.Errorf("the capture names rules version %d, which has never existed", c.Rules)
	case c.Stage > rules.Stages:
		return fmt.Errorf("the capture starts in stage %d and the game has %d", c.Stage, rules.Stages)
	case len(c.Frames) == 0:
		return errors.New("the capture holds no frames")
	}
	return nil
}

// ReadCapture decodes a .pad file that this build can replay.
func ReadCapture(file []byte) (*capture.Capture, error) {
	c, err := capture.Decode(file)
	if err != nil {
		return nil, err
	}
	if err := Playable(c); err != nil {
		return nil, err
	}
	return c, nil
}

func oneOf(flag, value string, choices []string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("unknown %s %.40q: choose one of %s", flag, value, strings.Join(choices, ", "))
}

func within[T int | time.Duration](flag string, value, least, most T) error {
	if value < least || value > most {
		return fmt.Errorf("--%s %v is out of range: give %v to %v", flag, value, least, most)
	}
	return nil
}
