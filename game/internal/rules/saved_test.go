package rules

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/dandyscope/dandyscope/game/internal/input"
)

func TestSavedOptionsAndScoresEnterAsTheFirstFramesInput(t *testing.T) {
	want := Saved{
		Options{Difficulty: hard, Ships: 5, Autofire: 1, Sound: MaxVolume, Music: MaxVolume, Hitboxes: 1, Invincible: 1},
		[TableRows]Record{{nameOf("999"), math.MaxInt32}, {nameOf("---"), 1<<16 + 1<<15}, {nameOf("A"), 7}, {nameOf("Z0"), 7}, {nameOf("AAA"), 0}},
	}
	g := New(Setup{Seed: 1, Stage: 2})
	if g.Begin(want.Input()); g.Saved() != want || g.Lives != 5 || g.Scene != ScenePlay {
		t.Errorf("%+v with %d ships", g.Saved(), g.Lives)
	}
	if g.Begin(New(Setup{}).Saved().Input()); g.Saved() != want {
		t.Error("a later frame loaded too")
	}
}

func TestAnyLoadingFrameLeavesAValidGame(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		in := input.Frame{Buttons: loadButtons}
		for i := range in.Pointers {
			in.Pointers[i] = input.Pointer{X: int16(random.Uint32()), Y: int16(random.Uint32()), Down: true}
		}
		g := New(Setup{Seed: 1})
		g.Begin(in)
		again := g.Saved().Input()
		if saved, _ := SavedIn(&again); g.Check() != nil || saved != g.Saved() {
			t.Fatalf("%+v: %v, %+v", in, g.Check(), saved)
		}
	}
}

func TestAnOlderRunAddsItsScoreWithoutUndoingNewerOnes(t *testing.T) {
	before := New(Setup{}).Saved()
	kept, after := before, before
	kept.Options.Music, kept.Table[0] = 0, Record{nameOf("NEW"), 900_000}
	after.Options.Ships, after.Table[4] = 1, Record{nameOf("OLD"), 6_000}
	want := kept
	want.Options.Ships, want.Table[4] = 1, after.Table[4]
	if got := kept.With(before, after); got != want {
		t.Errorf("%+v", got)
	}
}
