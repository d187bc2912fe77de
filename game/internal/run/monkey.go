package run

import (
	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/ui"
	"github.com/dandyscope/dandyscope/inspector/harness/monkey"
)

// A Monkey is the generator set up for Dandy's screen and pad. A copy of it is a snapshot.
type Monkey struct{ generator monkey.Monkey }

func control(hold, rest float64, choices ...input.Buttons) monkey.Control {
	const sigma = 0.4 // two presses in three are within a factor of 2.5 of the median
	c := monkey.Control{Hold: monkey.LogNormal{Median: hold, Sigma: sigma}, Rest: monkey.LogNormal{Median: rest, Sigma: sigma}}
	for _, buttons := range choices {
		c.Choices = append(c.Choices, uint32(buttons))
	}
	return c
}

// monkeyPad gives the median seconds for which each control is held and left
// alone. It shoots most of the time, and pauses seldom enough to get somewhere.
var monkeyPad = []monkey.Control{
	control(0.3, 0.1, input.Left, input.Right),
	control(0.2, 0.3, input.Up, input.Down),
	control(0.6, 0.1, input.Fire),
	control(0.4, 3, input.Laser),
	control(0.1, 10, input.Bomb),
	control(0.3, 3, input.Slow),
	control(0.1, 15, input.Start),
}

// NewMonkey returns a monkey that plays alone.
func NewMonkey(seed uint64) Monkey { return newMonkey(monkey.Config{Seed: seed}) }

// NewMixingMonkey returns a monkey that leaves most of the play to a pilot.
func NewMixingMonkey(seed uint64) Monkey {
	return newMonkey(monkey.Config{
		Seed: seed,
		Play: monkey.LogNormal{Median: 0.5, Sigma: 0.3},
		Rest: monkey.LogNormal{Median: 6, Sigma: 0.3},
	})
}

func newMonkey(c monkey.Config) Monkey {
	c.Width, c.Height, c.Pad = rules.Width, rules.Height, monkeyPad
	generator, err := monkey.New(c)
	if err != nil {
		panic(err) // all but the seed is constant
	}
	return Monkey{generator}
}

// Next returns the input for w's next frame. The pilot's buttons pass through
// while a mixing monkey rests. No event reaches a debug control.
func (m *Monkey) Next(w *rules.World, pilot input.Buttons) input.Frame {
	screen, widgets := w.Screen(), rules.Widgets()
	f := m.generator.Mix(uint32(pilot), func(x, y int) bool { return widgets[screen.Hit(x, y)].Debug })
	in := input.Frame{Buttons: input.Buttons(f.Buttons)}
	for i, p := range f.Pointers {
		in.Pointers[i] = input.Pointer{X: int16(p.X), Y: int16(p.Y), Down: p.Down}
	}
	if w.UI.Focus != ui.None && widgets[w.UI.Focus].Debug {
		in.Buttons &= input.Up | input.Down // which only move the focus on
	}
	return in
}
