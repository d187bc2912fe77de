package clock

import (
	"fmt"
	"slices"
	"strings"
)

// A Kind is a design of clock. It is as wide as a Clock's other fields, which
// leaves that struct without padding.
type Kind uint64

// The kinds. The zero Kind is the default.
const (
	Ticks        Kind = iota // counts ticks in an integer
	Float32                  // adds the tick's length to a float32
	Float32SPU               // the same, rounding toward zero as an SPE does
	Float32Reset             // Float32, set back to zero whenever the timer is reset
	Kahan                    // a float32 that carries each rounding error into the next tick
	Float64                  // adds the tick's length to a float64
	Millis                   // adds the tick's length in whole milliseconds
	Timestamp                // subtracts readings of a microsecond counter
)

var names = []string{"ticks", "float32", "float32-spu", "float32-reset", "kahan", "float64", "millis", "timestamp"}

// Names lists the kinds' names, indexed by Kind.
func Names() []string { return slices.Clone(names) }

// Parse returns the kind with the given name.
func Parse(name string) (Kind, error) {
	i := slices.Index(names, name)
	if i < 0 {
		return 0, fmt.Errorf("unknown clock %q: choose one of %s", name, strings.Join(names, ", "))
	}
	return Kind(i), nil
}

// String returns the name that [Parse] accepts.
func (k Kind) String() string { return names[k] }

func (k Kind) accumulates() bool { return k != Ticks && k != Timestamp }
