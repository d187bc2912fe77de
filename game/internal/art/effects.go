package art

import "github.com/dandyscope/dandyscope/cerium/scene"

// Explosions run once, from a white flash to thinning smoke.
var (
	Burst = explosion(20, 10)
	Blast = explosion(42, 14)
)

//
//go:noinline
func explosion(radius, frames int) *Sprite {
	heat := []uint32{0x1d1626, 0x3a2a38, 0x5e2c33, fire[1], fire[2], fire[3], fire[4], fire[5], fire[6]}
	return animate(frames, 1, func(m moment) *scene.Texture {
		const puffs = 11
		age := (m.frame + 1) * one / frames
		grown := one - (one-age)*(one-age)/one*3/4
		var px, py [puffs]int
		for i := 1; i < puffs; i++ {
			sin, cos := sinCos(i*3, puffs-1)
			far := radius * fine * grown / one * (28 + Hash(i, radius)%32) / 100
			px[i], py[i] = cos*far/one, sin*far/one
		}
		return picture(2*radius, 2*radius, func(x, y int) uint32 {
			dx, dy := (x-radius)*fine, (y-radius)*fine
			rough := clouds(radius, x, y+m.frame, 3) - one/2
			for i := range puffs {
				size := radius * fine * grown / one * (34 + Hash(radius, i)%12) / 100
				size = size * min(one, (one+40-age)*(4+i%3)/2) / one
				d := length(dx-px[i], dy-py[i])*one/max(size, 1) + rough/2
				if d < one && (age < 150 || rough+one/2 > age-110) {
					lit := length(dx-px[i]+size/4, dy-py[i]+size/3) * one / max(size, 1)
					return dithered(heat, one+100-age*9/8-lit*lit/700-i*3+rough/4, x, y)
				}
			}
			return nothing
		})
	})
}

// still returns a sprite of one picture.
//
//go:noinline
func still(width, height int, colour func(x, y int) uint32) *Sprite {
	return animate(1, 1, func(moment) *scene.Texture { return picture(width, height, colour) })
}

// The colours of a Halo or a Wave, which are their poses.
const (
	Warm = iota
	Cold
	Rosy
	Lime
)

// shine returns a round light for adding to the frame, whose strength from 0
// to one depends on the distance from its centre, from 0 to one.
//
//go:noinline
func shine(radius int, strength func(distance int) int) *Sprite {
	return animate(1, 4, func(m moment) *scene.Texture {
		r := []*ramp{fire, cyan, pink, green}[m.pose]
		colours := []uint32{nothing, blend(0, r[2], 50), blend(0, r[2], 110), blend(0, r[3], 150), r[3], r[4], r[5], r[6]}
		return picture(2*radius, 2*radius, func(x, y int) uint32 {
			d := length((2*x+1-2*radius)*fine, (2*y+1-2*radius)*fine) * one / (2 * radius * fine)
			if d >= one {
				return nothing
			}
			return dithered(colours, strength(d), x, y)
		})
	})
}

func fading(distance int) int { return (one - distance) * (one - distance) / one }

// Lights, to be drawn glowing.
var (
	// Halo fades from its centre.
	Halo = shine(16, fading)
	// Flare is a large Halo.
	Flare = shine(60, fading)
	// Wave is a ring with a sharp front.
	Wave = shine(64, func(d int) int { return min((d-196)*5, (one-d)*24) })
	// Bubble is a shell that fits round the ship.
	Bubble = shine(18, func(d int) int { return max(d-150, 0) * max(d-150, 0) / 48 })
	// Twinkle is a star of four points.
	Twinkle = still(15, 15, func(x, y int) uint32 {
		dx, dy := abs(x-7), abs(y-7)
		if level := 7 - (dx+dy)*2/3 - 2*dx*dy; level > 1 {
			return gold[min(level, brightest)]
		}
		return nothing
	})
)

// Caution marks where something is about to arrive.
var Caution = model(19, 18, 1, 1, func(c *canvas, _ moment) {
	c.add(gold, hull(1, 1, -8, 9, 7))
	c.letter('!', 7, 7, iron, 0)
})

// Touch is the mark of a pointer, in white.
var Touch = still(17, 17, func(x, y int) uint32 {
	if d := length((x-8)*fine, (y-8)*fine); d < 2*fine || d > 13*fine/2 && d < 8*fine {
		return 0xffffff
	}
	return nothing
})

// Stripes are a hazard tape that repeats sideways.
var Stripes = still(16, 6, func(x, y int) uint32 { return []uint32{red[3], iron[0]}[(x+y)/8&1] })

// Logo is the game's name.
var Logo = model(244, 60, 1, 1, func(c *canvas, _ moment) {
	// A letter is its outline and then its holes.
	d := [][]int{{0, 0, 28, 0, 38, 10, 38, 36, 28, 46, 0, 46}, {12, 11, 12, 35, 22, 35, 26, 31, 26, 15, 22, 11}}
	a := [][]int{{0, 46, 0, 10, 10, 0, 28, 0, 38, 10, 38, 46, 26, 46, 26, 34, 12, 34, 12, 46}, {12, 23, 26, 23, 26, 14, 23, 11, 15, 11, 12, 14}}
	n := [][]int{{0, 0, 12, 0, 26, 24, 26, 0, 38, 0, 38, 46, 26, 46, 12, 22, 12, 46, 0, 46}}
	y := [][]int{{0, 0, 12, 0, 12, 12, 16, 17, 22, 17, 26, 12, 26, 0, 38, 0, 38, 17, 25, 30, 25, 46, 13, 46, 13, 30, 0, 17}}
	c.single()
	for _, layer := range []struct {
		r    *ramp
		drop int
	}{{violet, 5}, {red, 3}, {red, 2}, {gold, 0}} {
		for i, letter := range [][][]int{d, a, n, d, y} {
			var outlines []shape
			for _, outline := range letter {
				var points []int
				for p := outline; len(p) > 0; p = p[2:] {
					points = append(points, p[0]+i*44-104-p[1]/4+layer.drop/2, p[1]-26+layer.drop)
				}
				outlines = append(outlines, plate(3, points...))
			}
			c.add(layer.r, pierce(outlines[0], outlines[1:]))
		}
	}
	for i := range c.dots {
		// The face takes a sunset, as chrome would.
		if dot, row := &c.dots[i], i/c.width+(i+i/c.width)&1; dot.ramp == gold {
			dot.tone = min(dot.tone+1, brightest)
			if row > 28 {
				dot.ramp = orange
			}
		}
	}
})

// pierce returns s without what the holes cover.
func pierce(s shape, holes []shape) shape {
	whole := s.solid
	s.solid = func(x, y int) (int, int, bool) {
		for _, hole := range holes {
			if _, _, covers := hole.solid(x, y); covers {
				return 0, 0, false
			}
		}
		return whole(x, y)
	}
	return s
}
