// Package logclock judges a clock from the readings that a game logged.
//
// It first replays the usual ways of keeping time and looks for one that gives
// every reading back, to the precision at which they were printed. That names
// the fault and its future exactly, long before it amounts to a frame. A clock
// that follows a jittering frame time fits none of them and is judged by
// whether its error grows faster than its jitter explains.
package logclock

import (
	"fmt"
	"math"
)

// minReadings is the fewest from which a pattern of steps can be told.
const minReadings = 8

// The marks that a clock's steps can bear.
const (
	markNone       = "none"
	markFloat32    = "float32"             // each step is added to a float32
	markTowardZero = "float32-toward-zero" // the same, with each sum cut as on an SPE
	markStored     = "float32-storage"     // held in a float32, with no sign that the rounding adds up
	markTruncation = "truncation"          // each step is cut down to a whole unit
	markRounding   = "rounding"            // each step is rounded up to a whole unit
)

// A Reading is what a log says of one frame.
type Reading struct {
	Frame int64
	Clock float64
	Real  float64 // the logged real time, where Options.Real is set
}

// Options say what is known about the readings.
type Options struct {
	Hz   float64 // frames in a second; 0 finds it from the readings
	Unit string  // of the clock: s, ms, us, ns or ticks; "" finds it from the readings
	Real bool    // compare with Reading.Real rather than with the frame count
}

// A Report is the judgement. Times are in seconds, whatever the log's unit.
type Report struct {
	Verdict   string  `json:"verdict"` // "sound" or "drift"
	Mark      string  `json:"mark"`
	Summary   string  `json:"summary"`   // the mark in a sentence
	Reference string  `json:"reference"` // "frames" or "real"
	Hz        float64 `json:"hz"`
	Unit      string  `json:"unit"`
	Start     float64 `json:"start"`    // the first reading judged
	Span      float64 `json:"span"`     // how far the clock advanced from there
	Steps     int64   `json:"steps"`    // the frames that took
	Expected  int64   `json:"expected"` // the frames it should have taken
	Frozen    bool    `json:"frozen"`
	Error     float64 `json:"error"` // how far the clock is ahead of the reference at the end
	Rate      float64 `json:"rate_error"`
	Jitter    float64 `json:"jitter"` // standard deviation of one step's error
	// FrameOff is when the clock is first a frame from the reference, counted
	// from the first reading, and Stop when it stops. Nil means never.
	FrameOff *Forecast `json:"frame_off,omitempty"`
	Stop     *Forecast `json:"stop,omitempty"`
	Warnings []string  `json:"warnings,omitempty"`
	// Curve holds pairs of true seconds since the first reading and error.
	Curve [][2]float64 `json:"-"`
}

// A Forecast is a frame in the log's own numbering, in the log or after it.
type Forecast struct {
	Frame    int64   `json:"frame"`
	After    float64 `json:"after"`    // true seconds since the first reading
	Observed bool    `json:"observed"` // the log reaches it
}

// Drifts reports whether the verdict is "drift".
func (r *Report) Drifts() bool { return r.Verdict == "drift" }

