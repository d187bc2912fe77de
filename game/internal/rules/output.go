package rules

// MaxSpawns is the most that one rule asks for: a kill's spark, explosion, remains and gems.
const MaxSpawns = 4

// An Output is all that a rule does beyond its own object and the shots.
// A rule adds to it, so the driver hands over a zeroed one.
type Output struct {
	Score   int32
	Sounds  Sounds
	Notes   Notes
	Count   uint8    // of Spawns
	HitBy   Kind     // the last shot that struck
	Bullets [3]uint8 // live tlv1, tlv2 and llv1, as the collision saw them before its kill
	_       [2]uint8
	Spawns  [MaxSpawns]Spawn
}

// Notes is a set of things that happened to an object.
type Notes uint8

// The notes.
const (
	Destroyed Notes = 1 << iota // by a shot or a bomb
	Touched                     // it met the ship
	Placed                      // a meteor has taken its draws
)

// A Spawn asks for Count objects at one point, fanned out around a direction.
type Spawn struct {
	X, Y   float32 // their centre
	Speed  float32
	Angle  int16
	Spread int16 // degrees between neighbours
	Arg    int16
	Kind   Kind
	Count  uint8
}

// Empty reports whether committing the output would do nothing.
func (out *Output) Empty() bool {
	return out.Score == 0 && out.Sounds == 0 && out.Notes == 0 && out.Count == 0 && out.HitBy == NoKind
}

func (out *Output) add(s Spawn) {
	if out.Count < MaxSpawns {
		out.Spawns[out.Count] = s
		out.Count++
	}
}

func (out *Output) effect(kind Kind, x, y float32) { out.add(Spawn{Kind: kind, Count: 1, X: x, Y: y}) }

// explode shows and sounds the end of an object, in proportion to its size or worth.
func (out *Output) explode(o *Object) {
	const large, prized = 32, 1500
	x, y := o.Centre()
	switch {
	case o.Kind().Class() == ClassBoss:
		out.effect(Wreck, x, y)
		out.Sounds |= SoundBossDown
	case o.W > large || o.Kind().Spec().Score >= prized:
		// A giant dies with its centre off the field; the part that shows should explode.
		out.effect(Blast, x, max(y, o.Y+o.H-large))
		out.Sounds |= SoundExplodeBig
	default:
		out.effect(Burst, x, y)
		out.Sounds |= SoundExplode
	}
}

// Commit applies what a rule put out for an object. The order of calls decides
// the order and numbers of new objects, which first move in the next frame.
func (g *Game) Commit(o *Object, out *Output) {
	g.Score += out.Score
	g.Journal.Sounds |= out.Sounds
	if out.HitBy != NoKind {
		g.Journal.reach(pairFeature(out.HitBy, o.Kind()))
	}
	if out.Notes&Placed != 0 {
		g.Journal.log(Event{Type: EventPlace, Object: *o})
	}
	if out.Notes&Destroyed != 0 {
		g.Journal.log(Event{Type: EventDelete, Object: *o, By: out.HitBy, Bullets: out.Bullets})
		if o.Kind().Class() == ClassBoss {
			g.enterPhase(PhaseVictory)
		}
	}
	if out.Notes&Touched != 0 {
		g.touch(o)
	}
	for i := range min(out.Count, MaxSpawns) {
		g.spawn(&out.Spawns[i], o)
	}
}

// spawn creates the objects of one request. A tied kind is tied to its maker.
func (g *Game) spawn(s *Spawn, maker *Object) {
	if s.Kind <= Ship || s.Kind >= Kinds {
		return // only a damaged output holds such a kind
	}
	spec, speed := s.Kind.Spec(), s.Speed
	if spec.Class == ClassBullet {
		speed = mul(speed, bulletSpeeds[g.Options.Difficulty])
	}
	angle := int32(s.Angle) - int32(s.Spread)*(int32(s.Count)-1)/2
	for i := range int32(s.Count) {
		o := Object{W: spec.W, H: spec.H, HP: spec.HP, Arg: int32(s.Arg), ID: MakeID(s.Kind, g.Created[s.Kind])}
		o.centreOn(s.X, s.Y)
		o.Angle = wrap(angle + i*int32(s.Spread))
		if speed != 0 {
			o.VX, o.VY = polar(o.Angle, speed)
		}
		if behaviours[s.Kind].tied && maker != nil {
			x, y := maker.Centre()
			o.Parent, o.OX, o.OY = maker.ID, s.X-x, s.Y-y
			o.Arg += i
		}
		if !g.Add(o) {
			return
		}
		g.Created[s.Kind]++
		if s.Kind.Shootable() {
			g.Journal.log(Event{Type: EventCreate, Object: o})
		}
	}
}
