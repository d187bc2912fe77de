// Package monkey forwards to the generator's new place.
//
// Deprecated: use [github.com/dandyscope/dandyscope/inspector/harness/monkey].
package monkey

import "github.com/dandyscope/dandyscope/inspector/harness/monkey"

// The generator's limits.
const (
	MaxPointers = monkey.MaxPointers
	MaxControls = monkey.MaxControls
)

type (
	// Config is [monkey.Config].
	Config = monkey.Config
	// Control is [monkey.Control].
	Control = monkey.Control
	// Cue is [monkey.Cue].
	Cue = monkey.Cue
	// Exclusion is [monkey.Exclusion].
	Exclusion = monkey.Exclusion
	// Frame is [monkey.Frame].
	Frame = monkey.Frame
	// Gesture is [monkey.Gesture].
	Gesture = monkey.Gesture
	// LogNormal is [monkey.LogNormal].
	LogNormal = monkey.LogNormal
	// Monkey is [monkey.Monkey].
	Monkey = monkey.Monkey
	// Point is [monkey.Point].
	Point = monkey.Point
	// Pointer is [monkey.Pointer].
	Pointer = monkey.Pointer
	// Policy is [monkey.Policy].
	Policy = monkey.Policy
	// Rand is [monkey.Rand].
	Rand = monkey.Rand
	// Timing is [monkey.Timing].
	Timing = monkey.Timing
	// Timings is [monkey.Timings].
	Timings = monkey.Timings
	// Turn is [monkey.Turn].
	Turn = monkey.Turn
)

// New calls [monkey.New].
func New(c Config) (Monkey, error) { return monkey.New(c) }

// NewRand calls [monkey.NewRand].
func NewRand(seed uint64) *Rand { return monkey.NewRand(seed) }

// Tap calls [monkey.Tap].
func Tap(at Point) Gesture { return monkey.Tap(at) }

// Random calls [monkey.Random].
func Random(t Turn) (Gesture, bool) { return monkey.Random(t) }

// Idle calls [monkey.Idle].
func Idle(t Turn) (Gesture, bool) { return monkey.Idle(t) }
