package run

import (
	"github.com/dandyscope/dandyscope/game/internal/bot"
	"github.com/dandyscope/dandyscope/game/internal/capture"
	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/recipe"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/inspector/harness"
)

// endlessFrames is the minute after which input with no end of its own stops.
const endlessFrames = 3600

// A player makes a recipe's input. A copy of it is a snapshot.
type player struct {
	name    string
	capture *capture.Capture
	bot     bot.Bot
	monkey  Monkey
}

func newPlayer(r recipe.Recipe) player {
	p := player{name: r.Input, capture: r.Capture}
	switch {
	case r.Capture != nil:
	case r.Input == recipe.Paper:
		p.capture = &capture.Capture{Frames: input.Paper()}
	case r.Input == recipe.Monkey:
		p.monkey = NewMonkey(uint64(r.Seed))
	case r.Input == recipe.Mixed:
		p.bot, p.monkey = bot.New(r.Seed), NewMixingMonkey(uint64(r.Seed))
	case r.Input == recipe.Bot:
		p.bot = bot.New(r.Seed)
	}
	return p
}

func (p *player) next(w *rules.World) input.Frame {
	switch {
	case p.capture != nil && int(w.Frames) < len(p.capture.Frames):
		return p.capture.Frames[w.Frames]
	case p.capture != nil: // past its end nothing is touched
		return input.Frame{}
	case p.name == recipe.Bot:
		return p.bot.Next(w)
	case p.name == recipe.Monkey:
		return p.monkey.Next(w, 0)
	case p.name == recipe.Mixed:
		return p.monkey.Next(w, p.bot.Next(w).Buttons)
	default:
		return input.Frame{}
	}
}

// finished reports whether the input has ended. A capture is played whole, since
// its player may have gone on from one game to the next.
func (p *player) finished(w *rules.World) bool {
	switch {
	case p.capture != nil:
		return int(w.Frames) >= len(p.capture.Frames)
	case p.name == recipe.Bot:
		return w.Over() || w.SoftLock() != nil || w.Frames >= harness.MaxFrames
	default:
		return w.Frames >= endlessFrames
	}
}
