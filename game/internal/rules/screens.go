package rules

import (
	"strconv"
	"strings"

	"github.com/dandyscope/dandyscope/game/internal/ui"
)

// An action is what a widget does with the events that reach it.
type action uint8

const (
	ignores      action = iota // lets everything bubble
	leavesOnBack               // a root that the pad can back out of
	erasesOnBack
	movesOn
	opens  // the scene in arg
	starts // the stage in arg
	pauses
	resumes
	types // the letter in arg
	erases
	adjusts // its setting, for events on itself, its arrows or its track
)

// A control is the game's side of a widget.
type control struct {
	action  action
	arg     int32 // for an arrow, its step
	setting *setting
}

// A layout is every widget of the game, indexed by ID.
type layout struct {
	widgets  []ui.Widget
	controls []control
	screens  [Scenes]ui.Screen
	root     ui.ID // of the screen being built
}

var menu = layOut()

// The measures of a menu, in pixels.
const (
	rowHeight   = 16
	rowPitch    = 20
	buttonWidth = 128
)

func layOut() *layout {
	l := &layout{}
	l.add(ui.None, ui.Root, "none", "", ui.Rect{}, control{})
	l.add(ui.None, ui.Root, "blocker", "", ui.Rect{W: Width, H: Height}, control{})

	l.screen(SceneTitle, ignores, func() {
		l.button(l.root, "START", 136, control{action: starts, arg: 1})
		l.button(l.root, "STAGE SELECT", 136+rowPitch, control{action: opens, arg: int32(SceneSelect)})
		l.button(l.root, "OPTIONS", 136+2*rowPitch, control{action: opens, arg: int32(SceneOptions)})
		l.button(l.root, "SCORES", 136+3*rowPitch, control{action: opens, arg: int32(SceneScores)})
	})
	l.screen(SceneSelect, leavesOnBack, func() {
		panel := l.panel(64, 52, 192, 140)
		for n := 1; n <= Stages; n++ {
			label := strconv.Itoa(n) + " " + strings.ToUpper(StageName(n))
			l.add(panel, ui.Button, "stage"+strconv.Itoa(n), label, ui.Rect{X: 76, Y: 38 + 25*n, W: 168, H: 19}, control{action: starts, arg: int32(n)})
		}
		l.button(l.root, "BACK", 208, control{action: movesOn})
	})
	l.screen(SceneOptions, leavesOnBack, func() {
		panel := l.panel(40, 44, 240, 156)
		for i, s := range []*setting{difficultySetting, shipsSetting, autofireSetting, soundSetting, musicSetting} {
			l.row(panel, s, 52+i*rowPitch)
		}
		debug := len(l.widgets)
		l.row(panel, hitboxesSetting, 56+5*rowPitch)
		l.row(panel, invincibleSetting, 56+6*rowPitch)
		for ; debug < len(l.widgets); debug++ {
			l.widgets[debug].Debug = true
		}
		l.button(l.root, "BACK", 208, control{action: movesOn})
	})
	l.screen(SceneScores, leavesOnBack, func() { l.button(l.root, "BACK", 208, control{action: movesOn}) })
	l.screen(ScenePlay, ignores, func() {
		l.add(l.root, ui.Icon, "pause", "II", ui.Rect{X: Width - 18, Y: 2, W: 16, H: 16}, control{action: pauses})
	})
	l.screen(ScenePause, leavesOnBack, func() {
		panel := l.panel(40, 84, 240, 92)
		l.button(panel, "RESUME", 92, control{action: movesOn})
		l.row(panel, soundSetting, 92+rowPitch)
		l.row(panel, musicSetting, 92+2*rowPitch)
		l.button(panel, "QUIT", 92+3*rowPitch, control{action: opens, arg: int32(SceneTitle)})
	})
	l.screen(SceneContinue, ignores, func() {
		l.button(l.root, "CONTINUE", 148, control{action: resumes})
		l.button(l.root, "GIVE UP", 148+rowPitch, control{action: movesOn})
	})
	l.screen(SceneClear, ignores, func() { l.button(l.root, "NEXT", 188, control{action: movesOn}) })
	l.screen(SceneGameOver, ignores, func() { l.button(l.root, "NEXT", 168, control{action: movesOn}) })
	l.screen(SceneEnding, ignores, func() { l.button(l.root, "NEXT", 216, control{action: movesOn}) })
	l.screen(SceneName, erasesOnBack, l.keyboard)
	return l
}

