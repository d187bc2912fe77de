//go:build !js

package explore

import (
	"github.com/dandyscope/dandyscope/game/internal/bot"
	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/recipe"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/run"
	"github.com/dandyscope/dandyscope/inspector/harness/monkey"
)

// A style is a way to play.
type style int

const (
	wild    style = iota // the monkey, which gets into every menu and does not live long
	padOnly              // the same without fingers, which would keep pausing the game
	mixed                // the bot and the monkey by turns
	skilled              // the bot, which gets furthest
	idle                 // nothing, which lets every countdown run out
)

var styleNames = map[string]style{recipe.Monkey: wild, recipe.Mixed: mixed, recipe.Bot: skilled, recipe.None: idle}

// styles holds each as often as it is to be chosen.
var styles = [...]style{wild, wild, wild, wild, padOnly, padOnly, padOnly, mixed, mixed, mixed, mixed, mixed, skilled, skilled, idle}

// A pilot makes the input of one leg of a run.
type pilot struct {
	style  style
	bot    bot.Bot
	monkey run.Monkey
}

func (p *program) pilot(seed uint64) pilot {
	chosen := styles[monkey.NewRand(^seed).IntN(len(styles))]
	if p.fixed["--input"] {
		chosen = styleNames[p.recipe.Input]
	}
	if chosen == mixed {
		return pilot{chosen, bot.New(uint32(seed)), run.NewMixingMonkey(seed)}
	}
	return pilot{chosen, bot.New(uint32(seed)), run.NewMonkey(seed)}
}

func (p *pilot) next(w *rules.World) input.Frame {
	switch p.style {
	case wild:
		return p.monkey.Next(w, 0)
	case padOnly:
		return input.Frame{Buttons: p.monkey.Next(w, 0).Buttons}
	case mixed:
		return p.monkey.Next(w, p.bot.Next(w).Buttons)
	case skilled:
		return p.bot.Next(w)
	default:
		return input.Frame{}
	}
}
