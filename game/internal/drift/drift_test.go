package drift

import (
	"math"
	"slices"
	"testing"

	"github.com/dandyscope/dandyscope/game/internal/clock"
)

func trial(t *testing.T, name string, hz, span float64) Trial {
	t.Helper()
	trial, err := NewTrial(name, hz, span)
	if err != nil {
		t.Fatal(err)
	}
	return trial
}

func TestTwoMinutesTakeTheTicksThatCComputes(t *testing.T) {
	const frozen = -1
	starts := []float64{0, 600, 960, 1800, 5400, 16384, 65536, 300000, 524288}
	for hz, want := range map[float64][]int64{
		60:  {7200, 7202, 7190, 7176, 7229, 6827, 7680, 3840, frozen},
		120: {14401, 14351, 14401, 14457, 14457, 15360, 15360, frozen, frozen},
	} {
		for i, start := range starts {
			f, err := trial(t, "float32", hz, 120).FromReading(start)
			got := int64(frozen)
			if f.Steps != nil {
				got = *f.Steps
			}
			if err != nil || got != want[i] || f.Frozen != (got == frozen) || f.Expected != int64(120*hz) {
				t.Errorf("%v Hz from %v: %d steps, want %d (%+v, %v)", hz, start, got, want[i], f, err)
			}
		}
	}
}

func TestAnHourReadsAsInC(t *testing.T) {
	if f, _ := trial(t, "float32", 60, 120).FromUptime(hour); float32(f.Start) != 3597.2068 {
		t.Errorf("reads %v", f.Start)
	}
}

func TestTheFreezeComesWhereItDoesInC(t *testing.T) {
	for name, want := range map[string]Moment{
		"float32":     {24_986_955, 24_986_955.0 / 60, 524288},
		"float32-spu": {16_715_309, 16_715_309.0 / 60, 262144},
	} {
		if got := trial(t, name, 60, 120).Survey().Freeze; got == nil || *got != want {
			t.Errorf("%s freezes at %+v, want %+v", name, got, want)
		}
	}
}

func TestAClockThatFreezesWithinTheSpanIsFrozen(t *testing.T) {
	if f, _ := trial(t, "float32", 60, 120).FromReading(524288 - 60); !f.Frozen || f.Steps != nil {
		t.Errorf("%+v", f)
	}
}

// plainSurvey ticks through every frame, as the reference for Survey's searches.
func plainSurvey(t Trial, ticks int64) (firstError, frameOff int64, turns []int64) {
	firstError, frameOff = -1, -1
	c := t.at(0)
	readings := make([]float64, ticks+t.expected())
	for i := range readings {
		readings[i] = c.Reading()
		c.Tick()
	}
	var before float64
	for n := range ticks {
		timed := readings[n+t.expected()] - readings[n]
		if firstError < 0 && math.Abs(timed-float64(t.expected())/t.hz)*t.hz >= 1 {
			firstError = n
		}
		if frameOff < 0 && math.Abs(readings[n]-float64(n)/t.hz)*t.hz >= 1 {
			frameOff = n
		}
		gain := readings[n+1] - readings[n] - 1/t.hz
		if gain*before < 0 && firstError >= 0 && n > t.expected() {
			turns = append(turns, n)
		}
		before = gain
	}
	return firstError, frameOff, turns
}

func TestTheSurveyAgreesWithTickingThroughEveryFrame(t *testing.T) {
	const ticks = 2_000_000
	for _, name := range []string{"float32", "float32-spu"} {
		for _, hz := range []float64{30, 59.94, 60, 120, 144} {
			trial := trial(t, name, hz, 120)
			s := trial.Survey()
			firstError, frameOff, turns := plainSurvey(trial, ticks)
			found := slices.DeleteFunc(s.SignChanges, func(m Moment) bool { return m.Tick >= ticks })
			// The tick that crosses a power of two rounds like neither side of it.
			near := func(m Moment, tick int64) bool { return m.Tick == tick || m.Tick == tick+1 }
			if s.FirstError.Tick != firstError || s.FrameOff.Tick != frameOff || !slices.EqualFunc(found, lasting(turns), near) {
				t.Errorf("%s at %v Hz: got %+v, %+v, %+v; want %d, %d, %d",
					name, hz, s.FirstError, s.FrameOff, found, firstError, frameOff, turns)
			}
		}
	}
}

// lasting drops the turns that the next tick takes back.
func lasting(turns []int64) (kept []int64) {
	for i := 0; i < len(turns); i++ {
		if i+1 < len(turns) && turns[i+1] == turns[i]+1 {
			i++
		} else {
			kept = append(kept, turns[i])
		}
	}
	return kept
}

func TestWhichClocksAreSafeForHowLong(t *testing.T) {
	forEver := [2]float64{horizon, math.Inf(1)}
	for name, want := range map[string][2]float64{
		"ticks": forEver, "timestamp": forEver, "float64": forEver, "float32-reset": forEver,
		"kahan": {3 * day, 4 * day}, "float32": {minute, 10 * minute}, "millis": {0, 0},
	} {
		safe := math.Inf(1)
		if s := trial(t, name, 60, 120).Survey(); s.FirstError != nil {
			safe = s.FirstError.Uptime
		}
		if safe < want[0] || safe > want[1] {
			t.Errorf("%s is safe for %v s, want %v", name, safe, want)
		}
	}
}

func TestEveryClockIsSurveyedAtTheEndsOfTheRanges(t *testing.T) {
	for _, name := range clock.Names() {
		for _, at := range [][2]float64{{minHz, 1e-9}, {minHz, horizon}, {maxHz, 1e-9}} {
			for _, row := range trial(t, name, at[0], at[1]).Survey().Table {
				if row.Expected < 1 || math.IsNaN(row.Rate) || row.Frozen != (row.Steps == nil) {
					t.Errorf("%s at %v: %+v", name, at, row)
				}
			}
		}
	}
}

func TestNonsenseIsRefused(t *testing.T) {
	for _, bad := range []float64{-1, math.NaN(), math.Inf(1), 1e300} {
		_, badRate := NewTrial("float32", bad, 120)
		_, badSpan := NewTrial("float32", 60, bad)
		_, badReading := trial(t, "float32", 60, 120).FromReading(bad)
		_, badUptime := trial(t, "float32", 60, 120).FromUptime(bad)
		if slices.Contains([]error{badRate, badSpan, badReading, badUptime}, nil) {
			t.Errorf("%v: %v, %v, %v, %v", bad, badRate, badSpan, badReading, badUptime)
		}
	}
}
