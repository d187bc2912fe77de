// Package task is Task Dandy: where Super Dandy moves an object or tests a
// collision, it creates a Cerium task that calls the same rule on a copy in
// local store. One frame's tasks are
//
//	MoveShots → LoadShots → Collision → Collision → … → StoreShots    (all on one SPE)
//	                            ↑           ↑
//	                          Move        Move         Move → Touch   (on any)
//
// Each enemy has a Move and a Collision task of its own. Bullets, items and
// effects are too many and too small for that, and travel as task arrays.
//
// It applies the paper's two fixes: the PPE draws a move's random numbers as it
// creates the task, and all collisions share one copy of the shots on one SPE.
package task

import (
	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/spe"
)

// What the game's code is taken to cost on the Cell, in cycles. These are estimates.
const (
	frameCycles  = 2000 // the PPE runs the menus, the ship and the stage
	lookCycles   = 30   // the PPE prepares one actor's move
	commitCycles = 200  // the PPE commits one output
	moveCycles   = 300  // one object's move
	touchCycles  = 80   // an actor against the ship
	shotCycles   = 40   // an enemy against one shot
	copyCycles   = 8    // one shot, within local store
)

// The names, in traces, of the memory that has an element for each object.
const (
	ActorsName    = "actors"
	ShotsName     = "shots"
	KeptShotsName = "kept shots"
	SightsName    = "sights"
	MovesName     = "move outputs"
)

// maxBatch keeps a task array's buffers under 8 KB, and leaves work for every
// SPE in a busy frame.
const maxBatch = 32

// A Batch is a run of actors that one task handles: an enemy alone, anything
// else that draws random numbers alone, or some of the small things in between.
type Batch struct {
	Index      int // among the frame's batches
	First, End int
	Enemy      bool        // shots can hit it
	Collides   bool        // some of it can touch the ship
	Moved      cerium.Task // its Move task
}

// Wiring is the seams at which a frame is cut into tasks. [New] fills them in
// correctly, and a fault replaces some.
type Wiring struct {
	// Draw gives a move the n random numbers that it uses, on the PPE.
	Draw func(s *rules.Sight, n int)
	// Move describes a batch's Move task, without spawning it.
	Move func(b *Batch) cerium.Task
	// Collide spawns the enemies' Collision tasks.
	Collide func(shotsMoved cerium.Task)
	// Collision describes one enemy's task for the standard Collide, which
	// places it and puts it in order.
	Collision func(b *Batch) cerium.Task
	// Run works off the tasks.
	Run func() error
	// Commit applies the tasks' outputs to the world.
	Commit func()
}

// A Driver plays one game on one task manager. It carries nothing from one
// frame to the next, and allocates nothing once warm.
type Driver struct {
	Wiring
	Manager *cerium.Manager
	Game    *rules.Game
	Batches []Batch // of the current frame, in object order

	// Main memory. Actors and Shots are the world's own tables, and the sights
	// and outputs run parallel to Actors.
	Actors, Shots     cerium.Array[rules.Object]
	Sights            cerium.Array[rules.Sight]
	Moves, Collisions cerium.Array[rules.Output]
	Target            cerium.Array[rules.Target]

	// The standard kinds of task.
	MoveKind, MoveShotsKind, CollisionKind *cerium.Kind
	touchKind, loadKind, storeKind         *cerium.Kind

	sights [rules.MaxActors]rules.Sight
	moves  [rules.MaxActors]rules.Output
	hits   [rules.MaxActors]rules.Output
	target [1]rules.Target
}

// New returns a driver with the standard wiring.
func New(m *cerium.Manager, g *rules.Game) *Driver {
	d := &Driver{Manager: m, Game: g, Batches: make([]Batch, 0, rules.MaxActors)}
	d.Actors = cerium.Share(m, ActorsName, g.ActorTable[:])
	d.Shots = cerium.Share(m, ShotsName, g.ShotTable[:])
	d.Sights = cerium.Share(m, SightsName, d.sights[:])
	d.Moves = cerium.Share(m, MovesName, d.moves[:])
	d.Collisions = cerium.Share(m, "collision outputs", d.hits[:])
	d.Target = cerium.Share(m, "target", d.target[:])
	d.defineMoves()
	d.defineCollisions()
	d.Wiring = Wiring{
		Draw:      func(s *rules.Sight, n int) { s.Draw(&g.Random, n) },
		Move:      func(b *Batch) cerium.Task { return d.DeclareMove(d.MoveKind, b) },
		Collide:   d.collideOnOneSPE,
		Collision: func(b *Batch) cerium.Task { return d.DeclareCollision(d.CollisionKind, b).WaitFor(b.Moved) },
		Run:       m.Run,
		Commit:    d.commitInOrder,
	}
	return d
}

// Step plays one frame. After an error the world is half updated.
func (d *Driver) Step(in input.Frame) error {
	d.Manager.BeginFrame(d.Game.Frames)
	d.Manager.Spend(frameCycles)
	if d.Game.Begin(in) {
		d.prepare()
		d.Collide(d.spawnMoves())
		d.spawnTouches()
		if err := d.Run(); err != nil {
			return err
		}
		d.Commit()
	}
	d.Game.End()
	return nil
}

// prepare takes what the tasks may know of the world, and cuts the actors into batches.
func (d *Driver) prepare() {
	actors := d.Game.Actors()
	d.Batches, d.target[0] = d.Batches[:0], d.Game.Target()
	d.Manager.Spend(lookCycles * spe.Cycles(len(actors)))
	var b *Batch
	room := 0 // left in b
	for i := range actors {
		o := &actors[i]
		d.Game.Look(o, &d.sights[i])
		enemy, draws := o.Kind().Shootable(), o.Draws()
		if draws > 0 {
			d.Draw(&d.sights[i], draws)
		}
		alone := enemy || draws > 0
		if alone || room == 0 {
			d.Batches = append(d.Batches, Batch{Index: len(d.Batches), First: i, Enemy: enemy})
			b, room = &d.Batches[len(d.Batches)-1], maxBatch
		}
		if room--; alone {
			room = 0
		}
		b.End, b.Collides = i+1, b.Collides || o.Kind().Collides()
	}
}

// Create starts to describe a task that calls its body once for each actor of
// a batch, and is named after the first.
func (d *Driver) Create(kind *cerium.Kind, b *Batch) cerium.Task {
	id := d.Game.ActorTable[b.First].ID
	return d.Manager.CreateArray(kind, b.End-b.First).For(id.Kind().String(), int(id.Number()))
}

func (d *Driver) commitInOrder() {
	for i := range d.Batches {
		d.CommitMoves(&d.Batches[i])
	}
	for i := range d.Batches {
		d.CommitCollisions(&d.Batches[i])
	}
}

// MoveOutputs returns what a batch's Move task put out, once it has ended.
func (d *Driver) MoveOutputs(b *Batch) []rules.Output { return d.moves[b.First:b.End] }

// CommitMoves applies the outputs of a batch's Move task.
func (d *Driver) CommitMoves(b *Batch) { d.commit(b, &d.moves) }

// CommitCollisions applies the outputs of a batch's Collision or Touch task, if it had one.
func (d *Driver) CommitCollisions(b *Batch) {
	if b.Collides {
		d.commit(b, &d.hits)
	}
}

func (d *Driver) commit(b *Batch, outputs *[rules.MaxActors]rules.Output) {
	for i := b.First; i < b.End; i++ {
		if out := &outputs[i]; !out.Empty() {
			d.Manager.Spend(commitCycles)
			d.Game.Commit(&d.Game.ActorTable[i], out)
		}
	}
}
