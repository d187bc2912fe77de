//go:build !js

// Package pin knows what a program takes from outside: the clock, entropy,
// addresses and so on. Each class has a file that says how to hold it still,
// how to vary it, and what to advise.
package pin

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Class is one thing that a program's state can depend on.
type Class struct {
	Name string
	// Cure is the usual one, in a sentence.
	Cure string
	// ByEnvironment says that it is set without tracing.
	ByEnvironment bool
	// when completes "the runs part when …".
	when func(Level) string
	// unavailable says why it cannot be pinned and varied here.
	unavailable func() error
	apply       func(*World, Level)
}

// Classes lists them all. One that others can disturb stands before them:
// the order of threads, for one, decides which of them reads the clock first.
var Classes = []*Class{
	Addresses, WallClock, OSRandom, ThreadOrder, ProcessID, Uninitialised, CoreCount, CPUFeatures, FileOrder, TimeZone, Locale,
}

// Unavailable says why the class cannot be pinned and varied on this machine, if it cannot.
func (c *Class) Unavailable() error { return c.unavailable() }

// When says what a level changes, to follow the word "when".
func (c *Class) When(level Level) string {
	if level == Free {
		return c.Name + " is left to the machine, and all else is pinned"
	}
	return c.when(level)
}

// A Level is how a class is set. Those above Pinned are variations, each of which repeats itself.
type Level int

const (
	// Pinned holds a class still.
	Pinned Level = 0
	// Free leaves it to the machine.
	Free Level = -1
	// Calm pins it so that other classes disturb it, or each other, as little as can be. Two classes have it.
	Calm Level = -2
	// Variations is how many kinds of variation a class has. Higher levels are those again with other values.
	Variations Level = 3
)

// choose returns what belongs to a variation's kind.
func choose[T any](level Level, choices ...T) T { return choices[int(level-1)%len(choices)] }

// A Setting gives each class its level. One that is left out is free.
type Setting map[*Class]Level

// With returns a copy in which those classes have that level.
func (s Setting) With(level Level, classes ...*Class) Setting {
	changed := Setting{}
	maps.Copy(changed, s)
	for _, c := range classes {
		if changed[c] = level; level == Free {
			delete(changed, c)
		}
	}
	return changed
}

// String is the same for equal settings.
func (s Setting) String() string {
	var parts []string
	for _, c := range Classes {
		if level, set := s[c]; set {
			parts = append(parts, fmt.Sprint(c.Name, "=", level))
		}
	}
	return strings.Join(parts, ",")
}

// Names returns the classes' names.
func Names(classes []*Class) []string {
	names := make([]string, len(classes))
	for i, c := range classes {
		names[i] = c.Name
	}
	return names
}

// All stands for every class in a list of names.
const All = "all"

// Parse returns the classes with those names.
func Parse(names []string) (classes []*Class, err error) {
	for _, name := range names {
		name = strings.TrimSpace(name)
		switch at := slices.Index(Names(Classes), name); {
		case name == All:
			classes = append(classes, Classes...)
		case at >= 0:
			classes = append(classes, Classes[at])
		default:
			return nil, fmt.Errorf("%q is not a class: choose from %s, or %s", name, strings.Join(Names(Classes), ", "), All)
		}
	}
	return classes, nil
}

// Without returns the classes that are not among the others.
func Without(classes []*Class, others ...*Class) []*Class {
	return slices.DeleteFunc(slices.Clone(classes), func(c *Class) bool { return slices.Contains(others, c) })
}
