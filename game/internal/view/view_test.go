package view_test

import (
	"bytes"
	"hash/crc32"
	"image"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/cerium/raster"
	"github.com/dandyscope/dandyscope/cerium/render"
	"github.com/dandyscope/dandyscope/cerium/scene"
	"github.com/dandyscope/dandyscope/game/internal/bot"
	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/super"
	"github.com/dandyscope/dandyscope/game/internal/view"
)

// samples returns worlds from the bot's play-through: some of each stage's waves
// and boss, and one of every scene.
var samples = sync.OnceValue(func() (worlds []*rules.World) {
	every := int32(1100)
	if os.Getenv("DANDY_LONG") != "" {
		every = 37
	}
	g, pilot := rules.New(rules.Setup{Seed: 1}), bot.New(1)
	var driver super.Driver
	for !g.Over() {
		driver.Step(g, pilot.Next(&g.World))
		if g.Scene == rules.ScenePlay && (g.StageFrames%every == 30 || g.Phase == rules.PhaseBoss && g.PhaseTicks == 200) {
			worlds = append(worlds, new(g.World))
		}
	}
	for s := range rules.Scenes {
		w := *worlds[len(worlds)/2]
		w.Scene = s
		w.UI.Focus = w.Screen().FirstFocus()
		worlds = append(worlds, &w)
	}
	return worlds
})

type renderer interface {
	Draw(*scene.Scene) (*image.RGBA, error)
}

func reference(tb testing.TB, width, height int) renderer {
	tb.Helper()
	r, err := raster.New(width, height)
	if err != nil {
		tb.Fatal(err)
	}
	return r
}

func tasks(tb testing.TB, config cerium.Config, width, height int) renderer {
	tb.Helper()
	m, err := cerium.New(config)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(m.Close)
	r, err := render.New(m, width, height)
	if err != nil {
		tb.Fatal(err)
	}
	return r
}

func pixels(tb testing.TB, r renderer, s *scene.Scene) []byte {
	tb.Helper()
	frame, err := r.Draw(s)
	if err != nil {
		tb.Fatal(err)
	}
	return frame.Pix
}

func TestTasksAndTheReferenceDrawEveryStageAlike(t *testing.T) {
	configs := []cerium.Config{{Threads: 2}}
	for spes := range 9 {
		configs = append(configs, cerium.Config{SPEs: spes, Schedule: cerium.Schedule{Seed: uint64(spes & 1)}})
	}
	var v view.View
	for _, c := range []struct {
		width, height int
		configs       []cerium.Config
	}{{320, 240, configs}, {1200, 800, []cerium.Config{{SPEs: 6}}}} {
		plain := reference(t, c.width, c.height)
		var others []renderer
		for _, config := range c.configs {
			others = append(others, tasks(t, config, c.width, c.height))
		}
		stages := map[int32]bool{}
		for _, w := range samples() {
			s := v.Build(w)
			want := pixels(t, plain, s)
			for i, other := range others {
				if !bytes.Equal(pixels(t, other, s), want) {
					t.Fatalf("stage %d, frame %d, scene %v differs at %d×%d with %+v", w.Stage, w.StageFrames, w.Scene, c.width, c.height, c.configs[i])
				}
			}
			stages[w.Stage] = true
		}
		if len(stages) != rules.Stages {
			t.Errorf("only these stages were sampled: %v", stages)
		}
	}
}

func TestAPictureDependsOnItsWorldAloneAndLeavesItAsItWas(t *testing.T) {
	r := reference(t, 320, 240)
	var used view.View
	for _, w := range slices.Backward(samples()) {
		before := *w
		got := bytes.Clone(pixels(t, r, used.Build(w)))
		if *w != before {
			t.Fatalf("drawing frame %d changed the world", w.Frames)
		}
		if !bytes.Equal(got, pixels(t, r, new(view.View).Build(w))) {
			t.Fatalf("frame %d, scene %v depends on what was drawn before", w.Frames, w.Scene)
		}
	}
}

