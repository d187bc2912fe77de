package fault

import (
	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/task"
)

// spuFloat advances positions with the SPE's own single-precision addition,
// which rounds toward zero where the PPE's rounds to nearest. Nothing shows while
// velocities are whole numbers.
func spuFloat(d *task.Driver) {
	advance := func(c *cerium.Context) *rules.Object {
		o := task.Actor(c)
		o.X, o.Y = c.Add(o.X, o.VX), c.Add(o.Y, o.VY)
		return o
	}
	d.MoveKind = d.DefineMove(func(c *cerium.Context) { rules.Steer(advance(c), task.Sight(c), task.FreshOutput(c)) }, 0)
	d.MoveShotsKind = d.DefineMoveShots(func(c *cerium.Context) { rules.SteerShot(advance(c)) })
}
