package sound

import (
	"math"
	"slices"
	"strings"
	"testing"
)

const testRate = 16000

func render(p *Piece, seconds float64) []float32 {
	out := make([]float32, int(seconds*testRate))
	p.Render(out, 0, testRate)
	return out
}

func TestEveryPieceIsAudibleAndLeavesRoomForOthers(t *testing.T) {
	all, err := pieces()
	if err != nil {
		t.Fatal(err)
	}
	for name, p := range all {
		samples := render(p, min(p.Seconds(), p.period+3))
		var peak, sum float64
		for _, v := range samples {
			peak, sum = max(peak, math.Abs(float64(v))), sum+float64(v)
		}
		if offset := sum / float64(len(samples)); !(peak > 0.02 && peak < 0.9) || math.Abs(offset) > 0.01 {
			t.Errorf("%s peaks at %.2f around %.3f", name, peak, offset)
		}
	}
}

func TestATuneRendersTheSameInPiecesAcrossItsRepeat(t *testing.T) {
	p, err := Named("title")
	if err != nil {
		t.Fatal(err)
	}
	whole := render(p, p.period+2)
	for at := 0; at < len(whole); at += 1234 {
		piece := make([]float32, min(1234, len(whole)-at))
		if p.Render(piece, at, testRate); !slices.Equal(piece, whole[at:at+len(piece)]) {
			t.Fatalf("differs from sample %d", at)
		}
	}
	if slices.Max(whole[len(whole)-testRate:]) < 0.05 {
		t.Error("the repeat is silent")
	}
}

func tune(text string) (*Piece, error) {
	instruments, err := parseVoices("pure sine 1 1 0 1 0.5 1 0\nbright square 1 1 0 1 0.5 1 0")
	if err != nil {
		return nil, err
	}
	return parseTune("once\ntempo 240\n"+text, instruments, nil)
}

func TestNotesSoundAtTheirPitchForTheirLength(t *testing.T) {
	for text, want := range map[string]float64{
		"chords C\npure a4":       440,
		"chords C\nbright a4":     440,
		"chords C\npure a4 - . .": 220,
		"chords C\npure bb3":      233,
		"chords F#m\npure@3 3":    220,
		"chords Bb\npure@4 5":     698,
	} {
		p, err := tune(text)
		if err != nil {
			t.Fatal(err)
		}
		var cycles float64
		samples := render(p, 1)
		for i := 1; i < len(samples); i++ {
			if samples[i-1] < 0 && samples[i] >= 0 {
				cycles++
			}
		}
		if math.Abs(cycles-want) > 1 {
			t.Errorf("%q: %v cycles, want %v", text, cycles, want)
		}
	}
}

func TestMistakesInAScoreAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"chords C\npure a4 b4 c5":     "line 4: the bar \"a4 b4 c5\" has 3 marks",
		"chords H":                    `unknown chord "H"`,
		"chords C\npure h4":           `bar 1: cannot play "h4"`,
		"chords C\ntuba a4":           "tuba: bar 1",
		"chords C F G\npure a4 | b4 ": "2 bars do not fit 3 chords",
	} {
		if _, err := tune(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func BenchmarkASecondOfMusic(b *testing.B) {
	p, err := Named("stage-5")
	if err != nil {
		b.Fatal(err)
	}
	out := make([]float32, 48000)
	for b.Loop() {
		p.Render(out, 48000, 48000)
	}
}
