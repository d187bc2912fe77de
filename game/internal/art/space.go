package art

// stones returns a sprite whose poses are differently broken rocks.
func stones(r *ramp, radius, poses int, cracked bool) *Sprite {
	return model(2*radius+4, 2*radius+4, 1, poses, func(c *canvas, m moment) {
		c.single()
		c.grain = 3
		c.add(r, rock(radius+m.pose, 0, 0, radius))
		for i := range radius / 4 {
			sin, cos := sinCos(i*5+m.pose*2, 13)
			far, size := radius*(2+Hash(i, m.pose)%4)/9, 2+Hash(m.pose, i)%(radius/4)
			c.dent(ball(cos*far/one, sin*far/one, size, size))
		}
		if cracked {
			c.lamp(fire, limb(-12, -4, 0, -4, 0, 1, 0, 7, 1, 9, 10, 0))
			c.lamp(fire, limb(-4, 0, 1, 3, -6, 0, 4, -13, 0))
		}
	})
}

var (
	meteor  = stones(stone, 18, 4, false)
	boulder = stones(steel, 22, 2, true)
	pebble  = stones(steel, 9, 3, false)
)

var comet = model(20, 44, 4, 1, func(c *canvas, m moment) {
	c.lamp(blue, limb(5, 8, 2, 6, -6-3*m.sway, 0))
	c.lamp(cyan, limb(0, 8, 7, 0, -4, 4, 0, -18+2*m.sway, 0))
	c.single()
	c.add(pearl, rock(4, 0, 9, 7))
})

var mine = model(22, 22, 4, 2, func(c *canvas, m moment) {
	c.around(8, m.frame*11)
	c.add(pearl, limb(0, 5, 1, 0, 9, 0))
	c.single()
	c.add([]*ramp{steel, red}[m.pose], ball(0, 0, 6, 6))
	c.eye([]*ramp{red, fire}[m.pose], 0, 0, 2)
})

var saucer = model(30, 20, 4, 1, func(c *canvas, m moment) {
	c.add(violet, ball(0, 4, 7, 4))
	c.add(pearl, ball(0, 1, 13, 5))
	c.add(green, ball(0, -3, 6, 5))
	c.single()
	for x := -12 + m.frame*3/2; x < 11; x += 6 {
		c.lamp(fire, ball(x, 4-abs(x)/5, 1, 1))
	}
})

var satellite = model(40, 40, 1, 1, func(c *canvas, _ moment) {
	c.around(4, 0)
	c.add(steel, pipe(0, 4, 12, 1))
	c.add(blue, box(1, -5, 9, 5, 18))
	c.groove(-4, 13, 3, 13)
	c.groove(0, 10, 0, 17)
	c.single()
	c.add(gold, hull(2, 3, -8, 8, -3, 8, 3, 3, 8))
	c.eye(red, 0, 0, 3)
})

var geode = model(80, 80, 4, 3, func(c *canvas, m moment) {
	c.around(7, 10)
	c.add(violet, hull(9, 5, 22, 5, 32, 0, 38))
	c.single()
	c.grain = 3
	c.add(stone, rock(9, 0, 0, 35))
	c.dent(ball(-21, -13, 4, 4))
	c.dent(ball(19, 17, 5, 4))
	c.grain = 0
	open := 17 + 3*m.pose
	c.add(pearl, rock(5, 0, 0, open+5))
	c.add(iron, ball(0, 0, open, open))
	c.around(11, 0)
	c.add(violet, hull(9, 4, open, 3, open-5, 0, open-10))
	c.around(11, 16)
	c.add(cyan, hull(9, 2, open, 2, open-3, 0, open-6))
	c.single()
	c.lamp(temper[m.pose], ball(0, 0, 8+m.pose+m.sway, 8+m.pose+m.sway))
	c.add(iron, ball(0, 0, 2, 5+m.pose))
})

var shard = model(22, 28, 1, 1, func(c *canvas, _ moment) {
	c.add(cyan, plate(9, 2, 2, 9, -6, 9, 1, 3, 8))
	c.add(violet, hull(9, 0, -13, 5, -6, 5, 5, 0, 13))
})
