package game

import (
	"testing"

	"github.com/dandyscope/dandyscope/game/internal/rules"
)

func TestEverySoundAndTuneThatTheGameAsksForExists(t *testing.T) {
	names := rules.SoundNames()
	for scene := range rules.Scenes {
		for phase := range rules.PhaseVictory + 1 {
			for stage := range int32(rules.Stages) {
				if name := tune(&rules.Status{Scene: scene, Phase: phase, Stage: stage + 1}); name != "" {
					names = append(names, name)
				}
			}
		}
	}
	for _, name := range names {
		if n, err := Synthesise(make([]float32, 100), name, 0, 8000); n != 100 || err != nil {
			t.Errorf("%s: %d samples, %v", name, n, err)
		}
	}
}

func TestAnEffectEndsAndATuneRepeats(t *testing.T) {
	const rate, later = 8000, 8000 * 3600
	effect, _ := Synthesise(make([]float32, 100), "shot", later, rate)
	music, _ := Synthesise(make([]float32, 100), "title", later, rate)
	if effect != 0 || music != 100 {
		t.Errorf("after an hour: %d samples of an effect and %d of a tune", effect, music)
	}
}
