package scene

import "math"

// A Transform is an affine map of space: row i gives coordinate i of the result
// from X, Y, Z and 1.
type Transform [3][4]float32

// Identity returns the transform that moves nothing.
func Identity() Transform { return Translate(0, 0, 0) }

// Translate returns a shift by (x, y, z).
func Translate(x, y, z float32) Transform {
	return Transform{{1, 0, 0, x}, {0, 1, 0, y}, {0, 0, 1, z}}
}

// Scale returns a stretch along each axis. A negative factor mirrors.
func Scale(x, y, z float32) Transform {
	return Transform{{x, 0, 0, 0}, {0, y, 0, 0}, {0, 0, z, 0}}
}

// RotateX returns a rotation that takes Y towards Z. Angles are in turns, so
// 0.25 is a right angle, and is exact.
func RotateX(turns float32) Transform {
	s, c := SinCos(turns)
	return Transform{{1, 0, 0, 0}, {0, c, -s, 0}, {0, s, c, 0}}
}

// RotateY returns a rotation that takes Z towards X.
func RotateY(turns float32) Transform {
	s, c := SinCos(turns)
	return Transform{{c, 0, s, 0}, {0, 1, 0, 0}, {-s, 0, c, 0}}
}

// RotateZ returns a rotation that takes X towards Y: clockwise on the screen.
func RotateZ(turns float32) Transform { return Place(0, 0, turns, 1) }

// Place returns the usual transform of a sprite: scaled, turned clockwise and
// put at (x, y).
func Place(x, y, turns, scale float32) Transform {
	s, c := SinCos(turns)
	s, c = s*scale, c*scale
	return Transform{{c, -s, 0, x}, {s, c, 0, y}, {0, 0, scale, 0}}
}

// Then returns the transform that does t and then u.
func (t Transform) Then(u Transform) Transform {
	var r Transform
	for i := range r {
		for j := range r[i] {
			r[i][j] = dot(&u[i], t[0][j], t[1][j], t[2][j])
		}
		r[i][3] += u[i][3]
	}
	return r
}

// Apply returns where t takes the point (x, y, z).
func (t Transform) Apply(x, y, z float32) (tx, ty, tz float32) {
	return dot(&t[0], x, y, z) + t[0][3], dot(&t[1], x, y, z) + t[1][3], dot(&t[2], x, y, z) + t[2][3]
}

// dot converts each product, which stops the compiler from fusing it with the
// sum on some processors and not on others.
func dot(row *[4]float32, x, y, z float32) float32 {
	return float32(row[0]*x) + float32(row[1]*y) + float32(row[2]*z)
}

// SinCos returns the sine and cosine of an angle in turns. Unlike package
// math's, the results are the same bits on every platform.
func SinCos(turns float32) (sin, cos float32) {
	if turns == 0 {
		return 0, 1
	}
	quarters := float64(float64(turns) * 4)
	whole := math.Floor(quarters + 0.5)
	x := float64((quarters - whole) * (math.Pi / 2))
	// Within an eighth of a turn, five terms of each series exceed float32.
	s, c := 1.0, 1.0
	for n := 10.0; n > 0; n -= 2 {
		s = 1 - float64(s*x*x/(n*(n+1)))
		c = 1 - float64(c*x*x/(n*(n-1)))
	}
	sin, cos = float32(s*x), float32(c)
	switch whole - float64(4*math.Floor(whole/4)) {
	case 1:
		return cos, -sin
	case 2:
		return -sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}
