package view

import (
	"github.com/dandyscope/dandyscope/cerium/scene"
	"github.com/dandyscope/dandyscope/game/internal/art"
	"github.com/dandyscope/dandyscope/game/internal/rules"
)

// A layer is a group of objects drawn together. Enemy fire is on top of all, so
// that nothing can hide it.
type layer int

const (
	underLayer layer = iota // parts that join a boss from behind
	enemyLayer
	riderLayer
	shotLayer
	effectLayer
	itemLayer
	shipLayer
	bulletLayer
	layers
)

func layerOf(k rules.Kind) layer {
	switch k {
	case rules.Segment, rules.Wing, rules.Sac, rules.Tank, rules.Burrower:
		return underLayer
	case rules.Turret, rules.Guard:
		return riderLayer
	default:
	}
	return [...]layer{
		rules.ClassShip: shipLayer, rules.ClassShot: shotLayer, rules.ClassEnemy: enemyLayer, rules.ClassBoss: enemyLayer,
		rules.ClassPart: riderLayer, rules.ClassBullet: bulletLayer, rules.ClassItem: itemLayer, rules.ClassEffect: effectLayer,
	}[k.Class()]
}

// destroyed reports whether an enemy came to its end in this very frame. It is
// drawn once more, in white, which shows the inspector's user what died when.
func destroyed(o *rules.Object) bool { return !o.Alive() && o.Kind().Shootable() }

// each visits what can be seen, from back to front.
func (v *View) each(visit func(o *rules.Object)) {
	w := v.world
	for l := range layers {
		switch l {
		case shipLayer:
			if w.Ship.Visible() {
				visit(&w.Ship)
			}
		case shotLayer:
			for i := range w.Shots() {
				if o := &w.ShotTable[i]; o.Visible() {
					visit(o)
				}
			}
		default:
			for i := range w.Actors() {
				if l == underLayer { // a serpent's scales overlap towards its tail
					i = int(w.ActorCount) - 1 - i
				}
				if o := &w.ActorTable[i]; layerOf(o.Kind()) == l && (o.Visible() || destroyed(o)) {
					visit(o)
				}
			}
		}
	}
}

func (v *View) objects() {
	v.each(func(o *rules.Object) {
		if o.Kind().Class() == rules.ClassEffect {
			v.effect(o)
			return
		}
		v.behind(o)
		v.body(o)
		if o.Kind() == rules.Ship {
			v.shipLights(o)
		}
	})
	if v.world.Options.Hitboxes != 0 {
		v.each(v.hitbox)
	}
}

// shadows lays the shadows of whatever flies on the sea or the sand.
func (v *View) shadows() {
	if stage := v.world.Stage; stage != 1 && stage != 3 {
		return
	}
	v.each(func(o *rules.Object) {
		k := o.Kind()
		if k != rules.Ship && !k.Shootable() || k == rules.Burrower || !o.Alive() {
			return
		}
		drop, size := float32(16), float32(0.625)
		if k == rules.Tank {
			drop, size = 3, 1
		}
		x, y := centre(o)
		if v.world.Stage == 3 && y+drop < horizon+o.H {
			return
		}
		look := v.lookOf(o)
		n := v.scene.Add(scene.Root, look.turn.Then(scene.Place(x+ratio(int(drop), 2), y+drop, 0, size)))
		v.scene.Sprite(n, faded(washed(look.paint, art.Ink, 255), 175))
	})
}

func centre(o *rules.Object) (x, y float32) { return o.X + float32(o.W/2), o.Y + float32(o.H/2) }

// node returns a new node at an object's centre.
func (v *View) node(o *rules.Object) scene.Node {
	x, y := centre(o)
	return v.scene.Add(scene.Root, scene.Translate(x, y, 0))
}

// facing returns the turn that points a sprite, drawn facing down, along an angle.
func facing(degrees int32) scene.Transform { return scene.RotateZ(ratio(int(degrees%360)-90, 360)) }

// A look is an object's picture, and how that is turned about its centre.
type look struct {
	paint scene.Paint
	turn  scene.Transform
}

func (v *View) lookOf(o *rules.Object) look {
	k, number, state, timer := o.Kind(), int(o.ID.Number()), int(o.State), int(o.Timer)
	frame, pose, turn := v.frame/6+number, 0, scene.Identity()
	switch k {
	case rules.Ship:
		pose = 1
		if o.VX < 0 {
			pose = 0
		} else if o.VX > 0 {
			pose = 2
		}
	case rules.ShotLight, rules.ShotHeavy:
		frame, turn = v.frame/2, facing(o.Angle+180)
	case rules.ShotLaser:
		frame = v.frame
	case rules.Minnow, rules.Gull, rules.Scarab, rules.Larva, rules.Dart, rules.Missile, rules.Needle, rules.Segment:
		turn = facing(o.Angle)
	case rules.Wasp, rules.Drone:
		frame, turn = v.frame/2+number, facing(o.Angle)
	case rules.Meteor, rules.Boulder, rules.Pebble:
		pose, turn = number%art.Of(k).Poses, facing(o.Angle)
	case rules.Satellite, rules.Sniper:
		turn = facing(o.Angle)
	case rules.Shard:
		turn = facing(int32(v.frame*3 + number*45))
	case rules.Greenclab, rules.Bit:
		frame = v.frame/10 + number
	case rules.Puffer:
		pose = state * (1 + timer/12)
	case rules.Mine:
		pose = state * (timer / 3 & 1)
	case rules.Egg:
		pose, turn = state, scene.RotateZ(ratio(state*sine(timer, 8, 12), 360))
	case rules.Burrower:
		pose = state - 1
	case rules.Bulwark:
		pose = state
	case rules.Warper:
		if state == 1 {
			turn = scene.Scale(ratio(ramp(timer, 0, 24, 16), 16), ratio(32-ramp(timer, 0, 24, 16), 16), 1)
		}
	case rules.KingClab, rules.Geode, rules.Queen, rules.Core:
		pose = state - 1
	case rules.Serpent:
		pose, turn = state-1, facing(o.Angle)
	case rules.Claw, rules.Wing:
		frame, pose = v.frame/3, state
		if o.Arg < 0 {
			turn = scene.Scale(-1, 1, 1)
		}
	case rules.Element:
		pose = int(o.Arg)
	default:
	}
	return look{textured(art.Of(k), frame, pose), turn}
}

