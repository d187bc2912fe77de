package rules

// Stage 2 is the paper's meteor field. Nothing else draws a random number
// until the last meteor has, so meteor n takes draws 4n to 4n+3.
var belt = stage{
	name: "Meteor Belt",
	boss: Geode,
	waves: []wave{
		top(30, Meteor, 0, 0).file(14, 36),
		supply(200, 200, PowerItem),
		top(540, Meteor, 0, 0).file(44, 20),
		top(620, Boulder, 90, 0.7).file(2, 120).across(140),
		supply(900, 110, BombItem),
		top(1000, Comet, 60, 0).file(3, 50).across(100),
		top(1240, Boulder, 160, 0.8),

		top(1440, Saucer, 80, 0).file(2, 40).across(160),
		top(1500, Pebble, 300, 1.2).file(15, 8).across(-20),
		top(1600, Mine, 40, 0.8).file(7, 16).across(40),
		fromLeft(1760, Satellite, 50, 0.7),
		top(1780, Saucer, 240, 0).file(2, 50).across(-160),
		supply(1820, 220, PowerItem),
		top(1920, Boulder, 50, 0.8).file(4, 50).across(73),
		top(2120, Comet, 290, 0).file(6, 26).across(-52),
		top(2240, Saucer, 60, 0).file(3, 30).across(100),
		fromRight(2380, Satellite, 40, 0.8),
		fromLeft(2380, Satellite, 72, 0.8),
		supply(2460, 160, ShieldItem),
		top(2560, Mine, 280, 0.9).file(7, 12).across(-40),
		top(2640, Pebble, 20, 1.6).file(15, 6).across(20),
		top(2660, Boulder, 70, 1).file(3, 30).across(90),
	},
}

// meteorIsPlaced follows the paper's table; the entry from the right mirrors that from the left.
func meteorIsPlaced(m move) {
	var x, y, vx, vy int32
	switch m.roll(0, 4) {
	case 0, 1:
		x, y, vx, vy = -35, m.roll(1, 85), m.roll(2, 4)+1, m.roll(3, 3)+1
	case 2:
		x, y, vx, vy = m.roll(1, 290), -30, m.roll(2, 3)-1, m.roll(3, 4)+1
	default:
		x, y, vx, vy = Width, m.roll(1, 85), -m.roll(2, 4)-1, m.roll(3, 3)+1
	}
	m.X, m.Y, m.VX, m.VY = float32(x), float32(y), float32(vx), float32(vy)
	m.out.Notes |= Placed
	m.enter(1)
}

func pebbleBounces(m move) {
	tumbles(m)
	if m.X < 0 || m.X+m.W > Width {
		m.VX = mul(abs(m.VX), float32(m.inward()))
	}
	m.VY = min(m.VY+0.015, 2)
}

func cometWaits(m move) {
	if m.Timer == 1 {
		x, _ := m.Centre()
		m.out.effect(Warning, x, 24)
	}
	if m.after(Warning.Spec().Life + 10) {
		m.head(down, 5)
	}
}

func mineCreeps(m move) {
	m.head(m.toward(m.aim(), 1), 0.8)
	if m.shipDistance() < 90 || m.Timer == 240 {
		m.enter(1)
	}
}

func mineBursts(m move) {
	m.brake(0.9)
	if m.Timer == 45 {
		m.ring(Pellet, 8, m.Angle+22, 1.2)
		m.perish()
	}
}

// saucerPicks counts its hops in Arg.
func saucerPicks(m move) {
	m.OX, m.OY = float32(32+m.roll(0, Width-64)), float32(28+m.roll(1, 70))
	m.Arg++
	m.enter(1)
}

func saucerDarts(m move) {
	const hops = 4
	m.glide(m.OX, m.OY, 0.06)
	if m.Timer == 55 {
		m.fan(Needle, 3, m.aim(), 16, 2)
	}
	if m.after(85) && m.Arg < hops {
		m.enter(0)
	}
}

func satelliteSpins(m move) {
	m.Angle = wrap(m.Angle + 2)
	if m.every(11) {
		m.ring(Pellet, 2, m.Angle, 1.1)
	}
}

func geodeEnters(m move) {
	if m.bossEnters(68) {
		m.release(Shard, 10, 0, 0)
	}
}

func geodeSpins(m move) {
	m.sway(1, 40, 68)
	m.Angle = wrap(m.Angle + 1)
	if m.every(14) {
		m.ring(Pellet, 4, m.Timer, 1.2)
	}
	if m.every(150) {
		m.fan(Orb, 3, m.aim(), 24, 1.5)
	}
	m.phaseEndsAt(2, 3)
}

func geodeErupts(m move) {
	m.sway(1, 80, 60)
	m.Angle = wrap(m.Angle + 2)
	if m.every(70) {
		m.fan(Shell, 2, down-20+m.roll(0, 41), 90, 2)
	}
	if m.at(50, 70) {
		m.fan(Needle, 3, m.aim(), 18, 1.9)
	}
	if m.at(35, 140) {
		m.release(Pebble, 6, m.roll(0, turn), 1.4)
	}
	if m.phaseEndsAt(1, 3) && m.Parts < 4 {
		m.release(Shard, 6, 0, 0)
	}
}

func geodeShatters(m move) {
	m.sway(1, 24, 68)
	m.Angle = wrap(m.Angle + 4)
	if m.every(16) {
		m.ring(Pellet, 5, m.Timer*3/4, 1.1)
		m.ring(Pellet, 5, -m.Timer*3/4, 1.1)
	}
	if m.every(160) {
		m.out.add(Spawn{Kind: Comet, Count: 1, X: m.ShipX, Y: -16})
	}
}

func shardOrbits(m move) {
	m.Angle = wrap(m.Angle + 1)
	m.ride(polar(m.Angle, min(float32(m.Timer), 54)+m.wave(2, 8)))
}
