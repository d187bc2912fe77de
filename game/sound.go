package game

import (
	"math"
	"strconv"

	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/sound"
)

// Audio is what is to be heard after a frame. [Synthesise] turns its names into samples.
type Audio struct {
	Effects []string // that the frame started
	Music   string   // the tune that is on, or ""

	EffectVolume, MusicVolume float64 // from 0 to 1, as the game's options have them
}

var soundNames = rules.SoundNames()

// Audio returns what is to be heard after the last frame. Sound is no part of the state.
func (s *Session) Audio() Audio {
	w := s.run.World()
	a := Audio{Music: tune(&w.Status), EffectVolume: loudness(w.Options.Sound), MusicVolume: loudness(w.Options.Music)}
	for i, name := range soundNames {
		if s.run.Journal().Sounds&(1<<i) != 0 {
			a.Effects = append(a.Effects, name)
		}
	}
	if w.Scene == rules.ScenePause {
		a.MusicVolume /= 4
	}
	return a
}

// loudness makes the steps of a volume setting sound about equal.
func loudness(setting int32) float64 { return math.Pow(float64(setting)/rules.MaxVolume, 1.5) }

func tune(s *rules.Status) string {
	switch s.Scene {
	case rules.ScenePlay, rules.ScenePause:
		switch s.Phase {
		case rules.PhaseWaves:
			return "stage-" + strconv.Itoa(int(s.Stage))
		case rules.PhaseBoss:
			return "boss"
		default:
			return ""
		}
	case rules.SceneContinue:
		return ""
	case rules.SceneClear:
		return "clear"
	case rules.SceneGameOver:
		return "game-over"
	case rules.SceneEnding:
		return "ending"
	default:
		return "title"
	}
}

// Synthesise writes mono samples of an effect or tune to out, from sample number
// first on, at rate samples a second. It returns how many there were, which is
// less than len(out) only at the end of a sound that does not repeat.
func Synthesise(out []float32, name string, first int, rate float64) (int, error) {
	piece, err := sound.Named(name)
	if err != nil {
		return 0, err
	}
	n := int(max(0, min(float64(len(out)), math.Ceil(piece.Seconds()*rate)-float64(first))))
	piece.Render(out[:n], first, rate)
	return n, nil
}