func (r *Report) warnf(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

// Judge examines readings, which are in frame order, one to a frame at most.
func Judge(readings []Reading, o Options) (*Report, error) {
	r := &Report{Reference: "frames", Mark: markNone}
	if o.Real {
		r.Reference = "real"
	}
	s, err := newSeries(readings, o, r)
	if err != nil {
		return nil, err
	}
	m := s.explain(o.Hz)
	r.Hz = s.hz
	if o.Hz == 0 && s.hz != usualHz {
		r.warnf("the frame rate is taken to be %.5g Hz; give --hz if it is not", s.hz)
	}

	n := s.len() - 1
	r.Start, r.Span = s.clock[0]*s.unit, (s.clock[n]-s.clock[0])*s.unit
	r.Steps, r.Expected = s.ticks[n], int64(math.Round(r.Span*s.hz))
	r.Error = s.errorAt(n)
	r.Curve = s.curve()
	trend := s.trend()
	r.Rate, r.Jitter = trend.rate, trend.jitter
	if m != nil && s.real == nil {
		// Every step is accounted for, and what is left is the printing's.
		if r.Jitter = 0; m.mark == markNone || m.mark == markStored {
			r.Rate = 0
		}
	}

	var drifts bool
	if m != nil && m.mark != markNone && m.mark != markStored {
		drifts = s.judgeModel(m, r)
	} else {
		drifts = s.judgeTrend(m, trend, r)
	}
	r.Verdict = "sound"
	if drifts {
		r.Verdict = "drift"
	}
	return r, nil
}

// judgeModel reports on a clock whose faulty arithmetic has been reproduced.
func (s *series) judgeModel(m *model, r *Report) (drifts bool) {
	r.Mark, r.Summary = m.mark, m.summary
	r.FrameOff = s.observedFrameOff()
	if m.sum == nil {
		r.Rate = m.step*s.hz - 1
		if r.FrameOff == nil {
			r.FrameOff = s.extrapolate(r.Rate)
		}
		return math.Abs(r.Rate) > steadyTolerance
	}
	if s.resets > 0 && r.FrameOff == nil {
		r.Summary += ", but the clock was reset before that came to a frame"
		return false
	}
	s.forecastSum(*m.sum, r)
	return true
}

func (s *series) forecastSum(sum accumulator, r *Report) {
	r.Stop = s.forecast(sum.stop())
	r.Frozen = r.Stop.Observed
	if r.FrameOff == nil {
		r.FrameOff = s.forecast(sum.frameOff(s.hz))
	}
}

// judgeTrend reports on a clock that follows the frame count (m is not nil) or nothing known.
func (s *series) judgeTrend(m *model, t trend, r *Report) (drifts bool) {
	drifts = t.drifts && (m == nil || s.real != nil)
	single := s.inFloat32()
	switch {
	case r.Span == 0:
		r.Summary, r.Frozen, r.Stop, drifts = "the clock never moves", true, s.forecast(0), true
	case single && m == nil && (drifts || s.roundingAddsUp()):
		r.Mark, r.Summary, drifts = markFloat32, "every reading is a float32, and the steps' rounding adds up", true
	case single:
		r.Mark, r.Summary = markStored, "every reading is a float32, but the rounding does not add up"
		if coarse := s.spacing(s.len()-1) * s.hz; coarse > 1 {
			r.Summary = fmt.Sprintf("every reading is a float32, which by now moves in jumps of %.3g frames", coarse)
			drifts = true
		} else if m == nil && s.real == nil {
			r.warnf("whether this float32 is a running sum shows only against real time: log that too and give --real")
		}
	case drifts && t.rate < 0 && s.stepsAreWhole(millisecond):
		r.Mark, r.Summary = markTruncation, "every step is a whole number of milliseconds, and the fractions are lost"
	case drifts:
		r.Summary = "the steps bear no known mark"
		if s.real == nil && t.jitter > 0 {
			r.warnf("if frames can take longer or shorter than 1/%.5g s, log real time too and give --real", s.hz)
		}
	case m == nil:
		r.Summary = "the error stays within what jitter explains"
	default:
		r.Summary = "every step is one frame long"
		if s.tooShortToTell() {
			r.warnf("a float32 sum would print the same readings: log more frames or more digits")
		}
	}
	if t.hitches > 0 && r.Mark != markStored && !r.Frozen {
		r.warnf("%d steps far from the rest were taken as hitches and left out of the rate", t.hitches)
	}
	if !drifts {
		return false
	}
	r.FrameOff = s.observedFrameOff()
	if r.Mark == markFloat32 {
		s.forecastSum(newAccumulator(s.clock[0], s.unit, s.hz, false), r)
	} else if r.FrameOff == nil {
		r.FrameOff = s.extrapolate(t.rate)
	}
	return true
}
