package polygon

import (
	"math/rand/v2"
	"testing"
)

func TestPackedColourArithmeticEqualsPerChannelArithmetic(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 100_000 {
		a, b, share := r.Uint32()|Black, r.Uint32()|Black, uint8(r.Uint32())
		sum, mixed := Add(a, b), Mix(a, b, share)
		for shift := 0; shift < 32; shift += 8 {
			ca, cb := int(a>>shift&255), int(b>>shift&255)
			if got := int(sum >> shift & 255); got != min(ca+cb, 255) {
				t.Fatalf("Add(%08x, %08x) = %08x", a, b, sum)
			}
			if off := int(mixed>>shift&255)*255 - ca*(255-int(share)) - cb*int(share); off < -383 || off > 128 {
				t.Fatalf("Mix(%08x, %08x, %d) = %08x", a, b, share, mixed)
			}
		}
		if Mix(a, b, 0) != a || Mix(a, b, 255) != b {
			t.Fatalf("Mix does not end at %08x and %08x", a, b)
		}
	}
}
