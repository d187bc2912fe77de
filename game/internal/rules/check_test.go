package rules_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/dandyscope/dandyscope/game/internal/bot"
	"github.com/dandyscope/dandyscope/game/internal/clock"
	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/super"
	"github.com/dandyscope/dandyscope/game/internal/ui"
)

type neverBlocks struct{ ui.Standard }

func (neverBlocks) Leave(*ui.State) {}

type neverUnblocks struct{ ui.Standard }

func (neverUnblocks) Arrive(*ui.State) {}

type deliversToTheDead struct{ ui.Standard }

func (deliversToTheDead) Deliver(host ui.Host, e ui.Event) { ui.Bubble(host, e) }

// mash plays wild input and returns the first failure. It plays on after that, as a page does.
func mash(g *rules.Game, seed uint64, frames int) (first error) {
	r := rand.New(rand.NewPCG(seed, 0))
	var in input.Frame
	var d super.Driver
	for range frames {
		if r.IntN(8) == 0 {
			in.Buttons = input.Buttons(r.Uint32() & r.Uint32())
		}
		p := &in.Pointers[r.IntN(input.MaxPointers)]
		*p = input.Pointer{X: p.X, Y: p.Y, Down: r.IntN(2) == 0}
		if r.IntN(2) == 0 {
			p.X, p.Y = int16(r.IntN(rules.Width+20)-10), int16(r.IntN(rules.Height+20)-10)
		}
		if d.Step(g, in); first == nil {
			first = errors.Join(g.Check(), g.SoftLock())
		}
	}
	return first
}

func invariant(err error) string {
	if v, ok := errors.AsType[*rules.Violation](err); ok {
		return v.Invariant
	}
	return ""
}

func TestWildInputBreaksNothing(t *testing.T) {
	for seed := range uint64(24) {
		setup := rules.Setup{Seed: uint32(seed), Stage: int(seed % 6), Clock: clock.New(clock.Kind(seed%8), 5*time.Hour)}
		if err := mash(rules.New(setup), seed, 10_000); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestWrongWiringIsCaughtAndNeverPanics(t *testing.T) {
	for _, c := range []struct {
		wiring ui.Wiring
		caught func(error) bool
	}{
		{neverBlocks{}, func(err error) bool { return invariant(err) == "one-handover" }},
		{deliversToTheDead{}, func(err error) bool { return invariant(err) == "live-target" }},
		{neverUnblocks{}, func(err error) bool { return errors.Is(err, rules.ErrInputBlocked) }},
	} {
		for seed := range uint64(6) {
			g := rules.New(rules.Setup{Stage: int(seed)})
			g.Wiring = c.wiring
			if err := mash(g, seed, 20_000); !c.caught(err) {
				t.Errorf("%T, seed %d: %v", c.wiring, seed, err)
			}
		}
	}
}

func TestCheckNamesWhatIsBroken(t *testing.T) {
	for want, damage := range map[string]func(*player){
		"counter-range":       func(p *player) { p.Bombs = -1 },
		"stage-matches-scene": func(p *player) { p.Stage = 0 },
		"ship-has-life":       func(p *player) { p.Lives = 0 },
		"focus-on-screen":     func(p *player) { p.UI.Focus = widget("title.start").ID },
		"boss-present":        func(p *player) { p.Phase = rules.PhaseBoss },
		"table-sorted":        func(p *player) { p.Table[0].Score = 0 },
		"hp-range":            func(p *player) { p.put(rules.Gull, 0, -50).HP = 2 },
		"near-field":          func(p *player) { p.put(rules.Gull, float32(math.NaN()), 0) },
		"creation-order":      func(p *player) { p.Add(*p.put(rules.Gull, 0, -50)) },
	} {
		p := start(t, rules.Setup{Stage: 1})
		if damage(p); invariant(p.Check()) != want {
			t.Errorf("got %v, want %s", p.Check(), want)
		}
	}
}

// playStage lets the bot clear a stage on some clock, and returns each frame's hash.
func playStage(t *testing.T, c clock.Clock) (*player, []uint64) {
	p, b := start(t, rules.Setup{Seed: 1, Stage: 1, Clock: c}), bot.New(1)
	var hashes []uint64
	for p.Scene == rules.ScenePlay {
		p.step(b.Next(&p.World))
		hashes = append(hashes, p.Hash())
	}
	p.wantScene(rules.SceneClear)
	return p, hashes
}

func TestSoundClocksPlayAlikeAtAnyUptime(t *testing.T) {
	_, want := playStage(t, clock.Clock{})
	for _, kind := range []clock.Kind{clock.Ticks, clock.Float32Reset, clock.Float64, clock.Timestamp} {
		if _, got := playStage(t, clock.New(kind, 200*time.Hour)); got[len(got)-1] != want[len(want)-1] {
			t.Errorf("%s plays differently after 200 hours", kind)
		}
	}
}

func TestFastClockHurriesTheWavesAndTakesFromTheBonus(t *testing.T) {
	fresh, _ := playStage(t, clock.New(clock.Float32, 0))
	tired, _ := playStage(t, clock.New(clock.Float32, 5*time.Hour))
	if fresh.StageTicks != fresh.StageFrames {
		t.Errorf("a fresh clock counts %d ticks in %d frames", fresh.StageTicks, fresh.StageFrames)
	}
	// From 16384 s the clock takes 6827 steps where it should take 7200.
	if want := tired.StageFrames * 7200 / 6827; tired.StageTicks < want-1 || tired.StageTicks > want+1 {
		t.Errorf("after five hours it counts %d ticks in %d frames, want %d", tired.StageTicks, tired.StageFrames, want)
	}
	if tired.StageFrames >= fresh.StageFrames || tired.TimeBonus >= fresh.TimeBonus {
		t.Errorf("the stage takes %d frames for a bonus of %d, against %d and %d when fresh: want it shorter yet worth less",
			tired.StageFrames, tired.TimeBonus, fresh.StageFrames, fresh.TimeBonus)
	}
}

func TestFrozenClockLocksTheGame(t *testing.T) {
	p := start(t, rules.Setup{Clock: clock.New(clock.Float32, 200*time.Hour)})
	if p.hold(0, 300); p.SoftLock() != nil {
		t.Errorf("the title waits on no clock, yet: %v", p.SoftLock())
	}
	p.press(input.Start)
	if !errors.Is(p.SoftLock(), rules.ErrClockStopped) {
		t.Fatalf("got %v, want a stopped clock", p.SoftLock())
	}
	idle := start(t, rules.Setup{})
	idle.World = p.World
	idle.hold(0, 600)
	for range 300 {
		p.hold(input.AllButtons, 1)
		p.hold(0, 1)
	}
	if p.Hash() != idle.Hash() {
		t.Error("input still has an effect")
	}
}
