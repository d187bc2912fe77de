package view

import (
	"github.com/dandyscope/dandyscope/cerium/scene"
	"github.com/dandyscope/dandyscope/game/internal/art"
	"github.com/dandyscope/dandyscope/game/internal/rules"
)

const (
	// margin is how far a backdrop reaches past the field, so that it can shake.
	margin = 4
	// repeat is the side of the textures that tile.
	repeat = 256
	// Scrolling is counted in sixteenths of a pixel, which a large frame shows.
	subpixels = 16
)

// backdrop draws a stage's scenery as it is after a number of frames.
func (v *View) backdrop(parent scene.Node, stage, frame int) {
	switch stage {
	case 1:
		v.coast(parent, frame)
	case 3:
		v.desert(parent, frame)
	case 4:
		v.hive(parent, frame)
	case 5:
		v.circuit(parent, frame)
	default:
		v.belt(parent, frame)
	}
}

// ground covers the field with a repeating texture that has moved down by scroll.
func (v *View) ground(parent scene.Node, p scene.Paint, scroll int) {
	at := rect(-margin, -margin, rules.Width+2*margin, rules.Height+2*margin)
	v.scene.Rect(parent, p, at, scene.Rect{Y: ratio(wrap(-scroll, repeat*subpixels), subpixels), W: at.W, H: at.H})
}

// rows yields the rows of an endless column that are within reach of the field
// after scroll, each with a node at its left end. They are pitch pixels apart.
func (v *View) rows(parent scene.Node, scroll, pitch, reach int, draw func(row int, at scene.Node)) {
	for row := (scroll/subpixels-rules.Height-reach)/pitch - 1; row*pitch < scroll/subpixels+reach; row++ {
		draw(row, v.scene.Add(parent, scene.Translate(0, ratio(scroll-row*pitch*subpixels, subpixels), 0)))
	}
}

func (v *View) coast(parent scene.Node, frame int) {
	v.ground(parent, textured(art.Sea, frame/12, 0), frame*8)
	v.rows(parent, frame*8, 132, 80, func(row int, at scene.Node) {
		v.put(at, textured(art.Island, 0, wrap(row*2, art.Island.Poses)), wrap(row, 2)*200+art.Hash(row, 1)%120, 0)
	})
	v.rows(parent, frame*20, 190, 70, func(row int, at scene.Node) {
		cloud, x := textured(art.Cloud, 0, wrap(row, art.Cloud.Poses)), art.Hash(row, 2)%rules.Width
		v.put(at, faded(washed(cloud, art.Ink, 255), 210), x+22, 30)
		v.put(at, faded(cloud, 105), x, 0)
	})
}

func (v *View) belt(parent scene.Node, frame int) {
	v.ground(parent, textured(art.Nebula, 0, 0), frame*2)
	v.rows(parent, frame*3+70*subpixels, 520, 70, func(row int, at scene.Node) {
		v.put(at, textured(art.Planet, 0, 0), 226-wrap(row, 2)*140, 0)
	})
	v.stars(parent, frame)
	v.rows(parent, frame*9, 46, 12, func(row int, at scene.Node) {
		h := art.Hash(row, 3)
		rock := washed(textured(art.Of(rules.Meteor), 0, h&3), art.RGB(0x120e30), 170)
		v.putTurned(at, rock, h%rules.Width, 0, frame*(h%5-2)/3, 20+h%23)
	})
}

// stars streams specks down the field at three speeds.
func (v *View) stars(parent scene.Node, frame int) {
	for i := range 42 {
		depth := 1 + i%3
		travel := art.Hash(i, 4) + frame*(2+5*depth*depth/2)
		const lap = (rules.Height + 8) * subpixels
		at := scene.Rect{X: float32(art.Hash(i, travel/lap) % rules.Width), Y: ratio(wrap(travel, lap)-8*subpixels, subpixels), W: 1, H: float32(depth)}
		v.scene.Rect(parent, light(art.RGB(0xb4c8ff), 230-50*depth), at, at)
	}
}

func (v *View) hive(parent scene.Node, frame int) {
	v.ground(parent, textured(art.Comb, 0, 0), frame*7)
	v.rows(parent, frame*11, 34, 16, func(row int, at scene.Node) {
		h := art.Hash(row, 5)
		x := h%rules.Width + sine(frame+h, 200, 10)
		v.putTurned(at, glowing(art.Halo, art.Lime, 170+sine(frame+h, 90, 50)), x, 0, 0, 30+h%40)
	})
	for side := range 2 {
		// The right wall is the left one mirrored, and both breathe.
		edge := side*rules.Width + (2*side-1)*(margin+3+sine(frame+side*40, 150, 3))
		wall := v.scene.Add(parent, scene.Scale(float32(1-2*side), 1, 1).Then(scene.Translate(float32(edge), 0, 0)))
		at := rect(0, -margin, 64, rules.Height+2*margin)
		v.scene.Rect(wall, textured(art.Sinew, 0, 0), at,
			scene.Rect{Y: ratio(wrap(side*1500-frame*16, repeat*subpixels), subpixels), W: at.W, H: at.H})
	}
}
