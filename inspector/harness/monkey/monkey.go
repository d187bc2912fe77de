// Package monkey generates input for testing a game: up to eight fingers that
// tap, hold and drag at random, and a pad. It knows nothing of any one game.
// It yields levels, as a device does, so its input takes the same path through
// hit testing and event delivery as a person's, and can be captured likewise.
//
// A seed gives the same input on every platform. The method follows Kayac's
// DebugTapper for Unity.
package monkey

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

const (
	// MaxPointers is how many fingers a monkey has.
	MaxPointers = 8
	// MaxControls is one control for each bit of [Frame.Buttons].
	MaxControls = 32

	defaultRate = 60
	// maxRedraws bounds the search for a place to press on a screen that is nearly all excluded.
	maxRedraws = 16
)

// A Config describes a monkey. Only the screen's size is required.
type Config struct {
	Seed          uint64
	Width, Height int
	Rate          float64   // frames in a second; 0 is 60
	Pointers      int       // how many fingers follow the policy; 0 is all
	Policy        Policy    // nil is Random
	Script        []Cue     // played besides the policy and the pad
	Pad           []Control // nil leaves the buttons alone

	// Play and Rest are the seconds for which the monkey plays, and for which it
	// leaves the game to the pilot of [Monkey.Mix], by turns. With a zero Rest it
	// always plays; otherwise it begins by resting.
	Play, Rest LogNormal
}

// A Control is a button, or a stick of which one position is held at a time.
type Control struct {
	Choices    []uint32  // each press holds one of these sets of buttons
	Hold, Rest LogNormal // seconds held, and seconds between presses
}

// A Pointer is a finger during one frame. One that is up has no position.
type Pointer struct {
	X, Y int
	Down bool
}

// A Frame is the state of the pad and the fingers during one frame.
type Frame struct {
	Buttons  uint32
	Pointers [MaxPointers]Pointer
}

// An Exclusion reports whether a pixel is, at present, one that the monkey must
// not touch, such as a debug control. No gesture starts there, scripted or not,
// and one that would arrive there ends just before. A nil Exclusion allows all.
type Exclusion func(x, y int) bool

// A Monkey generates input frame by frame. A copy of the value is a snapshot:
// it goes on as the original would.
type Monkey struct {
	config   *Config // never written after New, so copies share it
	rand     Rand
	frame    int
	cue      int // the next in the script
	resting  bool
	turnEnds int
	strokes  [MaxPointers]stroke
	last     Frame
	controls [MaxControls]press
	scripted [MaxControls]int // for each button, the frame at which the script lets go
}

type press struct {
	buttons uint32
	ends    int
}

// New returns a monkey at frame 0.
func New(c Config) (Monkey, error) {
	if err := c.check(); err != nil {
		return Monkey{}, fmt.Errorf("monkey: %w", err)
	}
	c.Rate, c.Pointers = cmp.Or(c.Rate, defaultRate), cmp.Or(c.Pointers, MaxPointers)
	if c.Policy == nil {
		c.Policy = Random
	}
	c.Script = slices.SortedStableFunc(slices.Values(c.Script), func(a, b Cue) int { return cmp.Compare(a.Frame, b.Frame) })
	c.Pad = slices.Clone(c.Pad)
	m := Monkey{config: &c, rand: *NewRand(c.Seed)}
	for i := range c.Pad {
		c.Pad[i].Choices = slices.Clone(c.Pad[i].Choices)
		m.controls[i].ends = m.frames(c.Pad[i].Rest.Draw(&m.rand))
	}
	return m, nil
}

func (c *Config) check() error {
	switch {
	case c.Width <= 0 || c.Height <= 0:
		return fmt.Errorf("a screen of %d by %d has nowhere to touch", c.Width, c.Height)
	case c.Rate < 0 || math.IsNaN(c.Rate):
		return fmt.Errorf("a rate of %v frames a second is not possible", c.Rate)
	case c.Pointers < 0 || c.Pointers > MaxPointers:
		return fmt.Errorf("%d pointers asked for, and there are %d", c.Pointers, MaxPointers)
	case len(c.Pad) > MaxControls:
		return fmt.Errorf("the pad has %d controls and the limit is %d", len(c.Pad), MaxControls)
	case slices.ContainsFunc(c.Pad, func(c Control) bool { return len(c.Choices) == 0 }):
		return errors.New("a control of the pad has no choices")
	}
	for i, cue := range c.Script {
		if cue.Frame < 0 || cue.Pointer < 0 || cue.Pointer >= MaxPointers {
			return fmt.Errorf("cue %d is for pointer %d at frame %d, which does not exist", i, cue.Pointer, cue.Frame)
		}
	}
	return nil
}

