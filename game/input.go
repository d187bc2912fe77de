package game

import "github.com/dandyscope/dandyscope/game/internal/input"

type (
	// Buttons is the set of pad buttons held in an [Input].
	Buttons = input.Buttons
	// A Pointer is a finger in an [Input], in the field's 320×240 pixels.
	Pointer = input.Pointer
)

// The pad's buttons. Captures store their values.
const (
	ButtonUp    = input.Up
	ButtonDown  = input.Down
	ButtonLeft  = input.Left
	ButtonRight = input.Right
	ButtonFire  = input.Fire
	ButtonLaser = input.Laser
	ButtonBomb  = input.Bomb
	ButtonSlow  = input.Slow
	ButtonStart = input.Start
)
