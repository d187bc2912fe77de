package rules

import (
	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/random"
	"github.com/dandyscope/dandyscope/game/internal/ui"
)

// A Game is a world being played. Only the World is state: to restore a
// snapshot, assign it between frames.
type Game struct {
	World
	Journal Journal   // what happened in the current frame
	Wiring  ui.Wiring // how menu events are delivered and scenes hand over
}

// New returns a game before its first frame, with the standard wiring.
func New(setup Setup) *Game {
	g := &Game{Wiring: ui.Standard{}}
	g.Random = random.New(setup.Seed)
	g.Clock = setup.Clock
	g.Options, g.Table = defaultOptions, defaultTable
	g.Ship.ID = MakeID(Ship, 0)
	if setup.Stage == 0 {
		g.enter(SceneTitle)
	} else {
		g.newGame(int32(setup.Stage))
		g.enter(ScenePlay)
	}
	return g
}

// Begin starts a frame: it drops the last frame's dead, ticks the clock, runs
// the menus and moves the ship. It reports whether the field is running, in
// which case the driver moves and collides its objects before calling [Game.End].
func (g *Game) Begin(in input.Frame) bool {
	g.Journal.reset()
	g.Frames++
	g.ActorCount, g.ShotCount = sweep(g.Actors()), sweep(g.Shots())

	before := g.Input
	g.Input = in
	pressed := in.Buttons &^ before.Buttons
	elapsed := g.tick()

	if !g.load() {
		g.runMenus(&before, pressed)
	}
	g.runScene(elapsed)
	if g.Scene != ScenePlay {
		return false
	}
	g.StageFrames++
	g.StageTicks += elapsed
	g.PhaseTicks += elapsed
	g.moveShip(pressed)
	return true
}

func (g *Game) runMenus(before *input.Frame, pressed input.Buttons) {
	scene, focus := g.Scene, g.UI.Focus
	g.UI.Dispatch(before, &g.Input, (*menus)(g), g.Wiring)
	switch {
	case g.Scene != scene:
	case g.UI.Focus != focus:
		g.Journal.Sounds |= SoundCursor
	case scene == ScenePlay && (pressed & g.controls()).Has(input.Start):
		g.Journal.Sounds |= SoundChoose
		g.enter(ScenePause)
	}
}

// End finishes a frame, after all outputs are committed: the ship fires and the stage brings on its waves.
func (g *Game) End() {
	if g.Scene == ScenePlay {
		g.fireGuns()
		g.awardExtends()
		g.runStage()
	}
	g.noteFeatures()
}

// tick advances the clock and returns the game time that passed: one tick on a
// sound clock, and now and then none or two on one that drifts.
func (g *Game) tick() int32 {
	g.Clock.Tick()
	now := int32(g.Clock.TimerTicks())
	elapsed := now - g.TimerTicks
	g.TimerTicks = now

	if g.StillFrames++; elapsed != 0 {
		g.StillFrames = 0
	}
	if g.BlockedFrames++; g.UI.Blocked == 0 {
		g.BlockedFrames = 0
	}
	return elapsed
}

func (g *Game) resetTimer() {
	g.Clock.ResetTimer()
	g.TimerTicks = 0
}

const startCredits = 3

// newGame hands a player who starts in a later stage the gun that they would have by then.
func (g *Game) newGame(stage int32) {
	g.Score, g.Extends, g.Chain, g.Shield = 0, 0, 0, 0
	g.Lives, g.Bombs, g.Credits = g.Options.Ships, startBombs, startCredits
	g.Weapon = min(stage, MaxWeapon-1)
	g.Outcome, g.Rank = Undecided, 0
	g.startStage(stage)
}
