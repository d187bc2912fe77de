package view

import (
	"image/color"

	"github.com/dandyscope/dandyscope/cerium/scene"
	"github.com/dandyscope/dandyscope/game/internal/art"
	"github.com/dandyscope/dandyscope/game/internal/rules"
)

// Positions and motions here are worked out in whole numbers and converted at
// the last step. A product of floats that fed a sum would be fused on some
// processors, and the picture would differ between them.

// ratio returns a/b.
func ratio(a, b int) float32 { return float32(float32(a) / float32(b)) }

// wrap returns n modulo period, never negative.
func wrap(n, period int) int { return (n%period + period) % period }

func clamp(n, lo, hi int) int { return min(max(n, lo), hi) }

// ramp goes from 0 at from to height at to, and stays level beyond both.
func ramp(n, from, to, height int) int { return (clamp(n, from, to) - from) * height / (to - from) }

// sine returns height times the sine of part/whole of a turn.
func sine(part, whole, height int) int {
	sin, _ := scene.SinCos(ratio(wrap(part, whole), whole))
	return int(sin * float32(height))
}

func cosine(part, whole, height int) int { return sine(4*wrap(part, whole)+whole, 4*whole, height) }

func byteOf(n int) uint8 { return uint8(clamp(n, 0, 0xff)) }

func rect(x, y, w, h int) scene.Rect {
	return scene.Rect{X: float32(x), Y: float32(y), W: float32(w), H: float32(h)}
}

func textured(s *art.Sprite, frame, pose int) scene.Paint {
	return scene.Paint{Texture: s.Frame(frame, pose)}
}

func glowing(s *art.Sprite, pose, fade int) scene.Paint {
	return scene.Paint{Texture: s.Frame(0, pose), Glow: true, Fade: byteOf(fade)}
}

func flat(c color.RGBA, fade int) scene.Paint { return scene.Paint{Color: c, Fade: byteOf(fade)} }

func light(c color.RGBA, fade int) scene.Paint {
	return scene.Paint{Color: c, Fade: byteOf(fade), Glow: true}
}

func washed(p scene.Paint, c color.RGBA, wash int) scene.Paint {
	p.Color, p.Wash = c, byteOf(wash)
	return p
}

func faded(p scene.Paint, fade int) scene.Paint {
	p.Fade = byteOf(fade)
	return p
}

// at returns a new node at a pixel of parent.
func (v *View) at(parent scene.Node, x, y int) scene.Node {
	return v.scene.Add(parent, scene.Translate(float32(x), float32(y), 0))
}

// put centres a sprite on a pixel of parent.
func (v *View) put(parent scene.Node, p scene.Paint, x, y int) {
	w, h := p.Texture.Size()
	v.scene.Rect(parent, p, rect(x-w/2, y-h/2, w, h), rect(0, 0, w, h))
}

// putTurned is put with a clockwise turn in degrees and a size in percent.
func (v *View) putTurned(parent scene.Node, p scene.Paint, x, y, degrees, percent int) {
	v.scene.Sprite(v.scene.Add(parent, scene.Place(float32(x), float32(y), ratio(degrees%360, 360), ratio(percent, 100))), p)
}

// fill covers a rectangle of parent, with the texture if any repeating from its corner.
func (v *View) fill(parent scene.Node, p scene.Paint, x, y, w, h int) {
	if w > 0 && h > 0 {
		v.scene.Rect(parent, p, rect(x, y, w, h), rect(0, 0, w, h))
	}
}

// cover lays paint over the whole field.
func (v *View) cover(p scene.Paint) { v.fill(scene.Root, p, 0, 0, rules.Width, rules.Height) }

// outline draws the inside edge of a rectangle, without its corner pixels.
func (v *View) outline(parent scene.Node, p scene.Paint, x, y, w, h int) {
	v.fill(parent, p, x+1, y, w-2, 1)
	v.fill(parent, p, x+1, y+h-1, w-2, 1)
	v.fill(parent, p, x, y+1, 1, h-2)
	v.fill(parent, p, x+w-1, y+1, 1, h-2)
}
