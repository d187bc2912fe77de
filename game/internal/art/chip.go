package art

// bit's frames show a nought and a one.
var bit = model(15, 15, 2, 1, func(c *canvas, m moment) {
	c.add([]*ramp{orange, gold}[m.frame], box(1, -6, -6, 6, 6))
	c.letter("01"[m.frame], 5, 4, iron, 0)
})

// letter stamps a glyph with its corner at a pixel of the canvas.
func (c *canvas) letter(char byte, left, top int, r *ramp, tone int8) {
	for i := range c.dots {
		if inked(int(char-firstGlyph), i%c.width-left, i/c.width-top) {
			c.dots[i] = dot{r, tone, true}
		}
	}
}

var sentry = model(32, 32, 6, 1, func(c *canvas, m moment) {
	c.around(4, m.frame*15)
	c.add(pearl, pipe(0, 6, 14, 2))
	c.add(red, hull(2, 6, 4, 4, 10))
	c.single()
	c.add(steel, ball(0, 0, 7, 7))
	c.eye(fire, 0, 0, 3)
})

var warper = model(32, 32, 6, 1, func(c *canvas, m moment) {
	c.around(3, m.frame*20)
	c.add(violet, plate(2, -7, 6, 0, 8, 7, 6, 0, 15))
	c.single()
	c.add(pearl, ring(0, 0, 6, 2))
	c.lamp(cyan, ball(0, 0, 4, 4))
})

// bulwark's poses are shut and open.
var bulwark = model(42, 28, 1, 2, func(c *canvas, m moment) {
	c.add(iron, hull(2, 12, -11, 14, 4, 8, 9))
	c.add(steel, pipe(0, 2, 11, 2))
	c.lamp(fire, ball(0, -1, 5, 5))
	x := 5 * m.pose
	c.add(pearl, plate(2, x, -9, x+11, -12, x+15, -4, x+13, 7, x, 12))
	c.paint(orange, limb(x, 8, 2, x+14, 3, 2))
	c.groove(x, -9, x, 11)
	c.vents(x+5, -6, 4, 3)
})

var sniper = model(22, 32, 2, 1, func(c *canvas, m moment) {
	c.add(pearl, pipe(0, 0, 14, 1))
	c.add(steel, pipe(0, 10, 13, 2))
	c.add(violet, plate(1, 2, -8, 9, -13, 8, -2, 3, 4))
	c.add(pearl, hull(2, 2, -11, 4, -5, 2, 5))
	c.lamp([]*ramp{red, fire}[m.frame], ball(0, -4, 2, 3))
})

var cruiser = model(72, 60, 2, 1, func(c *canvas, m moment) {
	for _, x := range []int{8, 25} {
		c.lamp(cyan, limb(x, -22, 3, x, -26-2*m.frame, 0))
		c.add(iron, pipe(x, -23, -12, 4))
	}
	c.add(iron, box(2, 0, -12, 26, 6))
	c.add(steel, plate(3, 16, -17, 31, -17, 33, 6, 27, 21, 18, 14))
	c.paint(red, box(1, 15, 10, 34, 13))
	c.vents(21, -13, 6, 3)
	c.add(pearl, hull(3, 11, -19, 14, -4, 11, 15, 4, 26))
	c.paint(red, box(1, 0, 15, 13, 18))
	c.groove(0, 6, 7, 6, 11, 2)
	c.add(steel, hull(2, 5, -15, 7, -6, 4, 0))
	c.lamp(fire, limb(0, -4, 1, 3, -5, 1))
})

var turret = model(20, 20, 1, 1, func(c *canvas, _ moment) {
	c.add(steel, hull(2, 4, -8, 8, -4, 8, 4, 4, 8))
	c.dent(ball(0, 0, 6, 6))
})

var core = model(80, 80, 4, 3, func(c *canvas, m moment) {
	c.around(4, 0)
	for x := 3; x < 26; x += 6 {
		c.add(gold, pipe(x, 28, 37, 2))
		c.add(gold, pipe(-x, 28, 37, 2))
	}
	c.single()
	c.add(iron, hull(3, 27, -32, 32, -27, 32, 27, 27, 32))
	c.add(steel, hull(3, 17, -27, 27, -17, 27, 17, 17, 27))
	c.around(4, 45)
	c.add(pearl, hull(2, 6, 17, 8, 31, 0, 39))
	c.lamp(temper[m.pose], limb(0, 24, 1, 0, 31, 1))
	c.around(4, 0)
	c.vents(-6, 21, 11, 2)
	c.single()
	c.add(iron, ball(0, 0, 18, 18))
	c.around(6, m.frame*15)
	c.lamp(temper[m.pose], ball(0, 15, 2, 1))
	c.single()
	c.add(gold, ring(0, 0, 11, 2))
	c.lamp(temper[m.pose], ball(0, 0, 9, 9))
	c.add(iron, ball(0, 0, 3+m.frame&1, 3+m.frame&1))
})

// element's poses carry its number.
var element = model(29, 29, 2, 8, func(c *canvas, m moment) {
	c.around(4, 0)
	for _, x := range []int{-6, -2, 2, 6} {
		c.add(gold, pipe(x, 9, 13, 1))
	}
	c.single()
	c.add(pearl, hull(2, 8, -10, 10, -8, 10, 8, 8, 10))
	c.add(iron, box(1, -6, -6, 6, 6))
	c.letter('0'+byte(m.pose), 12, 11, cyan, int8(4+m.frame))
})
