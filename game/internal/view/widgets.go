package view

import (
	"github.com/dandyscope/dandyscope/cerium/scene"
	"github.com/dandyscope/dandyscope/game/internal/art"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/ui"
)

// widgets draws the current screen's widgets by their roles.
func (v *View) widgets() {
	w := v.world
	screen := w.Screen()
	for i := range screen {
		widget := &screen[i]
		focused, held := w.UI.Focus == widget.ID, w.UI.Holds(widget.ID)
		x, y := widget.Centre()
		y -= 4
		font := art.Plain
		if focused || held {
			font = art.Bright
		} else if widget.Debug {
			font = art.Dim
		}
		switch widget.Role {
		case ui.Panel:
			v.panel(widget.Rect)
		case ui.Button:
			v.plate(widget.Rect, focused, held)
			v.write(scene.Root, font, x, y, middle, words(widget.Label))
			if focused && widget.W > 100 {
				v.write(scene.Root, art.Bright, widget.X+8+sine(v.tick(), 40, 2), y, left, words(">"))
			}
		case ui.Choice, ui.Slider:
			if focused {
				v.plate(widget.Rect, true, false)
			}
			v.write(scene.Root, font, widget.X+8, y, left, words(widget.Label))
			if text, _ := w.Value(widget.ID); widget.Role == ui.Choice {
				v.write(scene.Root, font, widget.X+widget.W-56, y, middle, words(text))
			}
		case ui.Icon:
			v.icon(widget, held)
		case ui.Track:
			v.track(widget)
		default:
		}
	}
}

func (v *View) panel(r ui.Rect) {
	v.fill(scene.Root, flat(art.RGB(0x0b1030), 44), r.X+1, r.Y+1, r.W-2, r.H-2)
	v.outline(scene.Root, flat(art.Slate, 0), r.X, r.Y, r.W, r.H)
	for corner := range 4 {
		const arm = 7
		across, down := corner&1, corner>>1
		v.fill(scene.Root, flat(art.Cyan, 0), r.X+across*(r.W-arm), r.Y+down*(r.H-1), arm, 1)
		v.fill(scene.Root, flat(art.Cyan, 0), r.X+across*(r.W-1), r.Y+down*(r.H-arm), 1, arm)
	}
}

// plate draws the body of a button or of the focused row.
func (v *View) plate(r ui.Rect, focused, held bool) {
	body, edge := flat(art.RGB(0x161c44), 40), art.Slate
	switch {
	case held:
		body, edge = flat(art.RGB(0x2762d4), 0), art.White
	case focused:
		body, edge = flat(art.Blue, 0), art.Gold
	}
	v.fill(scene.Root, body, r.X+1, r.Y+1, r.W-2, r.H-2)
	v.fill(scene.Root, flat(art.White, 236), r.X+1, r.Y+1, r.W-2, r.H/2-1)
	v.outline(scene.Root, flat(edge, 0), r.X, r.Y, r.W, r.H)
}

func (v *View) icon(widget *ui.Widget, held bool) {
	x, y := widget.Centre()
	font := art.Cool
	if held {
		font = art.Bright
	}
	if widget.Label != "II" {
		v.write(scene.Root, font, x, y-4, middle, words(widget.Label))
		return
	}
	v.plate(ui.Rect{X: x - 6, Y: y - 9, W: 12, H: 12}, false, held)
	v.fill(scene.Root, flat(art.Grey, 0), x-3, y-6, 2, 6)
	v.fill(scene.Root, flat(art.Grey, 0), x+1, y-6, 2, 6)
}

// track draws a volume as a row of rising bars.
func (v *View) track(widget *ui.Widget) {
	_, value := v.world.Value(widget.ID)
	pitch := widget.W / rules.MaxVolume
	for i := range rules.MaxVolume {
		colour, height := art.Slate, 3+i*8/rules.MaxVolume
		if i < int(value) {
			colour = art.Cyan
		}
		v.fill(scene.Root, flat(colour, 0), widget.X+1+i*pitch, widget.Y+widget.H-3-height, pitch-2, height)
	}
}
