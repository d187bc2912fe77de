package rules

// Stage 4 is about numbers: whatever is left alive makes more.
var hive = stage{
	name: "The Hive",
	boss: Queen,
	waves: []wave{
		fromLeft(60, Wasp, 40, 2.4).file(8, 12),
		fromRight(200, Wasp, 40, 2.4).file(8, 12),
		supply(260, 160, PowerItem),
		top(360, Egg, 60, 0.6).file(3, 30).across(100),
		top(520, Drone, 20, 1.5).file(15, 4).across(20),
		top(600, Drone, 300, 1.5).file(15, 4).across(-20),
		top(640, Amoeba, 100, 0.6).file(2, 50).across(120),
		top(820, Spider, 50, 3.4).file(3, 30).across(110),
		fromRight(900, Wasp, 24, 2.4).file(6, 12),
		top(1000, Nest, 160, 0.4),
		supply(1100, 60, BombItem),
		fromLeft(1220, Wasp, 30, 2.4).file(10, 10),
		fromRight(1220, Wasp, 50, 2.4).file(10, 10),
		top(1420, Egg, 35, 0.7).file(6, 14).across(50),
		top(1560, Drone, 300, 1.5).file(29, 3).across(-10),
		supply(1640, 250, ShieldItem),
		top(1720, Amoeba, 60, 0.7).file(3, 30).across(100),
		top(1860, Spider, 30, 2.4).file(4, 20).across(87),
		top(2040, Nest, 90, 0.45).file(2, 40).across(140),
		supply(2200, 160, PowerItem),
		top(2320, Drone, 20, 1.5).file(29, 3).across(10),
		top(2380, Egg, 80, 0.7).file(3, 0).across(80),
		fromRight(2500, Wasp, 30, 2.4).file(10, 9),
		fromLeft(2560, Wasp, 50, 2.4).file(10, 9),
		top(2640, Amoeba, 110, 0.9).file(2, 0).across(100),
	},
}

// waspEnters keeps in Arg the sense of its loop, which is always downward.
func waspEnters(m move) {
	if m.Timer == 1 {
		m.Arg = m.inward()
	}
	m.after(60)
}

func waspLoops(m move) {
	m.head(m.Angle+3*m.Arg, 2.4)
	if m.Timer == 20 {
		m.shoot(Needle, 1.9)
	}
	m.after(128)
}

// droneSwarms drifts toward the ship's column, overshoots it and swings back.
func droneSwarms(m move) {
	x, _ := m.Centre()
	m.VX = clamp(m.VX+clamp((m.ShipX-x)/1024, -0.04, 0.04), -1.5, 1.5)
	m.VY = min(m.VY+0.02, 1.3)
	m.Angle = bearing(m.VX, m.VY)
}

func eggSinks(m move) { m.after(110) }

func eggHatches(m move) {
	m.VX = m.wave(90, 1)
	if m.Timer == 40 {
		m.release(Larva, 6, 0, 1)
		m.perish()
	}
}

func larvaWriggles(m move) {
	const stamina = 140
	if m.Timer < stamina {
		m.Angle = m.toward(m.aim(), 2)
	}
	m.VX, m.VY = polar(m.Angle+int32(m.wave(14, 45)), 1.3)
}

func amoebaWobbles(m move) {
	m.VX = m.wave(3, 0.9)
	if m.at(60, 100) {
		m.fan(Orb, 5, m.aim(), 28, 1.1)
	}
}

func blobSinks(m move) {
	m.VX = mul(m.VX, 0.985)
	m.VY = min(m.VY+0.025, 1.2)
}

func spiderSpits(m move) {
	m.VY = m.wave(6, 0.5)
	if m.at(10, 70) {
		m.fan(Pellet, 7, down+int32(m.wave(5, 10)), 20, 1.3)
	}
	m.after(220)
}

func nestDrifts(m move) {
	if m.Timer == 1 {
		m.release(Guard, 8, 0, 0)
	}
	if m.every(80) {
		m.ring(Pellet, 18, m.Timer, 1)
	}
}

func guardOrbits(m move) {
	if m.Orphan != 0 {
		m.Parent = 0
		m.head(m.Angle, 1.8)
		m.enter(1)
		return
	}
	m.Angle = wrap(m.Angle + 3)
	m.ride(polar(m.Angle, min(float32(m.Timer), 32)))
}

func queenEnters(m move) {
	if m.bossEnters(52) {
		m.attach(Wing, -54, -8, -1)
		m.attach(Wing, 54, -8, 1)
		m.attach(Sac, -30, 36, -1)
		m.attach(Sac, 30, 36, 1)
	}
}

func queenStings(m move) {
	m.sway(1, 60, 52)
	if m.Timer%110 > 70 && m.every(10) {
		m.fan(Needle, 3, m.aim(), 26, 2.1)
	}
	m.phaseEndsAt(2, 3)
}

// queenBlooms fires rings within rings, which open like petals.
func queenBlooms(m move) {
	m.sway(1, 40, 60)
	if m.every(64) {
		m.ring(Pellet, 24, m.Timer, 1.2)
		m.ring(Pellet, 24, m.Timer+5, 1)
		m.ring(Orb, 12, m.Timer+10, 0.8)
	}
	m.phaseEndsAt(1, 3)
}

func queenRains(m move) {
	m.sway(2, 70, 52)
	if m.every(5) {
		m.fan(Seed, 2, up-30+m.roll(0, 61), 110, 1.2+mul(float32(m.roll(1, 12)), 0.125))
	}
	if m.every(150) {
		m.fan(Egg, 2, down, 100, 0.6)
	}
	if m.at(40, 80) {
		m.fan(Orb, 3, m.aim(), 32, 1.4)
	}
}

func wingBeats(m move) {
	if m.ride(m.OX, m.OY+m.wave(12, 3)) && m.ParentState != 0 && m.Timer%180 < 70 && m.every(10) {
		m.fan(Pellet, 2, down+(m.Timer%180-45)*m.Arg, 30, 1.4)
	}
}

func sacLays(m move) {
	if m.ride(m.OX, m.OY+m.wave(5, 2)) && m.ParentState != 0 && m.at(75+40*m.Arg, 160) {
		m.fan(Drone, 3, down-40*m.Arg, 30, 1.2)
	}
}