func TestBuildingAllocatesNothingOnceWarm(t *testing.T) {
	var v view.View
	if n := testing.AllocsPerRun(2, func() {
		for _, w := range samples() {
			v.Build(w)
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// parade returns a world with one of every kind, which owes nothing to how the
// game is tuned.
func parade(stage int32, s rules.Scene) *rules.World {
	w := &rules.World{Status: rules.Status{Stage: stage, Scene: s, StageFrames: 333, StageTicks: 333, SceneTicks: 200, Shield: 1}}
	for kind := rules.Ship; kind < rules.Kinds; kind++ {
		i := int32(kind)
		w.Add(rules.Object{ID: rules.MakeID(kind, i), X: float32(i%11*86) / 3, Y: float32(i/11*100) / 3, W: 24, H: 24, HP: 1, State: 1, Timer: 5, Angle: 47 * i})
	}
	return w
}

func TestPicturesAreTheSameOnEveryPlatform(t *testing.T) {
	r, sum := reference(t, 400, 300), crc32.NewIEEE()
	var v view.View
	for stage := int32(1); stage <= rules.Stages; stage++ {
		sum.Write(pixels(t, r, v.Build(parade(stage, rules.ScenePlay))))
	}
	sum.Write(pixels(t, r, v.Build(parade(0, rules.SceneTitle))))
	if got, want := sum.Sum32(), uint32(0x7c557db7); got != want {
		t.Errorf("the pictures sum to %#x, want %#x; a change to the art or the menus needs a new sum", got, want)
	}
}

func TestWhatThePlayerMustKnowIsShown(t *testing.T) {
	r := reference(t, 320, 240)
	var v view.View
	world := func() *rules.World {
		return &rules.World{Status: rules.Status{Stage: 2, Scene: rules.ScenePlay, StageFrames: 500, StageTicks: 500, Lives: 1}}
	}
	plain := bytes.Clone(pixels(t, r, v.Build(world())))
	changes := map[string]func(*rules.World){
		"score": func(w *rules.World) { w.Score++ }, "lives": func(w *rules.World) { w.Lives++ },
		"bombs": func(w *rules.World) { w.Bombs++ }, "weapon": func(w *rules.World) { w.Weapon++ },
		"energy": func(w *rules.World) { w.Energy++ }, "game time": func(w *rules.World) { w.StageTicks++ },
		"warning": func(w *rules.World) { w.Phase, w.PhaseTicks = rules.PhaseWarning, 30 },
		"pointer": func(w *rules.World) { w.Input.Pointers[7] = input.Pointer{X: 99, Y: 99, Down: true} },
	}
	for kind := rules.Ship; kind < rules.Wreck; kind++ {
		changes[kind.String()] = func(w *rules.World) {
			w.Add(rules.Object{ID: rules.MakeID(kind, 0), X: 99, Y: 99, HP: 1, State: 1, Timer: 3})
		}
	}
	for name, change := range changes {
		w := world()
		change(w)
		if bytes.Equal(pixels(t, r, v.Build(w)), plain) {
			t.Errorf("%s does not show", name)
		}
	}
}

// The viewer draws whatever a trace claims.
func TestAnyWorldCanBeDrawn(t *testing.T) {
	r, random := reference(t, 40, 30), rand.New(rand.NewPCG(7, 7))
	scramble := func(words []uint32) {
		for i := range words {
			words[i] = [...]uint32{words[i], random.Uint32(), uint32(random.IntN(8)), 1 << 31, 1<<31 - 1, 1<<32 - 1}[random.IntN(6)]
		}
	}
	var v view.View
	for i := range 1500 {
		w := parade(int32(i%6), 0)
		scramble(w.Words()[:])
		for j := range w.Actors() {
			scramble(w.ActorTable[j].Words()[:])
		}
		w.Scene, w.Frames = rules.Scene(random.IntN(int(rules.Scenes))), int64(random.Uint64())
		s := v.Build(w)
		if len(s.Faces()) > 2000 {
			t.Fatalf("world %d has %d faces", i, len(s.Faces()))
		}
		pixels(t, r, s)
	}
}
