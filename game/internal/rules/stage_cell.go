package rules

// Stage 5 flies into the processor itself, where bullets come in patterns.
var cell = stage{
	name: "The Cell",
	boss: Core,
	waves: []wave{
		top(60, Bit, 40, 0).file(13, 6).across(20),
		supply(160, 160, PowerItem),
		top(240, Sentry, 160, 2.8),
		top(330, Bit, 280, 0).file(13, 6).across(-20),
		top(420, Sniper, 40, 2).file(2, 30).across(240),
		top(520, Bulwark, 100, 0.8).file(2, 0).across(120),
		top(700, Bit, 280, 0).file(13, 5).across(-20),
		top(800, Warper, 0, 0).file(3, 50),
		supply(900, 240, BombItem),
		top(1040, Cruiser, 160, 0.35),
		top(1240, Bit, 30, 0).file(8, 16),
		top(1240, Bit, 290, 0).file(8, 16),
		top(1340, Sniper, 110, 1.6).file(2, 0).across(100),
		top(1460, Sentry, 80, 2.8).file(2, 0).across(160),
		supply(1560, 160, ShieldItem),
		top(1600, Bit, 60, 0).file(11, 6).across(20),
		top(1700, Bulwark, 40, 0.9).file(4, 16).across(80),
		top(1820, Sniper, 80, 1.8).file(3, 24).across(80),
		top(1980, Warper, 0, 0).file(4, 40),
		supply(2060, 80, PowerItem),
		top(2200, Cruiser, 80, 0.45).file(2, 60).across(160),
		top(2400, Bit, 20, 0).file(29, 4).across(10),
		supply(2560, 160, BombItem),
		top(2620, Sentry, 60, 2.6).file(3, 16).across(100),
		top(2800, Bit, 300, 0).file(15, 4).across(-20),
	},
}

// bitTurns runs down, then to one side or the other, then down again.
func bitTurns(m move) {
	angle := int32(down)
	if m.VY != 0 {
		angle = left * m.roll(0, 2)
	}
	m.head(angle, 2)
	m.enter(1)
}

func bitRuns(m move) {
	if m.Timer == 20 {
		m.enter(0)
	}
}

func sentrySweeps(m move) {
	m.Angle = wrap(m.Angle + m.inward())
	if m.every(12) {
		m.ring(Pellet, 4, m.Angle, 1.2)
	}
	m.after(260)
}

// warperPicks counts its jumps in Arg.
func warperPicks(m move) {
	const jumps = 3
	m.centreOn(float32(32+m.roll(0, Width-64)), float32(28+m.roll(1, 64)))
	m.enter(1)
	if m.Arg++; m.Arg > jumps {
		m.HP = 0
	}
}

func warperAppears(m move) { m.after(40) }

func warperShoots(m move) {
	if m.Timer == 25 {
		m.shoot(Shell, 1.8)
	}
	if m.Timer == 90 {
		x, y := m.Centre()
		m.out.effect(Glint, x, y)
		m.enter(0)
	}
}

func bulwarkAdvances(m move) {
	m.VY = 0.8
	m.after(70)
}

func bulwarkOpens(m move) {
	m.VY = 0
	if m.Timer == 30 || m.Timer == 45 {
		m.fan(Orb, m.Timer/15+2, down, 26, 1.3)
	}
	if m.Timer == 80 {
		m.enter(0)
	}
}

// sniperTracks holds its aim through each burst, so one sidestep clears it.
func sniperTracks(m move) {
	if m.Timer%90 < 45 {
		m.Angle = m.toward(m.aim(), 3)
	} else if m.Timer%90 < 70 && m.every(5) {
		m.fan(Needle, 1, m.Angle, 0, 2.8)
	}
	m.after(270)
}

func cruiserSails(m move) {
	if m.Timer == 1 {
		m.attach(Turret, -24, 10, 0)
		m.attach(Turret, 24, 10, 1)
		m.attach(Turret, 0, 22, 2)
	}
	if m.every(100) {
		m.ring(Pellet, 24, m.Timer, 1)
	}
}

func turretTracks(m move) {
	m.Angle = m.toward(m.aim(), 2)
	if m.ride(m.OX, m.OY) && m.at(30*m.Arg, 90) {
		m.fan(Needle, 2, m.Angle, 12, 1.8)
	}
}

func coreEnters(m move) {
	if m.bossEnters(72) {
		m.release(Element, 8, 0, 0)
	}
}

// coreDispatches stays shut while its SPEs do the work.
func coreDispatches(m move) {
	const patience = 25 * 60
	m.sway(1, 30, 72)
	if m.every(100) {
		m.ring(Orb, 15, m.Timer, 1)
	}
	if m.Parts == 0 || m.Timer == patience {
		m.nextPhase()
	}
}

// coreComputes ends by bringing back the six SPEs that a PlayStation 3 offers.
func coreComputes(m move) {
	m.sway(1, 60, 64)
	if m.every(9) {
		m.ring(Pellet, 6, int32(m.wave(1, 150)), 1.3)
	}
	if m.every(110) {
		m.fan(Needle, 5, m.aim(), 12, 2.1)
	}
	if m.phaseEndsAt(1, 2) && m.Parts == 0 {
		m.release(Element, 6, 0, 0)
	}
}

// coreRaces runs two spirals against each other.
func coreRaces(m move) {
	m.sway(1, 16, 72)
	if m.every(15) {
		m.ring(Pellet, 9, m.Timer*2/3, 0.95)
		m.ring(Pellet, 9, -m.Timer*2/3, 0.95)
	}
	if m.every(140) {
		m.fan(Orb, 3, m.aim(), 30, 1.5)
	}
}

func elementOrbits(m move) {
	m.Angle = wrap(m.Angle + 1)
	radius := min(float32(m.Timer), 72)
	if m.ride(mul(Cos(m.Angle), radius), mul(Sin(m.Angle), mul(radius, 0.75))) && m.ParentState != 0 && m.at(m.Arg*25, 200) {
		m.fan(Needle, 3, m.aim(), 20, 1.7)
	}
}
