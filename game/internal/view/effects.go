package view

import (
	"github.com/dandyscope/dandyscope/cerium/scene"
	"github.com/dandyscope/dandyscope/game/internal/art"
	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/rules"
)

// whole is an effect's age at its end.
const whole = 256

func (v *View) effect(o *rules.Object) {
	n, seed := v.node(o), int(o.ID.Number())
	age := ramp(int(o.Timer), 0, max(int(o.Kind().Spec().Life), 1), whole)
	// Whatever flies out starts fast and slows.
	spread := whole - (whole-age)*(whole-age)/whole
	switch o.Kind() {
	case rules.Spark:
		v.putTurned(n, glowing(art.Twinkle, 0, age/2), 0, 0, seed*45, 110-age/4)
	case rules.Glint:
		v.putTurned(n, glowing(art.Twinkle, 0, age*3/4), 0, -age/32, age/3, 90+spread/3)
	case rules.Burst:
		v.putTurned(n, glowing(art.Flare, art.Warm, age*2), 0, 0, 0, 50)
		v.fireball(n, art.Burst, seed, age)
		v.embers(n, seed, 6, 30*spread/whole, age)
	case rules.Blast:
		v.put(n, glowing(art.Flare, art.Warm, age*3), 0, 0)
		v.fireball(n, art.Blast, seed, age)
		v.putTurned(n, glowing(art.Wave, art.Warm, 60+age*3/2), 0, 0, 0, 20+spread/3)
		v.embers(n, seed, 14, 72*spread/whole, age)
	case rules.Warning:
		if o.Timer&7 < 5 {
			v.put(n, textured(art.Caution, 0, 0), 0, 0)
		}
	case rules.Nova:
		v.cover(light(art.RGB(0xb0d8ff), 100+age*3))
		v.putTurned(n, glowing(art.Wave, art.Cold, age*3/4), 0, 0, 0, 10+spread*2)
		v.putTurned(n, glowing(art.Wave, art.Cold, 60+age*3/4), 0, 0, 0, 5+age*3/2)
	default:
	}
}

// fireball mirrors every other one, so that no two neighbours look alike.
func (v *View) fireball(n scene.Node, s *art.Sprite, seed, age int) {
	mirrored := v.scene.Add(n, scene.Scale(float32(seed&1*2-1), 1, 1))
	smoke := ramp(age, whole*2/5, whole, 230)
	v.scene.Sprite(mirrored, faded(textured(s, min(age*s.Frames/whole, s.Frames-1), 0), smoke))
}

func (v *View) embers(n scene.Node, seed, count, reach, age int) {
	colour := art.Gold
	if age > whole/3 {
		colour = art.Orange
	}
	for i := range count {
		h := art.Hash(seed, i)
		far, size := reach*(50+h%51)/100, 2-age*3/2/whole
		v.fill(n, flat(colour, 0), cosine(i*16+h%16, count*16, far), sine(i*16+h%16, count*16, far), size, size)
	}
}

// shipLights shows the shield, and the small heart of the ship that bullets
// must touch while the player is flying with care.
func (v *View) shipLights(o *rules.Object) {
	n := v.node(o)
	if v.world.Shield != 0 {
		v.put(n, glowing(art.Bubble, art.Cold, 50+sine(v.frame, 30, 40)), 0, 0)
	}
	if v.world.Input.Buttons.Has(input.Slow | input.Laser) {
		v.fill(n, flat(art.Ink, 0), -2, -2, 4, 4)
		v.fill(n, flat(art.White, 0), -1, -1, 2, 2)
	}
}
