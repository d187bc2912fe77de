package logclock

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// A game returns its clock's reading after a frame that really took dt seconds.
type game func(dt float64) float64

func singleSum(start float32, hz float64) game {
	return func(float64) float64 { start += float32(1 / hz); return float64(start) }
}

func doubleSum(start, step float64) game {
	return func(float64) float64 { start += step; return start }
}

func wallClock(start float64) game {
	return func(dt float64) float64 { start += dt; return start }
}

func singleWallSum(start float32) game {
	return func(dt float64) float64 { start += float32(dt); return float64(start) }
}

func cutWallSum() game {
	var ms float64
	return func(dt float64) float64 { ms += math.Floor(dt * 1e3); return ms }
}

func shown(g game, show func(float64) float64) game {
	return func(dt float64) float64 { return show(g(dt)) }
}

func asSingle(v float64) float64 { return float64(float32(v)) }
func asMillis(v float64) float64 { return math.Floor(v*1e3 + 1e-6) }

// A pace returns how long the next frame takes.
type pace func(*rand.Rand) float64

func steady(*rand.Rand) float64      { return 1.0 / 60 }
func wandering(r *rand.Rand) float64 { return 1.0/60 + 0.001*r.NormFloat64() }
func sleeping(r *rand.Rand) float64  { return 1.0/60 + 0.0005*r.Float64() }

func dropping(r *rand.Rand) float64 {
	if r.IntN(200) == 0 {
		return float64(2+r.IntN(5)) / 60
	}
	return 1.0/60 + 0.0002*r.NormFloat64()
}

// displayed frames keep to the display on average, each a little early or late.
func displayed() pace {
	var late float64
	return func(r *rand.Rand) float64 {
		before := late
		late = 0.004 * r.Float64()
		return 1.0/60 + late - before
	}
}

func logged(g game, p pace, frames int, format string, seed uint64) []Reading {
	random := rand.New(rand.NewPCG(seed, 0))
	printed := func(format string, v float64) float64 {
		text := fmt.Sprintf(format, v)
		if format == "shortest" {
			text = fmt.Sprint(float32(v))
		}
		v, _ = strconv.ParseFloat(text, 64)
		return v
	}
	readings := make([]Reading, frames)
	real := 1000.0
	for i := range readings {
		dt := p(random)
		real += dt
		readings[i] = Reading{int64(i), printed(format, g(dt)), printed("%.6f", real)}
	}
	return readings
}

