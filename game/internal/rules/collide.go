package rules

// A Target is all that a collision knows of the ship.
type Target struct {
	X, Y  float32 // its centre
	Alive int32   // 1 if it is there to be touched
	Blast int32   // 1 while a bomb, or a boss's end, sweeps the field
}

// Target returns the ship as this frame's collisions see it.
func (w *World) Target() Target {
	var t Target
	t.X, t.Y = w.Ship.Centre()
	if w.Ship.Alive() {
		t.Alive = 1
	}
	if w.BombFrames > 0 || w.Phase == PhaseVictory {
		t.Blast = 1
	}
	return t
}

// hitFlash is short enough for a stream of hits to flicker.
const hitFlash = 3

// Reach returns how near the ship's centre must come to the object's, along
// both axes, to touch it. It favours the player: only the core of a danger
// hurts, while an item is taken from a wing tip.
func (o *Object) Reach() (dx, dy float32) {
	if o.Kind().Class() == ClassItem {
		return half(o.W) + 12, half(o.H) + 12
	}
	return mul(o.W, 0.375) + 1, mul(o.H, 0.375) + 1
}

// shelterLine lets a small enemy come out from under the status bar before it can be shot.
const shelterLine = 28

// Sheltered reports whether the object is still too high for shots to hit it.
func (o *Object) Sheltered() bool { return o.Y+o.H < shelterLine }

// Collide tests an actor against the player's shots and the ship. It uses up
// the shots that hit, so each collision must see what those before it left.
// Shots may be nil for a kind that is not [Kind.Shootable].
func Collide(o *Object, shots []Object, t *Target, out *Output) {
	kind := o.Kind()
	if !kind.Collides() || !o.Solid() {
		return
	}
	switch {
	case kind.Shootable():
		takeHits(o, shots, t, out)
	case kind.Class() == ClassBullet && t.Blast != 0:
		x, y := o.Centre()
		o.HP = 0
		out.add(Spawn{Kind: Gem, Count: 1, X: x, Y: y, Angle: up, Speed: 1})
	}
	if t.Alive == 0 || !o.Alive() {
		return
	}
	x, y := o.Centre()
	if dx, dy := o.Reach(); abs(t.X-x) < dx && abs(t.Y-y) < dy {
		out.Notes |= Touched
		if !kind.Shootable() {
			o.HP = 0
		}
	}
}

func takeHits(o *Object, shots []Object, t *Target, out *Output) {
	armoured, sheltered := o.Armoured(), o.Sheltered()
	for i := range shots {
		shot := &shots[i]
		if sheltered || !shot.Alive() || !o.overlaps(shot) {
			continue
		}
		if out.HitBy == NoKind {
			out.effect(Spark, shot.X+half(shot.W), shot.Y)
		}
		out.HitBy = shot.Kind()
		if armoured {
			shot.HP = 0
			out.Sounds |= SoundClink
			continue
		}
		damage := int32(1)
		if shot.Kind() == ShotHeavy {
			damage = 2
		}
		hurt(o, damage, shots, out)
		shot.HP--
		if !o.Alive() {
			return
		}
	}
	if t.Blast != 0 && !o.beyond(0) && (!armoured || o.Kind().Class() == ClassEnemy) {
		hurt(o, 1, shots, out)
	}
}

func hurt(o *Object, damage int32, shots []Object, out *Output) {
	if o.HP > damage {
		o.HP -= damage
		if o.Flash == 0 {
			o.Flash = hitFlash
		}
		out.Sounds |= SoundHit
		return
	}
	o.HP = 0
	out.Notes |= Destroyed
	out.Score += o.Kind().Spec().Score
	for i := range shots {
		if n := shots[i].Kind() - ShotLight; shots[i].Alive() && int(n) < len(out.Bullets) {
			out.Bullets[n]++
		}
	}
	out.explode(o)

	// These take no aim and no draws, so they need no Sight.
	m, b := move{Object: o, out: out}, &behaviours[o.Kind()]
	switch {
	case o.Kind() == Carrier:
		m.release(Kind(o.Arg), 1, up, 1.5)
	case b.splits > 0:
		m.release(b.into, b.splits, 45, 1.3)
	}
	if b.gems > 0 {
		m.release(Gem, b.gems, up, 1.2)
	}
}
