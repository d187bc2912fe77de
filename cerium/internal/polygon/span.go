package polygon

// TexelShift is the number of fraction bits in a texture position. The ten
// bits above them wrap round, as the largest texture does.
const TexelShift = 22

// pieceWidth is how many pixels share one perspective division.
const pieceWidth = 32

// A Span is a run of pixels on one row along which everything is linear.
type Span struct {
	X, Len       int16
	U, V, DU, DV uint32
	Near, DNear  int32
}

// Row returns the pixels that p covers on row y, right excluded.
func (p *Polygon) Row(y int16) (left, right int16) {
	lo, hi := farOut, -farOut
	for i := range p.edges {
		if e := &p.edges[i]; e.top <= y && y < e.bottom {
			x := float64(e.x) + mul(float64(e.slope), float64(y-e.top))
			if x < lo {
				lo = x
			}
			if x > hi {
				hi = x
			}
		}
	}
	return int16(pixel(lo, int32(p.Left), int32(p.Right))), int16(pixel(hi, int32(p.Left), int32(p.Right)))
}

// Span returns the span of row y that starts at x. It ends at right, or sooner
// where perspective bends the texture along the row.
func (p *Polygon) Span(x, right, y int16) Span {
	fx, fy := float64(x), float64(y)
	s := Span{X: x, Len: right - x}
	w := 1 / p.q.at(fx, fy)
	u, v := mul(p.s.at(fx, fy), w), mul(p.t.at(fx, fy), w)
	du, dv := mul(p.s.dx, w), mul(p.t.dx, w)
	if p.q.dx != 0 {
		s.Len = min(s.Len, pieceWidth-x%pieceWidth)
		// The far end is the last pixel and not the next piece's first, which
		// may lie outside the polygon and past the horizon.
		steps := float64(max(s.Len-1, 1))
		w = 1 / p.q.at(fx+steps, fy)
		du = (mul(p.s.at(fx+steps, fy), w) - u) / steps
		dv = (mul(p.t.at(fx+steps, fy), w) - v) / steps
	}
	s.U, s.V, s.DU, s.DV = fixed(u), fixed(v), fixed(du), fixed(dv)
	s.Near = nearness(p.near.at(fx, fy))
	if p.near.dx != 0 && s.Len > 1 {
		s.DNear = (nearness(p.near.at(fx+float64(s.Len-1), fy)) - s.Near) / int32(s.Len-1)
	}
	return s
}

// Upright reports whether p is a level rectangle that faces the viewer, with its
// texture square to it. All its rows then have one span, the same but for V.
func (p *Polygon) Upright() bool {
	for i := range p.edges {
		if e := &p.edges[i]; e.top < e.bottom && (e.slope != 0 || e.top != p.Top || e.bottom != p.Bottom) {
			return false
		}
	}
	return p.q.dx == 0 && p.q.dy == 0 && p.s.dy == 0 && p.t.dx == 0 && p.near.dy == 0
}

// UprightV returns the V of an upright polygon's span on row y.
func (p *Polygon) UprightV(y int16) uint32 {
	return fixed(mul(p.t.origin+mul(p.t.dy, float64(y)), 1/p.q.origin))
}

// MaxSpans bounds the number of spans that one row of p has.
func (p *Polygon) MaxSpans() int {
	if p.q.dx == 0 {
		return 1
	}
	return int((p.Right-1)/pieceWidth-p.Left/pieceWidth) + 1
}

// fixed rounds towards zero, so a step never carries a span past its last texel.
func fixed(texels float64) uint32 {
	if texels > -farOut && texels < farOut {
		return uint32(int64(texels * (1 << TexelShift)))
	}
	return 0
}

func nearness(z float64) int32 {
	if z >= maxNear {
		return maxNear
	}
	if z > 0 {
		return int32(z)
	}
	return 0
}
