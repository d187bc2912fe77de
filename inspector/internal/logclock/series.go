package logclock

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
)

const (
	millisecond = 1e-3
	usualHz     = 60
	// The rates run from a turn-based server to an audio clock.
	minHz, maxHz = 0.01, 192_000
	// maxTicks keeps counts of ticks exact in a float64.
	maxTicks = 1 << 53
	// maxReading is far past any count of nanoseconds, and keeps squares finite.
	maxReading = 1e30
	// curvePoints is about a plot's width in pixels.
	curvePoints = 720
)

// The units that a clock can be logged in. A tick's length depends on the rate.
var (
	unitNames   = []string{"s", "ms", "us", "ns"}
	unitSeconds = []float64{1, 1e-3, 1e-6, 1e-9}
)

// A series is one unbroken run of a clock: no reset within it, and pauses cut out.
type series struct {
	frames []int64   // as logged
	ticks  []int64   // frames in which the clock ran, from 0
	clock  []float64 // in the log's unit
	real   []float64 // seconds in which the clock ran, from 0; nil without a real time
	unit   float64   // seconds in one of the log's units
	hz     float64
	resets int

	print     printing
	realGrain float64 // how finely real time was printed, in seconds
}

func newSeries(readings []Reading, o Options, r *Report) (*series, error) {
	if o.Hz != 0 && !(o.Hz >= minHz && o.Hz <= maxHz) {
		return nil, fmt.Errorf("a rate of %v Hz is out of range: choose from %v to %v", o.Hz, minHz, maxHz)
	}
	for _, reading := range readings {
		if !(math.Abs(reading.Clock) < maxReading && math.Abs(reading.Real) < maxReading) {
			return nil, fmt.Errorf("frame %d: the time is not a usable number", reading.Frame)
		}
	}
	if len(readings) < minReadings {
		return nil, fmt.Errorf("%d readings are too few to judge a clock: log at least %d", len(readings), minReadings)
	}
	run, resets := longestRun(readings)
	if len(run) < minReadings {
		return nil, errors.New("the clock keeps going backwards: the field must count up, as seconds since the start do")
	}
	if span := run[len(run)-1].Frame - run[0].Frame; span <= 0 || span > maxTicks {
		return nil, errors.New("the frame numbers are too far apart")
	}
	if resets > 0 {
		r.warnf("the clock goes back %d times; frames %d to %d, its longest run, are judged", resets, run[0].Frame, run[len(run)-1].Frame)
	}

	s := &series{resets: resets, hz: cmp.Or(o.Hz, usualHz)}
	for _, reading := range run {
		s.frames = append(s.frames, reading.Frame)
		s.ticks = append(s.ticks, reading.Frame-run[0].Frame)
		s.clock = append(s.clock, reading.Clock)
		if o.Real {
			s.real = append(s.real, reading.Real)
		}
	}
	s.print = printingOf(s.clock)
	if err := s.scaleReal(); err != nil {
		return nil, err
	}
	if err := s.findUnit(o.Unit, r); err != nil {
		return nil, err
	}
	if paused := s.cutPauses(); paused > 0 {
		r.warnf("the clock stands still for %d frames, which are taken as a pause and left out", paused)
	}
	return s, nil
}

// longestRun splits where the clock goes back by more than jitter would take it.
func longestRun(readings []Reading) (run []Reading, resets int) {
	var forward []float64
	for i := 1; i < len(readings); i++ {
		if step := readings[i].Clock - readings[i-1].Clock; step > 0 {
			forward = append(forward, step)
		}
	}
	usual, from := median(forward), 0
	for i := 1; i <= len(readings); i++ {
		if i < len(readings) && readings[i].Clock >= readings[i-1].Clock-usual/2 {
			continue
		}
		if i-from > len(run) {
			run = readings[from:i]
		}
		from = i
		resets++
	}
	return run, resets - 1
}

func (s *series) len() int { return len(s.clock) }

// perFrame is the usual advance of values in one frame, over stretches long
// enough to smooth out a coarse clock, and leaving out those where it stands.
func (s *series) perFrame(values []float64) float64 {
	const samples = 64
	stride := max(1, s.len()/samples)
	var rates []float64
	for i := stride; i < s.len(); i += stride {
		if gain := values[i] - values[i-stride]; gain > 0 {
			rates = append(rates, gain/float64(s.ticks[i]-s.ticks[i-stride]))
		}
	}
	return median(rates)
}

// nearestUnit returns the index of the unit that makes step most like a frame.
func nearestUnit(step, hz float64) int {
	if step == 0 {
		return 0
	}
	return min(max(0, int(math.Round(math.Log10(step*hz)/3))), len(unitNames)-1)
}

func (s *series) scaleReal() error {
	if s.real == nil {
		return nil
	}
	step := s.perFrame(s.real)
	origin, end := s.real[0], s.real[s.len()-1]
	if step == 0 || end <= origin {
		return errors.New("the real time does not advance")
	}
	unit := unitSeconds[nearestUnit(step, s.hz)]
	s.realGrain = printingOf(s.real).grain(end) * unit
	for i := range s.real {
		s.real[i] = (s.real[i] - origin) * unit
	}
	return nil
}

func (s *series) findUnit(name string, r *Report) error {
	step := s.perFrame(s.clock)
	if name == "" {
		name = unitNames[nearestUnit(step, s.hz)]
		if step == 1 && s.print.decimals == 0 {
			name = "ticks"
		}
	}
	r.Unit = name
	if name == "ticks" {
		s.unit = 1 / s.hz
	} else if i := slices.Index(unitNames, name); i >= 0 {
		s.unit = unitSeconds[i]
	} else {
		return fmt.Errorf("unknown unit %q: choose s, ms, us, ns or ticks", name)
	}
	return nil
}