func judge(t *testing.T, readings []Reading, o Options) *Report {
	t.Helper()
	r, err := Judge(readings, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestFixedStepClocksAreToldApartHoweverTheyArePrinted(t *testing.T) {
	timer := func(start float32) game {
		return shown(singleSum(start, 60), func(v float64) float64 { return v - float64(start) })
	}
	for _, format := range []string{"%.17g", "%.9g", "%.6f", "%.3f"} {
		for _, c := range []struct {
			name          string
			game          game
			verdict, mark string
			hz            float64
		}{
			{"float from zero", singleSum(0, 60), "drift", markFloat32, 60},
			{"float after 10 minutes", singleSum(600, 60), "drift", markFloat32, 60},
			{"float after 5 hours", singleSum(18000, 60), "drift", markFloat32, 60},
			{"float in steps of 1/64", singleSum(65536, 60), "drift", markFloat32, 60},
			{"float at double speed", singleSum(300000, 60), "drift", markFloat32, 60},
			{"float that freezes", singleSum(524288-60, 60), "drift", markFloat32, 60},
			{"frozen float", singleSum(524288, 60), "drift", markFloat32, 60},
			{"float at 30 Hz", singleSum(5400, 30), "drift", markFloat32, 30},
			{"float at 144 Hz", singleSum(5400, 144), "drift", markFloat32, 144},
			{"timer on an old float", timer(16384), "drift", markFloat32, 60},
			{"double", doubleSum(0, 1.0/60), "sound", markNone, 60},
			{"double after 5 hours", doubleSum(18000, 1.0/60), "sound", markNone, 60},
			{"double of float steps", doubleSum(0, asSingle(1.0/60)), "sound", markNone, 60},
			{"double at 50 Hz", doubleSum(0, 0.02), "sound", markNone, 50},
			{"double at 59.94 Hz", doubleSum(0, 1.001/60), "sound", markNone, 60 / 1.001},
			{"double shown as a float", shown(doubleSum(40000, 1.0/60), asSingle), "sound", markStored, 60},
			{"old double shown as a float", shown(doubleSum(600000, 1.0/60), asSingle), "drift", markStored, 60},
			{"double shown in milliseconds", shown(doubleSum(0, 1.0/60), asMillis), "sound", markNone, 60},
			{"ticks", doubleSum(0, 1), "sound", markNone, 60},
			{"16 ms", doubleSum(0, 16), "drift", markTruncation, 60},
			{"16 ms in seconds", doubleSum(0, 0.016), "drift", markTruncation, 60},
			{"17 ms", doubleSum(0, 17), "drift", markRounding, 60},
			{"33 ms", doubleSum(0, 33), "drift", markTruncation, 30},
			{"16666 µs", doubleSum(0, 16666), "drift", markTruncation, 60},
			{"a step that is just wrong", doubleSum(0, 0.01712345), "drift", markNone, 60},
			{"stopped", doubleSum(12.5, 0), "drift", markNone, 60},
		} {
			r := judge(t, logged(c.game, steady, 7200, format, 1), Options{})
			if r.Verdict != c.verdict || r.Mark != c.mark || r.Hz != c.hz {
				t.Errorf("%s as %s: %s, %s at %v Hz: %s", c.name, format, r.Verdict, r.Mark, r.Hz, r.Summary)
			}
		}
	}
}

func TestAFloatIsCaughtInTenSecondsAndItsFutureIsExact(t *testing.T) {
	sum, frameOff := singleSum(0, 60), int64(0)
	for first := sum(0); math.Abs((sum(0)-first)*60-float64(frameOff+1)) < 1; {
		frameOff++
	}
	for _, format := range []string{"%.9g", "%.6f", "shortest"} {
		r := judge(t, logged(singleSum(0, 60), steady, 600, format, 1), Options{})
		// Frame 0 shows the first tick.
		if !r.Drifts() || r.Stop.Observed || abs(r.Stop.Frame-(24_986_955-1)) > 1 || abs(r.FrameOff.Frame-(frameOff+1)) > 1 {
			t.Errorf("%s: %s, a frame off at %+v (want %d), stops at %+v", format, r.Verdict, r.FrameOff, frameOff+1, r.Stop)
		}
	}
}

func abs(n int64) int64 { return max(n, -n) }

func TestWhatTheLogReachesIsObserved(t *testing.T) {
	r := judge(t, logged(singleSum(524288-10, 60), steady, 600, "%.6f", 1), Options{})
	if !r.Frozen || *r.Stop != (Forecast{319, 319.0 / 60, true}) || !r.FrameOff.Observed {
		t.Errorf("%+v, %+v", r.Stop, r.FrameOff)
	}
	r = judge(t, logged(doubleSum(0, 16), steady, 20, "%g", 1), Options{})
	if r.Stop != nil || *r.FrameOff != (Forecast{25, 25.0 / 60, false}) {
		t.Errorf("%+v, %+v", r.Stop, r.FrameOff)
	}
}

func TestJitterIsNotDriftAndDoesNotHideIt(t *testing.T) {
	for seed := range uint64(6) {
		for _, c := range []struct {
			name          string
			game          game
			pace          pace
			real          bool
			verdict, mark string
		}{
			{"wall clock, displayed", wallClock(0), displayed(), false, "sound", markNone},
			{"wall clock, wandering", wallClock(0), wandering, false, "sound", markNone},
			{"wall clock, sleeping", wallClock(0), sleeping, false, "sound", markNone},
			{"wall clock, dropping frames", wallClock(0), dropping, false, "sound", markNone},
			{"wall clock since 1970", wallClock(1.8e9), displayed(), false, "sound", markNone},
			{"wall clock in milliseconds", shown(wallClock(0), asMillis), displayed(), false, "sound", markNone},
			{"wall clock against itself", wallClock(0), sleeping, true, "sound", markNone},
			{"wall clock shown as a float", shown(wallClock(5000), asSingle), wandering, true, "sound", markStored},
			{"fixed step, displayed", doubleSum(0, 1.0/60), displayed(), true, "sound", markNone},
			{"fixed step, dropping frames", doubleSum(0, 1.0/60), dropping, true, "sound", markNone},
			{"fixed step, sleeping", doubleSum(0, 1.0/60), sleeping, true, "drift", markNone},
			{"fixed float step", singleSum(600, 60), displayed(), true, "drift", markFloat32},
			{"fixed 16 ms", doubleSum(0, 16), displayed(), true, "drift", markTruncation},
			{"float sum of frame times", singleWallSum(600), wandering, true, "drift", markFloat32},
			{"old float sum of frame times", singleWallSum(70000), wandering, false, "drift", markFloat32},
			{"cut frame times", cutWallSum(), wandering, true, "drift", markTruncation},
			{"cut frame times, no real time", cutWallSum(), wandering, false, "drift", markTruncation},
			{"wall clock 1% fast", shown(wallClock(0), func(v float64) float64 { return v * 1.01 }), displayed(), false, "drift", markNone},
		} {
			r := judge(t, logged(c.game, c.pace, 3600, "%.6f", seed), Options{Real: c.real})
			if r.Verdict != c.verdict || r.Mark != c.mark {
				t.Errorf("%s, seed %d: %s, %s at %v Hz: %s", c.name, seed, r.Verdict, r.Mark, r.Hz, r.Summary)
			}
		}
	}
}

func TestSixteenMillisecondsAreRightWhenFramesTakeThat(t *testing.T) {
	readings := logged(doubleSum(0, 16), func(*rand.Rand) float64 { return 0.016 }, 600, "%g", 1)
	for _, o := range []Options{{Real: true}, {Hz: 62.5}} {
		if r := judge(t, readings, o); r.Drifts() {
			t.Errorf("%+v: %s", o, r.Summary)
		}
	}
}

func TestSparseLogsPausesAndResetsKeepTheMark(t *testing.T) {
	var sparse, paused, reset []Reading
	for i, reading := range logged(singleSum(5400, 60), steady, 36000, "%.6f", 1) {
		if i%600 == 0 {
			sparse = append(sparse, reading)
		}
		for repeat := 0; repeat == 0 || i == 1000 && repeat < 300; repeat++ {
			paused = append(paused, Reading{Frame: int64(len(paused)), Clock: reading.Clock})
		}
	}
	for range 3 {
		for _, reading := range logged(singleSum(0, 60), steady, 3600, "%.6f", 1) {
			reset = append(reset, Reading{Frame: int64(len(reset)), Clock: reading.Clock})
		}
	}
	want := judge(t, sparse, Options{})
	if want.Mark != markFloat32 || !want.Drifts() {
		t.Errorf("sparse: %+v", want.Summary)
	}
	if r := judge(t, paused, Options{}); r.Mark != markFloat32 || r.Stop.Frame != want.Stop.Frame+299 {
		t.Errorf("paused: %s, %+v", r.Summary, r.Stop)
	}
	if r := judge(t, reset, Options{}); r.Mark != markFloat32 || r.Drifts() {
		t.Errorf("reset: %s, %s", r.Verdict, r.Summary)
	}
}

func TestALogTooShortToTellSaysSo(t *testing.T) {
	r := judge(t, logged(singleSum(0, 60), steady, 30, "%.3f", 1), Options{})
	if r.Drifts() || len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], "more digits") {
		t.Errorf("%s, %q", r.Verdict, r.Warnings)
	}
}

