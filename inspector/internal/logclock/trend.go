package logclock

import (
	"math"
	"slices"
)

const (
	// steadyTolerance is the rate error that a clock without jitter may have.
	// The crystal that times the display is no better.
	steadyTolerance = 10e-6
	// noisyTolerance is that of a measured clock: two crystals are compared.
	noisyTolerance = 200e-6
	// The error is summed in this many stretches, whose scatter shows what
	// chance does to it, whether jitter cancels from frame to frame or adds up.
	stretches = 16
	// convincing is how many standard errors make a drift: with 16 stretches,
	// chance gets that far once in 6,000 logs.
	convincing = 5
	// hitchSpreads is how many standard deviations from the usual make a step a hitch.
	hitchSpreads = 6
)

// A trend is how a clock's error grows, apart from hitches.
type trend struct {
	rate    float64 // seconds gained in a true second
	jitter  float64 // standard deviation of a step's error, in seconds
	hitches int
	drifts  bool
}

func (s *series) trend() (t trend) {
	// gains[i] is what the clock gained on the reference, per frame, up to reading i+1.
	gains := make([]float64, s.len()-1)
	frames := func(i int) float64 { return float64(s.ticks[i+1] - s.ticks[i]) }
	for i := range gains {
		gains[i] = (s.errorAt(i+1) - s.errorAt(i)) / frames(i)
	}
	sorted := slices.Sorted(slices.Values(gains))
	quantile := func(q float64) float64 { return sorted[int(q*float64(len(sorted)))] }
	// The middle half of a normal distribution is this many deviations wide.
	const quartileWidth = 1.349
	usual, spread := quantile(0.5), (quantile(0.75)-quantile(0.25))/quartileWidth
	grain := max(s.print.grain(s.clock[s.len()-1])*s.unit, s.realGrain)
	hitch := max(0.5/s.hz, hitchSpreads*spread, 2*grain)

	var gained, counted [stretches]float64
	var total, kept, squares float64
	parts := min(stretches, len(gains))
	for i, gain := range gains {
		if math.Abs(gain-usual) > hitch {
			t.hitches++
			continue
		}
		part := int(int64(i) * int64(parts) / int64(len(gains)))
		gained[part] += gain * frames(i)
		counted[part] += frames(i)
		total, kept = total+gain*frames(i), kept+frames(i)
		squares += gain * gain * frames(i)
	}
	mean := total / kept
	t.rate, t.jitter = mean*s.hz, math.Sqrt(max(0, squares/kept-mean*mean))
	var scatter float64
	for part := range parts {
		stray := gained[part] - mean*counted[part]
		scatter += stray * stray
	}
	chance := math.Sqrt(scatter * float64(parts) / float64(parts-1))

	tolerance, least := steadyTolerance, 2*grain
	if t.jitter > grain {
		tolerance, least = noisyTolerance, 1/s.hz
	} else {
		t.jitter = 0
	}
	// Leaving out a hitch but not the frames that caught up must not make a drift.
	if whole := s.errorAt(s.len() - 1); math.Abs(whole) < math.Abs(total) || whole*total < 0 {
		total = math.Copysign(max(0, whole*math.Copysign(1, total)), total)
	}
	t.drifts = math.Abs(total) > max(least, convincing*chance, tolerance*kept/s.hz)

	// Frames that are late by varying amounts and never early are those of a
	// game that sleeps: its clock is right, and its frame count falls behind.
	late, never := quantile(0.98), quantile(0.02)
	if t.jitter > 0 && math.Abs(never) < math.Abs(late)/4 && s.real == nil && !s.inFloat32() && !s.stepsAreWhole(millisecond) {
		t.drifts = false
	}
	return t
}

// roundingAddsUp reports whether each step is real time's own, rounded to a
// float32, while the clock has strayed further than one rounding could take it.
func (s *series) roundingAddsUp() bool {
	if s.real == nil {
		return false
	}
	var strayed bool
	for i := 1; i < s.len(); i++ {
		rounding := s.spacing(i) + s.print.grain(s.clock[i])*s.unit + s.realGrain
		if math.Abs(s.errorAt(i)-s.errorAt(i-1)) > rounding {
			return false
		}
		strayed = strayed || math.Abs(s.errorAt(i)) > 2*rounding
	}
	return strayed
}
