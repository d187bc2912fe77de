package logclock

import "math"

// An accumulator is a float32 to which a frame's length is added at each tick.
type accumulator struct {
	sum, step  float32
	unit       float64 // seconds in one of sum's units
	towardZero bool
}

func newAccumulator(reading, unit, hz float64, towardZero bool) accumulator {
	return accumulator{float32(reading), float32(1 / hz / unit), unit, towardZero}
}

func (a accumulator) seconds() float64 { return float64(a.sum) * a.unit }

func (a accumulator) next() accumulator {
	exact := float64(a.sum) + float64(a.step)
	a.sum += a.step
	if a.towardZero && math.Abs(float64(a.sum)) > math.Abs(exact) {
		a.sum = math.Nextafter32(a.sum, 0)
	}
	return a
}

func (a accumulator) frozen() bool { return a.next().sum == a.sum }

// stride takes from one to limit ticks that all gain the same, and returns how
// many. Between two powers of two every addition rounds alike, once a tie has
// made the sum even.
func (a *accumulator) stride(limit int64) int64 {
	once := a.next()
	gain := float64(once.sum) - float64(a.sum)
	if gain == 0 {
		return limit
	}
	_, exponent := math.Frexp(float64(a.sum))
	edge := math.Ldexp(1, exponent)
	if a.sum < 0 {
		edge /= -2
	}
	n := min(limit, int64((edge-float64(a.sum))/gain)-1)
	if n < 2 || a.sum == 0 || float64(once.next().sum)-float64(once.sum) != gain {
		*a = once
		return 1
	}
	a.sum = float32(float64(a.sum) + float64(float64(n)*gain))
	return n
}

func (a *accumulator) advance(ticks int64) {
	for ticks > 0 {
		ticks -= a.stride(ticks)
	}
}

// stop returns the ticks until the sum no longer changes.
func (a accumulator) stop() (ticks int64) {
	for !a.frozen() {
		ticks += a.stride(maxTicks)
	}
	return ticks
}

// frameOff returns the ticks until the sum is a frame away from a true clock started with it.
func (a accumulator) frameOff(hz float64) (ticks int64) {
	origin := a.seconds()
	ahead := func() float64 { return float64((a.seconds()-origin)*hz) - float64(ticks) }
	for math.Abs(ahead()) < 1 {
		// No stride may go further than the first tick that could be a frame off.
		gain := math.Abs(float64((a.next().seconds()-a.seconds())*hz) - 1)
		ticks += a.stride(int64(min(max(1, (1-math.Abs(ahead()))/gain), maxTicks)))
	}
	return ticks
}

// singleSpacing is the distance from x to the next float32 away from zero.
func singleSpacing(x float64) float64 {
	single := float32(math.Abs(x))
	return float64(math.Nextafter32(single, math.MaxFloat32) - single)
}
