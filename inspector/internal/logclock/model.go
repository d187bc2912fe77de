package logclock

import (
	"fmt"
	"math"
	"slices"
)

// commonRates are tried in this order when none is given. Those a thousandth
// short of a round figure are television's.
var commonRates = []float64{
	usualHz, 60 / 1.001, 30, 30 / 1.001, 50, 120, 144, 240, 90, 100, 25, 24, 20, 10, 15, 40, 72, 75, 128, 165, 200, 360, 500, 1000,
}

// A model is a way of keeping time that gives back every reading of a series.
type model struct {
	mark, summary string
	step          float64      // the seconds added at each tick, if they are constant
	sum           *accumulator // else the float32 as it was at the first reading
}

// explain settles the frame rate, unless hz gives it, and returns the model that fits, or nil.
func (s *series) explain(hz float64) *model {
	rates := []float64{hz}
	switch {
	case hz != 0:
	case s.real != nil:
		// Real time, not the clock, says how long a frame is.
		const near = 0.005
		measured := min(max(minHz, 1/s.perFrame(s.real)), maxHz)
		if rates[0] = nearestRate(measured); math.Abs(rates[0]/measured-1) > near {
			rates[0] = measured
		}
	default:
		rates = commonRates
	}
	for _, s.hz = range rates {
		if m := s.fit(); m != nil {
			return m
		}
	}
	if len(rates) > 1 {
		s.hz = plausibleRate(1 / (s.perFrame(s.clock) * s.unit))
	}
	return nil
}

func nearestRate(measured float64) float64 {
	distance := func(hz float64) float64 { return math.Abs(math.Log(hz / measured)) }
	return slices.MinFunc(commonRates, func(a, b float64) int {
		if distance(a) <= distance(b) {
			return -1
		}
		return 1
	})
}

// plausibleRate takes a clock that is about right for the usual rate to be meant for it.
func plausibleRate(measured float64) float64 {
	const about, television = 0.15, 0.0002
	nearest := nearestRate(measured)
	if math.IsInf(measured, 0) || math.Abs(measured/usualHz-1) < about && math.Abs(measured/nearest-1) > television {
		return usualHz
	}
	return nearest
}

// fit tries the sound designs first, so that a log too short to tell is not blamed.
func (s *series) fit() *model {
	if s.clock[s.len()-1] == s.clock[0] && singleSpacing(s.clock[0])*s.unit*s.hz < 1 {
		return nil
	}
	if s.fitsSteady(1/s.hz, false) {
		return &model{mark: markNone}
	}
	// A sum's error outgrows the spacing of its floats; that of a copy never does.
	if s.inFloat32() && s.fitsSteady(1/s.hz, true) {
		return &model{mark: markStored}
	}
	if m := s.fitSum(); m != nil {
		return m
	}
	if m := s.fitWholeSteps(); m != nil {
		return m
	}
	return s.fitTimer()
}

// fits reports whether advanced, the seconds since the first reading, matches
// every reading to its printed precision and the given slack. It asks in order.
func (s *series) fits(advanced func(i int) (seconds, slack float64)) bool {
	// The least and greatest residuals must be no further apart than printing allows.
	low, high := math.Inf(-1), math.Inf(1)
	for i, v := range s.clock {
		seconds, slack := advanced(i)
		residual := (v-s.clock[0])*s.unit - seconds
		slack += 0.51 * s.print.grain(v) * s.unit
		if low, high = max(low, residual-slack), min(high, residual+slack); low > high {
			return false
		}
	}
	return true
}

func (s *series) fitsSteady(step float64, single bool) bool {
	// A float64 sum of float32 steps is this far out, and takes days to be a frame off.
	const stepPrecision = 0x1p-23
	// A float64 sum rounds by up to half of this at each tick.
	const sumPrecision = 0x1p-52
	return s.fits(func(i int) (seconds, slack float64) {
		seconds = float64(s.ticks[i]) * step
		slack = seconds*stepPrecision + float64(s.ticks[i])*math.Abs(s.clock[i])*s.unit*sumPrecision
		if single {
			slack += s.spacing(i) / 2
		}
		return seconds, slack
	})
}

func (s *series) fitsSum(a accumulator) bool {
	origin, at := a.seconds(), int64(0)
	return s.fits(func(i int) (seconds, slack float64) {
		a.advance(s.ticks[i] - at)
		at = s.ticks[i]
		// A first reading that lost digits in print can tip a rounding at each power of two.
		return a.seconds() - origin, min(singleSpacing(float64(a.sum))*a.unit, 0.25/s.hz)
	})
}

// fitSum tries a float32 sum kept in the log's unit, and one kept in seconds.
func (s *series) fitSum() *model {
	for _, unit := range slices.Compact([]float64{s.unit, 1}) {
		for _, towardZero := range []bool{false, true} {
			if a := newAccumulator(s.clock[0]*s.unit/unit, unit, s.hz, towardZero); s.fitsSum(a) {
				return sumModel(a, fmt.Sprintf("every reading is what adding 1/%.5g s to a float32 gives", s.hz))
			}
		}
	}
	return nil
}

func sumModel(a accumulator, summary string) *model {
	if a.towardZero {
		return &model{mark: markTowardZero, summary: summary + ", rounding toward zero", sum: &a}
	}
	return &model{mark: markFloat32, summary: summary, sum: &a}
}

func (s *series) fitWholeSteps() *model {
	for _, perSecond := range []float64{1e3, 1e4, 1e5, 1e6} {
		exact := perSecond / s.hz
		for _, whole := range []float64{math.Floor(exact), math.Round(exact)} {
			if whole == 0 || !s.fitsSteady(whole/perSecond, false) {
				continue
			}
			m := &model{mark: markTruncation, step: whole / perSecond}
			verb := "cut"
			if whole > exact {
				m.mark, verb = markRounding, "rounded"
			}
			m.summary = fmt.Sprintf("every step is %s to %.7g ms, where a frame lasts %.7g ms", verb, whole*1e3/perSecond, 1e3/s.hz)
			return m
		}
	}
	return nil
}

// fitTimer tries the readings as differences from a larger float32 clock that
// was not logged, as a race timer's are. Neighbouring powers of two can give
// the same steps; the smallest is taken, so the stop may come sooner than forecast.
func (s *series) fitTimer() *model {
	_, exponent := math.Frexp(s.clock[s.len()-1] * s.unit)
	for _, towardZero := range []bool{false, true} {
		for base := math.Ldexp(1, exponent); ; base *= 2 {
			a := newAccumulator(base, 1, s.hz, towardZero)
			if a.frozen() {
				break
			}
			if step := a.next().seconds() - base; s.fitsSteady(step, false) {
				return sumModel(a, fmt.Sprintf("every step is that of a float32 sum that has passed %.0f s", base))
			}
		}
	}
	return nil
}

// tooShortToTell reports whether a float32 sum would have printed the same as the sound clock did.
func (s *series) tooShortToTell() bool {
	a := newAccumulator(s.clock[0], s.unit, s.hz, false)
	return a.step != 1 && s.fitsSum(a)
}
