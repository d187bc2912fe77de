// Package game runs Dandy, a shooter written once and driven in two ways: Super
// Dandy calls its rules in plain loops, and Task Dandy wraps the same rules in
// Cerium tasks.
//
// A [Recipe] decides a run. [Run] plays one to its end and can record a trace;
// a [Session] steps one frame by frame; [Verify] searches for a schedule under
// which the two engines part.
package game