// body draws an object's own sprite.
func (v *View) body(o *rules.Object) {
	k := o.Kind()
	if art.Of(k) == nil {
		return
	}
	l := v.lookOf(o)
	finish := func(p scene.Paint) scene.Paint {
		switch {
		case destroyed(o):
			return washed(p, art.White, 200)
		case k == rules.Ship && o.Flash > 0:
			return washed(p, art.Cyan, int(o.Flash)/4&1*150)
		case o.Flash > 0 && k.Class() == rules.ClassEnemy && o.W < 48:
			return washed(p, art.White, 170)
		case o.Flash > 0 && v.frame&15 < 3:
			// A large body is hit all the time, and must neither strobe nor lose its colours.
			return washed(p, art.White, 70)
		}
		return p
	}
	n := v.node(o)
	v.scene.Sprite(v.scene.Add(n, l.turn), finish(l.paint))
	switch k {
	case rules.Tank:
		v.scene.Sprite(v.scene.Add(n, facing(o.Angle)), finish(textured(art.Gun, 0, 0)))
	case rules.Turret:
		v.scene.Sprite(v.scene.Add(n, facing(o.Angle)), finish(textured(art.Gun, 0, 1)))
	default:
	}
}

// behind draws what goes with an object but is not its body.
func (v *View) behind(o *rules.Object) {
	switch o.Kind() {
	case rules.Ship:
		n := v.node(o)
		for _, x := range [...]int{-4, 4} {
			v.put(n, textured(art.Exhaust, v.frame/2, 0), x, 17)
		}
	case rules.Spider:
		v.fill(v.node(o), flat(art.Grey, 90), 0, -rules.Height, 1, rules.Height)
	case rules.Comet:
		v.putTurned(v.node(o), glowing(art.Halo, art.Cold, 60), 0, 6, 0, 150)
	case rules.PowerItem, rules.BombItem, rules.LifeItem, rules.ShieldItem:
		v.putTurned(v.node(o), glowing(art.Halo, art.Cold, 0), 0, 0, 0, 140+sine(v.frame, 40, 20))
	case rules.Claw, rules.Element:
		v.tether(o)
	default:
	}
	if o.Kind() == rules.Core && o.Armoured() {
		v.putTurned(v.node(o), glowing(art.Wave, art.Cold, 90+sine(v.frame, 50, 40)), 0, 0, 0, 84)
	}
}

// tether joins a part to its boss: a claw by an arm, an SPE by transfers on the bus.
func (v *View) tether(o *rules.Object) {
	boss := v.world.Boss()
	if boss == nil {
		return
	}
	x, y := centre(o)
	bossX, bossY := centre(boss)
	along := func(from, to float32, part int) float32 { return from + float32((to-from)*ratio(part, 100)) }
	if o.Kind() == rules.Claw {
		shoulder := bossX + float32(clamp(int(o.Arg), -1, 1)*40)
		for part := 0; part < 100; part += 9 {
			at := scene.Translate(along(shoulder, x, part), along(bossY+8, y-10, part), 0)
			v.scene.Sprite(v.scene.Add(scene.Root, at), textured(art.Joint, 0, 0))
		}
		return
	}
	for i := range 5 {
		part := 45 + (i*10+v.frame/2)%50
		at := scene.Place(along(bossX, x, part), along(bossY, y, part), 0, 0.25)
		v.scene.Sprite(v.scene.Add(scene.Root, at), glowing(art.Halo, art.Cold, 0))
	}
}

// hitbox outlines where the ship's centre would touch an object.
func (v *View) hitbox(o *rules.Object) {
	if !o.Kind().Collides() || !o.Solid() {
		return
	}
	dx, dy := o.Reach()
	n := v.node(o)
	for _, side := range [...]scene.Rect{
		{X: -dx, Y: -dy, W: dx + dx, H: 1}, {X: -dx, Y: dy - 1, W: dx + dx, H: 1},
		{X: -dx, Y: -dy, W: 1, H: dy + dy}, {X: dx - 1, Y: -dy, W: 1, H: dy + dy},
	} {
		v.scene.Rect(n, flat(art.Green, 0), side, side)
	}
}
