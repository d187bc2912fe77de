// Package trace is the model and the file format of a recorded run.
//
// A trace is a series of frames with rising numbers. Each has a state (a
// [Frame]: its own fields, objects and events) and may have [Work] (the tasks
// that made it, their spans, and the memory they touched). The two are stored
// apart, so that comparing state decodes no spans. Nothing here is special to
// one game: objects are names with typed fields, and lanes are names.
//
// A [Recorder] is the easy way to record a game, from any number of goroutines.
// Beneath it a [Writer] records frames, and [Open] reads them back. A [Trace] is itself an
// io.Writer of a file's bytes, so one can grow while it is being read.
//
// # Field names with a meaning
//
// A frame's own fields named "input" or "input.*" are its input, "hash" is a
// checksum of its state, "draws" counts the random numbers drawn so far, and
// "stage" labels a part of the run. "time" is the game's timer in seconds,
// "true_time" what a sound timer would show, and "clock" the reading of the
// clock behind it. An object is drawn from its "x", "y", "w" and "h".
package trace
