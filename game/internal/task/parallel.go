package task

import (
	"unsafe"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/game/internal/rules"
)

// shotsBuffer follows the standard buffers in a task that fetches the shots for itself.
const shotsBuffer = ViewBuffer + 1

// CollideInParallel replaces the paper's fix by a wiring that uses every SPE
// and still equals Super Dandy.
//
// Every enemy first tries its collision on private copies. Collisions only ever
// use shots up, so one that meets no shot now would have met none in its turn,
// and its result stands. The few others are thrown away and run again in object
// order, on the PPE, where a chain of small tasks costs no DMA or mail.
func (d *Driver) CollideInParallel() {
	try := d.Manager.Define(cerium.Kind{Name: "TryCollision", Scratch: int(unsafe.Sizeof(d.Game.ShotTable)), Run: tryCollision})
	resolve := d.Manager.Define(cerium.Kind{Name: "Collision", Run: func(c *cerium.Context) {
		Collide(c, cerium.Buffer[rules.Object](c, shotsBuffer).Modify())
	}})

	d.Collide = func(shotsMoved cerium.Task) {
		for i := range d.Batches {
			if b := &d.Batches[i]; b.Enemy {
				d.DeclareCollision(try, b).In(d.LiveShots()).WaitFor(b.Moved).WaitFor(shotsMoved).Spawn()
			}
		}
	}
	d.Run = func() error {
		if err := d.Manager.Run(); err != nil {
			return err
		}
		var last cerium.Task
		for i := range d.Batches {
			if b := &d.Batches[i]; b.Enemy && dependsOnShots(&d.hits[b.First]) {
				last = d.DeclareCollision(resolve, b).InOut(d.LiveShots()).On(cerium.PPE).WaitFor(last).Spawn()
			}
		}
		return d.Manager.Run()
	}
}

func tryCollision(c *cerium.Context) {
	shots := cerium.Buffer[rules.Object](c, shotsBuffer).Read()
	private := cerium.Scratch[rules.Object](c, len(shots)).Write()
	copy(private, shots)
	o := Actor(c)
	before := *o
	if dependsOnShots(collide(c, o, private)) {
		*o = before
	}
}

// dependsOnShots counts a kill by a bomb too, whose record says how many shots were left.
func dependsOnShots(out *rules.Output) bool {
	return out.HitBy != rules.NoKind || out.Notes&rules.Destroyed != 0
}
