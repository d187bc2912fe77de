package task

import (
	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/spe"
)

func (d *Driver) defineCollisions() {
	kept := cerium.Keep[rules.Object](d.Manager, KeptShotsName, rules.MaxShots)
	// Each task on the collision SPE has the number of shots as its first parameter.
	shots := func(c *cerium.Context) cerium.Local[rules.Object] { return kept.Of(c).Slice(0, int(c.Param(0))) }

	d.loadKind = d.Manager.Define(cerium.Kind{Name: "LoadShots", Run: func(c *cerium.Context) {
		c.Spend(copyCycles * spe.Cycles(copy(shots(c).Write(), cerium.Buffer[rules.Object](c, 0).Read())))
	}})
	d.CollisionKind = d.Manager.Define(cerium.Kind{Name: "Collision", Run: func(c *cerium.Context) {
		Collide(c, shots(c).Modify())
	}})
	d.storeKind = d.Manager.Define(cerium.Kind{Name: "StoreShots", Run: func(c *cerium.Context) {
		c.Spend(copyCycles * spe.Cycles(copy(cerium.Buffer[rules.Object](c, 0).Write(), shots(c).Read())))
	}})
	d.touchKind = d.Manager.Define(cerium.Kind{Name: "Touch", Run: func(c *cerium.Context) { Collide(c, nil) }})
}

// Collide is the body of a collision, given the shots that it is to use up.
func Collide(c *cerium.Context, shots []rules.Object) { collide(c, Actor(c), shots) }

func collide(c *cerium.Context, o *rules.Object, shots []rules.Object) *rules.Output {
	out := FreshOutput(c)
	rules.Collide(o, shots, cerium.Buffer[rules.Target](c, ViewBuffer).At(0), out)
	c.Spend(touchCycles + shotCycles*spe.Cycles(len(shots)))
	return out
}

// DeclareCollision describes a collision task of some kind with the standard buffers.
func (d *Driver) DeclareCollision(kind *cerium.Kind, b *Batch) cerium.Task {
	return d.Create(kind, b).
		EachInOut(d.Actors.Slice(b.First, b.End)).
		EachOut(d.Collisions.Slice(b.First, b.End)).
		In(d.Target.All())
}

// collideOnOneSPE is the paper's fix. Sharing an SPE is not enough, though: which
// enemy a shot kills would still depend on the schedule, so each task also waits
// for the one before.
func (d *Driver) collideOnOneSPE(shotsMoved cerium.Task) {
	home, shots := cerium.SPE(0), uint32(d.Game.ShotCount)
	var last cerium.Task
	loaded := false
	for i := range d.Batches {
		b := &d.Batches[i]
		if !b.Enemy {
			continue
		}
		if shots > 0 && !loaded {
			last, loaded = d.Manager.Create(d.loadKind).In(d.LiveShots()).Param(shots).On(home).WaitFor(shotsMoved).Spawn(), true
		}
		last = d.Collision(b).Param(shots).On(home).WaitFor(last).Spawn()
	}
	if loaded {
		d.Manager.Create(d.storeKind).Out(d.LiveShots()).Param(shots).On(home).WaitFor(last).Spawn()
	}
}

// spawnTouches tests bullets and items against the ship. They share nothing
// that changes, so they need no order among themselves.
func (d *Driver) spawnTouches() {
	for i := range d.Batches {
		if b := &d.Batches[i]; b.Collides && !b.Enemy {
			d.DeclareCollision(d.touchKind, b).WaitFor(b.Moved).Spawn()
		}
	}
}
