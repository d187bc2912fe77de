package clock

import "math"

// maxExactTicks is how many float32 steps a float64 sums without rounding,
// with a bit left for Kahan's carry: 53 bits of significand less 24, less one.
const maxExactTicks = 1 << 28

// Advance leaves the clock bit for bit as n calls of Tick would, in time that
// grows with the logarithm of n.
func (c *Clock) Advance(n int64) {
	end := c.ticks + n
	switch c.kind {
	case Ticks, Timestamp:
	case Millis:
		c.sum += float64(float64(n) * c.step)
	case Kahan:
		// Nothing is ever lost, so many ticks equal one long one.
		for ; n > 0; n -= maxExactTicks {
			c.addCompensated(float64(float64(min(n, maxExactTicks)) * c.step))
		}
	default:
		for c.ticks < end && !c.Frozen() {
			c.stride(end - c.ticks)
		}
	}
	c.ticks = end
}

// stride takes one tick, then as many more as it can at once, limit in all.
//
// Between two powers of two, floats are evenly spaced, so every addition
// rounds alike and the sum grows by a constant. The first tick is taken alone
// because a tie rounds to even, which settles only once the sum is even.
func (c *Clock) stride(limit int64) {
	before := c.sum
	c.Tick()
	next := *c
	next.Tick()
	_, exponent := math.Frexp(before)
	top := math.Ldexp(1, exponent)
	gain := next.sum - c.sum
	if before == 0 || gain == 0 || next.sum >= top {
		return
	}
	// Stopping a tick short keeps the addition that crosses top out of the jump.
	n := max(0, min(limit-1, int64((top-c.sum)/gain)-1))
	c.sum += float64(float64(n) * gain)
	c.ticks += n
}
