package art

var tank = model(28, 28, 2, 1, func(c *canvas, m moment) {
	c.add(iron, box(1, 7, -12, 12, 12))
	for y := -11 + m.frame*2; y < 11; y += 4 {
		c.paint(steel, box(1, 7, y, 12, y+2))
	}
	c.add(teal, hull(2, 7, -10, 8, 6, 5, 11))
	c.vents(0, -8, 3, 2)
	c.lamp(gold, ball(4, 9, 1, 1))
})

var dart = model(20, 22, 2, 1, func(c *canvas, m moment) {
	c.lamp(fire, limb(0, -5, 2, 0, -8-m.frame, 0))
	c.add(blue, hull(1, 0, -3, 8, -8, 7, -2, 0, 9))
	c.add(pearl, limb(0, -4, 2, 0, 9, 0))
	c.lamp(red, ball(0, 0, 1, 2))
})

var scarab = model(22, 22, 4, 1, func(c *canvas, m moment) {
	c.add(iron, limb(3, 1, 0, 8, 3+m.sway, 0))
	c.add(iron, limb(3, -3, 0, 8, -6-m.sway, 0))
	c.add(gold, limb(2, 5, 1, 3, 8, 0, 1, 9, 0))
	c.add(violet, ball(0, 4, 4, 3))
	c.add(teal, ball(3+m.frame&1, -2, 4, 6))
	c.groove(0, -7, 0, 2)
})

var bomber = model(56, 40, 2, 1, func(c *canvas, m moment) {
	c.lamp(fire, limb(11, -11, 2, 11, -15-2*m.frame, 0))
	c.add(steel, hull(2, 6, -9, 26, -12, 26, -4, 8, 9))
	c.paint(red, box(1, 19, -14, 22, 4))
	c.groove(15, -9, 15, 2)
	c.add(iron, pipe(11, -11, 8, 3))
	c.lamp(gold, ball(11, 8, 2, 1))
	c.add(blue, hull(1, 7, -18, 7, -15, 2, -9))
	c.add(blue, limb(0, -13, 2, 0, 0, 6, 0, 12, 4))
	c.lamp(gold, ball(0, 9, 2, 4))
	c.vents(0, -4, 2, 3)
})

var missile = model(12, 22, 2, 1, func(c *canvas, m moment) {
	c.lamp(fire, limb(0, -5, 2, 0, -8-m.frame, 0))
	c.add(red, hull(1, 5, -5, 1, 1))
	c.add(pearl, limb(0, -3, 2, 0, 4, 2, 0, 7, 0))
	c.paint(red, ball(0, 7, 4, 4))
})

// burrower's poses are a mound of sand and the creature.
var burrower = model(30, 30, 4, 2, func(c *canvas, m moment) {
	c.single()
	c.grain = 2
	c.add(bone, rock(m.frame*(1-m.pose), 0, 0, 11+3*m.pose))
	if m.pose == 0 {
		c.dent(ball(0, 0, 4+m.sway, 4+m.sway))
		return
	}
	c.grain = 0
	c.add(violet, ball(0, 0, 10, 10))
	c.add(iron, ball(0, 0, 6, 6))
	c.lamp(fire, ball(0, 0, 3, 3))
	c.around(6, m.frame*15)
	c.add(pearl, limb(0, 8, 2, 0, 4, 0))
})

var twister = model(32, 38, 4, 1, func(c *canvas, m moment) {
	c.single()
	for i := range 7 {
		sin, cos := sinCos(i+m.frame*2, 8)
		x, y, r := sin*2/one, 14-i*4, 2+i*3/2
		c.add([]*ramp{steel, pearl}[i&1], ball(x, y, r, 3+i/4))
		c.paint(stone, ball(x+cos*r/one, y+1, 3, 2))
	}
	c.dent(ball(0, -11, 8, 2))
	c.mirror()
	c.lamp(fire, ball(4, -3, 2, 1))
})

var serpent = model(56, 60, 4, 3, func(c *canvas, m moment) {
	c.add(red, plate(2, 8, -18, 21, -26, 19, -16, 27, -14, 21, -6, 26, 0, 12, 6))
	c.groove(12, -12, 19, -22)
	c.groove(13, -8, 23, -13)
	c.groove(13, -2, 22, -1)
	c.add(bone, limb(10, 8, 4, 13+m.sway, 18, 3, 6+2*m.sway, 27, 0))
	c.lamp(temper[m.pose], ball(0, 17, 4, 5))
	c.add(blue, ball(0, -5, 17, 17))
	c.add(teal, hull(3, 9, -4, 11, 4, 6, 16, 0, 19))
	c.add(gold, hull(9, 0, -25, 6, -14, 4, -3, 0, 8))
	c.eye(temper[m.pose], 10, 1, 3)
	c.add(gold, limb(6, -2, 2, 14, -8, 2, 14, -19, 0))
})

var segment = model(34, 30, 1, 1, func(c *canvas, _ moment) {
	c.add(red, plate(1, 8, -5, 16, -10, 14, 1, 8, 5))
	c.add(blue, ball(0, 0, 12, 12))
	c.paint(teal, ring(0, -10, 17, 2))
	c.add(gold, hull(9, 0, -11, 4, -2, 0, 7))
})
