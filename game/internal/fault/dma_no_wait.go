package fault

import (
	"unsafe"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/task"
)

// dmaNoWait hides a transfer's latency: an enemy's Move task starts fetching its
// sight, gets on with other work, and then uses the sight without waiting for
// the tag. The other work takes longer than the transfer, unless the bus is busy.
func dmaNoWait(d *task.Driver) {
	const (
		tag        = 3
		workCycles = 600 // twice a small transfer
	)
	overlapped := d.DefineMove(func(c *cerium.Context) {
		sight := cerium.Scratch[rules.Sight](c, 1)
		sight.Get(d.Sights.At(int(c.Param(0))), tag)

		o, out := task.Actor(c), task.FreshOutput(c)
		rules.Advance(o)
		c.Spend(workCycles)

		rules.Steer(o, sight.At(0), out)
	}, int(unsafe.Sizeof(rules.Sight{})))

	move := d.Move
	d.Move = func(b *task.Batch) cerium.Task {
		if !b.Enemy {
			return move(b)
		}
		return d.Create(overlapped, b).InOut(d.Actors.At(b.First)).Out(d.Moves.At(b.First)).Param(uint32(b.First))
	}
}
