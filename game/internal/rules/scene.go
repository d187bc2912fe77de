package rules

import "github.com/dandyscope/dandyscope/game/internal/clock"

// A Scene is a screen of the game.
type Scene int32

// The scenes.
const (
	SceneTitle Scene = iota
	SceneSelect
	SceneOptions
	SceneScores
	ScenePlay
	ScenePause
	SceneContinue
	SceneClear
	SceneGameOver
	SceneEnding
	SceneName

	// Scenes is one more than the last Scene.
	Scenes
)

var sceneNames = [Scenes]string{
	"title", "select", "options", "scores", "play", "pause", "continue", "clear", "game-over", "ending", "name",
}

// String returns the scene's name, which also begins the names of its widgets.
func (s Scene) String() string { return sceneNames[s.known()] }

// known keeps a scene read from a damaged trace from indexing past a table.
func (s Scene) known() Scene {
	if s < 0 || s >= Scenes {
		return SceneTitle
	}
	return s
}

// ShowsField reports whether the stage and its objects are drawn under the scene's widgets.
func (s Scene) ShowsField() bool { return s >= ScenePlay && s <= SceneGameOver }

// Timeout returns the ticks of game time after which the scene moves on by itself, or 0 if it never does.
func (s Scene) Timeout() int32 {
	switch s {
	case SceneContinue:
		return 10 * clock.Rate
	case SceneClear, SceneGameOver:
		return 4 * clock.Rate
	case SceneEnding:
		return 20 * clock.Rate
	case SceneName:
		return 60 * clock.Rate
	default:
		return 0
	}
}

// A Handover is how far one scene has got in giving way to the next.
type Handover int32

// The steps of a hand-over.
const (
	Settled   Handover = iota
	FadingOut          // the old scene still shows
	FadingIn           // the new one does
)

// FadeLength is the ticks of game time that each half of a hand-over takes.
const FadeLength = 12

// Darkness returns how far the picture has faded, from 0 to FadeLength for black.
func (s *Status) Darkness() int32 {
	switch s.Handover {
	case FadingOut:
		return s.FadeTicks
	case FadingIn:
		return FadeLength - s.FadeTicks
	default:
		return 0
	}
}

// An Outcome is how the latest game ended.
type Outcome int32

// The outcomes.
const (
	Undecided Outcome = iota
	GameOver
	Ending
)

// String returns the outcome as reports spell it, for a run that stops here.
func (o Outcome) String() string { return [...]string{"stopped", "game-over", "ending"}[o] }

// Over reports whether a game has ended and its last scene has had its time or been dismissed.
func (s *Status) Over() bool {
	return s.Outcome != Undecided && (s.Handover == FadingOut || s.Scene != SceneGameOver && s.Scene != SceneEnding)
}

// handOver starts the fade to another scene, and to the start of a stage unless that is 0.
func (g *Game) handOver(to Scene, stage int32) {
	g.assert(g.Handover == Settled, HandedOverTwice)
	g.NextScene, g.NextStage = to, stage
	g.Handover, g.FadeTicks = FadingOut, 0
	g.Wiring.Leave(&g.UI)
}

func (g *Game) runScene(elapsed int32) {
	g.SceneTicks += elapsed
	if g.Handover == Settled {
		if limit := g.Scene.Timeout(); limit > 0 && g.SceneTicks >= limit {
			g.moveOn()
		}
		return
	}
	if g.FadeTicks += elapsed; g.FadeTicks < FadeLength {
		return
	}
	g.FadeTicks = 0
	if g.Handover == FadingIn {
		g.Handover = Settled
		g.Wiring.Arrive(&g.UI)
		return
	}
	g.Handover = FadingIn
	switch {
	case g.NextStage != 0 && g.Stage == 0:
		g.newGame(g.NextStage)
	case g.NextStage != 0:
		g.startStage(g.NextStage)
	}
	g.enter(g.NextScene)
}

// moveOn leaves a scene by its usual way out.
func (g *Game) moveOn() {
	switch g.Scene {
	case ScenePause:
		g.enter(ScenePlay)
	case SceneContinue:
		g.handOver(SceneGameOver, 0)
	case SceneClear:
		if g.Stage == Stages {
			g.handOver(SceneEnding, 0)
		} else {
			g.handOver(ScenePlay, g.Stage+1)
		}
	case SceneGameOver, SceneEnding:
		if g.rank() > 0 {
			g.handOver(SceneName, 0)
		} else {
			g.handOver(SceneScores, 0)
		}
	case SceneName:
		g.fileScore()
		g.handOver(SceneScores, 0)
	default:
		g.handOver(SceneTitle, 0)
	}
}

// enter shows a scene at once.
func (g *Game) enter(s Scene) {
	g.Scene, g.SceneTicks = s, 0
	g.UI.Focus = g.Screen().FirstFocus()
	g.Journal.log(Event{Type: EventScene, Scene: s})
	if !s.ShowsField() {
		g.Stage = 0
		g.enterPhase(PhaseWaves)
		g.clearField()
	}
	switch s {
	case SceneTitle:
		g.resetTimer()
	case SceneClear:
		g.awardBonuses()
	case SceneGameOver:
		g.Outcome = GameOver
	case SceneEnding:
		g.Outcome = Ending
	case SceneName:
		g.Name = 0
	default:
	}
}

// resume spends a credit. The stage goes on from where the last ship was lost.
func (g *Game) resume() {
	g.Credits--
	g.Lives, g.Bombs = g.Options.Ships, startBombs
	g.Weapon = max(g.Weapon, 3)
	g.handOver(ScenePlay, 0)
}
