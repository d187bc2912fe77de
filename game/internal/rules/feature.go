package rules

import (
	"fmt"
	"slices"

	"github.com/dandyscope/dandyscope/game/internal/ui"
)

// A Feature is something that play can reach, as an index into [Features].
// Guided search keeps the runs that reach a new one.
type Feature int16

const noFeature Feature = -1

// Features names all that there are, each beginning with its group:
//
//	scene/pause
//	stage/2/waves-3               (a quarter of the waves; also warning, boss and victory)
//	boss/boss_geode/phase-2
//	collision/tlv2/enemy_meteor   (also ship/…)
//	widget/title.start/pressed    (also focused and clicked)
//	weapon/4
//
// Debug widgets are left out, since generated input avoids them.
func Features() []string { return slices.Clone(features.names) }

// The states of a widget that count as features.
const (
	focused = iota
	pressed
	clicked
	widgetStates
)

// waveParts divides a stage's waves, so that search is rewarded on the long way to the boss.
const waveParts = 4

type featureIndex struct {
	names   []string
	scenes  [Scenes]Feature
	stages  [Stages + 1][waveParts + PhaseVictory]Feature
	bosses  [Stages + 1][BossPhases + 1]Feature
	pairs   [ShotLaser + 1][Kinds]Feature // by the ship or a shot, then by what it met
	widgets [][widgetStates]Feature
	weapons [MaxWeapon + 1]Feature
}

var features = indexFeatures()

// add returns a new feature, or noFeature for one that cannot happen.
func (x *featureIndex) add(possible bool, format string, args ...any) Feature {
	if !possible {
		return noFeature
	}
	x.names = append(x.names, fmt.Sprintf(format, args...))
	return Feature(len(x.names) - 1)
}

func indexFeatures() *featureIndex {
	x := &featureIndex{}
	for s := range Scenes {
		x.scenes[s] = x.add(true, "scene/%s", s)
	}
	for n := range x.stages {
		for i, part := range [len(x.stages[0])]string{"waves-1", "waves-2", "waves-3", "waves-4", "warning", "boss", "victory"} {
			x.stages[n][i] = x.add(n > 0, "stage/%d/%s", n, part)
		}
	}
	for n := range x.bosses {
		for phase := range x.bosses[n] {
			x.bosses[n][phase] = x.add(n > 0 && phase > 0, "boss/%s/phase-%d", stages[n].boss, phase)
		}
	}
	for by := range ShotLaser + 1 {
		for kind := range Kinds {
			x.pairs[by][kind] = x.add(by == Ship && kind.Collides() || by > Ship && kind.Shootable(), "collision/%s/%s", by, kind)
		}
	}
	for _, w := range menu.widgets {
		open := w.ID >= ui.FirstID && !w.Debug
		x.widgets = append(x.widgets, [widgetStates]Feature{
			focused: x.add(open && w.Role.Focusable(), "widget/%s/focused", w.Name),
			pressed: x.add(open, "widget/%s/pressed", w.Name),
			clicked: x.add(open, "widget/%s/clicked", w.Name),
		})
	}
	for level := range x.weapons {
		x.weapons[level] = x.add(level > 0, "weapon/%d", level)
	}
	return x
}

func pairFeature(by, kind Kind) Feature {
	if by > ShotLaser {
		return noFeature // only a damaged output holds such a kind
	}
	return features.pairs[by][kind]
}

// noteFeatures adds the features that are states; those that are events are noted as they happen.
func (g *Game) noteFeatures() {
	j := &g.Journal
	j.reach(features.scenes[g.Scene])
	j.reach(features.widgets[g.UI.Focus][focused])
	if g.Scene != ScenePlay {
		return
	}
	part := waveParts + int(g.Phase) - 1
	if g.Phase == PhaseWaves {
		part = min(int(g.StageTicks*waveParts/max(stages[g.Stage].warningAt, 1)), waveParts-1)
	}
	j.reach(features.stages[g.Stage][part])
	j.reach(features.weapons[g.Weapon])
	if boss := g.Boss(); boss != nil {
		j.reach(features.bosses[g.Stage][clamp(boss.State, 0, BossPhases)])
	}
}
