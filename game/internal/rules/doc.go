// Package rules is the game, written once: its objects, stages and menus. A
// driver decides only where and when each rule runs.
//
// One frame is:
//
//	if g.Begin(in) {                    // input, menus, ship
//		for each of g.Actors():     // as the last frame left them
//			g.Look(o, &sight); sight.Draw(&g.Random, o.Draws())
//		for each of g.Actors():  Move(o, &sight, &out)
//		for each of g.Shots():   MoveShot(o)
//		for each of g.Actors():  Collide(o, g.Shots(), &target, &out)
//		for each output:         g.Commit(o, &out)   // the moves', then the collisions'
//	}
//	g.End()                             // the ship's guns, the stage's waves
//
// [Move], [MoveShot] and [Collide] touch nothing but their arguments, which are
// plain values whose sizes are multiples of 16, so they can run on an SPE.
//
// The same input must give the same bits on every machine. So a product that
// feeds a sum goes through mul, which keeps the compiler from fusing the two,
// and angles are whole degrees looked up in a table.
package rules

// Version numbers the game's behaviour. A capture records it, and any change
// that alters a hash after a release takes a new one.
const Version = 1

// The field, in pixels. The origin is its top left corner.
const (
	Width  = 320
	Height = 240
)