func (l *layout) screen(s Scene, onBack action, fill func()) {
	l.root = ui.None
	l.root = l.add(ui.None, ui.Root, s.String(), "", ui.Rect{W: Width, H: Height}, control{action: onBack})
	fill()
	l.screens[s] = l.widgets[l.root:]
}

func (l *layout) add(parent ui.ID, role ui.Role, name, label string, box ui.Rect, c control) ui.ID {
	if parent != ui.None {
		name = l.widgets[l.root].Name + "." + name
	}
	id := ui.ID(len(l.widgets))
	l.widgets = append(l.widgets, ui.Widget{Rect: box, ID: id, Parent: parent, Name: name, Label: label, Role: role})
	l.controls = append(l.controls, c)
	return id
}

func slug(label string) string { return strings.ReplaceAll(strings.ToLower(label), " ", "-") }

func (l *layout) panel(x, y, w, h int) ui.ID {
	return l.add(l.root, ui.Panel, "panel", "", ui.Rect{X: x, Y: y, W: w, H: h}, control{})
}

func (l *layout) button(parent ui.ID, label string, y int, c control) {
	l.add(parent, ui.Button, slug(label), label, ui.Rect{X: (Width - buttonWidth) / 2, Y: y, W: buttonWidth, H: rowHeight}, c)
}

// row lays out a setting: its label, then its value between two arrows. The
// arrows and the track do nothing themselves; their events bubble to the row.
func (l *layout) row(parent ui.ID, s *setting, y int) {
	role, name := ui.Choice, slug(s.label)
	if s.high == MaxVolume {
		role = ui.Slider
	}
	box := func(x, w int) ui.Rect { return ui.Rect{X: x, Y: y, W: w, H: rowHeight} }
	row := l.add(parent, role, name, s.label, box(48, 224), control{action: adjusts, setting: s})
	l.add(row, ui.Icon, name+".less", "<", box(160, 16), control{arg: -1})
	l.add(row, ui.Icon, name+".more", ">", box(256, 16), control{arg: 1})
	if role == ui.Slider {
		l.add(row, ui.Track, name+".track", "", box(176, 80), control{})
	}
}

func (l *layout) keyboard() {
	const (
		letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
		columns = 9
		pitch   = 24
		x, y    = 54, 100
	)
	panel := l.panel(x-8, y-8, columns*pitch+12, 5*pitch+12)
	for i, letter := range letters {
		box := ui.Rect{X: x + i%columns*pitch, Y: y + i/columns*pitch, W: pitch - 4, H: pitch - 4}
		l.add(panel, ui.Button, "key-"+slug(string(letter)), string(letter), box, control{action: types, arg: letter})
	}
	wide := ui.Rect{X: x, Y: y + 4*pitch, W: 4*pitch - 4, H: pitch - 4}
	l.add(panel, ui.Button, "erase", "ERASE", wide, control{action: erases})
	wide.X += 5 * pitch
	l.add(panel, ui.Button, "done", "DONE", wide, control{action: movesOn})
}

// Screen returns the widgets of the current scene. The caller must not change them.
func (s *Status) Screen() ui.Screen { return menu.screens[s.Scene.known()] }

// Widgets returns every widget of every scene, indexed by ID. The caller must not change them.
func Widgets() []ui.Widget { return menu.widgets }

// Value returns the setting that a Choice or Slider shows, as text and as a
// number. A Track has its Slider's, which runs up to MaxVolume.
func (s *Status) Value(id ui.ID) (string, int32) {
	if menu.widgets[id].Role == ui.Track {
		id = menu.widgets[id].Parent
	}
	setting := menu.controls[id].setting
	if setting == nil {
		return "", 0
	}
	return setting.text(&s.Options), *setting.value(&s.Options)
}
