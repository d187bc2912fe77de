package spe

import "math"

// An SPU's single precision has IEEE's layout and other rules: results round
// toward zero, denormals count as zero, the top exponent holds ordinary
// numbers rather than infinities and NaN, overflow saturates, and zero has no
// sign. Double precision holds every operand and every product exactly.

// Add returns a+b in SPU single precision.
func Add(a, b float32) float32 { return sum(widen(a), widen(b)) }

// Sub returns a-b in SPU single precision.
func Sub(a, b float32) float32 { return sum(widen(a), -widen(b)) }

// Mul returns a*b in SPU single precision.
func Mul(a, b float32) float32 { return truncate(math.Float64bits(widen(a) * widen(b))) }

// MulAdd returns a*b+c in SPU single precision, rounded once.
func MulAdd(a, b, c float32) float32 { return sum(float64(widen(a)*widen(b)), widen(c)) }

const (
	signBit      = 1 << 31
	maxMagnitude = signBit - 1
	minNormal    = 1 << 23
	extraBits    = 52 - 23 // of fraction, in a double
	extraBias    = (1023 - 127) << 23
)

func widen(f float32) float64 {
	bits := uint64(math.Float32bits(f))
	magnitude := bits & maxMagnitude
	if magnitude < minNormal {
		return 0
	}
	return math.Float64frombits(bits&signBit<<32 | (magnitude+extraBias)<<extraBits)
}

func sum(a, b float64) float32 {
	s := a + b
	bits := math.Float64bits(s)
	// Knuth's two-sum gives what the double-precision sum lost. If that rounded
	// away from zero, it may have landed on a single that the true sum is below.
	bPart := s - a
	if lost := (a - (s - bPart)) + (b - bPart); lost != 0 && (lost < 0) != (s < 0) {
		bits--
	}
	return truncate(bits)
}

func truncate(double uint64) float32 {
	magnitude := int64(double<<1>>1>>extraBits) - extraBias
	if magnitude < minNormal {
		return 0
	}
	return math.Float32frombits(uint32(double>>32)&signBit | uint32(min(magnitude, maxMagnitude)))
}
