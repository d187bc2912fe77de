package rules

import "github.com/dandyscope/dandyscope/game/internal/random"

// MaxDraws is the most random numbers that one move uses: a meteor's four.
const MaxDraws = 4

// A Sight is all that a move knows of the world outside its object.
type Sight struct {
	Draws            [MaxDraws]int32 // the first Object.Draws are random numbers, the rest 0
	ShipX, ShipY     float32         // its centre
	ParentX, ParentY float32         // the centre to which the parent's own move takes it
	ParentState      int32
	Orphan           int32 // 1 if the parent is gone
	Parts            int32 // how many objects are tied to a boss
	Victory          int32 // 1 once the stage is won
}

// Look fills in what an actor's move may know, but for the draws. A driver
// looks for every actor before it moves any.
func (w *World) Look(o *Object, s *Sight) {
	*s = Sight{}
	s.ShipX, s.ShipY = w.Ship.Centre()
	if w.Phase == PhaseVictory {
		s.Victory = 1
	}
	if o.Parent != 0 || o.Kind().Class() == ClassBoss {
		w.lookAtFamily(o, s)
	}
}

func (w *World) lookAtFamily(o *Object, s *Sight) {
	for i := range w.Actors() {
		switch other := &w.ActorTable[i]; {
		case other.ID == o.Parent:
			x, y := other.Centre()
			s.ParentX, s.ParentY, s.ParentState = x+other.VX, y+other.VY, other.State
			return
		case other.Parent == o.ID:
			s.Parts++
		}
	}
	if o.Parent != 0 {
		s.Orphan = 1
	}
}

// Draw takes the move's n random numbers from a generator.
func (s *Sight) Draw(source *random.Source, n int) {
	for i := range n {
		s.Draws[i] = source.Next()
	}
}

// Move is an actor's whole move: [Advance], then [Steer].
func Move(o *Object, s *Sight, out *Output) {
	Advance(o)
	Steer(o, s, out)
}

// MoveShot is a shot's whole move: [Advance], then [SteerShot].
func MoveShot(o *Object) {
	Advance(o)
	SteerShot(o)
}

// Advance adds an object's velocity to its position.
func Advance(o *Object) {
	o.X += o.VX
	o.Y += o.VY
}

// SteerShot ends a shot that has left the field.
func SteerShot(o *Object) {
	if o.beyond(0) {
		o.HP = 0
	}
}

// backstage is how far outside the field an enemy or item may go, to enter or to turn round.
const backstage = 48

// Steer runs the rule of an actor's state, which sets the next velocity and may
// shoot, and ends an actor that has left the field.
func Steer(o *Object, s *Sight, out *Output) {
	o.Timer++
	if o.Flash > 0 {
		o.Flash--
	}
	if rule := o.state().rule; rule != nil {
		rule(move{o, s, out})
	}
	switch class := o.Kind().Class(); {
	case o.Parent != 0 || class == ClassBoss:
	case class == ClassBullet && o.beyond(0), o.beyond(backstage):
		o.HP = 0
	}
}

// A move is the vocabulary in which states' rules are written.
type move struct {
	*Object
	*Sight
	out *Output
}

func (m move) enter(state int32) { m.State, m.Timer = state, 0 }

// after goes on to the next state once this one has lasted for some frames, and reports whether it did.
func (m move) after(frames int32) bool {
	if m.Timer < frames {
		return false
	}
	m.enter(m.State + 1)
	return true
}

func (m move) every(frames int32) bool { return m.Timer%frames == 0 }

// at reports whether the state is at a given frame of a repeating cycle.
func (m move) at(frame, cycle int32) bool { return m.Timer%cycle == frame }

// roll turns the move's ith draw into a number below n.
func (m move) roll(i int, n int32) int32 { return m.Sight.Draws[i] % n }

// inward returns 1 on the left half of the field and -1 on the right.
func (m move) inward() int32 {
	if x, _ := m.Centre(); x > Width/2 {
		return -1
	}
	return 1
}

// aim returns the direction of the ship.
func (m move) aim() int32 {
	x, y := m.Centre()
	return bearing(m.ShipX-x, m.ShipY-y)
}

func (m move) shipDistance() float32 {
	x, y := m.Centre()
	return length(m.ShipX-x, m.ShipY-y)
}

func (m move) head(angle int32, speed float32) {
	m.Angle = wrap(angle)
	m.VX, m.VY = polar(angle, speed)
}

// toward returns the object's angle, turned toward another by at most limit degrees.
func (m move) toward(angle, limit int32) int32 {
	return wrap(m.Angle + clamp(wrap(angle-m.Angle+left)-left, -limit, limit))
}

// glide covers a share of the way to a point in each frame, so it slows as it arrives.
func (m move) glide(toX, toY, share float32) {
	x, y := m.Centre()
	m.VX, m.VY = mul(toX-x, share), mul(toY-y, share)
}

// brake keeps a share of the velocity.
func (m move) brake(share float32) { m.VX, m.VY = mul(m.VX, share), mul(m.VY, share) }

// wave returns a value that swings between ±size, moving some degrees of its cycle in each frame.
func (m move) wave(degrees int32, size float32) float32 { return mul(Sin(m.Timer*degrees), size) }

// place puts the centre at a point, and leaves the velocity showing how it got there.
func (m move) place(x, y float32) {
	fromX, fromY := m.X-m.VX, m.Y-m.VY
	m.centreOn(x, y)
	m.VX, m.VY = m.X-fromX, m.Y-fromY
}

// ride holds the object at an offset from its parent and reports true, or destroys it if that is gone.
func (m move) ride(dx, dy float32) bool {
	if m.Orphan != 0 {
		m.perish()
		return false
	}
	m.place(m.ParentX+dx, m.ParentY+dy)
	return true
}

// perish ends the object with an explosion but no score.
func (m move) perish() {
	m.HP = 0
	if !m.beyond(0) {
		m.out.explode(m.Object)
	}
}

// release creates objects at the centre, spread evenly around a circle that starts from a direction.
func (m move) release(kind Kind, count, angle int32, speed float32) {
	x, y := m.Centre()
	m.out.add(Spawn{Kind: kind, X: x, Y: y, Count: uint8(count), Angle: int16(wrap(angle)), Spread: int16(turn / count), Speed: speed})
}

// attach creates a tied object at an offset from the centre.
func (m move) attach(kind Kind, dx, dy float32, arg int32) {
	x, y := m.Centre()
	m.out.add(Spawn{Kind: kind, X: x + dx, Y: y + dy, Count: 1, Angle: down, Arg: int16(arg)})
}

// pointBlank is the distance within which a shot would leave no time to react.
const pointBlank = 48

// fan shoots count bullets, spread degrees apart. To be fair, nothing shoots
// from off the field, from its bottom edge or, bosses aside, at point-blank range.
func (m move) fan(kind Kind, count, angle, spread int32, speed float32) {
	x, y := m.Centre()
	if x < 0 || x > Width || y < 0 || y > Height-pointBlank {
		return
	}
	if m.Kind().Class() != ClassBoss && m.shipDistance() < pointBlank {
		return
	}
	m.out.add(Spawn{Kind: kind, X: x, Y: y, Count: uint8(count), Angle: int16(wrap(angle)), Spread: int16(spread), Speed: speed})
	m.out.Sounds |= SoundEnemyShot
}

func (m move) shoot(kind Kind, speed float32) { m.fan(kind, 1, m.aim(), 0, speed) }

func (m move) ring(kind Kind, count, angle int32, speed float32) {
	m.fan(kind, count, angle, turn/count, speed)
}
