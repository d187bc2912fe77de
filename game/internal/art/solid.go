package art

// Shapes and strokes are kept from inlining. The art calls them hundreds of times,
// and copies would add 40 KB to the compressed download of each page.

// A shape is a solid with a circle that holds it, in pixels.
type shape struct {
	x, y, reach int
	solid       solid
}

// ball is an ellipsoid.
//
//go:noinline
func ball(x, y, rx, ry int) shape {
	return shape{x, y, max(rx, ry), func(px, py int) (int, int, bool) {
		lx, ly := (px-x*fine)*one/(rx*fine), (py-y*fine)*one/(ry*fine)
		return lx, ly, lx*lx+ly*ly <= one*one
	}}
}

// rock is a ball with a broken outline and surface.
//
//go:noinline
func rock(seed, x, y, radius int) shape {
	grain := 2 + min(radius/8, 2)
	return shape{x, y, radius, func(px, py int) (int, int, bool) {
		dx, dy := px-x*fine, py-y*fine
		bump := func(ox, oy int) int { return noise(seed, (dx+ox)>>4, (dy+oy)>>4, grain) }
		r := radius * fine * (3*one + bump(0, 0)) / (4 * one)
		lx, ly := dx*one/r, dy*one/r
		return lx*3/4 + (bump(-fine, 0)-bump(fine, 0))*grain/3, ly*3/4 + (bump(0, -fine)-bump(0, fine))*grain/3, lx*lx+ly*ly <= one*one
	}}
}

// ring is a torus, thick to either side of its radius.
//
//go:noinline
func ring(x, y, radius, thick int) shape {
	return shape{x, y, radius + thick, func(px, py int) (int, int, bool) {
		dx, dy := px-x*fine, py-y*fine
		d := max(length(dx, dy), 1)
		off := (d - radius*fine) * one / (thick * fine)
		return dx * off / d, dy * off / d, abs(off) <= one
	}}
}

// toSegment returns the offset of a point from the nearest point of a segment,
// and how far along the segment that is, from 0 to one.
func toSegment(px, py, ax, ay, bx, by int) (dx, dy, along int) {
	ex, ey := bx-ax, by-ay
	whole := max(ex*ex+ey*ey, 1)
	part := clamp((px-ax)*ex+(py-ay)*ey, 0, whole)
	return px - ax - ex*part/whole, py - ay - ey*part/whole, part * one / whole
}

// limb is a round rod through points given as x, y and radius. A radius of
// zero comes to a point.
//
//go:noinline
func limb(points ...int) shape {
	s := around(points, 3)
	s.solid = func(px, py int) (lx, ly int, covers bool) {
		best := one*one + 1
		for p := points; len(p) >= 6; p = p[3:] {
			dx, dy, along := toSegment(px, py, p[0]*fine, p[1]*fine, p[3]*fine, p[4]*fine)
			r := max((p[2]*(one-along)+p[5]*along)*fine/one, fine*5/8)
			if x, y := dx*one/r, dy*one/r; x*x+y*y < best {
				lx, ly, best = x, y, x*x+y*y
			}
		}
		return lx, ly, best <= one*one
	}
	return s
}

func hairline(ax, ay, bx, by int) shape {
	s := around([]int{ax, ay, bx, by}, 2)
	s.solid = func(px, py int) (int, int, bool) {
		dx, dy, _ := toSegment(px-fine/2, py-fine/2, ax*fine, ay*fine, bx*fine, by*fine)
		return 0, 0, dx*dx+dy*dy <= fine*fine/4
	}
	return s
}

// pipe is an upright cylinder with flat ends.
//
//go:noinline
func pipe(x, top, bottom, radius int) shape {
	return shape{x, (top + bottom) / 2, (bottom-top)/2 + radius + 1, func(px, py int) (int, int, bool) {
		lx, ly := (px-x*fine)*one/(radius*fine), -40
		if py < (top+1)*fine {
			ly = -150
		} else if py > (bottom-1)*fine {
			ly = 110
		}
		return lx, ly, abs(lx) <= one && py >= top*fine && py <= bottom*fine
	}}
}

// plate is a slightly domed polygon whose edges are bevelled over the given
// width. A bevel wider than the plate cuts it like a gem.
//
//go:noinline
func plate(bevel int, points ...int) shape {
	s := around(points, 2)
	x, y, reach := s.x*fine, s.y*fine, s.reach*fine
	s.solid = func(px, py int) (lx, ly int, covers bool) {
		if !encloses(points, px, py) {
			return 0, 0, false
		}
		lx, ly = (px-x)*90/reach, (py-y)*90/reach
		nearest := bevel * fine * bevel * fine
		ax, ay := points[len(points)-2]*fine, points[len(points)-1]*fine
		for p := points; len(p) >= 2; p = p[2:] {
			bx, by := p[0]*fine, p[1]*fine
			if dx, dy, _ := toSegment(px, py, ax, ay, bx, by); dx*dx+dy*dy < nearest {
				nearest = dx*dx + dy*dy
				d := max(root(nearest), 1)
				lx, ly = -dx*175/d, -dy*175/d
			}
			ax, ay = bx, by
		}
		return lx, ly, true
	}
	return s
}

func encloses(points []int, px, py int) (inside bool) {
	ax, ay := points[len(points)-2]*fine, points[len(points)-1]*fine
	for p := points; len(p) >= 2; p = p[2:] {
		bx, by := p[0]*fine, p[1]*fine
		if (ay > py) != (by > py) && px < ax+(py-ay)*(bx-ax)/(by-ay) {
			inside = !inside
		}
		ax, ay = bx, by
	}
	return inside
}

// hull is a plate given by its right half, from the top down.
//
//go:noinline
func hull(bevel int, half ...int) shape {
	whole := append([]int(nil), half...)
	for i := len(half) - 2; i >= 0; i -= 2 {
		whole = append(whole, -half[i], half[i+1])
	}
	return plate(bevel, whole...)
}

// box is a rectangular plate.
//
//go:noinline
func box(bevel, left, top, right, bottom int) shape {
	return plate(bevel, left, top, right, top, right, bottom, left, bottom)
}

// around returns a shape, as yet without a solid, that holds points given in
// groups of two numbers, or of three with a radius.
func around(points []int, group int) shape {
	left, top, right, bottom, radius := points[0], points[1], points[0], points[1], 1
	for p := points; len(p) >= group; p = p[group:] {
		left, top, right, bottom = min(left, p[0]), min(top, p[1]), max(right, p[0]), max(bottom, p[1])
		if group == 3 {
			radius = max(radius, p[2])
		}
	}
	return shape{x: (left + right) / 2, y: (top + bottom) / 2, reach: length(right-left, bottom-top)/2 + radius}
}
