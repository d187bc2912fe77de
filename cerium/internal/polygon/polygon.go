// Package polygon is the arithmetic that both renderers share: projecting a
// face, cutting it into spans, and mixing colours. Its types hold no pointers,
// so they can travel by DMA.
//
// Every product that feeds a sum goes through mul, and every conversion to an
// integer is clamped first, since Go leaves both to the processor otherwise.
package polygon

import (
	"fmt"
	"math"

	"github.com/dandyscope/dandyscope/cerium/scene"
)

const (
	// nearest is the near plane, as a share of the eye's distance from Z = 0.
	nearest = 1.0 / 16
	// Depths are kept as nearness, from 0 to maxNear: larger hides smaller.
	maxNear = 1 << 30
	// flatSteps is the steps of nearness to a unit of Z without perspective.
	flatSteps = 1 << 12
	// centre is where a pixel is sampled. It is a hair past the middle so that
	// edges at whole and half pixels never fall exactly on a sample.
	centre = 0.5 + 1.0/1024
	// farOut is beyond any sensible screen position. A face that reaches it,
	// or is not a number, is dropped.
	farOut = 1e9
	// maxCorners allows for the corner that the near plane adds to a quad.
	maxCorners = 5
)

func mul(a, b float64) float64 { return float64(a * b) }

// A View is a camera fitted to a frame.
type View struct {
	Scale, X, Y, Distance float64
	// The pixels between the bars, Right and Bottom excluded.
	Left, Top, Right, Bottom int32
}

// Fit fits a camera to a frame of the given size.
func Fit(c scene.Camera, width, height int) (View, error) {
	if err := CheckSize(width, height); err != nil {
		return View{}, err
	}
	w, h := float64(c.Width), float64(c.Height)
	if !(w > 0 && w < farOut && h > 0 && h < farOut && c.Distance >= 0) {
		return View{}, fmt.Errorf("the camera %+v needs a positive Width and Height, and a Distance of zero or more", c)
	}
	v := View{X: float64(c.X), Y: float64(c.Y), Distance: float64(c.Distance)}
	v.Scale = min(float64(width)/w, float64(height)/h)
	across, down := int32(mul(w, v.Scale)+1e-6), int32(mul(h, v.Scale)+1e-6)
	v.Left, v.Top = (int32(width)-across)/2, (int32(height)-down)/2
	v.Right, v.Bottom = v.Left+across, v.Top+down
	return v, nil
}

// CheckSize refuses a frame size that the renderers do not support.
func CheckSize(width, height int) error {
	if width < 1 || height < 1 || width > scene.MaxWidth || height > scene.MaxHeight {
		return fmt.Errorf("a frame of %d×%d is outside 1×1 to %d×%d", width, height, scene.MaxWidth, scene.MaxHeight)
	}
	return nil
}

// A Polygon is a face on the screen.
type Polygon struct {
	// The texture position is (s/q, t/q); all four are linear on the screen.
	s, t, q, near plane
	edges         [maxCorners]edge
	// The bounding box within the view, Right and Bottom excluded. It is all
	// zero for a polygon that cannot be seen.
	Left, Top, Right, Bottom int16
	Material                 Material
	_                        [3]uint32
}

// A plane is a value at pixel (0, 0) and its change to the right and downwards.
type plane struct{ origin, dx, dy float64 }

func (p *plane) at(x, y float64) float64 { return p.origin + mul(p.dy, y) + mul(p.dx, x) }

// An edge crosses the rows from top to before bottom, starting at x.
type edge struct {
	top, bottom int16
	x, slope    float32
}

// A corner is a vertex in the scene, and after projection on the screen.
type corner struct{ x, y, z, u, v, q float64 }

