package fault

import (
	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/game/internal/random"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/task"
)

// speRandom is the paper's other finding. The move code still calls random(),
// and on an SPE that is the SPE's own copy of the C library, seeded like every
// other. What a meteor draws now depends on where it runs and on what ran there before.
func speRandom(d *task.Driver) {
	library := cerium.Keep[generator](d.Manager, "generator", 1)
	seeded := d.Game.Random
	d.MoveKind = d.DefineMove(func(c *cerium.Context) {
		o, sight := task.Actor(c), *task.Sight(c)
		if n := o.Draws(); n > 0 {
			own := &library.Of(c).Edit(0).Source
			if own.Drawn == 0 {
				*own = seeded
			}
			sight.Draw(own, n)
		}
		rules.Move(o, &sight, task.FreshOutput(c))
	}, 0)
}

type generator struct {
	Source random.Source `trace:"random,generator"`
}
