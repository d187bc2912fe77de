package art

import (
	"image"
	"image/color"

	"github.com/dandyscope/dandyscope/cerium/scene"
)

// A canvas builds a sprite from solids laid one on another. Each solid is lit
// from the upper left, cut to its ramp's tones, and given an outline and a
// shadow on what it covers, so that every sprite looks drawn by one hand.
// Positions are pixels from the centre.
type canvas struct {
	width, height int
	dots          []dot
	copies        []turn // each solid is laid once for each
	grain         int    // how much noise roughens the light
	scratch       []dot  // the solid being laid, and otherwise empty
}

// A dot is one pixel. It is empty without a ramp.
type dot struct {
	ramp *ramp
	tone int8
	lamp bool // gives light, so takes no shadow
}

// A turn is a rotation, after a mirroring where side is -1.
type turn struct{ sin, cos, side int }

// A solid says whether it covers a point, in sixteenths of a pixel, and if so
// which way its surface leans there, from -one to one.
type solid func(x, y int) (leanX, leanY int, covers bool)

// fine is the subdivisions of a pixel that solids work in.
const fine = 16

func newCanvas(width, height int) *canvas {
	c := &canvas{width: width, height: height, dots: make([]dot, width*height), scratch: make([]dot, width*height)}
	c.single()
	return c
}

// single lays each following solid once.
//
//go:noinline
func (c *canvas) single() { c.copies = []turn{{0, one, 1}} }

// mirror lays each following solid on both sides of the centre line.
//
//go:noinline
func (c *canvas) mirror() { c.copies = []turn{{0, one, 1}, {0, one, -1}} }

// around lays each following solid n times round the centre, the first turned
// by the given degrees.
func (c *canvas) around(n, degrees int) {
	c.copies = nil
	for i := range n {
		sin, cos := sinCos(360*i+degrees*n, 360*n)
		c.copies = append(c.copies, turn{sin, cos, 1})
	}
}

// each calls visit for the pixels that any copy of s covers, with the lean as
// the viewer sees it.
func (c *canvas) each(s shape, visit func(i, leanX, leanY int)) {
	for _, t := range c.copies {
		midX, midY := (s.x*t.side*t.cos-s.y*t.sin)/one+c.width/2, (s.x*t.side*t.sin+s.y*t.cos)/one+c.height/2
		for py := max(midY-s.reach-2, 0); py < min(midY+s.reach+2, c.height); py++ {
			across := root((s.reach+3)*(s.reach+3) - (py-midY)*(py-midY))
			for px := max(midX-across, 0); px < min(midX+across, c.width); px++ {
				x, y := (2*px+1-c.width)*fine/2, (2*py+1-c.height)*fine/2
				if lx, ly, covers := s.solid((x*t.cos+y*t.sin)/one*t.side, (y*t.cos-x*t.sin)/one); covers {
					lx *= t.side
					visit(py*c.width+px, (lx*t.cos-ly*t.sin)/one, (lx*t.sin+ly*t.cos)/one)
				}
			}
		}
	}
}

// light returns the tone of a surface that leans by (x, y), times one.
func light(x, y int) int {
	z := root(one*one - x*x - y*y)
	facing := (-118*x - 150*y + 170*z) / one
	level := 430 + max(facing, -90)*5/2
	if facing > 232 {
		level += (facing - 232) * 24
	}
	if facing < -40 { // light thrown back from below keeps the far rim readable
		level += 200
	}
	return level
}

func (c *canvas) toneAt(i, level int) int8 {
	x, y := i%c.width, i/c.width
	if c.grain > 0 {
		level += (clouds(c.grain, x, y, 3) - one/2) * c.grain
	}
	if c.width > 40 { // on a small sprite a dither is only dirt
		level += (x+y)&1*44 - 22
	}
	return int8(clamp((level+one/2)/one, 1, brightest))
}

// add lays a lit solid over what is there.
//
//go:noinline
func (c *canvas) add(r *ramp, s shape) {
	c.lay(s, true, func(i, x, y int) dot { return dot{ramp: r, tone: c.toneAt(i, light(x, y))} })
}

// lamp lays a solid that shines: brightest where it faces the viewer.
//
//go:noinline
func (c *canvas) lamp(r *ramp, s shape) {
	c.lay(s, false, func(_, x, y int) dot {
		return dot{r, int8(clamp((7*one+one/4-length(x+20, y+30)*9/2)/one, 2, brightest)), true}
	})
}

