package fault

import (
	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/task"
)

// lsLeftover clears a move's output field by field, to spare the long list of
// spawns, and passes over the score because no move scores. On a PC the buffer
// came zeroed. In local store it holds what an earlier task left there.
func lsLeftover(d *task.Driver) {
	d.MoveKind = d.DefineMove(func(c *cerium.Context) {
		out := cerium.Buffer[rules.Output](c, task.OutputBuffer).Edit(0)
		out.Sounds, out.Notes, out.Count, out.HitBy = 0, 0, 0, rules.NoKind
		rules.Move(task.Actor(c), task.Sight(c), out)
	}, 0)
}
