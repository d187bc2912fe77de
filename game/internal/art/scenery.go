package art

import "github.com/dandyscope/dandyscope/cerium/scene"

// Scenery keeps to darker and greyer colours than the cast, and has no black
// outlines, so that nothing in it looks as if it could be shot.

// Sea repeats in both directions; its frames are the swell.
var Sea = animate(4, 1, func(m moment) *scene.Texture {
	depths := []uint32{0x0b2f5c, 0x0d3a6b, 0x104778, 0x125584, 0x15658f, 0x1b7a9c}
	return picture(period, period, func(x, y int) uint32 {
		level := clouds(1, x, y, 6) * 3 / 4
		bend := noise(5, x, y, 4) / 14
		crest := noise(6, x, (y+bend)*4, 3) + (noise(7, x+8*m.frame, y, 5)-one/2)/5
		switch {
		case crest > 247:
			return 0x58b4c8
		case crest > 205:
			level += 52
		case crest < 36:
			level -= 36
		}
		return dithered(depths, level, x, y)
	})
})

// Island has a pose for each shape of coast.
var Island = animate(1, 5, func(m moment) *scene.Texture {
	const size = 160
	shallows := []uint32{nothing, 0x15658f, 0x1b7f9c, 0x27a0aa, 0x4cc0b4}
	grass := []uint32{0x14493f, 0x1c6044, 0x2a784a, 0x3f9050, 0x62a858}
	var heights [size + 2][size + 2]int16
	for y := range heights {
		for x := range heights[y] {
			far := length(x-size/2, y-size/2) * one / (size / 2)
			heights[y][x] = int16(clouds(20+4*m.pose, x, y, 5)*(one-far*far/one*3/4)/one + 120 - far*3/4 - m.pose*8)
		}
	}
	return picture(size, size, func(x, y int) uint32 {
		h, slope := int(heights[y+1][x+1]), int(heights[y+2][x+2]-heights[y][x])
		switch {
		case h < 92:
			return dithered(shallows, (h-20)*one/72, x, y)
		case h < 97:
			return 0xbfe8dc
		case h < 104:
			return 0xb8a878
		case h < 120:
			return 0xd6c58c
		case h < 125:
			return grass[2]
		}
		level := 140 + slope*4
		if wood := noise(9+m.pose, x, y, 4); wood+h > 270 {
			level += (noise(3, x+1, y+1, 2)-noise(3, x, y, 2))*3/2 - 70
		}
		return dithered(grass, level, x, y)
	})
})

// Cloud has a pose for each shape.
var Cloud = animate(1, 3, func(m moment) *scene.Texture {
	shades := []uint32{0x8fc0ea, 0xbfe0f8, 0xe6f5ff, 0xffffff}
	thickness := func(x, y int) int { return clouds(50+4*m.pose, x, y*3/2, 4) + 110 - length(x-56, (y-28)*2)*4 }
	return picture(112, 56, func(x, y int) uint32 {
		if thickness(x, y) < 50+bayer(x, y)/5 {
			return nothing
		}
		return dithered(shades, 150+(thickness(x+2, y+3)-thickness(x, y))*4, x, y)
	})
})

// Nebula repeats in both directions.
var Nebula = still(period, period, func(x, y int) uint32 {
	if star := Hash(x, y+999); star < 200 {
		return []uint32{0x4a4f80, 0x7078a8, 0x5d4a7a, 0xa8b4dc}[star&3]
	}
	u, v := x+y+noise(30, x, y, 5)/10, y+noise(29, x, y, 5)/10
	gas, hue := clouds(31, u, v, 6), clouds(36, x, y, 6)
	colours := []uint32{0x06061a, 0x0b0a26, 0x150f38, 0x24144a, 0x381a58, 0x522264}
	if hue+bayer(x, y)/6 > 165 {
		colours = []uint32{0x06061a, 0x080c26, 0x0b1538, 0x0e214a, 0x11325a, 0x174a6c}
	}
	return dithered(colours, (gas-70)*7/4+(noise(28, x, y, 2)-one/2)/10, x, y)
})

