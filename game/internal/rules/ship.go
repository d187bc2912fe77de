package rules

import "github.com/dandyscope/dandyscope/game/internal/input"

// The ship's limits, which the status display has room for.
const (
	MaxWeapon = 5
	MaxLives  = 9
	MaxBombs  = 6
	MaxEnergy = 600
	MaxChain  = 50
)

// ShipSpeed is in pixels a frame. Slow halves it, and so does the laser.
const ShipSpeed = 2.5

const (
	startX, startY = 148, 200 // puts a new shot at y = 192
	startBombs     = 2
	launchFrames   = 180 // of safety for a new ship; outlasts the paper's crabs
	graceFrames    = 90  // of safety after a shield breaks or a bomb drops
	wreckFrames    = 70  // from losing a ship to the next
	bombFrames     = 50

	gunPeriod   = 6 // frames between volleys
	laserPeriod = 3 // at laserSpeed, one length of beam follows the last without a gap
	laserSpeed  = 10
	laserDrain  = 4 // energy a frame; one comes back in each frame of rest
	gemEnergy   = 6
	gemPoints   = 10 // times the chain

	extendEvery = 200_000 // points for an extra ship
)

// A barrel is one shot of a volley: its offset from the ship's nose, and its angle from straight up.
type barrel struct {
	kind  Kind
	dx    float32
	angle int16
	speed float32
}

var guns = [MaxWeapon + 1][]barrel{
	1: {{ShotLight, 0, 0, 4}},
	2: {{ShotLight, -5, 0, 7}, {ShotLight, 5, 0, 7}},
	3: {{ShotHeavy, 0, 0, 8}, {ShotLight, -8, -6, 7}, {ShotLight, 8, 6, 7}},
	4: {{ShotHeavy, -5, 0, 8}, {ShotHeavy, 5, 0, 8}, {ShotLight, -10, -9, 7}, {ShotLight, 10, 9, 7}},
	5: {
		{ShotHeavy, -5, 0, 9}, {ShotHeavy, 5, 0, 9},
		{ShotLight, -10, -7, 8}, {ShotLight, 10, 7, 8}, {ShotLight, -12, -18, 8}, {ShotLight, 12, 18, 8},
	},
}

// The ship keeps its frames of safety in Flash, the frames until its gun is
// ready in Arg, and the frames since it was launched or lost in Timer.
func (g *Game) launchShip() {
	spec := Ship.Spec()
	g.Ship = Object{X: startX, Y: startY, W: spec.W, H: spec.H, HP: 1, Angle: up, Flash: launchFrames, ID: MakeID(Ship, 0)}
}

// controls returns the buttons that reach the ship.
func (w *World) controls() input.Buttons {
	if w.UI.Blocked != 0 {
		return 0
	}
	if w.Options.Autofire != 0 {
		return w.Input.Buttons | input.Fire
	}
	return w.Input.Buttons
}

func (w *World) lasing() bool { return w.controls().Has(input.Laser) && w.Overheated == 0 }

// Velocity returns how the ship moves while some buttons are held.
func Velocity(b input.Buttons) (vx, vy float32) {
	axis := func(less, more input.Buttons) (n float32) {
		if b.Has(less) {
			n--
		}
		if b.Has(more) {
			n++
		}
		return n
	}
	dx, dy := axis(input.Left, input.Right), axis(input.Up, input.Down)
	speed := float32(ShipSpeed)
	if dx != 0 && dy != 0 {
		speed = mul(speed, 0.75) // near 1/√2, and keeps the ship on a grid of sixteenths
	}
	if b.Has(input.Slow) {
		speed /= 2
	}
	return mul(dx, speed), mul(dy, speed)
}

func (g *Game) moveShip(pressed input.Buttons) {
	s := &g.Ship
	s.Timer++
	g.BombFrames = max(g.BombFrames-1, 0)
	if !s.Alive() {
		g.replaceShip()
		return
	}
	s.Flash = max(s.Flash-1, 0)
	buttons := g.controls()
	if g.lasing() {
		buttons |= input.Slow
	}
	s.VX, s.VY = Velocity(buttons)
	s.X, s.Y = clamp(s.X+s.VX, 0, Width-s.W), clamp(s.Y+s.VY, 0, Height-s.H)

	if (pressed & buttons).Has(input.Bomb) && g.Bombs > 0 && g.BombFrames == 0 && g.Phase != PhaseVictory {
		g.dropBomb()
	}
}

