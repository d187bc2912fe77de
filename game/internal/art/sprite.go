// Package art holds every picture of the game as source: sprites are lists of
// lit solids, the font is a text file, and scenery is shaped noise. A picture is
// made when it is first asked for, in whole-number arithmetic, so it is the
// same on every platform and costs a download almost nothing.
package art

import (
	"sync"

	"github.com/dandyscope/dandyscope/cerium/scene"
	"github.com/dandyscope/dandyscope/game/internal/rules"
)

// A Sprite is a loop of frames in each of one or more poses. One that has a
// front faces down the screen, except for the ship and its shots.
type Sprite struct {
	// Frames is the length of the loop, and Poses the number of loops.
	Frames, Poses int
	textures      []func() *scene.Texture
}

// Frame returns one picture. The frame wraps round and the pose is clamped, so
// any numbers will do.
func (s *Sprite) Frame(frame, pose int) *scene.Texture {
	return s.textures[clamp(pose, 0, s.Poses-1)*s.Frames+int(uint(frame)%uint(s.Frames))]()
}

// A moment is the frame and pose being drawn.
type moment struct {
	frame, pose int
	sway        int // 0, 1, 0, -1 over four frames
}

func animate(frames, poses int, draw func(m moment) *scene.Texture) *Sprite {
	s := &Sprite{Frames: frames, Poses: poses}
	for i := range frames * poses {
		m := moment{i % frames, i / frames, [...]int{0, 1, 0, -1}[i%frames%4]}
		s.textures = append(s.textures, sync.OnceValue(func() *scene.Texture { return draw(m) }))
	}
	all = append(all, s.textures...)
	return s
}

// all holds the pictures of every sprite and font, which are made only as the program starts.
var all []func() *scene.Texture

// Prepare makes the nth of all pictures ahead of its first use, and reports whether there is one.
func Prepare(n int) bool {
	if n >= len(all) {
		return false
	}
	all[n]()
	return true
}

// model returns a sprite built on a canvas that starts out mirrored.
//
//go:noinline
func model(width, height, frames, poses int, build func(c *canvas, m moment)) *Sprite {
	return animate(frames, poses, func(m moment) *scene.Texture {
		c := newCanvas(width, height)
		c.mirror()
		build(c, m)
		return c.texture()
	})
}

// Of returns the sprite of a kind of object, or nil for an effect, which is
// put together from several.
func Of(kind rules.Kind) *Sprite { return cast[kind] }

var cast = [rules.Kinds]*Sprite{
	rules.Ship: ship, rules.ShotLight: lightShot, rules.ShotHeavy: heavyShot, rules.ShotLaser: laser,

	rules.Greenclab: greenclab, rules.Minnow: minnow, rules.Gull: gull, rules.Redclab: redclab,
	rules.Puffer: puffer, rules.Jelly: jelly, rules.Carrier: carrier,
	rules.KingClab: kingClab, rules.Claw: claw,

	rules.Meteor: meteor, rules.Boulder: boulder, rules.Pebble: pebble, rules.Comet: comet,
	rules.Mine: mine, rules.Saucer: saucer, rules.Satellite: satellite,
	rules.Geode: geode, rules.Shard: shard,

	rules.Tank: tank, rules.Dart: dart, rules.Scarab: scarab, rules.Bomber: bomber,
	rules.Missile: missile, rules.Burrower: burrower, rules.Twister: twister,
	rules.Serpent: serpent, rules.Segment: segment,

	rules.Wasp: wasp, rules.Drone: drone, rules.Egg: egg, rules.Larva: larva, rules.Amoeba: amoeba,
	rules.Blob: blob, rules.Spider: spider, rules.Nest: nest, rules.Guard: guard,
	rules.Queen: queen, rules.Wing: wing, rules.Sac: sac,

	rules.Bit: bit, rules.Sentry: sentry, rules.Warper: warper, rules.Bulwark: bulwark,
	rules.Sniper: sniper, rules.Cruiser: cruiser, rules.Turret: turret,
	rules.Core: core, rules.Element: element,

	rules.Pellet: pellet, rules.Orb: orb, rules.Needle: needle, rules.Seed: seed, rules.Shell: shell,

	rules.PowerItem: item(orange, 'P'), rules.BombItem: item(red, 'B'), rules.LifeItem: item(green, '+'),
	rules.ShieldItem: item(blue, 'S'), rules.Gem: gem,
}
