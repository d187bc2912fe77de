package task

import (
	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/game/internal/rules"
)

// The buffers of a Move, Collision or Touch task.
const (
	ActorBuffer  = iota // the object, in and out
	OutputBuffer        // what its rule puts out
	ViewBuffer          // a move's Sight, or a collision's Target
)

func (d *Driver) defineMoves() {
	d.MoveKind = d.DefineMove(func(c *cerium.Context) { rules.Move(Actor(c), Sight(c), FreshOutput(c)) }, 0)
	d.MoveShotsKind = d.DefineMoveShots(func(c *cerium.Context) { rules.MoveShot(Actor(c)) })
}

// DefineMove returns a kind of Move task with the given body and scratch space.
func (d *Driver) DefineMove(body func(*cerium.Context), scratch int) *cerium.Kind {
	return d.Manager.Define(cerium.Kind{Name: "Move", Cycles: moveCycles, Scratch: scratch, Run: body})
}

// DefineMoveShots returns a kind of task whose body moves one of the player's shots.
func (d *Driver) DefineMoveShots(body func(*cerium.Context)) *cerium.Kind {
	return d.Manager.Define(cerium.Kind{Name: "MoveShots", Cycles: moveCycles, Run: body})
}

// DeclareMove describes a Move task of some kind with the standard buffers.
func (d *Driver) DeclareMove(kind *cerium.Kind, b *Batch) cerium.Task {
	return d.Create(kind, b).
		EachInOut(d.Actors.Slice(b.First, b.End)).
		EachOut(d.Moves.Slice(b.First, b.End)).
		EachIn(d.Sights.Slice(b.First, b.End))
}

// spawnMoves returns the task that moves the shots, if there are any.
func (d *Driver) spawnMoves() (shotsMoved cerium.Task) {
	for i := range d.Batches {
		b := &d.Batches[i]
		b.Moved = d.Move(b).Spawn()
	}
	if n := int(d.Game.ShotCount); n > 0 {
		shotsMoved = d.Manager.CreateArray(d.MoveShotsKind, n).EachInOut(d.LiveShots()).Spawn()
	}
	return shotsMoved
}

// LiveShots returns the region of the shots in flight.
func (d *Driver) LiveShots() cerium.Region { return d.Shots.Slice(0, int(d.Game.ShotCount)) }

// Actor returns the object that a body is to work on.
func Actor(c *cerium.Context) *rules.Object {
	return cerium.Buffer[rules.Object](c, ActorBuffer).Edit(0)
}

// Sight returns what a move knows of the world.
func Sight(c *cerium.Context) *rules.Sight { return cerium.Buffer[rules.Sight](c, ViewBuffer).At(0) }

// FreshOutput returns the body's output, cleared of what the local store held.
func FreshOutput(c *cerium.Context) *rules.Output {
	out := &cerium.Buffer[rules.Output](c, OutputBuffer).Write()[0]
	*out = rules.Output{}
	return out
}
