package art

var greenclab = model(132, 132, 2, 1, func(c *canvas, m moment) {
	step := m.frame*4 - 2
	for i, leg := range [][4]int{{42, -52, 50, -62}, {52, -38, 62, -46}, {56, -18, 63, -8}, {52, 0, 62, 14}} {
		s := step * (i&1*2 - 1)
		c.add(teal, limb(leg[0], leg[1]+s, 4, leg[2], leg[3]+s, 0))
		c.add(green, limb(24, -26+i*8, 6, leg[0], leg[1]+s, 4))
		c.add(gold, ball(leg[0], leg[1]+s, 3, 3))
	}
	c.add(teal, limb(24, 6, 7, 44, 22, 6))
	c.add(gold, ball(43, 20, 7, 7))
	c.add(bone, limb(35, 42, 6, 28-step, 54, 4, 30-step, 62, 0))
	c.add(bone, limb(50, 42, 8, 50, 55, 5, 40+step, 63, 0))
	c.add(green, ball(44, 36, 16, 15))
	c.groove(32, 42, 44, 45, 57, 41)
	c.add(gold, ball(50, 31, 3, 3))
	c.add(gold, ball(41, 28, 2, 2))

	c.add(bone, limb(6, 22, 4, 8, 34, 3, 3+m.frame*2, 42, 0))
	c.add(teal, ball(0, 12, 28, 16))
	c.vents(0, 21, 6, 3)
	for _, spike := range [][4]int{{36, -4, 48, 4}, {38, -16, 51, -18}, {33, -29, 43, -38}} {
		c.add(bone, limb(spike[0], spike[1], 5, spike[2], spike[3], 0))
	}
	c.add(green, ball(0, -14, 42, 32))
	c.groove(14, -43, 20, -28, 38, -24)
	c.groove(20, -28, 22, -8, 38, -2)
	c.groove(22, -8, 12, 6, 0, 8)
	c.add(green, hull(4, 8, -42, 14, -28, 15, -10, 8, 0))
	c.add(teal, hull(3, 4, -35, 8, -26, 8, -13, 4, -7))
	c.eye(gold, 0, -20, 4)
	for _, stud := range [][3]int{{29, -16, 4}, {25, -33, 2}, {26, 3, 2}} {
		c.add(gold, ball(stud[0], stud[1], stud[2], stud[2]))
	}
	c.add(green, limb(13, 12, 3, 16, 22, 3))
	c.eye(fire, 17, 25, 5)
	c.add(iron, ball(17, 26, 1, 3))
})

var minnow = model(18, 22, 4, 1, func(c *canvas, m moment) {
	c.add(gold, plate(1, 2, 3, 8, -2+m.sway, 3, -2))
	c.single()
	c.add(gold, plate(1, 0, -3, m.sway*2-5, -10, m.sway, -8, m.sway*2+5, -10))
	c.add(orange, limb(m.sway, -5, 1, 0, 3, 4, 0, 7, 2))
	c.paint(pearl, box(1, -5, 0, 5, 2))
	c.mirror()
	c.lamp(cyan, ball(2, 5, 1, 1))
})

var gull = model(30, 20, 4, 1, func(c *canvas, m moment) {
	c.add(steel, hull(1, 4, -8, 1, -2))
	c.add(pearl, plate(1, 1, -3, 7, -2-m.sway, 14-abs(m.sway), -5-3*m.sway, 9, 3-m.sway, 1, 3))
	c.paint(iron, box(1, 10, -10, 16, 9))
	c.add(orange, limb(0, 5, 2, 0, 8, 0))
	c.add(pearl, limb(0, -4, 2, 0, 0, 3, 0, 3, 2))
	c.lamp(red, ball(0, 3, 1, 1))
})

var redclab = model(30, 28, 4, 1, func(c *canvas, m moment) {
	c.add(orange, limb(5, -5, 1, 10, -9+m.sway, 1, 12, -7+m.sway, 0))
	c.add(orange, limb(5, -3, 1, 12, -4-m.sway, 1, 13, 0, 0))
	c.add(red, limb(6, 0, 2, 9, 5, 2))
	c.add(red, ball(8, 7, 4, 5))
	c.cut(plate(1, 8, 7, 6-m.frame&1, 13, 8+m.frame&1, 13))
	c.add(red, ball(0, -3, 9, 7))
	c.paint(orange, ball(0, -5, 4, 3))
	c.lamp(gold, ball(3, 3, 2, 2))
})

