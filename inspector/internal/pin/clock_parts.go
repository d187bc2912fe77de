//go:build !js

package pin

import (
	"slices"
	"strings"
	"time"

	"github.com/dandyscope/dandyscope/inspector/internal/symbols"
	"github.com/dandyscope/dandyscope/inspector/internal/tracer"
)

// A variation of the clock changes what the program reads, and also when its
// sleepers wake. The second can reorder threads, so a part can be varied alone.
type part Level

const (
	whole part = iota
	dateOnly
	readingsOnly
	parts
)

// DateOf returns the level that gives the clock a variation's date, and leaves its pace alone.
func DateOf(variation Level) Level { return dateOnly.of(variation) }

// ReadingsOf returns the level at which the clock reads as in a variation, while each wait ends as if it were pinned.
func ReadingsOf(variation Level) Level { return readingsOnly.of(variation) }

// The levels of parts lie below Calm.
func (p part) of(variation Level) Level { return Calm - max(variation, 1)*Level(parts) - Level(p) }

func split(level Level) (Level, part) {
	if level >= Calm {
		return level, whole
	}
	return (Calm - level) / Level(parts), part(Calm-level) % parts
}

// A lead is how far the readings have run ahead of the time by which waits end.
type lead struct {
	ahead time.Duration
	// known is what each thread last saw of it, by birth. Its deadlines were worked out from that.
	known map[int]time.Duration
	sites map[[3]uint64]bool // whether a reading there is the scheduler's
}

// tell shows the lead to a thread that reads the clock. Go's scheduler ends waits by its own readings, so they have none.
func (l *lead) tell(t tracer.Thread, isGo bool) {
	if l.known[t.Birth()] = l.ahead; !isGo {
		return
	}
	site := t.Returns()
	if _, seen := l.sites[site]; !seen {
		l.sites[site] = isScheduler(t.Stack())
	}
	if l.sites[site] {
		l.known[t.Birth()] = 0
	}
}

// isScheduler says that Go's runtime reads the clock for itself or for a sleep, and not for the package time.
func isScheduler(stack []symbols.Frame) bool {
	at := slices.IndexFunc(stack, func(f symbols.Frame) bool { return !f.Go || !strings.HasPrefix(f.Function, "runtime.") })
	return len(stack) > 0 && at != 0 && (at < 0 || !strings.HasPrefix(stack[at].Function, "time.") || stack[at].Function == "time.Sleep")
}