// Project sets p to the face with the given corners, placed by world.
func (p *Polygon) Project(view *View, world *scene.Transform, corners *[4]scene.Vertex, m Material) {
	*p = Polygon{}
	var placed [4]corner
	for i, c := range corners {
		x, y, z := world.Apply(c.X, c.Y, c.Z)
		placed[i] = corner{float64(x), float64(y), float64(z), float64(c.U), float64(c.V), 1}
	}
	var room [2 * len(placed)]corner
	cs := view.clip(room[:0], &placed)
	if len(cs) < 3 || len(cs) > maxCorners || m.Fade == 0xff {
		return
	}
	left, top, right, bottom := farOut, farOut, -farOut, -farOut
	for i := range cs {
		c := &cs[i]
		view.project(c)
		if !(math.Abs(c.x)+math.Abs(c.y)+math.Abs(c.u)+math.Abs(c.v) < farOut) {
			return
		}
		left, top, right, bottom = min(left, c.x), min(top, c.y), max(right, c.x), max(bottom, c.y)
	}
	x0, x1 := pixel(left, view.Left, view.Right), pixel(right, view.Left, view.Right)
	y0, y1 := pixel(top, view.Top, view.Bottom), pixel(bottom, view.Top, view.Bottom)
	if x0 == x1 || y0 == y1 || !p.setPlanes(cs) {
		return
	}
	p.Left, p.Top, p.Right, p.Bottom, p.Material = int16(x0), int16(y0), int16(x1), int16(y1), m
	for i := range cs {
		// Always from the upper end, so that neighbours agree on a shared edge.
		a, b := &cs[i], &cs[(i+1)%len(cs)]
		if a.y > b.y {
			a, b = b, a
		}
		if from, to := pixel(a.y, y0, y1), pixel(b.y, y0, y1); from < to {
			slope := (b.x - a.x) / (b.y - a.y)
			p.edges[i] = edge{int16(from), int16(to), float32(a.x + mul(float64(from)-a.y, slope)), float32(slope)}
		}
	}
}

// pixel returns the first pixel from lo to hi whose sample is at or after at.
func pixel(at float64, lo, hi int32) int32 {
	if at >= float64(hi) {
		return hi
	}
	if at > float64(lo) {
		return int32(math.Ceil(at))
	}
	return lo
}

// clip appends the part of a face that lies beyond the near plane.
func (v *View) clip(out []corner, in *[4]corner) []corner {
	if v.Distance == 0 {
		return append(out, in[:]...)
	}
	limit := mul(v.Distance, nearest-1)
	for i, a := range in {
		b := in[(i+1)%len(in)]
		if a.z >= limit {
			out = append(out, a)
		}
		if (a.z >= limit) != (b.z >= limit) {
			if a.z > b.z {
				a, b = b, a
			}
			f := (limit - a.z) / (b.z - a.z)
			out = append(out, corner{
				a.x + mul(b.x-a.x, f), a.y + mul(b.y-a.y, f), limit,
				a.u + mul(b.u-a.u, f), a.v + mul(b.v-a.v, f), 1,
			})
		}
	}
	return out
}

// project takes c to the screen, where samples are at whole numbers and z is
// nearness.
func (v *View) project(c *corner) {
	if v.Distance == 0 {
		c.z = maxNear/2 - mul(c.z, flatSteps)
	} else {
		c.q = v.Distance / (v.Distance + c.z)
		c.x, c.y = v.X+mul(c.x-v.X, c.q), v.Y+mul(c.y-v.Y, c.q)
		c.z, c.u, c.v = mul(c.q, maxNear*nearest), mul(c.u, c.q), mul(c.v, c.q)
	}
	c.x = mul(c.x, v.Scale) + (float64(v.Left) - centre)
	c.y = mul(c.y, v.Scale) + (float64(v.Top) - centre)
}

// setPlanes fits the planes to the first three corners that enclose any area,
// and reports whether there are such.
func (p *Polygon) setPlanes(cs []corner) bool {
	const sliver = 1e-6
	a := &cs[0]
	for i := 2; i < len(cs); i++ {
		b, c := &cs[i-1], &cs[i]
		bx, by, cx, cy := b.x-a.x, b.y-a.y, c.x-a.x, c.y-a.y
		area := mul(bx, cy) - mul(cx, by)
		if math.Abs(area) < sliver {
			continue
		}
		fit := func(va, vb, vc float64) plane {
			dx := (mul(vb-va, cy) - mul(vc-va, by)) / area
			dy := (mul(vc-va, bx) - mul(vb-va, cx)) / area
			return plane{va - mul(dx, a.x) - mul(dy, a.y), dx, dy}
		}
		p.s, p.t = fit(a.u, b.u, c.u), fit(a.v, b.v, c.v)
		p.q, p.near = fit(a.q, b.q, c.q), fit(a.z, b.z, c.z)
		return true
	}
	return false
}
