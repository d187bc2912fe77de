package super_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/random"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/super"
)

// The expected rows in this file are those printed by Kobayashi, Kono, Tagano and Kinjo (2011).

// rows plays some input and returns the events that the paper's log would show.
func rows(g *rules.Game, frames []input.Frame, step func(*rules.Game, input.Frame)) []string {
	var log []string
	for n, in := range frames {
		step(g, in)
		for _, e := range g.Journal.Events {
			o := e.Object
			place := fmt.Sprintf("x=%g y=%g vx=%g vy=%g", o.X, o.Y, o.VX, o.VY)
			switch e.Type {
			case rules.EventCreate:
				log = append(log, fmt.Sprintf("F%d CREATE %s %s", n, o.ID, place))
			case rules.EventDelete:
				log = append(log, fmt.Sprintf("F%d DELETE %s %s %v", n, o.ID, place, e.Bullets))
			case rules.EventPlace:
				log = append(log, fmt.Sprintf("ID %d %s", o.ID.Number(), place))
			default:
			}
		}
	}
	return log
}

func paperGame() *rules.Game {
	return rules.New(rules.Setup{Seed: input.PaperSeed, Stage: input.PaperStage})
}

func wantRows(t *testing.T, log []string, want ...string) {
	t.Helper()
	for _, row := range want {
		if !slices.Contains(log, row) {
			t.Errorf("no row %q among %q", row, log[:min(len(log), 30)])
		}
	}
}

// stepWithStaleShots gives each collision its own copy of the shots, as the paper's first tasks did.
func stepWithStaleShots(g *rules.Game, in input.Frame) {
	g.Begin(in)
	actors, shots, target := g.Actors(), g.Shots(), g.Target()
	outputs := make([]rules.Output, len(actors))
	for i := range shots {
		rules.MoveShot(&shots[i])
	}
	stale := slices.Clone(shots)
	for i := range actors {
		var sight rules.Sight
		g.Look(&actors[i], &sight)
		rules.Move(&actors[i], &sight, &outputs[i])
		own := slices.Clone(stale)
		rules.Collide(&actors[i], own, &target, &outputs[i])
		for j := range own {
			shots[j].HP = min(shots[j].HP, own[j].HP)
		}
	}
	for i := range actors {
		g.Commit(&actors[i], &outputs[i])
	}
	g.End()
}

func TestPaperInputGivesThePapersRows(t *testing.T) {
	g := paperGame()
	wantRows(t, rows(g, input.Paper(), new(super.Driver).Step),
		"F64 CREATE enemy_greenclab_0 x=120 y=-128 vx=0 vy=4",
		"F85 DELETE enemy_greenclab_0 x=120 y=-44 vx=0 vy=4 [2 0 0]",
		"F109 DELETE enemy_greenclab_1 x=56 y=-24 vx=0 vy=8 [2 0 0]",
		"F117 DELETE enemy_greenclab_2 x=184 y=40 vx=0 vy=8 [2 0 0]")
	if g.Misses != 0 || g.Weapon != 2 {
		t.Errorf("the script lost %d ships and ended with weapon %d; want none lost and the first item taken", g.Misses, g.Weapon)
	}
}

func TestStaleShotsKillTwoCrabsOnlyAtTheSeam(t *testing.T) {
	const double = "F109 DELETE enemy_greenclab_2 x=184 y=-24 vx=0 vy=8 [2 0 0]"
	const first = "F109 DELETE enemy_greenclab_1 x=56 y=-24 vx=0 vy=8 [2 0 0]"
	frames := input.Paper()[:120]
	wantRows(t, rows(paperGame(), frames, stepWithStaleShots), first, double)

	for _, direction := range []input.Buttons{input.Left, input.Right} {
		for i := range 4 {
			frames[i].Buttons = direction
		}
		log := rows(paperGame(), frames, stepWithStaleShots)
		if slices.Contains(log, first) == slices.Contains(log, double) {
			t.Errorf("ten pixels to the %s, exactly one crab should die in frame 109: %q", direction, log)
		}
	}
}

func TestMeteorsTakeFourDrawsEach(t *testing.T) {
	g := rules.New(rules.Setup{Seed: 1, Stage: 2})
	log := rows(g, make([]input.Frame, 1200), new(super.Driver).Step)
	wantRows(t, log,
		"ID 1 x=-35 y=20 vx=3 vy=1",
		"ID 6 x=220 y=-30 vx=1 vy=4",
		"ID 11 x=-35 y=57 vx=3 vy=3")

	want := random.New(1)
	for _, row := range log {
		if row[0] == 'I' {
			for range 4 {
				want.Next()
			}
		}
	}
	if g.Random != want {
		t.Errorf("%d numbers were drawn, but the meteors account for %d", g.Random.Drawn, want.Drawn)
	}
	if g.Scene != rules.ScenePlay {
		t.Errorf("an idle ship reached scene %s within 1200 frames", g.Scene)
	}
}
