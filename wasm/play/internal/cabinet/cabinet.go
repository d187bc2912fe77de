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
	speed           int
	recording       io.Closer

	pacer  pacer
	last   time.Time // of the last Advance
	stale  bool      // the picture is not of the current frame
	meters meters
}

// New returns a cabinet without a run.
func New(host Host) *Cabinet { return &Cabinet{host: host, speed: 1} }

// Configure takes on settings. The run goes on under them if its capture would
// stay true and afresh is not set. After an error nothing has changed.
func (c *Cabinet) Configure(s Settings, afresh bool) error {
	p, err := newPlan(s)
	switch {
	case err != nil:
		return err
	case afresh:
		return c.begin(p, p.Player)
	case p.continues(c.plan):
		return c.carryOn(p.withStartOf(c.plan.task))
	case c.source == file && p.sameStart(c.plan):
		return c.begin(p.withStartOf(c.plan.task), file)
	default:
		return c.begin(p, p.Player)
	}
}

// Watch replays a .pad file under the current settings. After an error the run goes on.
func (c *Cabinet) Watch(pad []byte) error {
	capture, err := game.ReadCapture(pad)
	if err != nil {
		return err
	}
	p := c.plan
	p.task = p.task.WithCapture(capture)
	return c.begin(p, file)
}

func (c *Cabinet) begin(p plan, source string) error {
	if err := c.install(p, nil); err != nil {
		return err
	}
	c.source, c.warned = source, false
	c.resume()
	return nil
}

func (c *Cabinet) carryOn(p plan) error {
	if err := c.install(p, c.session.Snapshot()); err != nil {
		return err
	}
	if c.state == parted && c.shadow == nil {
		c.resume()
	}
	return nil
}

// install replaces the sessions with p's, at the start or at a snapshot.
func (c *Cabinet) install(p plan, at *game.Snapshot) error {
	own, other := p.recipes()
	other.Width, other.Height = 0, 0
	session := c.session
	var shadow *game.Session
	var err error
	if before, _ := c.plan.recipes(); at == nil || own != before {
		if session, err = start(own, at); err != nil {
			return err
		}
	}
	if p.Shadow != "" {
		if shadow, err = start(other, at); err != nil {
			return err
		}
	}
	if session != c.session {
		c.EndRecording()
		discard(c.session)
	}
	discard(c.shadow)
	c.plan, c.session, c.shadow, c.stale = p, session, shadow, true

	c.monkey = nil
	if p.Monkey != "" {
		// Switched on again later, it does not repeat itself.
		c.monkey = game.NewMonkey(p.task.Seed + uint32(session.Frame()))
	}
	return nil
}

func start(r game.Recipe, at *game.Snapshot) (*game.Session, error) {
	s, err := game.Start(r, game.Options{Live: true})
	if err == nil && at != nil {
		s.Restore(at)
	}
	return s, err
}

func discard(s *game.Session) {
	if s != nil {
		_ = s.Close() // only a recording can fail to close, and that has ended
	}
}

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
	if c.monkey != nil {
		in = c.withMonkey(in)
	}
	return c.session.Play(in)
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
