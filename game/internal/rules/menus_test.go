package rules_test

import (
	"slices"
	"testing"

	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/ui"
)

func TestPadAndPointerWorkTheSameMenus(t *testing.T) {
	pad, finger := start(t, rules.Setup{}), start(t, rules.Setup{})
	pad.press(input.Down, input.Down, input.Fire, input.Left, input.Down, input.Right, input.Laser,
		input.Down, input.Fire, input.Down, input.Down, input.Start)
	finger.tap("title.options", "options.difficulty.less", "options.ships.more", "options.back",
		"title.stage-select", "select.stage3")
	for _, p := range []*player{pad, finger} {
		if p.wantScene(rules.ScenePlay); p.Stage != 3 || p.Lives != 4 || p.Options.Difficulty != 0 {
			t.Errorf("stage %d with %d ships at difficulty %d, want 3, 4 and 0", p.Stage, p.Lives, p.Options.Difficulty)
		}
	}
}

func TestSliderFollowsADragPastItsEnds(t *testing.T) {
	p := start(t, rules.Setup{})
	p.tap("title.options")
	in := fingers("options.sound.track")
	for _, c := range []struct {
		dx   int16
		want int32
	}{{0, 5}, {16, 7}, {500, rules.MaxVolume}, {-2000, 0}} {
		in.Pointers[0].X += c.dx
		if p.step(in); p.Options.Sound != c.want {
			t.Errorf("at x=%d the volume is %d, want %d", in.Pointers[0].X, p.Options.Sound, c.want)
		}
	}
}

func TestPauseStopsTheFieldAndTheStageTimer(t *testing.T) {
	p := start(t, rules.Setup{Stage: 2})
	p.hold(0, 100)
	before := p.World
	p.hold(input.Start, 200)
	p.wantScene(rules.ScenePause)
	if !slices.Equal(p.Actors(), before.Actors()) || p.StageTicks != before.StageTicks {
		t.Error("the game went on while paused")
	}
	p.hold(0, 1)
	p.press(input.Start)
	p.wantScene(rules.ScenePlay)
	p.tap("play.pause", "pause.quit")
	p.wantScene(rules.SceneTitle)
}

func TestLastShipLeadsThroughContinueToTheScoreTable(t *testing.T) {
	p := start(t, rules.Setup{Stage: 1})
	p.Score = 160_000
	loseAll := func() {
		p.Lives = 1
		p.hit()
		p.hold(0, 100)
		p.wantScene(rules.SceneContinue)
	}
	loseAll()
	if p.tap("continue.continue"); p.Credits != 2 || p.Lives != 3 || !p.Ship.Alive() {
		t.Fatalf("after a continue: %d credits, %d ships", p.Credits, p.Lives)
	}
	loseAll()
	p.hold(0, int(rules.SceneContinue.Timeout())+rules.FadeLength)
	if p.wantScene(rules.SceneGameOver); p.Outcome != rules.GameOver || p.Over() {
		t.Errorf("the outcome is %s, and over is %t while its scene shows", p.Outcome, p.Over())
	}
	p.tap("game-over.next", "name.key-c", "name.key-x", "name.erase", "name.key-e", "name.key-l", "name.key-z", "name.done")
	p.wantScene(rules.SceneScores)
	var names []string
	for _, r := range p.Table {
		names = append(names, r.Name.String())
	}
	if want := []string{"PPE", "SPE", "CEL", "DMA", "EIB"}; !slices.Equal(names, want) || p.Rank != 3 || !p.Over() {
		t.Errorf("the table is %q with rank %d, want %q and 3", names, p.Rank, want)
	}
}

func TestEveryWidgetCanBeReached(t *testing.T) {
	for scene := range rules.Scenes {
		screen := (&rules.Status{Scene: scene}).Screen()
		touchable := map[ui.ID]bool{}
		for i := range rules.Width * rules.Height / 4 {
			touchable[screen.Hit(2*i%rules.Width, 2*i/rules.Width*2)] = true
		}
		focusable := []ui.ID{screen.FirstFocus()}
		for i := 0; i < len(focusable); i++ {
			for _, d := range [][2]int{{0, 1}, {0, -1}, {1, 0}, {-1, 0}} {
				if id := screen.Neighbour(&rules.Widgets()[focusable[i]], d[0], d[1]); !slices.Contains(focusable, id) {
					focusable = append(focusable, id)
				}
			}
		}
		for _, w := range screen {
			if !touchable[w.ID] || w.Role.Focusable() && !slices.Contains(focusable, w.ID) {
				t.Errorf("a pointer or the pad cannot reach %s", w.Name)
			}
			if widget(w.Name).ID != w.ID {
				t.Errorf("two widgets are named %s", w.Name)
			}
		}
	}
}
