package cabinet

import (
	"encoding/json"
	"strings"

	"github.com/dandyscope/dandyscope/game"
)

const directions = game.ButtonUp | game.ButtonDown | game.ButtonLeft | game.ButtonRight

// typingFinger is the pointer with which the keyboard taps the game's own keys.
const typingFinger = len(game.Input{}.Pointers) - 1

// Remember gives the options and scores, as [Status] last had them, with which the player's next run begins.
func (c *Cabinet) Remember(saved string) {
	c.saved = game.Input{}
	_ = json.Unmarshal([]byte(saved), &c.saved) // what is damaged counts as nothing saved
}

func (c *Cabinet) savedText() string {
	if c.saved == (game.Input{}) {
		return ""
	}
	text, _ := json.Marshal(c.saved) // numbers always encode
	return string(text)
}

// playOwn plays a frame of the player's. What they saved goes first, and what they change is saved.
func (c *Cabinet) playOwn(in game.Input) error {
	before := c.session.Saved()
	if c.session.Frame() == 0 {
		if saved := game.UpdateSaved(c.saved, before, before); saved != before {
			return c.session.Play(saved)
		}
	}
	// A direction that is still held from play would move the focus of the menu that interrupts it.
	if c.session.InMenu() {
		c.stuck &= in.Buttons
		in.Buttons &^= c.stuck
	} else {
		c.stuck = in.Buttons & directions
	}
	if c.monkey != nil {
		in = c.withMonkey(in)
	}
	c.played = c.played || in != game.Input{}
	err := c.session.Play(in)
	if after := c.session.Saved(); after != before && c.monkey == nil {
		c.saved = game.UpdateSaved(c.saved, before, after)
	}
	return err
}

// Type takes a key, as a browser names it, while the game asks for a name. It reports whether
// it did. The key becomes a tap on the game's keyboard, so the capture holds it like any other.
func (c *Cabinet) Type(key string) bool {
	widget := "key-" + strings.ToLower(key)
	switch {
	case key == "Backspace":
		widget = "erase"
	case key == "Enter" && c.typed:
		widget = "done"
	}
	finger, ok := c.session.Button("name." + widget)
	if c.typed = ok && c.source == you && c.state == running; c.typed {
		c.Latch.Pointer(typingFinger, finger)
		c.Latch.Pointer(typingFinger, game.Pointer{})
	}
	return c.typed
}
