package monkey

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

// A Rand is the monkey's source of chance. It gives the same numbers on every
// platform, which math.Log and math.Exp do not; the conversions around each
// product below stop the compiler from fusing it with a sum.
type Rand struct{ pcg rand.PCG }

// NewRand returns the generator for a seed.
func NewRand(seed uint64) *Rand {
	r := new(Rand)
	r.pcg.Seed(seed, 0x6d6f6e6b6579) // "monkey"
	return r
}

// Float returns a uniform number in [0, 1).
func (r *Rand) Float() float64 { return float64(float64(r.pcg.Uint64()>>11) / (1 << 53)) }

// IntN returns a uniform number in [0, n). It panics unless n is positive.
func (r *Rand) IntN(n int) int {
	if n <= 0 {
		panic("monkey: IntN needs a positive bound")
	}
	high, _ := bits.Mul64(r.pcg.Uint64(), uint64(n))
	return int(high)
}

// Direction returns a unit vector with a uniform angle.
func (r *Rand) Direction() Point {
	x, y, square := r.inDisc()
	length := math.Sqrt(square)
	return Point{x / length, y / length}
}

func (r *Rand) inDisc() (x, y, square float64) {
	for {
		x, y = float64(2*r.Float())-1, float64(2*r.Float())-1
		if square = float64(x*x) + float64(y*y); square > 0 && square < 1 {
			return x, y, square
		}
	}
}

// normal is Marsaglia's polar method.
func (r *Rand) normal() float64 {
	x, _, square := r.inDisc()
	return x * math.Sqrt(-2*log(square)/square)
}

// A LogNormal is the distribution of a number whose logarithm is normal.
type LogNormal struct {
	Median float64
	Sigma  float64 // the standard deviation of the base-10 logarithm
}

// Draw returns one number of the distribution.
func (d LogNormal) Draw(r *Rand) float64 {
	return float64(d.Median * exp(float64(d.Sigma*r.normal()*math.Ln10)))
}

// seriesTerms takes both series below to the precision of a float64.
const seriesTerms = 16

// log sums the series of 2·artanh((m-1)/(m+1)) for the mantissa m of x.
func log(x float64) float64 {
	m, e := math.Frexp(x)
	z := (m - 1) / (m + 1)
	square, sum := float64(z*z), 0.0
	for k := seriesTerms; k >= 0; k-- {
		sum = float64(sum*square) + 1/float64(2*k+1)
	}
	return float64(2*z*sum) + float64(float64(e)*math.Ln2)
}

// exp takes out the powers of two and sums Taylor's series for the rest.
func exp(x float64) float64 {
	const finite = 700 // e to this power fits a float64
	x = max(-finite, min(x, finite))
	twos := math.Floor(x/math.Ln2 + 0.5)
	rest, sum := x-float64(twos*math.Ln2), 1.0
	for k := seriesTerms; k > 0; k-- {
		sum = 1 + sum*rest/float64(k)
	}
	return math.Ldexp(sum, int(twos))
}
