package fault

import (
	"unsafe"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/task"
)

// shortOutput saves bandwidth by writing back only the part of an enemy that a
// move can change. That stopped at OX until the saucers came, which keep their
// destination there.
func shortOutput(d *task.Driver) {
	const changing = int(unsafe.Offsetof(rules.Object{}.OX))
	move := d.Move
	d.Move = func(b *task.Batch) cerium.Task {
		if !b.Enemy {
			return move(b)
		}
		enemy := d.Actors.At(b.First)
		return d.Create(d.MoveKind, b).InOutPart(enemy, enemy.Bytes(0, changing)).Out(d.Moves.At(b.First)).In(d.Sights.At(b.First))
	}
}
