package art

import "github.com/dandyscope/dandyscope/cerium/scene"

// ship's poses are banking left, level and banking right.
var ship = model(28, 28, 1, 3, func(c *canvas, m moment) {
	bank := m.pose - 1
	c.single()
	for _, side := range []int{-1, 1} {
		tip, lift := side*(12-abs(bank)*2-max(side*bank, 0)), side*bank
		c.add(steel, limb(tip, -1+lift, 0, tip, 3+lift, 1, tip, 9+lift, 1))
		c.add(pearl, plate(1, side, -5, tip, 5+lift, tip, 9+lift, side*5, 7, side, 9))
		c.paint(red, plate(1, tip-side*4, 0, tip+side*2, 0, tip+side*2, 12, tip-side*4, 12))
		c.add(blue, limb(side*4, 1, 1, side*4, 5, 2, side*4, 10, 2))
	}
	c.add(pearl, limb(0, -12, 0, 0, -5, 3, 0, 2, 3, 0, 9, 2))
	c.paint(red, ball(0, -12, 4, 4))
	c.lamp(cyan, ball(bank, -1, 2, 4))
})

// Icons stand for a spare ship and a bomb: poses 0 and 1.
var Icons = model(10, 10, 1, 2, func(c *canvas, m moment) {
	if m.pose == 1 {
		c.add(red, hull(1, 2, -4, 4, -2, 4, 2, 2, 4))
		c.lamp(pearl, ball(0, 0, 2, 2))
		return
	}
	c.add(pearl, hull(1, 1, -4, 2, 0, 4, 2, 4, 4, 1, 3))
	c.paint(red, box(1, 2, -1, 5, 5))
	c.lamp(cyan, ball(0, 0, 1, 1))
})

// Exhaust is the flame of one engine, with its root at the top.
var Exhaust = model(8, 14, 3, 1, func(c *canvas, m moment) {
	c.lamp(cyan, limb(0, -4, 2, 0, 1+2*m.frame, 0))
})

var lightShot = model(8, 14, 2, 1, func(c *canvas, m moment) {
	c.lamp(cyan, limb(0, -2, 3, 0, 4+m.frame, 0))
	c.heart(limb(0, -3, 2, 0, 1, 0))
})

var heavyShot = model(12, 20, 2, 1, func(c *canvas, m moment) {
	c.lamp(cyan, limb(3, -2, 1, 4, 4+m.frame, 0))
	c.lamp(cyan, limb(0, -8, 0, 0, -4, 3, 0, 8-m.frame, 0))
})

var laser = animate(4, 1, func(m moment) *scene.Texture {
	return picture(8, 32, func(x, y int) uint32 {
		ripple, _ := sinCos(y+4*m.frame, 16)
		return teal[clamp(7-abs(2*x-7)*(400+ripple/3)/600, 2, brightest)]
	})
})

// Enemy fire is pink with a white heart and a dark rim, and nothing else
// in the game is, so that it can be read against any ground.
var (
	pellet = model(8, 8, 2, 1, func(c *canvas, m moment) {
		c.lamp(pink, ball(0, 0, 3, 3))
		c.heart(ball(0, 0, 1+m.frame, 1+m.frame))
	})
	orb = model(14, 14, 4, 1, func(c *canvas, m moment) {
		c.lamp(violet, ball(0, 0, 6, 6))
		c.lamp(pink, ball(0, 0, 4+m.frame&1, 4+m.frame&1))
	})
	needle = model(8, 16, 1, 1, func(c *canvas, _ moment) { c.lamp(pink, limb(0, -6, 0, 0, 2, 2, 0, 6, 0)) })
	seed   = model(12, 12, 4, 1, func(c *canvas, m moment) {
		c.around(4, m.frame*22)
		c.lamp(pink, limb(0, 0, 3, 0, 4, 1))
	})
	shell = model(16, 16, 4, 1, func(c *canvas, m moment) {
		c.around(6, m.frame*15)
		c.lamp(violet, limb(0, 3, 2, 0, 6, 0))
		c.lamp(pink, ball(0, 0, 4, 4))
	})
)

func item(r *ramp, letter byte) *Sprite {
	return model(19, 19, 4, 1, func(c *canvas, m moment) {
		c.add(pearl, hull(2, 5, -8, 8, -5, 8, 5, 5, 8))
		c.add(r, hull(1, 4, -6, 6, -4, 6, 4, 4, 6))
		for i := range c.dots {
			x, y := i%c.width, i/c.width
			switch d := &c.dots[i]; {
			case inked(int(letter-firstGlyph), x-7, y-6):
				*d = dot{pearl, brightest, true}
			case inked(int(letter-firstGlyph), x-8, y-7):
				d.tone = 1
			case abs(x+y-8-m.frame*10) < 3:
				d.tone = min(d.tone+2, brightest)
			}
		}
	})
}

var gem = model(10, 12, 4, 1, func(c *canvas, m moment) {
	c.add(gold, hull(9, 0, -5, 4-abs(m.frame-2)%2-m.frame/2*(3-m.frame)*2, 0, 0, 5))
	for i := range c.dots {
		c.dots[i].tone = min(c.dots[i].tone+1, brightest)
	}
})

// Gun is the turning top of a tank (pose 0) or a turret (pose 1).
var Gun = model(14, 28, 1, 2, func(c *canvas, m moment) {
	if m.pose == 0 {
		c.add(steel, pipe(0, 2, 13, 1))
		c.add(iron, pipe(0, 10, 13, 2))
		c.add(teal, ball(0, 0, 5, 5))
	} else {
		c.add(steel, pipe(2, 2, 11, 1))
		c.add(orange, hull(2, 3, -4, 5, -1, 4, 4))
	}
	c.lamp(red, ball(0, 0, 2, 2))
})
