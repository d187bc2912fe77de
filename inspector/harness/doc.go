// Package harness tests any game that can play a frame and show its state. It
// checks that the game repeats itself and survives a rollback, lets a monkey
// play it, and shrinks what goes wrong.
//
// A Go game implements [Game]. [Test] then checks it in a Go test, and [Serve]
// makes it a program for "dandy verify" and "dandy soak". A [Command] is a game
// in any language, in a process of its own.
//
// The rest is for games with more to offer, such as several engines or a bot.
// They implement [Setup], and hand a [Case] to [Verify] or [Shrink], or an
// Explorer to a soak.
package harness
