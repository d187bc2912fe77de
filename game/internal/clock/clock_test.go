package clock

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os"
	"testing"
	"time"
	"unsafe"
)

func kinds() []Kind {
	all := make([]Kind, len(names))
	for i := range all {
		all[i] = Kind(i)
	}
	return all
}

func ticked(c Clock, n int64) Clock {
	for range n {
		c.Tick()
	}
	return c
}

func TestAdvanceEqualsPlainTicking(t *testing.T) {
	rounds := 300
	if os.Getenv("DANDY_LONG") != "" {
		rounds = 30_000
	}
	random := rand.New(rand.NewPCG(1, 2))
	rates := []float64{60, 120, 30, 144, 59.94, 64, 1, 1000, 48000}
	for _, kind := range kinds() {
		for range rounds {
			hz := rates[random.IntN(len(rates))]
			if random.IntN(3) == 0 {
				hz = 1 + 500*random.Float64()
			}
			// Starting just under a power of two puts a change of rounding in most runs.
			start := max(0, math.Ldexp(1, random.IntN(30))-math.Floor(100*random.Float64()))
			n := random.Int64N(1 << random.IntN(16))
			fast := At(kind, hz, start)
			want := ticked(fast, n)
			if fast.Advance(n); fast != want {
				t.Fatalf("%v at %v Hz from %v, %d ticks:\n got %+v\nwant %+v", kind, hz, start, n, fast, want)
			}
		}
	}
}

func TestUptimeEqualsTickingPastTheFreeze(t *testing.T) {
	const uptime = 120 * time.Hour
	for _, kind := range kinds() {
		want := ticked(At(kind, Rate, 0), int64(uptime/time.Second)*Rate)
		want.ResetTimer()
		if got := New(kind, uptime); got != want {
			t.Errorf("%v:\n got %+v\nwant %+v", kind, got, want)
		}
	}
}

func TestAdvancingInTwoPartsEqualsAdvancingOnce(t *testing.T) {
	const centuries = 3 * 100 * 365 * 24 * 3600 * Rate
	random := rand.New(rand.NewPCG(3, 4))
	for _, kind := range kinds() {
		for range 20 {
			a, b := random.Int64N(centuries), random.Int64N(centuries)>>random.IntN(40)
			once := At(kind, Rate, 0)
			twice := once
			once.Advance(a + b)
			twice.Advance(a)
			if twice.Advance(b); once != twice {
				t.Fatalf("%v, %d and %d ticks:\n%+v\n%+v", kind, a, b, once, twice)
			}
		}
	}
}

func TestOnlyUnsoundTimersDependOnUptime(t *testing.T) {
	for _, kind := range kinds() {
		fresh, old := New(kind, 0), New(kind, 5*time.Hour+7*time.Second/Rate)
		same, sameBits := true, true
		for range 2 * 60 * Rate {
			fresh.Tick()
			old.Tick()
			same = same && fresh.TimerTicks() == old.TimerTicks()
			sameBits = sameBits && fresh.Timer() == old.Timer()
		}
		if want := kind != Float32 && kind != Float32SPU; same != want {
			t.Errorf("%v: same timer ticks = %v", kind, same)
		}
		if (kind == Ticks || kind == Float32Reset) && !sameBits {
			t.Errorf("%v: the timer's bits depend on uptime", kind)
		}
	}
}

func TestKahanEqualsTheAllFloat32LoopForThreeDays(t *testing.T) {
	var sum, carry float32
	const ticks = 72 * 3600 * Rate
	for range ticks {
		owed := float32(1.0/Rate) - carry
		next := sum + owed
		sum, carry = next, next-sum-owed
	}
	if c := New(Kahan, 72*time.Hour); c.sum != float64(sum) || c.carry != float64(carry) {
		t.Errorf("got %v and %v, want %v and %v", c.sum, c.carry, sum, carry)
	}
}

func TestTheZeroClockCountsTicks(t *testing.T) {
	c := ticked(Clock{}, 90)
	if c.Timer() != 1.5 || c.TimerTicks() != 90 || c.TrueTimer() != 1.5 || c.Reading() != 1.5 {
		t.Errorf("%+v", c)
	}
}

func TestAClockHasNoPaddingAndFitsADMA(t *testing.T) {
	if size := int(unsafe.Sizeof(Clock{})); size != binary.Size(Clock{}) || size%16 != 0 {
		t.Errorf("%d bytes, %d of them fields", size, binary.Size(Clock{}))
	}
}

func BenchmarkFastForwardACentury(b *testing.B) {
	for _, kind := range kinds() {
		b.Run(kind.String(), func(b *testing.B) {
			for b.Loop() {
				New(kind, 100*365*24*time.Hour)
			}
		})
	}
}
