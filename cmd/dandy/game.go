//go:build !js

package main

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/dandyscope/dandyscope/inspector"
	"github.com/dandyscope/dandyscope/inspector/harness"
)

// monkeyFrames is the minute for which the monkey plays unless a flag says otherwise.
const monkeyFrames = 3600

// gameArgument is the user's own game, in place of Dandy.
type gameArgument struct {
	Command []string `arg:"" optional:"" help:"Your game and its arguments, after --. No shell is involved. Without it, the game is Dandy."`
}

type hangFlag struct {
	Hang time.Duration `placeholder:"5s" help:"A frame that takes this long is a hang (default: 5s, or 30s without a line of log for a program that plays by itself)."`
}

// chanceFlags are for a game that may not do the same twice.
type chanceFlags struct {
	Runs  *int `group:"Your game" placeholder:"N" help:"How many pairs of runs to compare, for a race that is not always lost (default: 1, or 5 to shrink)."`
	NoWhy bool `group:"Your game" help:"Do not look for the cause of a divergence, as \"dandy why\" does."`
}

func (f chanceFlags) runs(otherwise int) (int, error) {
	runs := *cmp.Or(f.Runs, &otherwise)
	if runs < 1 {
		return 0, fmt.Errorf("--runs %d would compare nothing: give 1 or more", runs)
	}
	return runs, nil
}

// gameFlags say how two runs of the user's game are compared.
type gameFlags struct {
	gameArgument
	Reference string   `group:"Your game" placeholder:"'CMD'" help:"Side A, such as the sequential build. It is split into words as a shell would."`
	Ignore    []string `group:"Your game" sep:"none" placeholder:"GLOB" help:"Leave out fields, objects, events or object.field. May be repeated."`
	Only      []string `group:"Your game" sep:"none" placeholder:"GLOB" help:"Compare nothing else. May be repeated."`
	Tolerance string   `group:"Your game" placeholder:"1e-6|0.1%|4ulp" help:"How far apart numbers may be."`
	Key       string   `group:"Your game" placeholder:"COLUMN" help:"For a program that plays by itself: the column of its log that names objects."`
	FrameKey  string   `group:"Your game" placeholder:"COLUMN" help:"The same for the column that numbers frames."`
	Pattern   string   `group:"Your game" placeholder:"REGEXP" help:"The same for a log of any text, as in dandy diff."`
}

func (f *gameFlags) command(hang time.Duration) (c harness.Command, err error) {
	c = harness.Command{
		Args: f.Command, Hang: hang,
		Compare: inspector.CompareOptions{Ignore: f.Ignore, Only: f.Only, Tolerance: f.Tolerance},
		Read:    inspector.OpenOptions{Key: f.Key, FrameKey: f.FrameKey, Pattern: f.Pattern},
	}
	if f.Reference != "" {
		if c.Reference, err = shellquote.Split(f.Reference); err != nil || len(c.Reference) == 0 {
			return c, fmt.Errorf("--reference %.80q is not a command: %w", f.Reference, cmp.Or(err, errors.New("it is empty")))
		}
	}
	return c, nil
}

// refuseWithoutGame returns an error if any flag is set in some structs of flags for the user's game.
func refuseWithoutGame(flags ...any) error {
	if given := spellFlags(flags...); given != nil {
		return fmt.Errorf("%s is for your own game: give its command after --", given[0])
	}
	return nil
}

// refuseWithGame returns an error if any flag is set in some structs of Dandy's own flags.
func refuseWithGame(flags ...any) error {
	if given := spellFlags(flags...); given != nil {
		return fmt.Errorf("%s is a flag of the game Dandy, and means nothing to your own; your game's flags go after --", given[0])
	}
	return nil
}

// gameCase reads --input, --seed and --frames for the user's game.
func (f *recipeFlags) gameCase(con *console, c harness.Command) (harness.Case, harness.Controls, error) {
	var none harness.Controls
	dandys := *f
	dandys.Input, dandys.Seed, dandys.Frames = nil, nil, nil
	if err := refuseWithGame(dandys); err != nil {
		return harness.Case{}, none, err
	}
	seed, errSeed := wholeFlag("seed", f.Seed, 1, 0, 1<<31-1)
	frames, errFrames := wholeFlag("frames", f.Frames, 0, 1, harness.MaxFrames)
	source := *cmp.Or(f.Input, new(string))
	if c.Seed = uint32(seed); c.PlaysItself() {
		err := cmp.Or(errSeed, con.readReplay(&c, source))
		if f.Frames != nil {
			err = errors.New("this program plays by itself, so --frames cannot stop it")
		}
		return harness.Case{Setup: c}, none, err
	}
	if err := cmp.Or(errSeed, errFrames); err != nil {
		return harness.Case{}, none, err
	}
	controls, err := c.Controls(con.ctx)
	if err != nil {
		return harness.Case{}, none, err
	}
	var input []harness.Input
	switch source {
	case "", "monkey":
		input, err = controls.Monkey(uint64(seed), cmp.Or(frames, monkeyFrames))
	case "none":
		input = make([]harness.Input, cmp.Or(frames, monkeyFrames))
	default:
		var pad *harness.Capture
		if pad, err = con.readPad(source); err != nil {
			break
		} else if f.Seed != nil && c.Seed != pad.Seed {
			err = fmt.Errorf("--seed %d contradicts the capture, which has seed %d: leave the flag out", c.Seed, pad.Seed)
		}
		c.Seed, input = pad.Seed, make([]harness.Input, cmp.Or(frames, len(pad.Frames)))
		copy(input, pad.Frames)
	}
	return harness.Case{Setup: c, Input: input}, controls, err
}

func wholeFlag(name string, text *string, otherwise, least, most int) (int, error) {
	if text == nil {
		return otherwise, nil
	}
	n, err := strconv.Atoi(*text)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("--%s %.40q is out of range: give a whole number from %d to %d", name, *text, least, most)
	}
	return n, nil
}

// readPad reads a capture from a file, or from "pad:" and its bytes in base 64.
func (con *console) readPad(source string) (*harness.Capture, error) {
	var file []byte
	var err error
	if encoded, inline := strings.CutPrefix(source, "pad:"); inline {
		file, err = base64.RawURLEncoding.DecodeString(encoded)
	} else {
		file, err = con.readCapture(source)
	}
	var pad *harness.Capture
	if err == nil {
		pad, err = harness.ReadCapture(file)
	}
	if err == nil && len(pad.Frames) == 0 {
		err = errors.New("the capture holds no frames")
	}
	if err != nil {
		return nil, fmt.Errorf("--input %.60q is not monkey, none or a capture: %w", source, err)
	}
	return pad, nil
}

// readReplay reads the file for {input}, if one is named.
func (con *console) readReplay(c *harness.Command, path string) (err error) {
	if path == "" {
		return nil
	}
	if c.Replay, err = con.readCapture(path); err != nil {
		return fmt.Errorf("cannot read --input: %w", err)
	} else if len(c.Replay) > harness.MaxCaptureBytes {
		return fmt.Errorf("%s is too large for a replay, which is at most %d MB", path, harness.MaxCaptureBytes>>20)
	}
	c.ReplayName = path
	return nil
}

// arguments spells the flags and the command again, for a worker.
func (f *gameFlags) arguments() (args []string) {
	if len(f.Command) == 0 {
		return nil
	}
	return slices.Concat(spellFlags(*f), []string{"--"}, f.Command)
}