// cutPauses removes the frames in which the clock stood still though it was
// fine enough to show a step, and returns their number.
func (s *series) cutPauses() (paused int64) {
	step := s.perFrame(s.clock)
	single := s.inFloat32()
	pause := func(i int) bool {
		grain := s.print.grain(s.clock[i])
		if single {
			grain = max(grain, s.spacing(i)/s.unit)
		}
		return s.clock[i] == s.clock[i-1] && grain < step
	}
	cut := *s
	cut.frames, cut.ticks, cut.clock, cut.real = nil, nil, nil, nil
	var pausedReal float64
	for i := range s.len() {
		if i > 0 && pause(i) {
			paused += s.ticks[i] - s.ticks[i-1]
			if s.real != nil {
				pausedReal += s.real[i] - s.real[i-1]
			}
			continue
		}
		cut.frames = append(cut.frames, s.frames[i])
		cut.ticks = append(cut.ticks, s.ticks[i]-paused)
		cut.clock = append(cut.clock, s.clock[i])
		if s.real != nil {
			cut.real = append(cut.real, s.real[i]-pausedReal)
		}
	}
	if cut.len() < minReadings || cut.elapsed(cut.len()-1) <= 0 {
		return 0
	}
	*s = cut
	return paused
}

// elapsed is the reference's seconds from the first reading to reading i.
func (s *series) elapsed(i int) float64 {
	if s.real != nil {
		return s.real[i]
	}
	return float64(s.ticks[i]) / s.hz
}

// errorAt is the seconds by which the clock has run ahead of the reference at reading i.
func (s *series) errorAt(i int) float64 { return (s.clock[i]-s.clock[0])*s.unit - s.elapsed(i) }

// spacing is the seconds between neighbouring float32 values at reading i.
func (s *series) spacing(i int) float64 { return singleSpacing(s.clock[i]) * s.unit }

// inFloat32 reports whether every reading is a float32, and not by chance.
func (s *series) inFloat32() bool {
	// One in a million is chance enough.
	const convincingBits = 20
	var bits float64
	var ordinary bool
	for i, v := range s.clock {
		grain, single := s.print.grain(v), float64(float32(v))
		if math.Abs(single-v) > grain*0.51 && !shortestSingle(v) {
			return false
		}
		if i > 0 && v != s.clock[i-1] && single != 0 {
			bits += max(0, math.Log2(singleSpacing(v)/grain))
			// Small whole numbers and eighths are float32 values in any type; only
			// a sum that fills the significand is evidence.
			ordinary = ordinary || math.Float32bits(float32(v))&1 == 1
		}
	}
	return ordinary && bits >= convincingBits
}

// shortestSingle reports whether v is how Go, C# or Rust would print some float32.
func shortestSingle(v float64) bool {
	back, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', -1, 32), 64)
	return back == v
}

// stepsAreWhole reports whether every step is a multiple of the given seconds.
func (s *series) stepsAreWhole(seconds float64) bool {
	const slack = 0.01
	for i := 1; i < s.len(); i++ {
		if math.Abs(math.Remainder((s.clock[i]-s.clock[i-1])*s.unit, seconds)) > slack*seconds {
			return false
		}
	}
	return true
}

func (s *series) observedFrameOff() *Forecast {
	// A difference of exactly one frame must count, however it was rounded.
	const frame = 1 - 1e-9
	for i := range s.len() {
		if math.Abs(s.errorAt(i))*s.hz >= frame {
			return s.forecast(s.ticks[i])
		}
	}
	return nil
}

// extrapolate forecasts when an error that grows at rate comes to a frame.
func (s *series) extrapolate(rate float64) *Forecast {
	ticks := math.Ceil(1/math.Abs(rate) - 1e-6)
	if ticks > maxTicks {
		return nil
	}
	return s.forecast(max(int64(ticks), s.ticks[s.len()-1]+1))
}

func (s *series) forecast(tick int64) *Forecast {
	i, _ := slices.BinarySearch(s.ticks, tick)
	observed := i < s.len()
	i = min(i, s.len()-1)
	frame := s.frames[i] + tick - s.ticks[i]
	return &Forecast{Frame: frame, After: float64(frame-s.frames[0]) / s.hz, Observed: observed}
}

func (s *series) curve() (points [][2]float64) {
	count := min(s.len()-1, curvePoints)
	for p := range count + 1 {
		i := int(int64(p) * int64(s.len()-1) / int64(count))
		points = append(points, [2]float64{s.elapsed(i), s.errorAt(i)})
	}
	return points
}

// A printing is the most decimals and significant digits that a log's numbers
// show. One of the two is what its format allowed, as in %.6f or %g.
type printing struct{ decimals, digits int }

func printingOf(values []float64) (p printing) {
	var text []byte
	for _, v := range values {
		text = strconv.AppendFloat(text[:0], math.Abs(v), 'e', -1, 64)
		mantissa, exponent, _ := bytes.Cut(text, []byte("e"))
		power, _ := strconv.Atoi(string(exponent))
		digits := max(1, len(mantissa)-1)
		p.digits, p.decimals = max(p.digits, digits), max(p.decimals, digits-1-power)
	}
	return p
}

// grain is the worth of v's last printed digit, and no less than a float64 can tell.
func (p printing) grain(v float64) float64 {
	v = math.Abs(v)
	grain := math.Pow10(-p.decimals)
	if v > 0 {
		grain = max(grain, math.Pow10(int(math.Floor(math.Log10(v)))+1-p.digits))
	}
	return max(grain, v*0x1p-52, math.SmallestNonzeroFloat32)
}

// median sorts values. That of none is zero.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)/2]
}
