package spe_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/dandyscope/dandyscope/spe"
)

// exact and chop are the plain reference: the SPU's rules in arbitrary precision.
func exact(f float32) *big.Float {
	bits, x := math.Float32bits(f), new(big.Float).SetPrec(1024)
	exponent := int(bits >> 23 & 0xff)
	if exponent == 0 {
		return x
	}
	x.SetMantExp(x.SetInt64(int64(bits&(1<<23-1)|1<<23)), exponent-127-23)
	if bits>>31 != 0 {
		x.Neg(x)
	}
	return x
}

func chop(x *big.Float) uint32 {
	fraction := new(big.Float)
	exponent := x.MantExp(fraction) + 126
	if x.Sign() == 0 || exponent < 1 {
		return 0
	}
	digits, _ := fraction.SetMantExp(fraction.Abs(fraction), 24).Uint64()
	bits := uint32(min(uint64(exponent)<<23|digits&(1<<23-1), math.MaxInt32))
	if x.Sign() < 0 {
		bits |= 1 << 31
	}
	return bits
}

func TestArithmeticEqualsTheReference(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	operand := func() float32 {
		exponent := [...]uint32{0, 1, 255, 127, 120 + r.Uint32N(16), r.Uint32N(256)}[r.IntN(6)]
		fraction := [...]uint32{0, 1, 1<<23 - 1, r.Uint32N(1 << 23)}[r.IntN(4)]
		return math.Float32frombits(r.Uint32()&(1<<31) | exponent<<23 | fraction)
	}
	for range 20_000 {
		a, b, c := operand(), operand(), operand()
		x, y, z := exact(a), exact(b), exact(c)
		product := new(big.Float).Mul(x, y)
		for i, want := range []*big.Float{new(big.Float).Add(x, y), new(big.Float).Sub(x, y), product, new(big.Float).Add(product, z)} {
			got := math.Float32bits([]float32{spe.Add(a, b), spe.Sub(a, b), spe.Mul(a, b), spe.MulAdd(a, b, c)}[i])
			if got != chop(want) {
				t.Fatalf("operation %d of %x, %x, %x: got %#x, want %#x", i, a, b, c, got, chop(want))
			}
		}
	}
}

func TestSixtyHertzClockFreezesEarly(t *testing.T) {
	var clock float32
	ticks := 0
	for next := spe.Add(clock, 1.0/60); next != clock; next = spe.Add(clock, 1.0/60) {
		clock = next
		ticks++
	}
	if clock != 262144 || ticks != 16_715_309 {
		t.Errorf("it froze at %v after %d ticks", clock, ticks)
	}
}
