package rules

// Stage 1 opens with the paper's three crabs, which pass while the ship's
// starting shield still holds, then teaches one thing at a time.
var coast = stage{
	name: "Emerald Coast",
	boss: KingClab,
	waves: []wave{
		top(64, Greenclab, 184, 4),
		top(96, Greenclab, 120, 8),
		top(96, Greenclab, 248, 8),

		supply(150, 160, PowerItem),
		top(220, Minnow, 100, 1.3).file(6, 14),
		top(340, Minnow, 220, 1.3).file(6, 14),
		top(430, Redclab, 160, 2.6),
		top(470, Minnow, 40, 1.1).file(7, 8).across(40),
		fromLeft(560, Gull, 20, 2.4).file(5, 16),
		fromRight(680, Gull, 20, 2.4).file(5, 16),
		supply(720, 90, PowerItem),
		top(820, Jelly, 60, 1).file(5, 24).across(50),
		top(900, Minnow, 250, 1.5).file(8, 12),
		top(980, Redclab, 80, 2.6).file(2, 0).across(160),
		top(1040, Minnow, 160, 1.5).file(8, 12),
		top(1180, Puffer, 110, 0.7).file(2, 50).across(100),
		fromLeft(1240, Gull, 20, 2.4).file(5, 16),
		top(1340, Minnow, 40, 1.5).file(7, 0).across(40),
		top(1380, Minnow, 60, 1.5).file(6, 0).across(40),
		supply(1440, 230, BombItem),
		fromLeft(1500, Gull, 16, 2.6).file(6, 14),
		fromRight(1500, Gull, 40, 2.6).file(6, 14),
		top(1660, Greenclab, 80, 1.5).file(2, 70).across(160),
		top(1780, Jelly, 280, 1).file(7, 20).across(-40),
		top(1900, Redclab, 60, 2.2).file(3, 30).across(100),
		supply(1980, 160, ShieldItem),
		top(2080, Minnow, 60, 1.7).file(10, 10),
		top(2080, Minnow, 260, 1.7).file(10, 10),
		top(2200, Puffer, 70, 0.7).file(3, 40).across(90),
		fromRight(2380, Gull, 20, 2.8).file(8, 12),
		top(2440, Redclab, 100, 3).file(2, 0).across(120),
		fromLeft(2500, Gull, 20, 2.8).file(8, 12),
		top(2620, Minnow, 30, 1.8).file(14, 6).across(20),
	},
}

func minnowWeaves(m move) {
	m.VX = mul(Cos(m.Timer*4), 1.8)
	m.Angle = bearing(m.VX, m.VY)
}

// gullSwoops dives from one side and climbs out at the other, shooting at the bottom of the arc.
func gullSwoops(m move) {
	m.VY = mul(Cos(min(m.Timer*3/2, left)), 2.4)
	m.Angle = bearing(m.VX, m.VY)
	if m.Timer == 50 && m.ID.Number()%2 == 0 {
		m.shoot(Pellet, 1.6)
	}
}

func redclabScuttles(m move) {
	m.VX = mul(Cos(m.Timer*3), 1.4)
	if m.at(10, 70) {
		m.fan(Pellet, 3, m.aim(), 20, 1.5)
	}
	m.after(280)
}

func pufferDrifts(m move) {
	m.VX = m.wave(2, 0.4)
	m.after(120)
}

func pufferSwells(m move) {
	m.brake(0.9)
	if m.Timer == 50 {
		m.ring(Pellet, 18, m.aim(), 1.2)
		m.perish()
	}
}

func jellyPulses(m move) {
	if m.at(20, 50) {
		m.VX, m.VY = polar(clamp(m.aim(), down-50, down+50), 2.4)
	}
	m.VX = mul(m.VX, 0.95)
	m.VY = max(mul(m.VY, 0.95), 0.3)
}

func carrierBobs(m move) { m.VX = mul(Cos(m.Timer*2), 0.8) }

func kingClabEnters(m move) {
	if m.bossEnters(52) {
		m.attach(Claw, -58, 22, -1)
		m.attach(Claw, 58, 22, 1)
	}
}

func kingClabSpits(m move) {
	m.sway(1, 60, 52)
	if m.every(70) {
		m.fan(Pellet, 5, m.aim(), 18, 1.6)
	}
	m.phaseEndsAt(2, 3)
}

func kingClabFoams(m move) {
	m.sway(1, 80, 60)
	if m.every(60) {
		m.fan(Seed, 8, up, 24, 1.6)
	}
	if m.at(30, 120) {
		m.fan(Orb, 3, m.aim(), 30, 1.3)
	}
	m.phaseEndsAt(1, 3)
}

func kingClabRages(m move) {
	m.sway(2, 80, 52)
	if m.every(45) {
		m.ring(Pellet, 20, m.Timer/5, 1.3)
	}
	if m.at(60, 135) || m.at(68, 135) || m.at(76, 135) {
		m.shoot(Needle, 2.4)
	}
}

// clawGuards waits its turn: the right claw rests longer, so the two drift out of step.
func clawGuards(m move) {
	if !m.ride(m.OX, m.OY+m.wave(4, 3)) || m.ParentState == 0 {
		return
	}
	if m.at(50, 100) {
		m.shoot(Orb, 1.2)
	}
	m.after(225 + 45*m.Arg)
}

func clawShakes(m move) {
	m.ride(m.OX+m.wave(90, 2), m.OY)
	m.after(40)
}

func clawLunges(m move) {
	reach := m.wave(2, 1)
	m.ride(m.OX-mul(reach, float32(24*m.Arg)), m.OY+mul(reach, 110))
	if m.Timer == 90 {
		m.enter(0)
	}
}
