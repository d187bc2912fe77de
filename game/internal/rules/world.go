package rules

import (
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/dandyscope/dandyscope/game/internal/clock"
	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/random"
	"github.com/dandyscope/dandyscope/game/internal/ui"
)

const (
	// MaxActors holds the busiest scene, when the last boss's bullets all turn
	// to gems, in 32 KB. Spawns past it are dropped.
	MaxActors = 512
	// MaxShots holds the widest gun and the laser firing together, in 4 KB.
	MaxShots = 64
)

// A World is the whole state of a game as one value without pointers: a copy is a snapshot.
//
// Object order is the ship, the actors as they were created, then the shots likewise.
type World struct {
	Ship       Object
	ActorTable [MaxActors]Object // enemies, their bullets, items and effects
	ShotTable  [MaxShots]Object  // the player's
	Random     random.Source
	Status
	ActorCount int32
	ShotCount  int32
	Created    [Kinds]int32 // how many of each kind there have been

	// What follows is not hashed.

	Frames int64       // how many have begun, so the current frame's number is one less
	Input  input.Frame // the current frame's
	Clock  clock.Clock
}

// Status is the state that belongs to no object: 32-bit words, each a field of
// the frame in a trace. With the objects, it is all that a picture needs.
//
// Names ending in Ticks are game time, which follows the chosen clock; those
// ending in Frames are true time.
type Status struct {
	Stage       int32 // from 1; 0 outside a game
	Scene       Scene
	Score       int32
	Lives       int32 // counting the ship in play
	Bombs       int32
	Weapon      int32 // 1 to MaxWeapon
	Energy      int32 // the laser's charge, up to MaxEnergy
	Overheated  int32 // 1 while a drained laser recharges
	Shield      int32 // 1 if the next hit is absorbed
	Chain       int32 // gems taken since the last hit, up to MaxChain; each is worth more
	Credits     int32 // continues left
	Extends     int32 // extra ships earned by score
	BombFrames  int32 // left of a bomb's blast
	Misses      int32 // ships lost in this stage
	StageTicks  int32 // the stage timer
	StageFrames int32 // what it should read; also scrolls the background
	Phase       Phase
	PhaseTicks  int32
	Wave        int32 // how many of the stage's entries have come on
	TimeBonus   int32 // of the stage just cleared
	CleanBonus  int32 // likewise, for losing no ship

	SceneTicks int32
	NextScene  Scene // where a hand-over leads
	NextStage  int32 // the stage that it starts, or 0
	Handover   Handover
	FadeTicks  int32 // spent in this half of the hand-over
	TimerTicks int32 // the clock's timer as last read
	Outcome    Outcome

	Options Options
	Name    Name  // as typed so far
	Rank    int32 // the row of Table that this game earned, from 1; or 0
	Table   [TableRows]Record
	UI      ui.State

	BlockedFrames int32     // since input last got through
	StillFrames   int32     // since game time last advanced
	Broken        Assertion // the first that failed
}

// Setup is what a world starts from.
type Setup struct {
	Seed  uint32
	Stage int         // 1 to Stages starts in that stage; 0 starts at the title
	Clock clock.Clock // with its timer just reset; the zero Clock counts ticks
}

// Actors returns the enemies, bullets, items and effects, in creation order.
func (w *World) Actors() []Object { return w.ActorTable[:w.ActorCount] }

// Shots returns the player's shots, in creation order.
func (w *World) Shots() []Object { return w.ShotTable[:w.ShotCount] }

// Boss returns the living boss, or nil.
func (w *World) Boss() *Object {
	if w.Phase != PhaseBoss {
		return nil
	}
	for i := range w.Actors() {
		if o := &w.ActorTable[i]; o.Kind().Class() == ClassBoss && o.Alive() {
			return o
		}
	}
	return nil
}

// Add puts a finished object in its place in the world, and reports whether
// there was room. It serves to rebuild a world from a trace.
func (w *World) Add(o Object) bool {
	switch class := o.Kind().Class(); {
	case class == ClassShip:
		w.Ship = o
	case class == ClassShot && w.ShotCount < MaxShots:
		w.ShotTable[w.ShotCount] = o
		w.ShotCount++
	case class != ClassShot && w.ActorCount < MaxActors:
		w.ActorTable[w.ActorCount] = o
		w.ActorCount++
	default:
		return false
	}
	return true
}

// sweep drops the dead, keeping the rest in order, and returns how many are left.
func sweep(objects []Object) int32 {
	n := int32(0)
	for i := range objects {
		if objects[i].Alive() {
			if int(n) != i {
				objects[n] = objects[i]
			}
			n++
		}
	}
	return n
}

// Hash returns a checksum of the state. It leaves out the input and the clock,
// whose reading depends on the uptime; game time enters through the Status.
func (w *World) Hash() uint64 {
	var d xxhash.Digest
	d.Reset()
	digest(&d, &w.Status, 1)
	digest(&d, &w.Ship, 1)
	digest(&d, &w.ActorTable[0], w.ActorCount)
	digest(&d, &w.ShotTable[0], w.ShotCount)
	digest(&d, &w.Created, 1)
	digest(&d, &w.Random, 1)
	return d.Sum64()
}

// digest hashes n values as they lie in memory. They have no padding, and every
// target that the game builds for is little-endian.
func digest[T any](d *xxhash.Digest, first *T, n int32) {
	_, _ = d.Write(unsafe.Slice((*byte)(unsafe.Pointer(first)), uintptr(n)*unsafe.Sizeof(*first))) // a Digest never fails
}
