// Package input defines the one value through which anything outside reaches
// the simulation: a person, the bot, the monkey and a capture all produce a
// [Frame] per tick, and the rules read nothing else.
package input

import "strings"

// Buttons is the set of pad buttons held during a frame. The bit values are
// stored in captures.
type Buttons uint16

// The pad's buttons.
const (
	Up Buttons = 1 << iota
	Down
	Left
	Right
	Fire  // shoots; in a menu, chooses
	Laser // fires the laser; in a menu, goes back
	Bomb
	Slow  // halves the ship's speed
	Start // pauses and resumes; in a menu, chooses

	// AllButtons holds every button; other bits mean nothing.
	AllButtons = Start<<1 - 1
)

var buttonNames = [...]string{"up", "down", "left", "right", "fire", "laser", "bomb", "slow", "start"}

// Has reports whether any of the given buttons is in the set.
func (b Buttons) Has(buttons Buttons) bool { return b&buttons != 0 }

// String joins the buttons' names with "+", or is "none".
func (b Buttons) String() string {
	var held []string
	for i, name := range buttonNames {
		if b.Has(1 << i) {
			held = append(held, name)
		}
	}
	if held == nil {
		return "none"
	}
	return strings.Join(held, "+")
}

// MaxPointers is how many fingers can touch the screen at once.
const MaxPointers = 8

// A Pointer is a finger, or the mouse with its button. X and Y are in the
// field's 320×240 pixels and may lie outside it.
//
// A pointer that is up has no position: the simulation ignores X and Y, and a
// release happens where the pointer was last down. Producers leave them zero,
// so that equal input compares equal.
type Pointer struct {
	X, Y int16
	Down bool
}

// A Frame is the state of the pad and the pointers during one tick. It holds
// levels, not events: the simulation finds presses and releases by comparing
// it with the frame before. The zero Frame touches nothing.
type Frame struct {
	Buttons  Buttons
	Pointers [MaxPointers]Pointer
}
