// Package bot plays the game as a person could: it sees the world and presses
// buttons. It reckons in integers, so its play is the same on every machine.
package bot

import (
	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/random"
	"github.com/dandyscope/dandyscope/game/internal/rules"
)

// A Bot is a plain value: a copy taken with a world's plays on alike.
type Bot struct {
	whims   random.Source // its own, so that it takes none of the game's draws
	held    input.Buttons
	frames  int32
	station point // where it likes to be: beside its mark by x, and at the height y
}

// New returns a bot whose habits follow from the seed.
func New(seed uint32) Bot {
	// The constant keeps the bot's numbers apart from those of a game with the same seed.
	return Bot{whims: random.New(seed ^ 0x5bd1e995)}
}

const (
	thinkEvery = 3   // frames between decisions
	whimEvery  = 120 // frames between changes of station
	readFrames = 30  // spent on a menu before each press
	clearTicks = 150 // spent on the bonuses of a cleared stage
)

// Next returns the input for the frame that follows the given world.
func (b *Bot) Next(w *rules.World) input.Frame {
	if b.frames%whimEvery == 0 {
		b.station = point{(b.whims.Next()%13 - 6) * unit, (188 + b.whims.Next()%28) * unit}
	}
	switch {
	case w.Scene != rules.ScenePlay:
		b.held = 0
		if b.frames%readFrames == readFrames-1 {
			b.held = menuButton(w)
		}
	case !w.Ship.Alive():
		b.held = 0
	case b.frames%thinkEvery == 0:
		b.held = b.fly(w)
	}
	b.frames++
	return input.Frame{Buttons: b.held}
}

// menuButton returns the press that leads toward play, from whichever scene
// and focus a person or the monkey left the game in.
func menuButton(w *rules.World) input.Buttons {
	switch w.Scene {
	case rules.SceneTitle, rules.SceneContinue:
		if w.UI.Focus != w.Screen().FirstFocus() {
			return input.Up
		}
	case rules.SceneOptions, rules.ScenePause:
		return input.Laser
	case rules.SceneClear:
		if w.SceneTicks < clearTicks {
			return 0
		}
	case rules.SceneEnding, rules.SceneGameOver:
		return 0
	case rules.SceneName:
		// Any three letters take the focus to the last widget, which ends the entry.
		if screen := w.Screen(); w.UI.Focus == screen[len(screen)-2].ID {
			return input.Right
		}
	default:
	}
	return input.Fire
}
