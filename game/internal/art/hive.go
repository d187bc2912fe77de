package art

var wasp = model(24, 22, 2, 1, func(c *canvas, m moment) {
	c.add(pearl, limb(2, 1, 1, 8, -3+3*m.frame, 3-m.frame))
	c.add(gold, limb(0, -9, 0, 0, -4, 3, 0, 0, 2))
	c.paint(iron, box(1, 0, -6, 4, -5))
	c.paint(iron, box(1, 0, -3, 4, -2))
	c.add(gold, ball(0, 5, 4, 4))
	c.lamp(red, ball(2, 6, 1, 2))
})

var drone = model(18, 16, 2, 1, func(c *canvas, m moment) {
	c.add(cyan, limb(2, 0, 1, 6, -3+3*m.frame, 2))
	c.add(orange, ball(0, 0, 4, 5))
	c.paint(iron, box(1, 0, -2, 5, -1))
	c.lamp(gold, ball(0, 3, 2, 1))
})

// egg's poses are whole and cracking.
var egg = model(20, 24, 1, 2, func(c *canvas, m moment) {
	c.add(bone, limb(0, -4, 6, 0, 2, 8))
	c.single()
	for _, spot := range [][3]int{{-3, -4, 2}, {4, 1, 2}, {-3, 5, 2}, {2, -7, 1}} {
		c.paint(green, ball(spot[0], spot[1], spot[2], spot[2]))
	}
	if m.pose == 1 {
		c.lamp(green, limb(-7, 0, 0, -3, -2, 0, 0, 2, 1, 3, -2, 0, 7, 0, 0))
	}
})

var larva = model(14, 18, 4, 1, func(c *canvas, m moment) {
	c.single()
	c.add(bone, ball(m.sway*2, -5, 2, 2))
	c.add(bone, ball(m.sway, -2, 3, 3))
	c.add(bone, ball(-m.sway, 1, 4, 3))
	c.add(green, ball(0, 5, 3, 3))
})

func cell(radius int) *Sprite {
	return model(2*radius+8, 2*radius+8, 4, 1, func(c *canvas, m moment) {
		c.around(5, m.frame*18)
		c.add(teal, ball(0, radius*2/3, radius/2, radius/2))
		c.single()
		c.add(green, ball(0, 0, radius-1+m.sway, radius-1-m.sway))
		c.dent(ball(-radius/2, radius/3, radius/5, radius/5))
		c.dent(ball(radius/2, -radius/3, radius/6, radius/6))
		c.lamp(gold, ball(m.sway, 0, radius/3+1, radius/3+1))
		c.add(iron, ball(m.sway, 0, 1, radius/4))
	})
}

var amoeba, blob = cell(15), cell(7)

var spider = model(32, 30, 4, 1, func(c *canvas, m moment) {
	for i, leg := range [][4]int{{9, -9, 12, -13}, {11, -3, 14, -6}, {11, 3, 14, 7}, {8, 7, 8, 13}} {
		s := m.sway * (i&1*2 - 1)
		c.add(pearl, limb(2, 1, 1, leg[0], leg[1]+s, 1, leg[2], leg[3]+s, 0))
	}
	c.add(blue, ball(0, -5, 7, 7))
	c.paint(gold, hull(1, 3, -10, 1, -6, 3, -2))
	c.add(steel, ball(0, 4, 5, 4))
	c.lamp(fire, ball(2, 6, 1, 1))
})

var nest = model(38, 38, 4, 1, func(c *canvas, m moment) {
	c.grain = 2
	c.add(gold, ball(0, 0, 16, 16))
	c.grain = 0
	c.around(6, 0)
	c.add(orange, hull(2, 3, 6, 5, 11, 3, 16))
	c.dent(ball(0, 11, 2, 2))
	c.single()
	c.eye(green, 0, 0, 4+m.frame&1)
})

var guard = model(18, 18, 4, 1, func(c *canvas, m moment) {
	c.around(3, m.frame*30)
	c.add(bone, limb(0, 3, 2, 3, 7, 0))
	c.single()
	c.add(gold, ball(0, 0, 4, 4))
	c.lamp(green, ball(0, 0, 2, 2))
})

var queen = model(80, 84, 4, 3, func(c *canvas, m moment) {
	for i, leg := range [][4]int{{27, -8, 35, -18}, {29, 6, 37, 14}, {24, 18, 27, 33}} {
		s := m.sway * (i&1*2 - 1)
		c.add(bone, limb(leg[0], leg[1]+s, 2, leg[2], leg[3]+2*s, 0))
		c.add(steel, limb(8, 2+i*3, 3, leg[0], leg[1]+s, 2))
	}
	c.add(gold, ball(0, -19, 22+m.frame&1, 21))
	for _, r := range []int{20, 29, 38} {
		c.paint(iron, ring(0, 6, r, 2))
	}
	c.lamp(green, ball(17, -20, 2, 3))
	c.add(violet, hull(4, 8, -9, 19, -4, 16, 9, 7, 16))
	c.eye(temper[m.pose], 0, 1, 5)
	c.add(bone, limb(7, 26, 3, 9+m.sway, 33, 2, 3+m.sway, 39, 0))
	c.add(gold, ball(0, 21, 12, 10))
	c.add(orange, hull(9, 0, 9, 3, 14, 8, 9, 6, 18, 0, 24))
	c.lamp(red, limb(10, 19, 3, 6, 25, 2))
})

// wing is the right one.
var wing = model(56, 44, 4, 1, func(c *canvas, m moment) {
	c.single()
	lift := 2 * m.sway
	c.add(teal, limb(-23, 3, 2, 0, 9-lift/2, 7, 12, 11-lift, 6))
	c.groove(-20, 4, 14, 12-lift)
	c.add(cyan, limb(-23, 0, 2, 0, -4+lift/2, 9, 16, -7+lift, 9))
	c.groove(-20, 0, 0, -4+lift/2, 22, -9+lift)
	c.groove(-6, -2, 6, 2+lift/2, 18, -1+lift)
	c.add(gold, limb(-24, 0, 3, -2, -12+lift/2, 1, 18, -16+lift, 0))
	c.eye(gold, 13, -6+lift, 2)
})

var sac = model(30, 30, 4, 1, func(c *canvas, m moment) {
	c.add(green, ball(0, 0, 11+m.sway, 12-m.sway))
	c.around(5, 36)
	c.lamp(gold, ball(0, 6, 2, 2))
	c.around(5, 0)
	c.add(violet, limb(0, 6, 0, 0, 11, 2))
	c.single()
	c.dent(ball(0, 0, 2, 2))
})
