// Package super is Super Dandy, the sequential driver: it calls the rules in
// plain loops, and is the reference that every other driver must match.
package super

import (
	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/rules"
)

// A Driver is the scratch space of a frame. It carries nothing from one to the
// next, and its zero value is ready.
type Driver struct {
	sights     [rules.MaxActors]rules.Sight
	moves      [rules.MaxActors]rules.Output
	collisions [rules.MaxActors]rules.Output
}

// Step plays one frame.
func (d *Driver) Step(g *rules.Game, in input.Frame) {
	if g.Begin(in) {
		d.runField(g)
	}
	g.End()
}

func (d *Driver) runField(g *rules.Game) {
	actors, shots := g.Actors(), g.Shots()
	moves, collisions := d.moves[:len(actors)], d.collisions[:len(actors)]
	clear(moves)
	clear(collisions)

	for i := range actors {
		g.Look(&actors[i], &d.sights[i])
		d.sights[i].Draw(&g.Random, actors[i].Draws())
	}
	for i := range actors {
		rules.Move(&actors[i], &d.sights[i], &moves[i])
	}
	for i := range shots {
		rules.MoveShot(&shots[i])
	}
	target := g.Target()
	for i := range actors {
		rules.Collide(&actors[i], shots, &target, &collisions[i])
	}
	commit(g, actors, moves)
	commit(g, actors, collisions)
}

func commit(g *rules.Game, actors []rules.Object, outputs []rules.Output) {
	for i := range outputs {
		if !outputs[i].Empty() {
			g.Commit(&actors[i], &outputs[i])
		}
	}
}
