package view

import (
	"image/color"

	"github.com/dandyscope/dandyscope/cerium/scene"
	"github.com/dandyscope/dandyscope/game/internal/art"
	"github.com/dandyscope/dandyscope/game/internal/rules"
)

const centreX = rules.Width / 2

var bossNames = [rules.Stages + 1]string{"", "KING CLAB", "THE GEODE", "SAND SERPENT", "HIVE QUEEN", "THE PPE"}

func (v *View) bossName() string { return bossNames[clamp(int(v.world.Stage), 0, rules.Stages)] }

func (v *View) hud() {
	w := v.world
	v.fill(scene.Root, flat(art.Ink, 150), 0, 0, rules.Width, 14)
	v.write(scene.Root, art.Dim, 4, 4, left, words("SCORE"))
	v.write(scene.Root, art.Plain, 38, 4, left, line{}.number(int(w.Score), 7))
	if w.Chain > 1 {
		v.put(scene.Root, textured(art.Of(rules.Gem), 0, 0), 8, 20)
		v.write(scene.Root, art.Bright, 15, 17, left, words("*").number(int(w.Chain), 1))
	}
	v.clocks()
	v.stock()
	if boss := w.Boss(); boss != nil {
		// The bar fills as the boss comes on.
		full := int(boss.Kind().Spec().HP)
		v.write(scene.Root, art.Alarm, 122, 17, right, words(v.bossName()))
		v.meter(126, 18, 170, min(int(boss.HP), ramp(int(w.PhaseTicks), 0, 90, full)), full, art.Red)
	}
	if w.Scene == rules.ScenePlay {
		v.banners()
	}
}

// clocks shows the game's timer beside what it should read, and their
// difference once there is one.
func (v *View) clocks() {
	game, truth := int(v.world.StageTicks), int(v.world.StageFrames)
	font := art.Plain
	if game != truth {
		font = art.Alarm
		sign := "+"
		if game < truth {
			sign = "-"
		}
		v.write(scene.Root, art.Alarm, 204, 28, right, words(sign).time(max(game-truth, truth-game)))
	}
	v.write(scene.Root, art.Dim, 135, 4, left, words("GAME"))
	v.write(scene.Root, font, 163, 4, left, line{}.time(game))
	v.write(scene.Root, art.Dim, 220, 4, left, words("TRUE"))
	v.write(scene.Root, art.Plain, 248, 4, left, line{}.time(truth))
}

// stock shows spare ships and bombs on the left, and the weapons on the right.
func (v *View) stock() {
	const y = rules.Height - 8
	w, x := v.world, 8
	for range clamp(int(w.Lives)-1, 0, rules.MaxLives) {
		v.put(scene.Root, textured(art.Icons, 0, 0), x, y)
		x += 10
	}
	for range clamp(int(w.Bombs), 0, rules.MaxBombs) {
		v.put(scene.Root, textured(art.Icons, 0, 1), x+3, y)
		x += 10
	}
	v.write(scene.Root, art.Dim, 208, y-3, right, words("GUN"))
	for i := range rules.MaxWeapon {
		v.meter(211+i*5, y-2, 3, clamp(int(w.Weapon)-i, 0, 1), 1, art.Orange)
	}
	font, colour := art.Dim, art.Cyan
	if w.Overheated != 0 {
		font, colour = art.Alarm, art.Red
	}
	v.write(scene.Root, font, 271, y-3, right, words("LASER"))
	v.meter(274, y-2, 42, int(w.Energy), rules.MaxEnergy, colour)
}

func (v *View) meter(x, y, width, value, full int, colour color.RGBA) {
	const height = 5
	filled := ramp(value, 0, full, width)
	if value > 0 {
		filled = max(filled, 1)
	}
	v.fill(scene.Root, flat(art.Ink, 0), x-1, y-1, width+2, height+2)
	v.fill(scene.Root, flat(art.Slate, 90), x, y, width, height)
	v.fill(scene.Root, flat(colour, 0), x, y, filled, height)
	v.fill(scene.Root, flat(art.White, 110), x, y, filled, 1)
	v.fill(scene.Root, flat(art.Ink, 180), x, y+height-1, filled, 1)
}

// bannerFrames ends a stage's banner before the first enemy can be hidden by it.
const bannerFrames = 84

func (v *View) banners() {
	w := v.world
	if v.frame < bannerFrames {
		// It slides in from the right, rests, and leaves to the left.
		in, out := 16-ramp(v.frame, 0, 16, 16), ramp(v.frame, bannerFrames-16, bannerFrames, 16)
		n := v.band(108, 38, 16-max(in, out), art.Ink)
		n = v.at(n, in*in-out*out, 0)
		v.write(n, art.Cool, centreX, -13, middle, words("STAGE ").number(int(w.Stage), 1))
		v.write(n, art.Heading, centreX, -2, middle, words(rules.StageName(int(w.Stage))))
	}
	if w.Phase == rules.PhaseWarning {
		age := int(w.PhaseTicks)
		open := min(ramp(age, 0, 10, 16), 16-ramp(age, 168, 178, 16))
		n := v.band(96, 52, open, art.RGB(0x300818))
		for side := -1; side <= 1; side += 2 {
			v.scene.Rect(n, textured(art.Stripes, 0, 0), rect(0, side*23-3, rules.Width, 6), rect(wrap(side*age, 16), 0, rules.Width, 6))
		}
		v.write(n, art.AlarmHeading, centreX, -14, middle, words("W A R N I N G"))
		v.write(n, art.Plain, centreX, 7, middle, words(v.bossName()).text(" APPROACHES"))
	}
}

// band lays a strip across the field, open by sixteenths, and returns a node
// at the middle of its left end that squashes with it.
func (v *View) band(y, height, open int, colour color.RGBA) scene.Node {
	n := v.scene.Add(scene.Root, scene.Scale(1, ratio(open, 16), 1).Then(scene.Translate(0, float32(y), 0)))
	v.fill(n, flat(colour, 100), 0, -height/2, rules.Width, height)
	return n
}
