// Package inspector reads traces and logs, and says where and why two runs part.
//
// [Open] reads a file of any supported format, [Compare] gives the verdict on
// two, and [File.Export] converts one. To write a trace from a Go program, see
// package [github.com/dandyscope/dandyscope/inspector/trace].
package inspector
