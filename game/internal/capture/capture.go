// Package capture holds the input of a run in the game's own types. Package
// harness reads and writes the .pad files.
package capture

import (
	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/inspector/harness"
)

// A Capture is the input of a run, with what else decides how it plays.
type Capture struct {
	Rules  int // the version of the rules under which it was played
	Seed   uint32
	Stage  int // 0 is the title
	Frames []input.Frame
}

// Encode returns the capture as a .pad file.
func (c *Capture) Encode() []byte {
	file := harness.Capture{Rules: c.Rules, Seed: c.Seed, Level: c.Stage, Frames: Inputs(c.Frames)}
	return file.Encode()
}

// Decode reads a .pad file. Whether it can be played is for the caller to judge.
func Decode(file []byte) (*Capture, error) {
	c, err := harness.ReadCapture(file)
	if err != nil {
		return nil, err
	}
	return &Capture{Rules: c.Rules, Seed: c.Seed, Stage: c.Level, Frames: Frames(c.Frames)}, nil
}

// Input returns a frame's input as the harness has it.
func Input(f input.Frame) harness.Input {
	in := harness.Input{Buttons: uint32(f.Buttons)}
	for i, p := range f.Pointers {
		in.Pointers[i] = harness.Pointer(p)
	}
	return in
}

// Frame undoes [Input].
func Frame(in harness.Input) input.Frame {
	f := input.Frame{Buttons: input.Buttons(in.Buttons)}
	for i, p := range in.Pointers {
		f.Pointers[i] = input.Pointer(p)
	}
	return f
}

// Inputs is [Input] for a whole run.
func Inputs(frames []input.Frame) []harness.Input { return convert(frames, Input) }

// Frames is [Frame] for a whole run.
func Frames(inputs []harness.Input) []input.Frame { return convert(inputs, Frame) }

func convert[From, To any](list []From, one func(From) To) []To {
	out := make([]To, len(list))
	for i, item := range list {
		out[i] = one(item)
	}
	return out
}
