package art

import (
	"math"

	"github.com/dandyscope/dandyscope/cerium/scene"
)

// one is 1 in the fixed point that all art is computed in. Whole numbers give
// the same pictures on every platform, which floats would not.
const one = 256

func clamp(v, lo, hi int) int { return min(max(v, lo), hi) }

func abs(v int) int { return max(v, -v) }

func root(v int) int { return int(math.Sqrt(float64(max(v, 0)))) }

func length(x, y int) int { return root(x*x + y*y) }

// sinCos returns the sine and cosine of part/whole of a turn, times one.
func sinCos(part, whole int) (sin, cos int) {
	s, c := scene.SinCos(float32(part) / float32(whole))
	return int(s * one), int(c * one)
}

// Hash returns 16 well-mixed bits from two numbers. Scenery and sparks are
// scattered by it, so drawing takes nothing from the game's generator.
func Hash(a, b int) int {
	h := uint32(a)*0x9e3779b1 + uint32(b)*0x85ebca77 + 0x165667b1
	h = (h ^ h>>15) * 0x2c1b3c6d
	h = (h ^ h>>13) * 0x297a2d39
	return int(h >> 16)
}

// period is the distance at which noise repeats, and so the side of a texture
// that tiles.
const period = 256

// noise returns smooth noise from 0 to one, with features 1<<grain pixels wide.
func noise(seed, x, y, grain int) int {
	mask := period>>grain - 1
	at := func(dx, dy int) int { return Hash((x>>grain+dx)&mask+seed<<10, (y>>grain+dy)&mask) & (one - 1) }
	ease := func(v int) int {
		t := v << 8 >> grain & (one - 1)
		return t * t * (3*one - 2*t) / (one * one)
	}
	tx, ty := ease(x), ease(y)
	top, bottom := at(0, 0)*(one-tx)+at(1, 0)*tx, at(0, 1)*(one-tx)+at(1, 1)*tx
	return (top*(one-ty) + bottom*ty) / (one * one)
}

// clouds returns four octaves of noise, from 0 to one.
func clouds(seed, x, y, grain int) int {
	return (8*noise(seed, x, y, grain) + 4*noise(seed+1, x+11, y+5, grain-1) +
		2*noise(seed+2, x+3, y+7, grain-2) + noise(seed+3, x+1, y+2, max(grain-3, 0))) / 15
}
