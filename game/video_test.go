package game_test

import (
	"testing"

	"github.com/dandyscope/dandyscope/game"
)

func TestDrawingChangesNoStateUnderAnyFault(t *testing.T) {
	for _, f := range game.Faults() {
		plain := f.Example
		plain.Frames = 130
		drawn := plain
		drawn.Width, drawn.Height = 64, 48
		want, err := game.Run(t.Context(), plain, game.Options{})
		if got, errDrawn := game.Run(t.Context(), drawn, game.Options{}); err != nil || errDrawn != nil || got != want {
			t.Errorf("%s: %+v, %v with video, and %+v, %v without", f.Name, got, errDrawn, want, err)
		}
	}
}
