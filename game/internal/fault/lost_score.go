package fault

import (
	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/task"
)

// lostScore takes the scoring off the PPE: after each enemy's collision a small
// task adds its points to the score. Two that overlap both start from the old
// total, and the later write wins even if it adds nothing.
func lostScore(d *task.Driver) {
	var storage [1]tally
	total := cerium.Share(d.Manager, "tally", storage[:])
	score := d.Manager.Define(cerium.Kind{Name: "Score", Cycles: 400, Run: func(c *cerium.Context) {
		out := cerium.Buffer[rules.Output](c, 0).Edit(0)
		cerium.Buffer[tally](c, 1).Edit(0).Score += out.Score
		out.Score = 0
	}})

	collision, run := d.Collision, d.Run
	d.Collision = func(b *task.Batch) cerium.Task {
		collided := collision(b)
		d.Create(score, b).InOut(d.Collisions.At(b.First)).InOut(total.All()).WaitFor(collided).Spawn()
		return collided
	}
	d.Run = func() error {
		storage[0].Score = d.Game.Score
		err := run()
		d.Game.Score = storage[0].Score
		return err
	}
}

type tally struct {
	Score int32 `trace:"score,accumulator"`
	_     [3]int32
}
