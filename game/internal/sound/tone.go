package sound

import "math"

// A tone starts and ends over these many seconds, since a sudden edge clicks.
const attack, release = 0.002, 0.03

// vibratoHz is about a singer's.
const vibratoHz = 5.5

type wave uint8

const (
	sine wave = iota
	triangle
	saw
	square
	pulse
	thin
	noise
)

var waveNames = []string{"sine", "triangle", "saw", "square", "pulse", "thin", "noise"}

// A tone is one oscillator under one envelope: a row of a sound, placed in time.
type tone struct {
	wave             wave
	from, to         float64 // Hz
	start, decay     float64 // seconds
	volume           float64
	sustain, vibrato float64
	held             float64 // seconds until the note ends
}

// A voice is an effect or an instrument, as tones that start at time zero.
type voice []tone

// play returns the voice's tones from start on, their pitches multiplied by pitch.
func (v voice) play(start, pitch, held float64) []tone {
	tones := make([]tone, len(v))
	for i, t := range v {
		t.start, t.from, t.to, t.held = t.start+start, t.from*pitch, t.to*pitch, held
		tones[i] = t
	}
	return tones
}

func (t *tone) seconds() float64 {
	if t.sustain == 0 {
		return t.decay
	}
	return t.held + release
}

// add mixes the tone into out, where its first sample is number at.
func (t *tone) add(out []float32, at int, rate float64) {
	seconds, tick := t.seconds(), 1/rate
	slope, fall := (t.to-t.from)/seconds, 1/t.decay
	sway := t.vibrato * t.from / (2 * math.Pi * vibratoHz)
	for i := max(0, at); i < min(len(out), at+int(seconds*rate)); i++ {
		age := float64(i-at) * tick
		left := max(0, 1-age*fall)
		level := (t.sustain + (1-t.sustain)*left*left) * min(1, age*(1/attack), (seconds-age)*(1/release))
		cycles := (t.from + slope*age/2) * age
		if sway != 0 {
			cycles += sway * (1 + sineOf(fraction(age*vibratoHz+0.75)))
		}
		out[i] += float32(t.volume * level * t.wave.at(cycles, (t.from+slope*age)*tick))
	}
}

// at returns the wave after so many cycles, where a sample lasts step cycles.
func (w wave) at(cycles, step float64) float64 {
	phase := fraction(cycles)
	switch w {
	case sine:
		return sineOf(phase)
	case triangle:
		return 4*math.Abs(phase-0.5) - 1
	case saw:
		return 2*phase - 1 - edge(phase, step)
	case square:
		return rectangle(phase, step, 0.5)
	case pulse:
		return rectangle(phase, step, 0.25)
	case thin:
		return rectangle(phase, step, 0.125)
	default:
		n := uint32(cycles) * 0x9e3779b1
		n = (n ^ n>>15) * 0x85ebca6b
		return float64(int32(n^n<<13)) / math.MaxInt32
	}
}

// rectangle is the difference of two saws, which leaves it without a DC offset.
func rectangle(phase, step, width float64) float64 {
	shifted := fraction(phase + width)
	return 2*(phase-shifted) - edge(phase, step) + edge(shifted, step)
}

// edge rounds off a saw's jump over the samples on either side, which removes
// most of the aliasing that makes high notes sound out of tune.
func edge(phase, step float64) float64 {
	switch {
	case phase < step:
		x := 1 - phase/step
		return -x * x
	case phase > 1-step:
		x := 1 + (phase-1)/step
		return x * x
	}
	return 0
}

// sineOf joins two parabolas, which the ear takes for a slightly bright sine.
func sineOf(phase float64) float64 {
	x := 1 - 2*phase
	return 4 * x * (1 - math.Abs(x))
}

func fraction(x float64) float64 { return x - math.Floor(x) }