// puffer's poses swell.
var puffer = model(34, 34, 2, 3, func(c *canvas, m moment) {
	r := 9 + m.pose*3/2
	c.around(10, 18)
	c.add(bone, limb(0, r-1, 2, 0, r+2+m.pose, 0))
	c.mirror()
	c.add(orange, plate(1, r-2, 0, r+4, -3+3*m.frame, r+3, 4+m.frame))
	c.add([]*ramp{gold, orange, red}[m.pose], ball(0, 0, r, r))
	c.paint(bone, ball(0, r, r, r*2/3))
	c.paint(orange, ball(3, -5, 1, 1))
	c.add(pearl, ball(4, 1, 3, 3))
	c.add(iron, ball(4, 2, 1, 1))
	c.add(red, ball(0, 6, 2, 1+m.frame))
})

var jelly = model(22, 28, 4, 1, func(c *canvas, m moment) {
	c.lamp(cyan, limb(5, -2, 1, 6+m.sway, 3, 0, 5-m.sway, 7, 0, 7, 10, 0))
	c.lamp(violet, limb(2, -2, 1, 2-m.sway, 5, 1, 2+m.sway, 12, 0))
	c.add(violet, ball(0, -5, 8+m.sway, 7-m.sway))
	c.add(cyan, limb(0, 0, 1, 7+m.sway, -1, 1))
	c.lamp(cyan, ball(0, -6, 3, 3))
})

var carrier = model(30, 20, 4, 1, func(c *canvas, m moment) {
	c.add(steel, box(1, 4, -2, 11, 2))
	c.add(pearl, limb(11, -4, 2, 11, 4, 2))
	c.lamp(cyan, ball(11, -7, 1, 1+m.frame&1))
	c.add(gold, hull(2, 4, -7, 7, -4, 7, 4, 4, 7))
	c.add(iron, ball(0, 0, 4, 4))
	c.lamp([]*ramp{green, teal}[m.frame/2], ball(0, 0, 3, 3))
})

// A boss's poses are its three phases, and show its temper.
var temper = [...]*ramp{cyan, gold, fire}

var kingClab = model(124, 72, 4, 3, func(c *canvas, m moment) {
	for i, leg := range [][4]int{{46, -25, 56, -32}, {52, -12, 60, -16}, {52, 2, 60, 10}} {
		s := 2 * m.sway * (i&1*2 - 1)
		c.add(gold, limb(leg[0], leg[1]+s, 3, leg[2], leg[3]+s, 0))
		c.add(red, limb(28, -12+i*6, 5, leg[0], leg[1]+s, 3))
	}
	c.add(bone, limb(9, 18, 4, 11, 27, 3, 6+m.sway, 33, 0))
	c.add(steel, pipe(0, 14, 30, 4))
	c.lamp(temper[m.pose], ball(0, 29, 2, 2))
	c.add(iron, ball(0, 9, 34, 15))
	c.add(bone, limb(38, 8, 5, 47, 20, 0))
	c.add(red, ball(0, -5, 46, 22))
	c.add(orange, plate(3, 20, -20, 36, -16, 45, -5, 38, 8, 26, 10, 22, -4))
	c.vents(28, -9, 9, 5)
	c.groove(0, 14, 10, 12, 18, 2)
	c.add(gold, hull(3, 0, -34, 6, -22, 12, -31, 15, -20, 22, -27, 18, -9, 0, -6))
	c.add(violet, ball(12, -15, 2, 2))
	c.add(violet, hull(9, 0, -22, 4, -15, 0, -9))
	c.eye(temper[m.pose], 0, 4, 6)
	c.eye(fire, 20, 17, 4)
	c.add(red, plate(2, 12, 14, 27, 8, 28, 13, 14, 17))
})

// claw is the right one, shut and open; the left is its mirror image.
var claw = model(40, 42, 1, 2, func(c *canvas, m moment) {
	c.single()
	gape := 4 * m.pose
	c.add(gold, limb(-6, 0, 5, -8-gape, 10, 4, -3-gape, 18, 0))
	c.add(gold, limb(7, 0, 7, 8+gape, 10, 4, 1+gape, 19, 0))
	c.add(bone, limb(10, -9, 4, 17, -15, 0))
	c.add(red, ball(0, -5, 14, 12))
	c.add(orange, plate(2, -8, -11, 6, -13, 10, -5, 0, -2, -9, -4))
	c.groove(-11, 1, 0, 3, 11, 1)
})

// Joint is a link of the arm that ties a claw to its owner.
var Joint = model(14, 14, 1, 1, func(c *canvas, _ moment) {
	c.add(bone, hull(2, 3, -6, 6, -3, 6, 3, 3, 6))
	c.dent(ball(0, 0, 2, 2))
})
