package fault

import (
	"slices"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/task"
)

// spawnOrder has each Move task's post function queue its output, which saves
// looking through them all. The queue is in the order in which tasks finish, so
// two enemies that shoot in one frame may swap their bullets' numbers.
func spawnOrder(d *task.Driver) {
	var storage [1]spawnQueue
	shared := cerium.Share(d.Manager, "spawn queue", storage[:])
	enqueue := func(p *cerium.Post) {
		batch := p.Param(0)
		if slices.ContainsFunc(d.MoveOutputs(&d.Batches[batch]), func(out rules.Output) bool { return !out.Empty() }) {
			queue := shared.Edit(0)
			queue.Batches[queue.Length] = uint16(batch)
			queue.Length++
		}
	}
	move := d.Move
	d.Move = func(b *task.Batch) cerium.Task { return move(b).Param(uint32(b.Index)).Post(enqueue) }
	d.Commit = func() {
		queue := &storage[0]
		for _, batch := range queue.Batches[:queue.Length] {
			d.CommitMoves(&d.Batches[batch])
		}
		*queue = spawnQueue{}
		for i := range d.Batches {
			d.CommitCollisions(&d.Batches[i])
		}
	}
}

type spawnQueue struct {
	Length  uint32
	_       [3]uint32
	Batches [rules.MaxActors]uint16
}
