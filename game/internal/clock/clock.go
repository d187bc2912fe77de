// Package clock holds the ways in which games keep time, sound and unsound,
// behind one value that the simulation ticks and reads.
//
// A game has one clock, which runs from power-on, and a timer, which is the
// clock's advance since the timer was last reset. A clock that accumulates in
// float32 rounds more coarsely as it grows, so its timer depends on the uptime.
package clock

import (
	"math"
	"time"
)

// Rate is the game's number of ticks in a second.
const Rate = 60

// A Clock is a plain value of 64 bytes without pointers or padding. The zero
// Clock counts ticks at [Rate] from power-on.
//
// Its bytes depend on the uptime, so a state hash takes [Clock.TimerTicks] or
// [Clock.Timer] and never the value itself.
type Clock struct {
	kind     Kind
	hz       float64 // 0 stands for Rate
	step     float64 // what an accumulating kind adds at each tick
	sum      float64 // what it has accumulated, exactly as its own type holds it
	carry    float64 // Kahan's compensation: how far sum is ahead of the exact total
	mark     float64 // count() when the timer was reset
	ticks    int64   // since power-on
	markTick int64   // ticks when the timer was reset
}

// New returns a clock that has ticked at [Rate] for uptime, with its timer
// just reset. A negative uptime counts as none.
func New(kind Kind, uptime time.Duration) Clock {
	uptime = max(uptime, 0)
	c := At(kind, Rate, 0)
	c.Advance(int64(uptime/time.Second)*Rate + int64((uptime%time.Second*Rate+time.Second/2)/time.Second))
	c.ResetTimer()
	return c
}

// At returns a clock that ticks hz times a second and shows reading, as nearly
// as its kind can. Its timer counts from there.
func At(kind Kind, hz, reading float64) Clock {
	c := Clock{kind: kind, hz: hz, ticks: int64(math.Round(reading * hz))}
	switch kind {
	case Float32, Float32SPU, Float32Reset, Kahan:
		c.step, c.sum = single(1/hz), single(reading)
	case Float64:
		c.step, c.sum = 1/hz, reading
	case Millis:
		c.step, c.sum = math.Floor(1e3/hz), math.Round(reading*1e3)
	case Ticks, Timestamp:
	}
	c.mark, c.markTick = c.count(), c.ticks
	return c
}

// Tick advances the clock by one frame.
func (c *Clock) Tick() {
	c.ticks++
	switch c.kind {
	case Float32, Float32Reset:
		c.sum = float64(float32(c.sum) + float32(c.step))
	case Float32SPU:
		c.sum = singleTowardZero(c.sum + c.step)
	case Float64, Millis:
		c.sum += c.step
	case Kahan:
		c.addCompensated(c.step)
	case Ticks, Timestamp:
	}
}

func (c *Clock) addCompensated(seconds float64) {
	owed := seconds - c.carry
	sum := single(c.sum + owed)
	c.sum, c.carry = sum, sum-c.sum-owed
}

// ResetTimer restarts the timer from zero, as the game does when a stage begins.
func (c *Clock) ResetTimer() {
	if c.kind == Float32Reset {
		c.sum = 0
	}
	c.mark, c.markTick = c.count(), c.ticks
}

// Reading returns the seconds that the clock shows since power-on.
func (c *Clock) Reading() float64 { return c.count() / c.countsPerSecond() }

// Uptime returns the seconds that have really passed since power-on.
func (c *Clock) Uptime() float64 { return float64(c.ticks) / c.rate() }

// Timer returns game time: the seconds that the clock has advanced since the timer was reset.
func (c *Clock) Timer() float64 { return (c.count() - c.mark) / c.countsPerSecond() }

// TimerTicks returns game time to the nearest tick. A sound clock's rounding
// vanishes in it, so this is what a timed wait compares with its deadline.
func (c *Clock) TimerTicks() int64 { return int64(math.Round(c.Timer() * c.rate())) }

// TrueTimer returns true time: the seconds that have really passed since the timer was reset.
func (c *Clock) TrueTimer() float64 { return float64(c.TrueTicks()) / c.rate() }

// TrueTicks returns the number of ticks since the timer was reset.
func (c *Clock) TrueTicks() int64 { return c.ticks - c.markTick }

// Frozen reports whether no number of ticks will change the reading.
func (c *Clock) Frozen() bool {
	if !c.kind.accumulates() || c.kind == Kahan {
		return false
	}
	next := *c
	next.Tick()
	return next.sum == c.sum
}

// count returns the reading in the kind's own unit, in which differences are exact.
func (c *Clock) count() float64 {
	switch c.kind {
	case Ticks:
		return float64(c.ticks)
	case Timestamp:
		return math.Floor(float64(c.ticks) * 1e6 / c.rate())
	default:
		return c.sum
	}
}

func (c *Clock) countsPerSecond() float64 {
	switch c.kind {
	case Ticks:
		return c.rate()
	case Millis:
		return 1e3
	case Timestamp:
		return 1e6
	default:
		return 1
	}
}

func (c *Clock) rate() float64 {
	if c.hz == 0 {
		return Rate
	}
	return c.hz
}

func single(x float64) float64 { return float64(float32(x)) }

// singleTowardZero drops the 29 bits of significand that a float32 lacks.
func singleTowardZero(x float64) float64 {
	return math.Float64frombits(math.Float64bits(x) &^ (1<<29 - 1))
}