// Planet has two poses: a ringed giant, and the world where the game begins.
var Planet = animate(1, 2, func(m moment) *scene.Texture {
	const radius = 56
	return picture(224, 128, func(x, y int) uint32 {
		dx, dy := x-112, y-64
		along, across := (dx*248-dy*62)/fine, (dx*62+dy*248)/fine
		d, orbit := length(dx*fine, dy*fine), length(along, across*4)/fine
		if m.pose == 0 && orbit > 72 && orbit < 108 && orbit/3 != 31 && (across > 0 || d > radius*fine) {
			return dithered([]uint32{0x221c3c, 0x3f3254, 0x66506c, 0x94767f}, noise(2, orbit, 0, 2)/2+90-dx*2/3, x, y)
		}
		if d > radius*fine {
			return nothing
		}
		lx, ly := dx*one/radius, dy*one/radius
		z := root(one*one - lx*lx - ly*ly)
		day := (-170*lx - 110*ly + 150*z) / one
		if m.pose == 0 {
			bands := noise(41, 0, across/fine+z/20+noise(40, x, y*2, 4)/50, 2)
			return dithered([]uint32{0x0c0a22, 0x22163a, 0x48234a, 0x763a50, 0xa05a52, 0xc08a66}, day*(160+bands/2)/one+20, x, y)
		}
		colours := []uint32{0x070c26, 0x0c2452, 0x12457e, 0x1c6ba0, 0x3596b8}
		u, v := lx*60/(z+one)+128, ly*60/(z+one)+128
		if clouds(44, x+y/2+u, y*2+v, 4) > 160 {
			colours = []uint32{0x0d1230, 0x36446e, 0x7c90b4, 0xc0d2e4, 0xf0f6fa}
		} else if clouds(48, u*2, v*2, 5) > 140 {
			colours = []uint32{0x070c26, 0x0f3438, 0x1c6044, 0x3f9050, 0x86b860}
		}
		return dithered(colours, max(day, 0)+30+max(70-z, 0), x, y)
	})
})

// Haze is the colour in which the desert meets its sky.
var Haze = RGB(haze)

const haze = 0xd98a62

// Sand repeats in both directions, and is seen at a slant.
var Sand = still(period, period, func(x, y int) uint32 {
	shades := []uint32{0x57304a, 0x6e3b4a, 0x89494a, 0xa05a4b, 0xb46e50, 0xc68758}
	// A dune climbs slowly and drops at once.
	dune := (y*4 + noise(60, x, y, 6)*3/2 + noise(61, x, y, 4)/6) & (one - 1)
	level := 110 + dune/2
	if dune < 70 {
		level = 30 + dune
	} else if (y+noise(62, x, y, 3)/40)&3 == 0 {
		level -= 34
	}
	return dithered(shades, level+(noise(63, x, y, 5)-one/2)/5, x, y)
})

// Sky is an evening with a low sun and two ranges of mesas, down to the horizon.
var Sky = still(384, 48, func(x, y int) uint32 {
	mesa := func(seed, height int) bool {
		return 47-y < clamp(noise(seed, x*2/3, 0, 4)-110, 0, 44)*height/44+noise(seed, x, 0, 2)/100
	}
	switch sun := length(x-250, y-35); {
	case mesa(70, 7):
		return 0xb86c5e
	case mesa(71, 13):
		return 0xc97b62
	case sun < 16:
		return dithered([]uint32{0xffb86a, 0xffdc8c, 0xfff4c4}, (50-y)*9, x, y)
	default:
		streak := max(noise(72, x/2, y*6, 4)-170, 0) / 2
		return dithered([]uint32{0x2c1c4e, 0x4c2660, 0x7a346a, 0xac4c68, 0xd66e62, 0xf0a068}, y*5+max(70-sun, 0)+streak, x, y)
	}
})

// Masonry repeats in both directions.
var Masonry = still(64, 64, func(x, y int) uint32 {
	x += y / 4 & 1 * 4
	if y&3 == 3 || x&7 == 7 {
		return 0xa8724e
	}
	return []uint32{0xd09c66, 0xc8925e, 0xd8a870}[Hash(x/8&7, y/4)%3]
})

