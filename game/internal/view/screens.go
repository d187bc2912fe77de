package view

import (
	"github.com/dandyscope/dandyscope/cerium/scene"
	"github.com/dandyscope/dandyscope/game/internal/art"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/ui"
)

// tick drives the animation of menus, which goes on when the game's does not.
func (v *View) tick() int { return int(v.world.Frames & (1<<24 - 1)) }

// screen draws what belongs to the current scene, and then its widgets.
func (v *View) screen() {
	w := v.world
	if w.Scene.ShowsField() && w.Scene != rules.ScenePlay {
		v.cover(flat(art.Ink, 120))
	}
	switch w.Scene {
	case rules.SceneTitle:
		v.title()
	case rules.SceneSelect:
		v.stageSelect()
	case rules.SceneOptions:
		v.space()
		v.heading(18, "OPTIONS")
	case rules.SceneScores:
		v.scores()
	case rules.ScenePause:
		v.heading(58, "PAUSED")
	case rules.SceneContinue:
		v.countdown()
	case rules.SceneClear:
		v.stageClear()
	case rules.SceneGameOver:
		v.write(scene.Root, art.AlarmHeading, centreX, 84, middle, words("GAME OVER"))
		v.write(scene.Root, art.Dim, centreX, 116, middle, words("FINAL SCORE"))
		v.write(scene.Root, art.Heading, centreX, 128, middle, line{}.number(int(w.Score), 1))
	case rules.SceneEnding:
		v.ending()
	case rules.SceneName:
		v.nameEntry()
	default:
	}
	v.widgets()
}

func (v *View) heading(y int, text string) {
	v.write(scene.Root, art.Heading, centreX, y, middle, words(text))
}

// space is the backdrop of menus outside a game.
func (v *View) space() {
	v.ground(scene.Root, textured(art.Nebula, 0, 0), v.tick()*2)
	v.stars(scene.Root, v.tick())
}

// flier draws the ship under power outside a game.
func (v *View) flier(x, y, degrees, percent int) {
	n := v.scene.Add(scene.Root, scene.Place(float32(x), float32(y), ratio(degrees, 360), ratio(percent, 100)))
	for _, side := range [...]int{-4, 4} {
		v.put(n, glowing(art.Halo, art.Cold, 140), side, 18)
		v.put(n, textured(art.Exhaust, v.tick()/2, 0), side, 17)
	}
	v.put(n, textured(art.Of(rules.Ship), 0, 1), 0, 0)
}

func (v *View) title() {
	t := v.tick()
	v.space()
	v.put(scene.Root, textured(art.Planet, 0, 1), 288, 200)
	v.flier(48, 176+sine(t, 150, 5), 0, 200)
	v.put(scene.Root, textured(art.Logo, 0, 0), centreX, 62)
	if shine := t % 200; shine < 32 {
		v.putTurned(scene.Root, glowing(art.Twinkle, 0, 0), 58+t/200%5*44, 38, shine*3, sine(shine, 64, 200))
	}
	v.write(scene.Root, art.Cool, centreX, 101, middle, words("ONE GAME, TWO ENGINES"))
	v.write(scene.Root, art.Dim, centreX-3, 6, right, words("BEST"))
	v.write(scene.Root, art.Plain, centreX+3, 6, left, line{}.number(int(v.world.Table[0].Score), 7))
}

// stageSelect shows the stage under the cursor behind its list.
func (v *View) stageSelect() {
	stage, buttons := 0, 0
	for _, widget := range v.world.Screen() {
		if widget.Role == ui.Button {
			if buttons++; widget.ID == v.world.UI.Focus {
				stage = buttons
			}
		}
	}
	if stage >= 1 && stage <= rules.Stages {
		v.backdrop(scene.Root, stage, v.tick())
	} else {
		v.space()
	}
	v.heading(24, "STAGE SELECT")
}

func (l line) name(n rules.Name) line {
	for shift := 8 * (rules.NameLength - 1); shift >= 0; shift -= 8 {
		if char := byte(n >> shift); char != 0 && l.n < len(l.bytes) {
			l.bytes[l.n] = char
			l.n++
		}
	}
	return l
}

