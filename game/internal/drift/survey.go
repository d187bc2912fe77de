package drift

import (
	"cmp"
	"math"
	"slices"

	"github.com/dandyscope/dandyscope/game/internal/clock"
)

// A Survey is a clock's life from power-on to its freeze, or for a century.
// What does not happen in that time is nil.
type Survey struct {
	// FirstError is where the clock stops being safe: the span is first timed a
	// whole frame wrong, or the reading grows coarser than a frame.
	FirstError *Moment `json:"first_error,omitempty"`
	// FrameOff is where the reading itself is first a whole frame from the uptime.
	FrameOff *Moment `json:"frame_off,omitempty"`
	// SignChanges are the turns between fast and slow that a timing can show:
	// those after FirstError and after the first span.
	SignChanges []Moment `json:"sign_changes"`
	Freeze      *Moment  `json:"freeze,omitempty"`
	// Table times the span at round uptimes and at the moments above.
	Table []Row `json:"table"`
	// Curve holds pairs of uptime and rate error, close enough to plot.
	Curve [][2]float64 `json:"-"`
}

// A Moment is a tick in a clock's life.
type Moment struct {
	Tick    int64   `json:"tick"`
	Uptime  float64 `json:"uptime"`
	Reading float64 `json:"reading"`
}

// A Row is a Figure with what happens to the clock there, if anything.
type Row struct {
	Figure
	Note string `json:"note,omitempty"`
}

var roundUptimes = []float64{0, 10 * minute, hour, 5 * hour, day, 3 * day, 7 * day, 30 * day, year}

// Survey follows the clock from power-on.
func (t Trial) Survey() Survey {
	s := Survey{SignChanges: []Moment{}}
	end := t.ticks(horizon)
	// The players' fix starts every span from zero, so its uptime plays no part.
	if t.kind == clock.Float32Reset {
		end = 0
	}
	if c := t.at(end); c.Frozen() {
		end = first(0, end, func(n int64) bool { c := t.at(n); return c.Frozen() })
		s.Freeze = t.moment(end)
	}
	bends := t.bends(end)
	s.FirstError = t.firstError(bends)
	s.FrameOff = t.frameOff(bends)

	notes := map[int64]string{}
	for _, uptime := range roundUptimes {
		if tick := t.ticks(uptime); s.Freeze == nil || tick < end {
			notes[tick] = ""
		}
	}
	if s.FirstError != nil {
		s.SignChanges = t.signChanges(bends, max(s.FirstError.Tick, t.expected()))
		for _, turn := range s.SignChanges {
			notes[turn.Tick] = "turns slow"
			if t.gainAt(turn.Tick) > 0 {
				notes[turn.Tick] = "turns fast"
			}
		}
		notes[s.FirstError.Tick] = "first frame of error"
		if t.coarse(t.at(s.FirstError.Tick)) {
			notes[s.FirstError.Tick] += ": coarser than a frame"
		}
	}
	if s.Freeze != nil {
		notes[end] = "freezes"
	}
	for tick, note := range notes {
		s.Table = append(s.Table, Row{t.timeAt(tick), note})
	}
	slices.SortFunc(s.Table, func(a, b Row) int { return cmp.Compare(a.Uptime, b.Uptime) })
	s.Curve = t.curve()
	return s
}

func (t Trial) moment(tick int64) *Moment {
	c := t.at(tick)
	return &Moment{tick, c.Uptime(), c.Reading()}
}

// bends returns 0, each tick at which the reading reaches a power of two, and
// end. Between two of them every tick rounds alike, so errors grow in a straight line.
func (t Trial) bends(end int64) []int64 {
	bends := []int64{0}
	for tick := int64(1); tick < end; {
		bends = append(bends, tick)
		c := t.at(tick)
		_, exponent := math.Frexp(c.Reading())
		tick += first(1, min(end-tick, 4*tick), func(n int64) bool {
			later := after(c, n)
			return later.Reading() >= math.Ldexp(1, exponent)
		})
	}
	return append(bends, end)
}

func (t Trial) firstError(bends []int64) *Moment {
	// A span's error bends both where its start and where its end passes a bend.
	knots := slices.Clone(bends)
	for _, bend := range bends {
		knots = append(knots, max(0, bend-t.expected()))
	}
	slices.Sort(knots)
	return t.firstAlong(knots, func(tick int64) bool {
		c := t.at(tick)
		return math.Abs(t.framesGained(c)) >= 1 || t.coarse(c)
	})
}

// coarse reports whether a clock that is right on average moves in jumps of more than a frame.
func (t Trial) coarse(c clock.Clock) bool {
	return t.kind == clock.Kahan && singleSpacing(c.Reading())*t.hz > 1
}

func (t Trial) frameOff(bends []int64) *Moment {
	off := func(c *clock.Clock) bool { return math.Abs(c.Reading()-c.Uptime())*t.hz >= 1 }
	if t.kind != clock.Kahan {
		return t.firstAlong(bends, func(tick int64) bool { c := t.at(tick); return off(&c) })
	}
	// Kahan's error is a sawtooth, which cannot be bisected. Its step and its
	// reading are each within 2⁻²⁴ of the truth, so no earlier tick is a frame off.
	const earliest = 1 << 23
	c := t.at(earliest)
	for tick := int64(earliest); tick <= bends[len(bends)-1]; tick++ {
		if off(&c) {
			return t.moment(tick)
		}
		c.Tick()
	}
	return nil
}

// firstAlong finds the first tick that is wrong, given that the error is straight between knots.
func (t Trial) firstAlong(knots []int64, wrong func(tick int64) bool) *Moment {
	var before int64
	for _, knot := range knots {
		if wrong(knot) {
			return t.moment(first(before, knot, wrong))
		}
		before = knot
	}
	return nil
}

func (t Trial) signChanges(bends []int64, from int64) []Moment {
	turns := []Moment{}
	// Only a plain sum rounds one way for a while; Kahan's steps straddle the truth.
	if t.kind == clock.Kahan {
		return turns
	}
	var before float64
	for _, bend := range bends[:len(bends)-1] {
		gain := t.gainAt(bend)
		if gain*before < 0 && bend > from {
			turns = append(turns, *t.moment(bend))
		}
		if gain != 0 {
			before = gain
		}
	}
	return turns
}

// gainAt is the seconds by which a step just after tick is too long. The very
// first is skipped, because a tie rounds differently until the sum is even.
func (t Trial) gainAt(tick int64) float64 {
	c := t.at(tick + 1)
	c.ResetTimer()
	c.Tick()
	return c.Timer() - 1/t.hz
}

// curve samples from a second to a year, evenly on a logarithmic axis.
func (t Trial) curve() [][2]float64 {
	const samples = 720
	points := make([][2]float64, samples+1)
	for i := range points {
		uptime := math.Pow(year, float64(i)/samples)
		points[i] = [2]float64{uptime, t.framesGained(t.at(t.ticks(uptime))) / float64(t.expected())}
	}
	return points
}

// singleSpacing is the distance from x to the next float32.
func singleSpacing(x float64) float64 {
	return float64(math.Nextafter32(float32(x), math.MaxFloat32) - float32(x))
}
