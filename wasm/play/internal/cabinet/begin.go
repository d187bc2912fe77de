package cabinet

import (
	"strconv"

	"github.com/dandyscope/dandyscope/game"
)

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
		return c.carryOn(p.withStartOf(c.plan))
	case c.source == file && p.sameStart(c.plan):
		return c.begin(p.withStartOf(c.plan), file)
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

// Resume plays a .pad file to its end at once, and pauses there for the player.
// It stops earlier where the shadow parts.
func (c *Cabinet) Resume(pad []byte) error {
	if err := c.Watch(pad); err != nil {
		return err
	}
	c.warned = true // the player has been told, and played on
	for c.state == running && c.session.Frame() < len(c.plan.task.Capture.Frames) {
		if err := c.session.Step(); err != nil {
			c.stop(failed, err.Error())
		} else {
			c.check()
		}
	}
	if c.state == running {
		c.TakeOver()
		c.Hold(true)
		c.played, c.warned = true, c.session.Check() != nil
	}
	return nil
}

func (c *Cabinet) begin(p plan, source string) error {
	session, shadow, err := p.start()
	if err != nil {
		return err
	}
	start := session.Capture()
	p.Stage, p.Seed = strconv.Itoa(start.Stage), strconv.FormatUint(uint64(start.Seed), 10)
	c.install(p, session, shadow)
	c.source, c.warned, c.played = source, false, false
	c.runs++
	c.resume()
	return nil
}

// carryOn brings p's sessions to the present frame.
func (c *Cabinet) carryOn(p plan) error {
	own, _ := p.recipes()
	before, _ := c.plan.recipes()
	if own == before && (p.Shadow == "" || c.shadow != nil && p.hasTaskFault()) {
		c.install(p, c.session, c.shadow)
		return nil
	}
	session, shadow, err := p.start()
	if err != nil {
		return err
	}
	now := c.session.Snapshot()
	var mismatch *game.Mismatch
	if p.hasTaskFault() {
		// A snapshot lacks what a wrong wiring keeps in local store, and would hide that the engines have parted.
		if mismatch, err = replay(c.session.Capture(), session, shadow); err != nil {
			return err
		}
	} else if shadow != nil {
		shadow.Restore(now)
	}
	if own == before {
		discard(session)
		session = c.session
	} else {
		session.Restore(now) // which brings the bot along
	}
	c.install(p, session, shadow)
	if mismatch != nil {
		c.partedAt = shadow.Frame() - 1
		c.stop(parted, c.describe(mismatch))
	}
	return nil
}

// replay plays a capture on a session. The shadow, if there is one, follows as far as their first mismatch.
func replay(capture *game.Capture, session, shadow *game.Session) (first *game.Mismatch, err error) {
	for _, in := range capture.Frames {
		if err = session.Play(in); err == nil && shadow != nil && first == nil {
			first, err = session.Lead(shadow)
		}
		if err != nil {
			return nil, err
		}
	}
	return first, nil
}

// start returns p's session before its first frame, and its shadow if it has one.
func (p plan) start() (session, shadow *game.Session, err error) {
	own, other := p.recipes()
	other.Width, other.Height = 0, 0
	if session, err = game.Start(own, game.Options{Live: true}); err == nil && p.Shadow != "" {
		shadow, err = game.Start(other, game.Options{Live: true})
	}
	return session, shadow, err
}

// install takes on a plan and its sessions, which may be the present ones.
func (c *Cabinet) install(p plan, session, shadow *game.Session) {
	if p.Shadow == "" {
		shadow = nil
	}
	if session != c.session {
		c.EndRecording()
		discard(c.session)
	}
	if shadow != c.shadow {
		discard(c.shadow)
	}
	c.plan, c.session, c.shadow, c.stale = p, session, shadow, true
	if c.state == parted && shadow == nil {
		c.resume()
	}

	c.monkey = nil
	if p.Monkey != "" {
		// Switched on again later, it does not repeat itself.
		c.monkey = game.NewMonkey(p.task.Seed + uint32(session.Frame()))
	}
}

func discard(s *game.Session) {
	if s != nil {
		_ = s.Close() // only a recording can fail to close, and that has ended
	}
}
