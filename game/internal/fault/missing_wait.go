package fault

import (
	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/game/internal/task"
)

// missingWait leaves out the line that makes a Collision task wait for its
// enemy's Move task. Moves are spawned first and collisions queue up on one SPE,
// so the move is nearly always over in time.
func missingWait(d *task.Driver) {
	d.Collision = func(b *task.Batch) cerium.Task { return d.DeclareCollision(d.CollisionKind, b) }
}
