package rules

// BossPhases is how many patterns a boss goes through, in its states from 1.
const BossPhases = 3

// bossEntrance is the frames that a boss takes to come on, unhurt and silent.
const bossEntrance = 100

// bossEnters glides down to a height, and reports true in the first frame, when parts are attached.
func (m move) bossEnters(y float32) bool {
	first := m.Timer == 1
	m.glide(Width/2, y, 0.03)
	m.after(bossEntrance)
	return first
}

// sway swings from side to side at a height. It glides, so a new phase starts without a jump.
func (m move) sway(degrees int32, size, y float32) {
	m.glide(Width/2+m.wave(degrees, size), y+m.wave(3, 6), 0.04)
}

// phaseEndsAt starts the next phase when HP is down to a fraction of the whole, and reports whether it did.
func (m move) phaseEndsAt(numerator, denominator int32) bool {
	if m.HP*denominator > m.Kind().Spec().HP*numerator {
		return false
	}
	m.nextPhase()
	return true
}

func (m move) nextPhase() {
	m.enter(m.State + 1)
	m.release(Blast, 1, 0, 0)
	m.out.Sounds |= SoundExplodeBig
}
