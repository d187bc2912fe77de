// Package view turns a world into a scene. It keeps nothing between frames and
// changes nothing: every animation follows from counters in the world, so any
// recorded frame can be drawn by itself, in any order.
package view

import (
	"github.com/dandyscope/dandyscope/cerium/scene"
	"github.com/dandyscope/dandyscope/game/internal/art"
	"github.com/dandyscope/dandyscope/game/internal/rules"
)

// A View builds scenes. The zero value is ready, and once every picture in a
// scene has been made, building it allocates nothing.
type View struct {
	scene scene.Scene
	world *rules.World
	// frame drives animation in play, and so stops in a pause.
	frame int
}

// Build returns the picture of a world, which holds until the next call. The
// world's Scene must be one that exists; any other field may hold anything.
func (v *View) Build(w *rules.World) *scene.Scene {
	v.begin(w)
	if w.Scene.ShowsField() {
		v.backdrop(v.shaken(), int(w.Stage), v.frame)
		v.shadows()
		v.objects()
		v.hud()
	}
	v.screen()
	if dark := w.Darkness(); dark > 0 {
		v.cover(flat(art.Ink, 255-ramp(int(dark), 0, rules.FadeLength, 255)))
	}
	v.touches()
	return &v.scene
}

// Bodies returns a scene of the ship, its shots and the actors alone: without
// scenery, effects, lights or text, so that every pixel is theirs or the
// background's.
func (v *View) Bodies(w *rules.World) *scene.Scene {
	v.begin(w)
	if w.Scene.ShowsField() {
		v.each(func(o *rules.Object) { v.body(o) })
	}
	return &v.scene
}

func (v *View) begin(w *rules.World) {
	v.world, v.frame = w, max(int(w.StageFrames), 0)
	v.scene.Reset()
	v.scene.Camera = scene.Camera{Width: rules.Width, Height: rules.Height}
	v.scene.Background = art.Ink
}

// shaken returns the node that the scenery hangs on. Only scenery shakes, so
// objects are always drawn where they are.
func (v *View) shaken() scene.Node {
	strength := ramp(int(v.world.BombFrames), 10, 50, margin-1)
	for i := range v.world.Actors() {
		switch o := &v.world.ActorTable[i]; {
		case o.Kind() == rules.Wreck:
			strength = margin - 1
		case o.Kind() == rules.Blast && o.Timer < 10:
			strength = max(strength, 1)
		}
	}
	jolt := func(axis int) int { return art.Hash(v.frame/2, axis)%(2*strength+1) - strength }
	return v.at(scene.Root, jolt(0), jolt(1))
}

// touches marks each pointer that is down with a numbered ring, whether a
// finger or the monkey holds it.
func (v *View) touches() {
	colours := [...]uint32{0xffffff, 0xffe46e, 0x4fd8f5, 0xa2e362, 0xf79632, 0xd29af5, 0x7be3c4, 0xff9873}
	for i, p := range v.world.Input.Pointers {
		if !p.Down {
			continue
		}
		n, ring := v.at(scene.Root, int(p.X), int(p.Y)), textured(art.Touch, 0, 0)
		v.put(n, washed(ring, art.Ink, 255), 1, 1)
		v.put(n, washed(ring, art.RGB(colours[i%len(colours)]), 255), 0, 0)
		v.write(n, art.Plain, 9, -13, left, line{}.number(i, 1))
	}
}
