package rules

import (
	"cmp"
	"slices"

	"github.com/dandyscope/dandyscope/game/internal/clock"
)

// Stages is how many there are, numbered from 1.
const Stages = 5

// A Phase is a part of a stage.
type Phase int32

// The phases, in order.
const (
	PhaseWaves   Phase = iota
	PhaseWarning       // the boss is announced
	PhaseBoss
	PhaseVictory // the boss is dead and the field is swept
)

// Waits and limits, in ticks of game time.
const (
	lullTicks    = 3 * clock.Rate // from the last wave to the warning
	warningTicks = 3 * clock.Rate
	victoryTicks = 3 * clock.Rate
	bossPar      = 60 * clock.Rate // the time bonus runs out when a boss has lasted this long
)

const (
	pointsPerTick = 5     // of the time bonus
	cleanBonus    = 10000 // for a stage without a ship lost
)

type stage struct {
	name  string
	boss  Kind
	waves []wave

	warningAt int32 // when, on the stage timer, the boss is announced
}

// A wave is a line of a stage's table: count enemies, one every so many ticks, each dx further right.
type wave struct {
	at           int32 // on the stage timer
	spawn        Spawn
	count, every int32
	dx           float32
}

func enters(at int32, kind Kind, x, y float32, angle int16, speed float32) wave {
	return wave{at: at, count: 1, spawn: Spawn{Kind: kind, Count: 1, X: x, Y: y, Angle: angle, Speed: speed}}
}

// top brings an enemy on from just above the field, centred on x.
func top(at int32, kind Kind, x, speed float32) wave {
	return enters(at, kind, x, -half(kind.Spec().H), down, speed)
}

func fromLeft(at int32, kind Kind, y, speed float32) wave {
	return enters(at, kind, -half(kind.Spec().W), y, right, speed)
}

func fromRight(at int32, kind Kind, y, speed float32) wave {
	return enters(at, kind, Width+half(kind.Spec().W), y, left, speed)
}

// supply sends a carrier with an item.
func supply(at int32, x float32, item Kind) wave {
	w := top(at, Carrier, x, 0.6)
	w.spawn.Arg = int16(item)
	return w
}

func (w wave) file(count, every int32) wave {
	w.count, w.every = count, every
	return w
}

func (w wave) across(dx float32) wave {
	w.dx = dx
	return w
}

// unrolled returns the stage with one enemy to a wave, in order of time.
func (s stage) unrolled() stage {
	var singles []wave
	for _, w := range s.waves {
		for range w.count {
			singles = append(singles, w)
			s.warningAt = max(s.warningAt, w.at+lullTicks)
			w.at += w.every
			w.spawn.X += w.dx
		}
	}
	slices.SortStableFunc(singles, func(a, b wave) int { return cmp.Compare(a.at, b.at) })
	s.waves = singles
	return s
}

var stages = [Stages + 1]stage{1: coast.unrolled(), belt.unrolled(), dunes.unrolled(), hive.unrolled(), cell.unrolled()}

// StageName returns the title of a stage, or "" if there is no such stage.
func StageName(n int) string {
	if n < 1 || n > Stages {
		return ""
	}
	return stages[n].name
}

func (g *Game) startStage(n int32) {
	g.clearField()
	g.resetTimer()
	g.Stage, g.StageTicks, g.StageFrames, g.Wave, g.Misses = n, 0, 0, 0, 0
	g.TimeBonus, g.CleanBonus, g.BombFrames = 0, 0, 0
	g.Energy, g.Overheated = MaxEnergy, 0
	g.enterPhase(PhaseWaves)
	g.launchShip()
}

func (g *Game) clearField() {
	g.Ship.HP, g.ActorCount, g.ShotCount = 0, 0, 0
}

func (g *Game) enterPhase(p Phase) { g.Phase, g.PhaseTicks = p, 0 }

// runStage brings on whatever the stage timer has passed.
func (g *Game) runStage() {
	s := &stages[g.Stage]
	for ; int(g.Wave) < len(s.waves) && s.waves[g.Wave].at < g.StageTicks; g.Wave++ {
		g.spawn(&s.waves[g.Wave].spawn, nil)
	}
	switch {
	case g.Phase == PhaseWaves && g.StageTicks > s.warningAt:
		g.enterPhase(PhaseWarning)
		g.Journal.Sounds |= SoundWarning
	case g.Phase == PhaseWarning && g.PhaseTicks >= warningTicks:
		g.enterPhase(PhaseBoss)
		boss := top(0, s.boss, Width/2, 0)
		g.spawn(&boss.spawn, nil)
	case g.Phase == PhaseVictory && g.PhaseTicks >= victoryTicks && g.Ship.Alive() && g.Handover == Settled:
		g.handOver(SceneClear, 0)
	}
}

func (g *Game) awardBonuses() {
	par := stages[g.Stage].warningAt + warningTicks + bossPar + victoryTicks
	g.TimeBonus = max(par-g.StageTicks, 0) * pointsPerTick
	if g.Misses == 0 {
		g.CleanBonus = cleanBonus
	}
	g.Score += g.TimeBonus + g.CleanBonus
}
