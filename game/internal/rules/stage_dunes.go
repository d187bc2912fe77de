package rules

// Stage 3 keeps the ship moving: most of what it meets is aimed or homes.
var dunes = stage{
	name: "Dune Run",
	boss: Serpent,
	waves: []wave{
		top(60, Scarab, 70, 1.2).file(7, 12),
		top(160, Scarab, 190, 1.2).file(7, 12),
		supply(220, 160, PowerItem),
		top(300, Tank, 60, groundSpeed).file(3, 30).across(100),
		top(480, Dart, 40, 3).file(7, 14).across(40),
		top(640, Twister, 90, 0).file(2, 40).across(140),
		fromLeft(780, Bomber, 44, 0.7),
		top(900, Scarab, 220, 1.4).file(8, 10),
		top(1040, Burrower, 0, 0).file(4, 50),
		supply(1120, 80, BombItem),
		top(1260, Tank, 40, groundSpeed).file(3, 40),
		top(1260, Tank, 280, groundSpeed).file(3, 40),
		top(1380, Dart, 280, 3.4).file(9, 10).across(-30),
		top(1540, Twister, 60, 0).file(3, 30).across(100),
		top(1620, Scarab, 20, 1.4).file(7, 0).across(38),
		top(1660, Scarab, 20, 1.4).file(7, 0).across(38),
		supply(1720, 240, PowerItem),
		fromRight(1800, Bomber, 36, 0.8),
		fromLeft(1900, Bomber, 72, 0.8),
		top(2100, Burrower, 0, 0).file(6, 36),
		top(2240, Dart, 30, 3).file(5, 12).across(24),
		top(2240, Dart, 290, 3).file(5, 12).across(-24),
		supply(2300, 160, LifeItem),
		top(2380, Tank, 40, groundSpeed).file(5, 12).across(60),
		top(2520, Scarab, 40, 1.6).file(10, 8),
		top(2520, Scarab, 220, 1.6).file(10, 8),
		top(2640, Twister, 110, 0).file(2, 0).across(100),
	},
}

// groundSpeed is how fast things that stand on the ground come down the field.
const groundSpeed = 0.75

func tankRolls(m move) {
	m.Angle = m.toward(m.aim(), 2)
	if m.at(50, 100) || m.at(58, 100) {
		m.fan(Pellet, 1, m.Angle, 0, 1.9)
	}
}

func dartAims(m move) {
	m.brake(0.95)
	m.Angle = m.toward(m.aim(), 4)
	if m.after(60) {
		m.head(m.Angle, 3.4)
	}
}

func scarabZigzags(m move) {
	m.VX = 1.8
	if m.Timer/36%2 == 1 {
		m.VX = -1.8
	}
	m.Angle = bearing(m.VX, m.VY)
	if m.Timer == 72 && m.ID.Number()%2 == 0 {
		m.shoot(Pellet, 1.7)
	}
}

func bomberCrosses(m move) {
	if m.every(45) {
		m.fan(Seed, 5, down, 35, 1.2)
	}
	if m.at(60, 120) {
		m.fan(Missile, 2, down, 150, 1.6)
	}
}

func missileHomes(m move) {
	const fuel = 100
	if m.Timer < fuel {
		m.head(m.toward(m.aim(), 2), 1.8)
	}
}

func burrowerPicks(m move) {
	m.centreOn(float32(32+m.roll(0, Width-64)), float32(8+m.roll(1, 40)))
	m.VY = groundSpeed
	m.enter(1)
}

func burrowerDigs(m move) { m.after(50) }

func burrowerSurfaces(m move) {
	if m.at(20, 90) {
		m.ring(Pellet, 12, m.aim(), 1.2)
	}
}

func twisterSpirals(m move) {
	m.VX, m.VY = polar(m.Timer*4, 2.4)
	m.VY += 0.7
	if m.every(90) {
		m.ring(Seed, 6, m.Timer, 1.3)
	}
}

// The serpent is a head and segments that run the same course, each starting a little later.
const (
	serpentSegments = 12
	segmentLag      = 10 // frames
)

// slither puts the object where the course is after some frames: down from above, into a figure of eight.
func (m move) slither(frames int32) {
	descent := float32(max(bossEntrance-frames, 0))
	m.place(Width/2+mul(Sin(frames), 112), 66+mul(Sin(2*frames), 40)-mul(descent, descent)/100)
	m.Angle = bearing(m.VX, m.VY)
}

// leads keeps the head's place on the course in Arg, since its Timer restarts with each phase.
func (m move) leads() {
	m.Arg++
	m.slither(m.Arg)
}

func serpentEnters(m move) {
	m.leads()
	if m.Timer == segmentLag {
		m.attach(Segment, 0, -segmentLag, serpentSegments)
	}
	m.after(bossEntrance)
}

func serpentHunts(m move) {
	m.leads()
	if m.every(60) {
		m.fan(Needle, 5, m.aim(), 14, 1.9)
	}
	m.phaseEndsAt(2, 3)
}

func serpentSprays(m move) {
	m.leads()
	if m.every(24) {
		m.fan(Seed, 4, up, 50, 1.4)
	}
	if m.every(130) {
		m.fan(Missile, 2, down, 160, 1.6)
	}
	m.phaseEndsAt(1, 3)
}

func serpentThrashes(m move) {
	m.leads()
	if m.every(40) {
		m.ring(Pellet, 24, m.Timer, 1.25)
	}
	if m.at(20, 120) {
		m.fan(Orb, 3, m.aim(), 20, 1.8)
	}
}

// segmentFollows holds in Arg how many segments remain, itself included, and grows the next.
func segmentFollows(m move) {
	if m.Orphan != 0 {
		m.VX, m.VY = 0, 0
		m.enter(1)
		return
	}
	m.slither(m.Timer)
	if m.Timer == segmentLag && m.Arg > 1 {
		m.attach(Segment, 0, -segmentLag, m.Arg-1)
	}
	if m.at(200, 240) {
		m.shoot(Pellet, 1.4)
	}
}

// segmentBurns delays the end, so that a severed tail goes up like a fuse.
func segmentBurns(m move) {
	if m.Timer == 6 {
		m.release(Gem, 2, up, 1)
		m.perish()
	}
}
