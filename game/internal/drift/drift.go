// Package drift measures how wrongly a clock times a span, such as a race,
// depending on how long the game has been on. Every figure comes from running
// the clock's own arithmetic.
package drift

import (
	"errors"
	"fmt"
	"math"

	"github.com/dandyscope/dandyscope/game/internal/clock"
)

const (
	// The rates run from a turn-based server to an audio clock.
	minHz, maxHz = 0.01, 192_000
	// horizon is how far a survey looks, in seconds: a century, which at maxHz
	// is still a whole number of ticks in a float64.
	horizon = 100 * year

	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
	year   = 365 * day
)

// A Trial is a span to be timed on one kind of clock at one tick rate.
type Trial struct {
	kind     clock.Kind
	hz, span float64
}

// NewTrial checks its arguments. The span is in seconds.
func NewTrial(name string, hz, span float64) (Trial, error) {
	kind, err := clock.Parse(name)
	switch {
	case err != nil:
		return Trial{}, err
	case !(hz >= minHz && hz <= maxHz):
		return Trial{}, fmt.Errorf("a rate of %v Hz is out of range: choose from %v to %v", hz, minHz, maxHz)
	case !(span > 0 && span <= horizon):
		return Trial{}, fmt.Errorf("a span of %v s is out of range: it must be above zero and at most a century", span)
	}
	return Trial{kind, hz, span}, nil
}

// A Figure is one timing of a span.
type Figure struct {
	Uptime   float64 `json:"uptime,omitempty"` // true seconds since power-on; unknown when a reading was given
	Start    float64 `json:"start"`            // the clock's reading as the span begins
	Steps    *int64  `json:"steps"`            // ticks until the clock has advanced by the span; nil when it never does
	Expected int64   `json:"expected"`         // ticks that the span really lasts
	Frozen   bool    `json:"frozen"`           // the clock stops before the span ends
	Rate     float64 `json:"rate_error"`       // game time gained per true second over Expected ticks; -1 at a standstill
}

var errStart = errors.New("the start must lie between zero and a century")

// FromReading times the span on a clock that shows the given seconds.
func (t Trial) FromReading(seconds float64) (Figure, error) {
	if !(seconds >= 0 && seconds <= horizon) {
		return Figure{}, errStart
	}
	return t.time(clock.At(t.kind, t.hz, seconds)), nil
}

// FromUptime times the span on a clock that has ticked for the given true seconds.
func (t Trial) FromUptime(seconds float64) (Figure, error) {
	if !(seconds >= 0 && seconds <= horizon) {
		return Figure{}, errStart
	}
	return t.timeAt(t.ticks(seconds)), nil
}

func (t Trial) timeAt(tick int64) Figure {
	f := t.time(t.at(tick))
	f.Uptime = float64(tick) / t.hz
	return f
}

func (t Trial) time(c clock.Clock) Figure {
	c.ResetTimer()
	f := Figure{Start: c.Reading(), Expected: t.expected()}
	f.Rate = t.framesGained(c) / float64(f.Expected)

	over := func(n int64) bool {
		end := after(c, n)
		return end.Timer() >= t.span || end.Frozen()
	}
	limit := f.Expected
	for !over(limit) {
		limit *= 2
	}
	steps := first(0, limit, over)
	if end := after(c, steps); end.Timer() < t.span {
		f.Frozen = true
	} else {
		f.Steps = &steps
	}
	return f
}

// expected is the first tick that is not before the span's end, forgiving the
// rounding of a product such as 0.1 × 30.
func (t Trial) expected() int64 {
	const forgiven = 1e-15
	return int64(math.Ceil(t.span * t.hz * (1 - forgiven)))
}

// framesGained is how far a timer started on c is ahead when the span has really passed.
func (t Trial) framesGained(c clock.Clock) float64 {
	c.ResetTimer()
	c.Advance(t.expected())
	return (c.Timer() - c.TrueTimer()) * t.hz
}

func (t Trial) ticks(seconds float64) int64 { return int64(math.Round(seconds * t.hz)) }

func (t Trial) at(tick int64) clock.Clock { return after(clock.At(t.kind, t.hz, 0), tick) }

func after(c clock.Clock, ticks int64) clock.Clock {
	c.Advance(ticks)
	return c
}

// first returns the least n from low to high for which holds(n), given that it
// holds from there on, or high if there is none.
func first(low, high int64, holds func(int64) bool) int64 {
	for low < high {
		if middle := low + (high-low)/2; holds(middle) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}
