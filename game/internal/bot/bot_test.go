package bot_test

import (
	"os"
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/game/internal/bot"
	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/super"
)

// patience is about twice a play-through.
const patience = 45_000

// playThrough runs the bot from the title, calling each after every frame.
func playThrough(tb testing.TB, seed uint32, each func(*rules.Game)) *rules.Game {
	tb.Helper()
	g, b := rules.New(rules.Setup{Seed: seed}), bot.New(seed)
	var d super.Driver
	for !g.Over() && g.Frames < patience {
		d.Step(g, b.Next(&g.World))
		each(g)
	}
	if g.Outcome != rules.Ending {
		tb.Errorf("seed %d: %s in stage %d after %d frames", seed, g.Outcome, g.Stage, g.Frames)
	}
	return g
}

func TestBotReachesTheEndingDifferentlyForEachSeed(t *testing.T) {
	seeds := uint32(8)
	if os.Getenv("DANDY_LONG") != "" {
		seeds = 200
	}
	endings := map[uint64]bool{}
	for seed := uint32(1); seed <= seeds; seed++ {
		g := playThrough(t, seed, func(g *rules.Game) {
			if err := g.Check(); err != nil || g.SoftLock() != nil {
				t.Fatalf("seed %d, frame %d: %v, %v", seed, g.Frames-1, err, g.SoftLock())
			}
			if g.Input != (input.Frame{Buttons: g.Input.Buttons}) {
				t.Fatal("the bot used a pointer")
			}
		})
		if g.Frames < 15_000 || g.Options != rules.New(rules.Setup{}).Options {
			t.Errorf("seed %d took %d frames with options %+v", seed, g.Frames, g.Options)
		}
		endings[g.Hash()] = true
	}
	if len(endings) != int(seeds) {
		t.Errorf("%d seeds gave %d different games", seeds, len(endings))
	}
}

func TestPlayThroughMeetsTheWholeCast(t *testing.T) {
	reached, busyFrames := map[rules.Feature]bool{}, 0
	g := playThrough(t, 1, func(g *rules.Game) {
		for _, f := range g.Journal.Reached {
			reached[f] = true
		}
		if g.ActorCount+g.ShotCount >= 200 {
			busyFrames++
		}
		if g.ActorCount == rules.MaxActors || g.ShotCount == rules.MaxShots {
			t.Fatalf("frame %d has no room for another object", g.Frames-1)
		}
	})
	for kind := rules.Ship + 1; kind < rules.Kinds; kind++ {
		if g.Created[kind] == 0 && kind != rules.Nova {
			t.Errorf("no %s appeared", kind)
		}
	}
	for f, name := range rules.Features() {
		if group, _, _ := strings.Cut(name, "/"); !reached[rules.Feature(f)] && (group == "stage" || group == "boss" || group == "weapon") {
			t.Errorf("%s was not reached", name)
		}
	}
	if busyFrames < 120 {
		t.Errorf("only %d frames had 200 objects or more", busyFrames)
	}
}

func TestCopiesPlayOnAlike(t *testing.T) {
	g, b := rules.New(rules.Setup{Seed: 3, Stage: 2}), bot.New(3)
	play := func(g *rules.Game, b *bot.Bot) uint64 {
		d := new(super.Driver)
		for range 1700 {
			d.Step(g, b.Next(&g.World))
		}
		return g.Hash()
	}
	play(g, &b)
	other, otherBot := rules.New(rules.Setup{}), b
	other.World = g.World
	if play(g, &b) != play(other, &otherBot) {
		t.Error("some state lives outside the world and the bot")
	}
}

func TestBotFindsItsWayBackToPlay(t *testing.T) {
	var d super.Driver
	for scene := range rules.Scenes {
		for _, w := range (&rules.Status{Scene: scene}).Screen() {
			if !w.Role.Focusable() {
				continue
			}
			g, b := rules.New(rules.Setup{}), bot.New(1)
			if scene.ShowsField() {
				g = rules.New(rules.Setup{Stage: 1})
			}
			g.Scene, g.UI.Focus = scene, w.ID
			for g.Scene != rules.ScenePlay && g.Frames < 2000 {
				d.Step(g, b.Next(&g.World))
			}
			if g.Scene != rules.ScenePlay {
				t.Errorf("from %s it is stuck in scene %s", w.Name, g.Scene)
			}
		}
	}
}

func TestFrameAllocatesNothing(t *testing.T) {
	g, b := rules.New(rules.Setup{Seed: 1, Stage: 5}), bot.New(1)
	d, start := new(super.Driver), g.World
	// AllocsPerRun plays once to warm the journal before it counts.
	if n := testing.AllocsPerRun(1, func() {
		g.World, b = start, bot.New(1)
		for range 5000 {
			d.Step(g, b.Next(&g.World))
			g.Hash()
			_ = g.Check()
		}
	}); n != 0 {
		t.Errorf("a stage makes %g allocations", n)
	}
}

func BenchmarkPlayThrough(b *testing.B) {
	var frames int64
	for b.Loop() {
		frames += playThrough(b, 1, func(*rules.Game) {}).Frames
	}
	b.ReportMetric(float64(frames)/b.Elapsed().Seconds(), "frames/s")
}