func TestWhatIsNoClockIsRefused(t *testing.T) {
	for want, g := range map[string]game{"backwards": doubleSum(100, -1.0/60), "frame 0": doubleSum(math.NaN(), 0)} {
		if _, err := Judge(logged(g, steady, 100, "%g", 1), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestStridesEqualPlainTicking(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		start := math.Ldexp(1, random.IntN(21)) - 100*random.Float64()
		fast := newAccumulator(start, 1, 1+200*random.Float64(), random.IntN(2) == 0)
		plain, n := fast, random.Int64N(20000)
		for range n {
			plain = plain.next()
		}
		if fast.advance(n); fast != plain {
			t.Fatalf("from %v, %d ticks: got %+v, want %+v", start, n, fast, plain)
		}
	}
}

func TestAnyReadingsGiveFiniteFiguresOrAnError(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var readings []Reading
		var at Reading
		step := rapid.OneOf(rapid.Just(0.0), rapid.Float64Range(-1, 1), rapid.Float64Range(0, 1e25))
		for range rapid.IntRange(0, 30).Draw(t, "count") {
			at = Reading{at.Frame + rapid.Int64Range(1, 1e12).Draw(t, "gap"), at.Clock + step.Draw(t, "clock"), at.Real + step.Draw(t, "real")}
			readings = append(readings, at)
		}
		r, err := Judge(readings, Options{Real: rapid.Bool().Draw(t, "compare")})
		if err != nil {
			return
		}
		if sum := r.Hz + r.Span + r.Error + r.Rate + r.Jitter; math.IsNaN(sum) || math.IsInf(sum, 0) {
			t.Fatalf("%+v", r)
		}
	})
}
