package capture

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/dandyscope/dandyscope/game/internal/input"
)

func randomFrames(rng *rand.Rand, n int) []input.Frame {
	frames := make([]input.Frame, n)
	var now input.Frame
	for i := range frames {
		switch rng.IntN(5) {
		case 0:
			now.Buttons = input.Buttons(rng.Uint32())
		case 1:
			now.Pointers[rng.IntN(input.MaxPointers)] = input.Pointer{X: int16(rng.Uint32()), Y: int16(rng.Uint32()), Down: rng.IntN(2) == 0}
		}
		frames[i] = now
	}
	return frames
}

func TestACaptureComesBackAsWritten(t *testing.T) {
	want := &Capture{Rules: 1, Seed: 7, Stage: 3, Frames: randomFrames(rand.New(rand.NewPCG(1, 2)), 100)}
	if got, err := Decode(want.Encode()); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("error %v, capture %+v", err, got)
	}
}

func TestBranchesOfAHistoryKeepTheirOwnFutures(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	histories, wants := []History{{}}, [][]input.Frame{nil}
	for range 200 {
		i := rng.IntN(len(histories))
		histories, wants = append(histories, histories[i].Branch()), append(wants, slices.Clone(wants[i]))
		for _, in := range randomFrames(rng, rng.IntN(10)) {
			histories[i].Add(in)
			wants[i] = append(wants[i], in)
		}
	}
	for i := range histories {
		if !slices.Equal(histories[i].Frames(), wants[i]) {
			t.Fatalf("branch %d holds other input than it was given", i)
		}
	}
}
