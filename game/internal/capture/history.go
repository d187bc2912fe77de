package capture

import (
	"slices"

	"github.com/dandyscope/dandyscope/game/internal/input"
)

// A History gathers the input of a run as it is played. It keeps only changes,
// and branches share what they have in common, so that thousands of snapshots
// of one long game cost little more than the game. The zero History is empty.
type History struct {
	before  *History // what it branched from
	changes []change
	last    input.Frame
	frames  int
}

type change struct {
	at int
	to input.Frame
}

// Add appends one frame's input.
func (h *History) Add(in input.Frame) {
	if in != h.last {
		h.changes, h.last = append(h.changes, change{h.frames, in}), in
	}
	h.frames++
}

// Branch returns a history with the same past and a future of its own.
func (h *History) Branch() History {
	branch := History{before: h.before, last: h.last, frames: h.frames}
	if len(h.changes) > 0 {
		branch.before = &History{before: h.before, changes: slices.Clip(h.changes)}
	}
	return branch
}

// Frames returns the input of every frame.
func (h *History) Frames() []input.Frame {
	frames := make([]input.Frame, h.frames)
	end := len(frames)
	for part := h; part != nil; part = part.before {
		for _, c := range slices.Backward(part.changes) {
			for ; end > c.at; end-- {
				frames[end-1] = c.to
			}
		}
	}
	return frames
}
