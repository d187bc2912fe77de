package rules

import "math"

// Directions, in degrees clockwise on the screen.
const (
	right = 0
	down  = 90
	left  = 180
	up    = 270
	turn  = 360
)

// mul rounds a product before anything can be added to it. Without the
// conversion arm64 and amd64 v3 fuse the two and get other bits than WebAssembly.
func mul(a, b float32) float32 { return float32(a * b) }

// half goes through mul, since the compiler turns a division by two into a product.
func half(x float32) float32 { return mul(x, 0.5) }

// sines is built from the Taylor series, because math.Sin differs between targets.
var sines = func() (table [turn]float32) {
	for degrees := 1; degrees <= down; degrees++ {
		x := float64(degrees) * (math.Pi / 180)
		sum, term := 0.0, float64(x)
		for n := 2.0; n < 24; n += 2 {
			sum += term
			term = -term * x * x / (n * (n + 1))
		}
		s := float32(sum)
		table[degrees], table[left-degrees] = s, s
		table[left+degrees], table[turn-degrees] = -s, -s
	}
	return table
}()

func wrap(degrees int32) int32 { return (degrees%turn + turn) % turn }

// Sin returns the sine of an angle in degrees, the same on every machine.
func Sin(degrees int32) float32 { return sines[wrap(degrees)] }

// Cos returns the cosine of an angle in degrees, the same on every machine.
func Cos(degrees int32) float32 { return Sin(degrees + down) }

// polar returns the vector with a given direction and length.
func polar(degrees int32, length float32) (x, y float32) {
	return mul(Cos(degrees), length), mul(Sin(degrees), length)
}

// bearing returns the direction of a vector to the nearest degree. That of no vector is down.
func bearing(dx, dy float32) int32 {
	ax, ay := abs(dx), abs(dy)
	if ax+ay == 0 {
		return down
	}
	// Within an octant, atan t ≈ 45t + 15.6t(1-t) degrees, to a quarter of a degree.
	t := min(ax, ay) / max(ax, ay)
	degrees := int32(mul(t, 45+mul(15.6, 1-t)) + 0.5)
	if ay > ax {
		degrees = down - degrees
	}
	if dx < 0 {
		degrees = left - degrees
	}
	if dy < 0 {
		degrees = -degrees
	}
	return wrap(degrees)
}

func length(dx, dy float32) float32 { return float32(math.Sqrt(float64(mul(dx, dx) + mul(dy, dy)))) }

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

func clamp[T int32 | float32](x, low, high T) T {
	if x < low {
		return low
	}
	if x > high {
		return high
	}
	return x
}