func (g *Game) dropBomb() {
	g.Bombs--
	g.BombFrames = bombFrames
	g.Ship.Flash = max(g.Ship.Flash, graceFrames)
	g.spawnAtShip(Nova)
	g.Journal.Sounds |= SoundBomb
}

func (g *Game) replaceShip() {
	switch {
	case g.Ship.Timer < wreckFrames || g.Handover != Settled:
	case g.Lives > 0:
		g.launchShip()
	case g.Credits > 0:
		g.handOver(SceneContinue, 0)
	default:
		g.handOver(SceneGameOver, 0)
	}
}

func (g *Game) spawnAtShip(kind Kind) {
	x, y := g.Ship.Centre()
	g.spawn(&Spawn{Kind: kind, Count: 1, X: x, Y: y}, nil)
}

func (g *Game) fireGuns() {
	s := &g.Ship
	if !s.Alive() {
		return
	}
	s.Arg = max(s.Arg-1, 0)
	if g.controls().Has(input.Fire) && s.Arg == 0 {
		s.Arg = gunPeriod
		for _, b := range guns[g.Weapon] {
			g.fire(b)
		}
		g.Journal.Sounds |= SoundShot
	}
	if !g.lasing() {
		g.charge(1)
		return
	}
	if s.Timer%laserPeriod == 0 {
		g.fire(barrel{ShotLaser, 0, 0, laserSpeed})
		g.Journal.Sounds |= SoundLaser
	}
	if g.Energy = max(g.Energy-laserDrain, 0); g.Energy == 0 {
		g.Overheated = 1
	}
}

func (g *Game) fire(b barrel) {
	x, _ := g.Ship.Centre()
	g.spawn(&Spawn{Kind: b.kind, Count: 1, X: x + b.dx, Y: g.Ship.Y - half(b.kind.Spec().H), Angle: up + b.angle, Speed: b.speed}, nil)
}

func (g *Game) charge(energy int32) {
	if g.Energy = min(g.Energy+energy, MaxEnergy); g.Energy >= MaxEnergy/2 {
		g.Overheated = 0
	}
}

// touch settles a meeting of the ship and an actor.
func (g *Game) touch(o *Object) {
	g.Journal.reach(pairFeature(Ship, o.Kind()))
	if o.Kind().Class() == ClassItem {
		g.collect(o)
		return
	}
	s := &g.Ship
	if !s.Alive() || s.Flash > 0 || g.Phase == PhaseVictory || g.Options.Invincible != 0 {
		return
	}
	g.Chain = 0
	switch {
	case g.Shield != 0:
		g.Shield, s.Flash = 0, graceFrames
		g.spawnAtShip(Burst)
		g.Journal.Sounds |= SoundShieldBreak
	case g.Options.Difficulty == easy && g.Bombs > 0:
		g.dropBomb()
	default:
		g.loseShip(o.Kind())
	}
}

func (g *Game) loseShip(to Kind) {
	s := &g.Ship
	s.HP, s.Timer = 0, 0
	g.Lives--
	g.Misses++
	g.Bombs = max(g.Bombs, startBombs)
	g.spawnAtShip(Blast)
	if g.Weapon > 1 {
		// The lost level floats down from above, so that a quick player wins it back.
		g.Weapon--
		g.spawn(&Spawn{Kind: PowerItem, Count: 1, X: s.X + half(s.W), Y: max(s.Y-120, 0)}, nil)
	}
	g.Journal.Sounds |= SoundShipLost
	g.Journal.log(Event{Type: EventMiss, Object: *s, By: to})
}

func (g *Game) collect(item *Object) {
	sound := SoundPowerUp
	switch item.Kind() {
	case PowerItem:
		g.Weapon = min(g.Weapon+1, MaxWeapon)
	case BombItem:
		g.Bombs = min(g.Bombs+1, MaxBombs)
	case ShieldItem:
		g.Shield = 1
	case LifeItem:
		g.Lives, sound = min(g.Lives+1, MaxLives), SoundExtend
	default:
		g.Chain = min(g.Chain+1, MaxChain)
		g.Score += g.Chain * gemPoints
		g.charge(gemEnergy)
		g.Journal.Sounds |= SoundGem
		return
	}
	g.Score += item.Kind().Spec().Score
	g.spawnAtShip(Glint)
	g.Journal.Sounds |= sound
	g.Journal.log(Event{Type: EventCollect, Object: *item})
}

func (g *Game) awardExtends() {
	if g.Score/extendEvery > g.Extends && g.Lives > 0 {
		g.Extends++
		g.Lives = min(g.Lives+1, MaxLives)
		g.Journal.Sounds |= SoundExtend
	}
}
