package monkey

import (
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"testing"
	"time"
)

func mustNew(t *testing.T, c Config) Monkey {
	t.Helper()
	c.Width, c.Height = 320, 240
	m, err := New(c)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

var testPad = []Control{
	{Choices: []uint32{1, 2}, Hold: LogNormal{0.3, 0.4}, Rest: LogNormal{0.1, 0.4}},
	{Choices: []uint32{4}, Hold: LogNormal{0.1, 0.4}, Rest: LogNormal{1, 0.4}},
}

// fits is Kolmogorov and Smirnov's test at a significance of 0.001.
func fits(sample []float64, cdf func(float64) float64) bool {
	n, worst := float64(len(sample)), 0.0
	for i, x := range slices.Sorted(slices.Values(sample)) {
		worst = max(worst, math.Abs(cdf(x)-float64(i)/n), math.Abs(cdf(x)-float64(i+1)/n))
	}
	return worst < 1.95/math.Sqrt(n)
}

func logNormalCDF(median, sigma float64) func(float64) float64 {
	return func(x float64) float64 { return math.Erfc(-math.Log10(x/median)/sigma/math.Sqrt2) / 2 }
}

func TestGesturesHaveTheStatedDistributions(t *testing.T) {
	var xs, ys, angles, seconds, lengths []float64
	turn := Turn{Width: 320, Height: 240, Rand: NewRand(1)}
	for range 50_000 {
		g, _ := Random(turn)
		dx, dy := g.To.X-g.From.X, g.To.Y-g.From.Y
		xs, ys = append(xs, g.From.X/320), append(ys, g.From.Y/240)
		angles = append(angles, math.Atan2(dy, dx)/(2*math.Pi)+0.5)
		seconds, lengths = append(seconds, g.Seconds), append(lengths, math.Hypot(dx, dy))
	}
	uniform := func(x float64) float64 { return x }
	for name, ok := range map[string]bool{
		"x is uniform":                 fits(xs, uniform),
		"y is uniform":                 fits(ys, uniform),
		"the direction is uniform":     fits(angles, uniform),
		"durations fit 0.1 s and 0.5":  fits(seconds, logNormalCDF(0.1, 0.5)),
		"lengths fit 1% and 2":         fits(lengths, logNormalCDF(3.2, 2)),
		"a median 10% off is rejected": !fits(seconds, logNormalCDF(0.11, 0.5)),
		"a sigma 10% off is rejected":  !fits(lengths, logNormalCDF(3.2, 2.2)),
	} {
		if !ok {
			t.Errorf("it does not hold that %s", name)
		}
	}
}

func TestPressesLastTheMedianOfSixFrames(t *testing.T) {
	m := mustNew(t, Config{Seed: 2})
	var held [MaxPointers]int
	var presses []int
	for range 20_000 {
		for i, p := range m.Next(nil).Pointers {
			if p.X < 0 || p.X >= 320 || p.Y < 0 || p.Y >= 240 {
				t.Fatalf("a finger left the screen: %+v", p)
			}
			if p.Down {
				held[i]++
			} else if held[i] > 0 {
				presses, held[i] = append(presses, held[i]), 0
			}
		}
	}
	slices.Sort(presses)
	if median := presses[len(presses)/2]; median != 6 {
		t.Errorf("the median press lasts %d frames", median)
	}
}

func TestAnExcludedPlaceGetsNoTouchInAMillionGestures(t *testing.T) {
	m := mustNew(t, Config{Seed: 3, Script: []Cue{{Frame: 5, Gesture: Tap(Point{30, 100})}}})
	left := 0 // the place moves, so that it also arrives under fingers that are down
	excluded := func(x, y int) bool { return x >= left && x < left+80 && y >= 60 && y < 180 }
	var last Frame
	for gestures := 0; gestures < 1_000_000; left = (left + 1) % 240 {
		f := m.Next(excluded)
		for i, p := range f.Pointers {
			if p.Down && excluded(p.X, p.Y) {
				t.Fatalf("gesture %d touches %+v", gestures, p)
			}
			if p.Down && !last.Pointers[i].Down {
				gestures++
			}
		}
		last = f
	}
	if f := m.Next(func(int, int) bool { return true }); f != (Frame{}) {
		t.Errorf("with the whole screen excluded it gives %+v", f)
	}
}

func TestPinnedInput(t *testing.T) {
	m := mustNew(t, Config{Seed: 1, Pad: testPad, Play: LogNormal{2, 0.3}, Rest: LogNormal{1, 0.3}})
	sum := fnv.New64a()
	turn := Turn{Width: 320, Height: 240, Rand: NewRand(1)}
	for range 3000 {
		// Pixels hide a difference in the last bit, which the gesture itself shows.
		g, _ := Random(turn)
		fmt.Fprint(sum, m.Mix(8, nil), g)
	}
	if got := sum.Sum64(); got != 0x6e70fb6e9b409b14 {
		t.Errorf("the input hashes to %#x", got)
	}
}

func TestPortableMathsAgreesWithTheLibrary(t *testing.T) {
	for x := -30.0; x < 30; x += 0.0137 {
		want := math.Exp(x)
		if math.Abs(exp(x)/want-1) > 1e-14 || math.Abs(log(want)-x) > 1e-14 {
			t.Fatalf("exp(%v) = %v, want %v; its log is %v", x, exp(x), want, log(want))
		}
	}
}

func TestACopyGoesOnAsTheOriginalUntilReseeded(t *testing.T) {
	m := mustNew(t, Config{Seed: 4, Pad: testPad})
	for range 100 {
		m.Next(nil)
	}
	same, other := m, m
	other.Reseed(5)
	parted := false
	for range 100 {
		want := m.Next(nil)
		if same.Next(nil) != want {
			t.Fatal("the copy parted from the original")
		}
		parted = other.Next(nil) != want || parted
	}
	if !parted {
		t.Error("a new seed changed nothing")
	}
}

func TestACueInterruptsAGestureWithARelease(t *testing.T) {
	hold := func(Turn) (Gesture, bool) { return Gesture{Seconds: 100}, true }
	m := mustNew(t, Config{Pointers: 1, Policy: hold, Script: []Cue{{Frame: 2, Gesture: Tap(Point{7, 9})}}})
	for frame, want := range []Pointer{{Down: true}, {}, {7, 9, true}, {}, {Down: true}} {
		if got := m.Next(nil).Pointers; got != [MaxPointers]Pointer{want} {
			t.Errorf("frame %d: %v, want only %v", frame, got, want)
		}
	}
}

func TestThePilotHasThePadWhileTheMonkeyRests(t *testing.T) {
	const pilot = 8
	m := mustNew(t, Config{Pad: testPad, Play: LogNormal{Median: 1}, Rest: LogNormal{Median: 3}})
	var pressed uint32
	for frame := range 2400 {
		buttons := m.Mix(pilot, nil).Buttons
		if resting := frame%240 < 180; resting != (buttons == pilot) || buttons&3 == 3 {
			t.Fatalf("frame %d has buttons %b", frame, buttons)
		}
		pressed |= buttons
	}
	if pressed != 15 {
		t.Errorf("only buttons %b were ever pressed", pressed)
	}
}

func TestAnImpossibleConfigIsRefused(t *testing.T) {
	for _, c := range []Config{
		{},
		{Width: 1, Height: 1, Rate: -1},
		{Width: 1, Height: 1, Pointers: 9},
		{Width: 1, Height: 1, Pad: []Control{{}}},
		{Width: 1, Height: 1, Script: []Cue{{Pointer: 8}}},
	} {
		if _, err := New(c); err == nil {
			t.Errorf("%+v is accepted", c)
		}
	}
}

func TestTimingsListTheSlowestHandlerFirst(t *testing.T) {
	var timings Timings
	timings.Add("open", 3, time.Hour)
	timings.Add("open", 9, 2*time.Hour)
	called := false
	timings.Time("close", 12, func() { called = true })
	got := timings.Slowest()
	if !called || len(got) != 2 || got[0] != (Timing{"open", 2, 3 * time.Hour, 2 * time.Hour, 9}) || got[1].LongestFrame != 12 {
		t.Errorf("%+v", got)
	}
}
