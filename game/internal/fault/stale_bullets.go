package fault

import (
	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/task"
)

// staleBullets is the paper's bug. Each Collision task fetches the shots and
// writes them back, as it does its enemy, and runs on whichever SPE is free. Two
// that run at once each see the shot that the other is using up.
func staleBullets(d *task.Driver) {
	const shotsBuffer = task.ViewBuffer + 1
	collision := d.Manager.Define(cerium.Kind{Name: "Collision", Run: func(c *cerium.Context) {
		task.Collide(c, cerium.Buffer[rules.Object](c, shotsBuffer).Modify())
	}})
	d.Collide = func(shotsMoved cerium.Task) {
		for i := range d.Batches {
			if b := &d.Batches[i]; b.Enemy {
				d.DeclareCollision(collision, b).InOut(d.LiveShots()).WaitFor(b.Moved).WaitFor(shotsMoved).Spawn()
			}
		}
	}
}