func (v *View) scores() {
	v.space()
	v.heading(20, "BEST PILOTS")
	v.panel(ui.Rect{X: 44, Y: 48, W: 232, H: 148})
	for i, record := range v.world.Table {
		y, font, small := 59+i*28, art.CoolHeading, art.Dim
		if i+1 == int(v.world.Rank) {
			v.plate(ui.Rect{X: 50, Y: y - 5, W: 220, H: 25}, true, false)
			font, small = art.Heading, art.Bright
		}
		v.write(scene.Root, small, 60, y+4, left, line{}.number(i+1, 1).text([...]string{"ST", "ND", "RD", "TH"}[min(i, 3)]))
		v.write(scene.Root, font, 92, y, left, line{}.name(record.Name))
		v.write(scene.Root, font, 262, y, right, line{}.number(int(record.Score), 1))
	}
}

func (v *View) countdown() {
	w := v.world
	v.heading(56, "CONTINUE?")
	seconds := clamp(int(w.Scene.Timeout()-w.SceneTicks-1)/60, 0, 9)
	v.write(v.scene.Add(scene.Root, scene.Place(centreX, 100, 0, 2)), art.AlarmHeading, 0, -7, middle, line{}.number(seconds, 1))
	v.write(scene.Root, art.Plain, centreX, 134, middle, words("CREDITS ").number(int(w.Credits), 1))
}

func (v *View) stageClear() {
	w := v.world
	v.write(scene.Root, art.Heading, centreX, 48, middle, words("STAGE ").number(int(w.Stage), 1).text(" CLEAR"))
	v.panel(ui.Rect{X: 68, Y: 76, W: 184, H: 100})
	// The bonuses count up into the score, which already holds them.
	counted := func(bonus int32, from int) int { return ramp(int(w.SceneTicks), from, from+30, int(bonus)) }
	forTime, forCare := counted(w.TimeBonus, 20), counted(w.CleanBonus, 55)
	row := func(y int, label string, font *art.Font, value line) {
		v.write(scene.Root, art.Dim, 82, y, left, words(label))
		v.write(scene.Root, font, 238, y, right, value)
	}
	row(88, "GAME TIME", art.Plain, line{}.time(int(w.StageTicks)))
	row(101, "TRUE TIME", art.Plain, line{}.time(int(w.StageFrames)))
	row(119, "TIME BONUS", art.Cool, line{}.number(forTime, 1))
	row(132, "NO SHIP LOST", art.Cool, line{}.number(forCare, 1))
	v.fill(scene.Root, flat(art.Slate, 0), 82, 148, 156, 1)
	row(157, "SCORE", art.Bright, line{}.number(int(w.Score-w.TimeBonus-w.CleanBonus)+forTime+forCare, 1))
}

func (v *View) nameEntry() {
	w := v.world
	v.space()
	v.heading(14, "A NEW RECORD")
	v.write(scene.Root, art.Cool, centreX, 37, middle, line{}.number(int(w.Score), 1).text(" POINTS. YOUR NAME?"))
	typed := line{}.name(w.Name)
	for i := range rules.NameLength {
		x := centreX + (i-1)*28
		v.plate(ui.Rect{X: x - 12, Y: 54, W: 24, H: 28}, i == typed.n && v.tick()/20&1 == 0, false)
		if i < typed.n {
			letter := line{n: 1}
			letter.bytes[0] = typed.bytes[i]
			v.write(scene.Root, art.Heading, x, 61, middle, letter)
		}
	}
}

var epilogue = [...]string{
	"THE CORE FALLS SILENT.",
	"EIGHT SPES FINISH THEIR LAST TASKS,",
	"IN ORDER, AND EVERY FRAME AGREES.",
	"",
	"DANDY TURNS FOR HOME.",
}

func (v *View) ending() {
	age := max(int(v.world.SceneTicks), 0)
	v.space()
	v.put(scene.Root, textured(art.Planet, 0, 1), 236, 156)
	flown := ramp(age, 0, 900, whole)
	v.flier(40+flown*170/whole, 200-flown*54/whole+sine(age, 120, 3), 72, 200-flown*170/whole)
	v.heading(16, "CONGRATULATIONS")
	typed := age / 2
	for i, text := range epilogue {
		x := centreX - len(text)*art.Plain.Advance/2
		v.write(scene.Root, art.Plain, x, 44+i*11, left, words(text[:clamp(typed, 0, len(text))]))
		typed -= len(text) + 8
	}
	if typed > 0 {
		v.write(scene.Root, art.Dim, 24, 116, left, words("FINAL SCORE"))
		v.write(scene.Root, art.CoolHeading, 24, 127, left, line{}.number(int(v.world.Score), 1))
	}
}
