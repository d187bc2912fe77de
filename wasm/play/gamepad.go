//go:build js && wasm

package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/dandyscope/dandyscope/game"
)

// tilt is how far a stick must lean: past a worn stick's rest, and short of a diagonal's 0.7.
const tilt = 0.4

var standardButtons = []struct {
	from ebiten.StandardGamepadButton
	to   game.Buttons
}{
	{ebiten.StandardGamepadButtonLeftTop, game.ButtonUp},
	{ebiten.StandardGamepadButtonLeftBottom, game.ButtonDown},
	{ebiten.StandardGamepadButtonLeftLeft, game.ButtonLeft},
	{ebiten.StandardGamepadButtonLeftRight, game.ButtonRight},
	{ebiten.StandardGamepadButtonRightBottom, game.ButtonFire},
	{ebiten.StandardGamepadButtonRightRight, game.ButtonLaser},
	{ebiten.StandardGamepadButtonRightLeft, game.ButtonBomb},
	{ebiten.StandardGamepadButtonRightTop, game.ButtonBomb},
	{ebiten.StandardGamepadButtonFrontTopLeft, game.ButtonSlow},
	{ebiten.StandardGamepadButtonFrontTopRight, game.ButtonSlow},
	{ebiten.StandardGamepadButtonFrontBottomLeft, game.ButtonLaser},
	{ebiten.StandardGamepadButtonFrontBottomRight, game.ButtonFire},
	{ebiten.StandardGamepadButtonCenterRight, game.ButtonStart},
}

// plainButtons go by number on a gamepad whose layout the browser does not know.
var plainButtons = []game.Buttons{
	0: game.ButtonFire, 1: game.ButtonLaser, 2: game.ButtonBomb, 3: game.ButtonBomb,
	4: game.ButtonSlow, 5: game.ButtonSlow, 7: game.ButtonStart, 9: game.ButtonStart,
}

// readGamepads returns what is held on any of them.
func (s *screen) readGamepads() (held game.Buttons) {
	hold := func(b game.Buttons, pressed bool) {
		if pressed {
			held |= b
		}
	}
	s.gamepads = ebiten.AppendGamepadIDs(s.gamepads[:0])
	for _, id := range s.gamepads {
		if ebiten.IsStandardGamepadLayoutAvailable(id) {
			for _, b := range standardButtons {
				hold(b.to, ebiten.IsStandardGamepadButtonPressed(id, b.from))
			}
		} else {
			for i, b := range plainButtons {
				hold(b, ebiten.IsGamepadButtonPressed(id, ebiten.GamepadButton(i)))
			}
		}
		x, y := ebiten.GamepadAxisValue(id, 0), ebiten.GamepadAxisValue(id, 1)
		hold(game.ButtonLeft, x < -tilt)
		hold(game.ButtonRight, x > tilt)
		hold(game.ButtonUp, y < -tilt)
		hold(game.ButtonDown, y > tilt)
	}
	return held
}
