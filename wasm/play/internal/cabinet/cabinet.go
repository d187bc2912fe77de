// Package cabinet is the play page without the browser: it paces a run, feeds it
// input, keeps its shadow in lockstep and says why it has stopped.
package cabinet

import (
	"errors"
	"fmt"
	"image"
	"io"
	"strings"
	"time"

	"github.com/dandyscope/dandyscope/game"
)

// The states of a run.
const (
	running = "running"
	held    = "held"   // paused by the page, which the game and its capture never see
	parted  = "parted" // the shadow differs
	broken  = "broken" // an invariant has failed, or the game has locked up
	ended   = "ended"  // the replay is over
	failed  = "failed"
)

// maxSpeed is the fastest replay, as a multiple of true speed.
const maxSpeed = 16

// A Host hears what happens during [Cabinet.Advance].
type Host interface {
	// Stopped says that the run has left the state "running" by itself.
	Stopped()
	// Effect starts a sound, at a volume from 0 to 1.
	Effect(name string, volume float64)
}

// A Cabinet holds one run at a time. Call [Cabinet.Configure] first.
type Cabinet struct {
	Latch Latch

	host            Host
	plan            plan
	session, shadow *game.Session
	monkey          *game.Monkey
	source          string
	state, detail   string
	warned          bool // the run has been broken once, which is enough
	played          bool // someone has given it input of their own
	runs            int  // begun so far
	partedAt        int  // the frame, in the state parted
	speed           int
	recording       io.Closer

	saved game.Input   // the player's options and scores
	stuck game.Buttons // directions that have been held since before the menu
	typed bool         // the last key went into a name

	pacer  pacer
	last   time.Time // of the last Advance
	stale  bool      // the picture is not of the current frame
	meters meters
}

// New returns a cabinet without a run.
func New(host Host) *Cabinet { return &Cabinet{host: host, speed: 1} }

// TakeOver hands the input of a replay to the player, from this frame on.
func (c *Cabinet) TakeOver() {
	c.source, c.plan.Player = you, you
	if c.state == ended || c.state == held {
		c.resume()
	}
}

// Hold pauses a running game, or resumes one that is paused or broken.
func (c *Cabinet) Hold(hold bool) {
	if hold && c.state == running {
		c.state = held
		c.flush()
	} else if !hold && (c.state == held || c.state == broken) {
		c.resume()
	}
}

// Held reports whether the game is paused by [Cabinet.Hold].
func (c *Cabinet) Held() bool { return c.state == held }

// Redraw makes the next [Cabinet.Advance] return a picture even if no frame is due.
func (c *Cabinet) Redraw() { c.stale = true }

func (c *Cabinet) resume() {
	c.state, c.detail, c.last, c.meters.since = running, "", time.Time{}, time.Time{}
	c.Latch.Settle()
}

// SetSpeed sets how many times faster than life a replay runs.
func (c *Cabinet) SetSpeed(factor int) { c.speed = min(max(1, factor), maxSpeed) }

// Advance plays the frames that are due at now, with a gamepad's buttons added
// to the latch's. It returns the picture if that has changed, and else nil.
func (c *Cabinet) Advance(now time.Time, gamepad game.Buttons) (picture *image.RGBA) {
	// A planted fault may do anything, and the capture that led to it must survive.
	defer func() {
		if cause := recover(); cause != nil {
			c.stop(failed, fmt.Sprint(cause))
		}
	}()
	if c.state == running {
		c.play(c.due(now), gamepad)
	}
	if !c.stale {
		return nil
	}
	c.stale = false
	began := time.Now()
	picture, err := c.session.Image()
	if err != nil {
		c.stop(failed, err.Error())
		return nil
	}
	c.meters.drawn(now, time.Since(began), c.session)
	return picture
}

func (c *Cabinet) due(now time.Time) int {
	steps := 1
	if !c.last.IsZero() {
		steps = c.pacer.steps(now.Sub(c.last))
	}
	if c.last = now; c.source != you {
		steps *= c.speed
	}
	return steps
}

func (c *Cabinet) play(steps int, gamepad game.Buttons) {
	for ; steps > 0 && c.state == running; steps-- {
		began := time.Now()
		err := c.step(gamepad)
		c.meters.stepped(time.Since(began))
		switch {
		case errors.Is(err, io.EOF):
			c.stop(ended, "")
			return
		case err != nil:
			c.stop(failed, err.Error())
			return
		}
		c.stale = true
		c.startEffects()
		if c.session.Frame()%flushFrames == 0 {
			c.flush()
		}
		c.check()
	}
}

func (c *Cabinet) check() {
	if c.shadow != nil {
		if m, err := c.session.Lead(c.shadow); err != nil {
			c.stop(failed, err.Error())
			return
		} else if m != nil {
			c.partedAt = c.session.Frame() - 1
			c.stop(parted, c.describe(m))
			return
		}
	}
	if err := c.session.Check(); err != nil && !c.warned {
		c.warned = true
		c.stop(broken, err.Error())
	}
}

func (c *Cabinet) step(gamepad game.Buttons) error {
	in := c.Latch.Next()
	in.Buttons |= gamepad
	if c.source != you {
		return c.session.Step()
	}
	return c.playOwn(in)
}

// withMonkey adds the monkey's buttons, and its fingers where the player has none.
func (c *Cabinet) withMonkey(in game.Input) game.Input {
	generated := c.monkey.Next(c.session)
	in.Buttons |= generated.Buttons
	for slot, p := range generated.Pointers {
		if !in.Pointers[slot].Down {
			in.Pointers[slot] = p
		}
	}
	return in
}

func (c *Cabinet) startEffects() {
	if c.source == you || c.speed == 1 {
		audio := c.session.Audio()
		for _, name := range audio.Effects {
			c.host.Effect(name, audio.EffectVolume)
		}
	}
}

func (c *Cabinet) stop(state, detail string) {
	c.state, c.detail = state, detail
	c.flush()
	c.host.Stopped()
}

func (c *Cabinet) describe(m *game.Mismatch) string {
	own, other := "Task Dandy", "Super Dandy"
	if c.plan.Engine == "seq" {
		own, other = other, own
	}
	subject := m.Object
	if m.Event != "" {
		subject = strings.TrimSpace("the event " + m.Event + " " + m.Object)
	}
	switch {
	case m.B == "":
		return fmt.Sprintf("%s has %s, and %s does not.", own, subject, other)
	case m.A == "":
		return fmt.Sprintf("%s has %s, and %s does not.", other, subject, own)
	case m.Event != "":
		return fmt.Sprintf("In %s, %s is %s on %s and %s on %s.", subject, m.Field, m.A, own, m.B, other)
	case m.Object == "":
		return fmt.Sprintf("The %s is %s on %s and %s on %s.", m.Field, m.A, own, m.B, other)
	default:
		return fmt.Sprintf("%s has %s %s on %s and %s on %s.", m.Object, m.Field, m.A, own, m.B, other)
	}
}