// Reseed gives the monkey other luck from here on, so that copies of one
// snapshot explore different futures.
func (m *Monkey) Reseed(seed uint64) { m.rand = *NewRand(seed) }

// Next returns the input of the next frame.
func (m *Monkey) Next(excluded Exclusion) Frame { return m.Mix(0, excluded) }

// Mix is Next for a monkey that shares the game with a pilot, such as a bot.
// While the monkey rests, it starts no gesture and the pilot's buttons pass through.
func (m *Monkey) Mix(pilot uint32, excluded Exclusion) Frame {
	m.takeTurns()
	f := Frame{Buttons: m.pad()}
	if m.resting {
		f.Buttons = pilot
	}
	f.Buttons |= m.followScript()
	for i := range f.Pointers {
		f.Pointers[i] = m.pointer(i, excluded)
	}
	m.last = f
	m.frame++
	return f
}

func (m *Monkey) takeTurns() {
	if m.config.Rest.Median == 0 || m.frame < m.turnEnds {
		return
	}
	m.resting = !m.resting
	length := m.config.Play
	if m.resting {
		length = m.config.Rest
	}
	m.turnEnds = m.frame + m.frames(length.Draw(&m.rand))
}

func (m *Monkey) pad() (buttons uint32) {
	for i, control := range m.config.Pad {
		p := &m.controls[i]
		if m.frame >= p.ends {
			length := control.Rest
			if p.buttons == 0 {
				p.buttons, length = control.Choices[m.rand.IntN(len(control.Choices))], control.Hold
			} else {
				p.buttons = 0
			}
			p.ends = m.frame + m.frames(length.Draw(&m.rand))
		}
		buttons |= p.buttons
	}
	return buttons
}

// followScript starts the cues that are due and returns the buttons that cues hold.
func (m *Monkey) followScript() (buttons uint32) {
	script := m.config.Script
	if len(script) == 0 {
		return 0
	}
	for ; m.cue < len(script) && script[m.cue].Frame == m.frame; m.cue++ {
		cue := script[m.cue]
		frames := m.frames(cue.Gesture.Seconds)
		if cue.Buttons == 0 {
			m.strokes[cue.Pointer] = stroke{Gesture: cue.Gesture, frames: frames}
		}
		for bit, ends := range m.scripted {
			if cue.Buttons&(1<<bit) != 0 {
				m.scripted[bit] = max(ends, m.frame+frames)
			}
		}
	}
	for bit, ends := range m.scripted {
		if m.frame < ends {
			buttons |= 1 << bit
		}
	}
	return buttons
}

// cuedNext reports whether the script takes a pointer in the next frame.
func (m *Monkey) cuedNext(pointer int) bool {
	for _, cue := range m.config.Script[m.cue:] {
		if cue.Frame > m.frame+1 {
			break
		}
		if cue.Buttons == 0 && cue.Pointer == pointer {
			return true
		}
	}
	return false
}

// pointer moves one finger. It is up for a frame between two gestures, or the
// game would see one long drag.
func (m *Monkey) pointer(i int, excluded Exclusion) Pointer {
	c, s := m.config, &m.strokes[i]
	if m.cuedNext(i) {
		*s = stroke{}
		return Pointer{}
	}
	if s.done < s.frames {
		return m.touch(s, excluded)
	}
	if m.last.Pointers[i].Down || m.resting || i >= c.Pointers {
		return Pointer{}
	}
	for range maxRedraws {
		g, ok := c.Policy(Turn{m.frame, i, float64(c.Width), float64(c.Height), &m.rand})
		if !ok {
			break
		}
		*s = stroke{Gesture: g, frames: m.frames(g.Seconds)}
		if p := m.touch(s, excluded); p.Down {
			return p
		}
	}
	return Pointer{}
}

func (m *Monkey) touch(s *stroke, excluded Exclusion) Pointer {
	x, y := s.advance(m.config.Width, m.config.Height)
	if excluded != nil && excluded(x, y) {
		*s = stroke{}
		return Pointer{}
	}
	return Pointer{x, y, true}
}

// frames rounds a duration to whole frames, at least one.
func (m *Monkey) frames(seconds float64) int {
	const longest = 1 << 30 // fits an int everywhere, and outlasts any run
	if n := math.Round(seconds * m.config.Rate); n > 1 {
		return int(min(n, longest))
	}
	return 1
}