// Comb is the hive's floor of cells, and repeats in both directions.
var Comb = still(period, period, func(x, y int) uint32 {
	const pitch = 32
	nearest, second, cell, ox, oy := one*one, one*one, 0, 0, 0
	for row := y/pitch - 1; row <= y/pitch+1; row++ {
		for column := x/pitch - 1; column <= x/pitch+1; column++ {
			dx, dy := x-column*pitch-row&1*pitch/2, y-row*pitch
			if d := dx*dx + dy*dy*3/4; d < nearest {
				nearest, second, cell, ox, oy = d, nearest, Hash(column&7, row&7), dx, dy
			} else {
				second = min(second, d)
			}
		}
	}
	wall := (second - nearest) / pitch
	if wall < 4 {
		return dithered([]uint32{0x24142c, 0x38203a, 0x503046, 0x6a444c}, 150-wall*20-(ox+oy)*wall+noise(80, x, y, 5)/3, x, y)
	}
	if cell%7 == 0 {
		return dithered([]uint32{0x24121c, 0x45221c, 0x6a3a1c, 0x8c5820}, 230-length(ox+3, oy+3)*14, x, y)
	}
	return dithered([]uint32{0x0c0716, 0x160d22, 0x221430, 0x301c3c}, 100+(ox+oy)*6+cell%40, x, y)
})

// Sinew is the wall of the hive, with the open side on the right. It repeats
// downwards.
var Sinew = still(64, period, func(x, y int) uint32 {
	flesh := func(x, y int) int {
		rib, _ := sinCos(y+noise(83, x, y, 5)/10+x/2, 32)
		return clouds(84, x, y, 5) + abs(rib)/5 + 110 - x*7
	}
	h := flesh(x, y)
	switch {
	case h < 40:
		return nothing
	case h < 50:
		return 0x0c0814
	case noise(88, x, y, 2) > 238 && h > 110:
		return 0x4fa870
	}
	shades := []uint32{0x130d22, 0x1f1636, 0x2b2448, 0x343c58, 0x3f5c66, 0x5a8478}
	return dithered(shades, min(h, 130)+(flesh(x+1, y+1)-h+7)*7, x, y)
})

// Board is a printed circuit, and repeats in both directions.
var Board = animate(1, 1, func(moment) *scene.Texture {
	const step, cells = 8, period / 8
	var copper [period][period]uint8
	var taken [cells][cells]bool
	for n := range 420 {
		x, y, dx := Hash(n, 1)%cells, Hash(n, 2)%cells, 0
		pad := func() {
			for i := range 25 {
				if px, py := i%5-2, i/5-2; abs(px*py) < 4 {
					copper[(y*step+py)&(period-1)][(x*step+px)&(period-1)] = uint8(2 + min(abs(px)+abs(py), 2)/2)
				}
			}
		}
		if taken[y][x] || taken[(y+1)%cells][x] {
			continue
		}
		pad()
		for run := 0; run < 4+n%13 && !taken[(y+1)%cells][(x+dx)&(cells-1)]; run++ {
			taken[y][x] = true
			for i := range step {
				at := &copper[(y*step+i)&(period-1)][(x*step+i*dx)&(period-1)]
				*at = max(*at, 1)
			}
			x, y = (x+dx)&(cells-1), (y+1)%cells
			dx = []int{0, 0, 0, 0, 0, 1, -1}[Hash(x/4, y/2)%7]
		}
		taken[y][x] = true
		pad()
	}
	return picture(period, period, func(x, y int) uint32 {
		if c := copper[y][x]; c > 0 {
			return []uint32{0, 0x11504e, 0x03100f, 0x23645a}[c]
		}
		if copper[y][(x-1)&(period-1)] > 0 {
			return 0x041418
		}
		return dithered([]uint32{0x051c24, 0x07262c, 0x093234}, clouds(90, x, y, 6), x, y)
	})
})

// Package is the top of a chip on the board; its poses are different parts.
var Package = model(36, 48, 1, 3, func(c *canvas, m moment) {
	c.single()
	c.add(iron, box(2, -18, -24, 18, 24))
	if m.pose == 2 {
		for x := -14; x < 15; x += 5 {
			c.add(iron, box(1, x-1, -21, x+2, 21))
		}
		return
	}
	c.dent(ball(-11, -17, 2, 2))
	for row, text := range [][]string{{"XDR", "256M"}, {"EIB", "3.2G"}}[m.pose] {
		for i := range len(text) {
			c.letter(text[i], 7+6*i, 17+10*row, iron, 5)
		}
	}
})

// Pins is the side of a chip, and repeats sideways.
var Pins = still(8, 16, func(x, y int) uint32 {
	if y > 7 && x > 1 && x < 6 {
		return gold[1+(5-x)/2]
	}
	return iron[1]
})