func (c *canvas) lay(s shape, shadow bool, shade func(i, leanX, leanY int) dot) {
	from, to := len(c.dots), 0
	c.each(s, func(i, x, y int) {
		c.scratch[i] = shade(i, x, y)
		from, to = min(from, i), max(to, i)
	})
	defer clear(c.scratch)
	laid := func(x, y int) bool {
		return x >= 0 && y >= 0 && x < c.width && y < c.height && c.scratch[y*c.width+x].ramp != nil
	}
	for i := max(from-c.width, 0); i < min(to+4*c.width, len(c.dots)); i++ {
		d := &c.dots[i]
		if c.scratch[i].ramp != nil {
			*d = c.scratch[i]
			continue
		}
		if d.ramp == nil || d.lamp {
			continue
		}
		switch x, y := i%c.width, i/c.width; {
		case laid(x-1, y) || laid(x, y-1):
			d.tone = max(min(d.tone-2, 1), 0)
		case laid(x+1, y) || laid(x, y+1):
			d.tone = min(d.tone, max(d.tone-2, 1))
		case shadow && c.width > 40 && (laid(x-1, y-2) || laid(x-2, y-3)):
			d.tone = min(d.tone, max(d.tone-1, 1))
		}
	}
}

// heart makes what is under s white hot.
//
//go:noinline
func (c *canvas) heart(s shape) { c.each(s, func(i, _, _ int) { c.dots[i].tone = brightest }) }

// dent presses a hollow into what is there.
//
//go:noinline
func (c *canvas) dent(s shape) {
	c.each(s, func(i, x, y int) {
		if d := &c.dots[i]; d.ramp != nil {
			d.tone = c.toneAt(i, (light(-x, -y)*2+int(d.tone)*one)/3-one*3/4)
		}
	})
}

// paint changes the material under s and keeps its shading.
//
//go:noinline
func (c *canvas) paint(r *ramp, s shape) {
	c.each(s, func(i, _, _ int) {
		if d := &c.dots[i]; d.ramp != nil && !d.lamp {
			d.ramp = r
		}
	})
}

// cut removes what is under s.
//
//go:noinline
func (c *canvas) cut(s shape) { c.each(s, func(i, _, _ int) { c.dots[i] = dot{} }) }

// groove scores a panel line through the given points.
func (c *canvas) groove(points ...int) {
	defer clear(c.scratch)
	for p := points; len(p) >= 4; p = p[2:] {
		c.each(hairline(p[0], p[1], p[2], p[3]), func(i, _, _ int) { c.scratch[i].tone = 1 })
	}
	for i := range c.dots {
		if d := &c.dots[i]; c.scratch[i].tone == 1 && !d.lamp {
			d.tone = min(d.tone, max(d.tone-2, 1))
		}
	}
}

// vents scores n level lines, two pixels apart, downwards from (x, y).
//
//go:noinline
func (c *canvas) vents(x, y, width, n int) {
	for i := range n {
		c.groove(x, y+2*i, x+width, y+2*i)
	}
}

// eye lays a lamp in a dark socket.
//
//go:noinline
func (c *canvas) eye(r *ramp, x, y, radius int) {
	c.add(iron, ball(x, y, radius+1+radius/4, radius+1+radius/4))
	c.lamp(r, ball(x, y, radius, radius))
}

// texture outlines the sprite and returns it.
func (c *canvas) texture() *scene.Texture {
	at := func(x, y int) *ramp {
		if x < 0 || y < 0 || x >= c.width || y >= c.height {
			return nil
		}
		return c.dots[y*c.width+x].ramp
	}
	return picture(c.width, c.height, func(x, y int) uint32 {
		if d := c.dots[y*c.width+x]; d.ramp != nil {
			return d.ramp[d.tone]
		}
		for _, r := range [...]*ramp{at(x-1, y), at(x, y-1), at(x+1, y), at(x, y+1)} {
			if r != nil {
				return r[0]
			}
		}
		return nothing
	})
}

// nothing is the colour of a transparent pixel.
const nothing = 1 << 24

// picture makes a texture from a colour for each pixel.
func picture(width, height int, colour func(x, y int) uint32) *scene.Texture {
	p := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			if c := colour(x, y); c != nothing {
				p.SetNRGBA(x, y, color.NRGBA(RGB(c)))
			}
		}
	}
	t, err := scene.NewTexture(p)
	if err != nil {
		panic(err) // every size is a constant of this package
	}
	return t
}
