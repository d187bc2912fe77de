// Package ui turns input into events for a tree of widgets: hit testing,
// bubbling, pad focus, and the blocker that covers a change of scene.
//
// It knows no menu of the game. Widgets are constant tables and all that
// changes is a [State], so menus are part of the simulation and a capture
// replays them.
package ui

// An ID names a widget. A host numbers its own from [FirstID].
type ID int32

// The IDs that every host shares.
const (
	None    ID = iota // no widget
	Blocker           // the invisible sheet that takes presses while input is blocked
	FirstID
)

// A Role says how a widget looks and whether the pad can reach it.
type Role uint8

// The roles.
const (
	Root   Role = iota // a whole screen; not drawn
	Panel              // a box around other widgets
	Button             // does something when clicked
	Choice             // a row whose value steps left and right
	Slider             // a row whose value can also be dragged
	Icon               // a small button that only pointers use, such as a row's arrow
	Track              // the bar of a Slider
)

// Focusable reports whether the pad can move to a widget of this role.
func (r Role) Focusable() bool { return r == Button || r == Choice || r == Slider }

// A Rect is a box in the field's pixels.
type Rect struct{ X, Y, W, H int }

// Contains reports whether the pixel at x, y lies in the box.
func (r Rect) Contains(x, y int) bool {
	return x >= r.X && x < r.X+r.W && y >= r.Y && y < r.Y+r.H
}

// Centre returns the middle of the box.
func (r Rect) Centre() (x, y int) { return r.X + r.W/2, r.Y + r.H/2 }

// A Widget is one constant node of a screen.
type Widget struct {
	Rect
	ID, Parent ID
	Name       string // unique, such as "title.start"
	Label      string // the text on it
	Role       Role
	Debug      bool // a developer's control, which generated input leaves alone
}

// A Screen is the widgets on show, with consecutive IDs. The root comes first,
// and each widget lies on top of those before it.
type Screen []Widget

// Has reports whether a widget is on the screen.
func (s Screen) Has(id ID) bool { return id >= s[0].ID && id <= s[len(s)-1].ID }

// Hit returns the topmost widget at a pixel, or None.
func (s Screen) Hit(x, y int) ID {
	for i := len(s) - 1; i >= 0; i-- {
		if s[i].Contains(x, y) {
			return s[i].ID
		}
	}
	return None
}

// FirstFocus returns the widget that has the focus when the screen appears, or None.
func (s Screen) FirstFocus() ID {
	for i := range s {
		if s[i].Role.Focusable() {
			return s[i].ID
		}
	}
	return None
}

// Neighbour returns the widget that the pad reaches from another by one step
// in the direction dx, dy, wrapping round at the screen's edge.
func (s Screen) Neighbour(from *Widget, dx, dy int) ID {
	// A step off one edge comes back in at the other, further away than anything ahead.
	const lap = 1 << 12
	fromX, fromY := from.Centre()
	best, bestCost := from.ID, 0
	for i := range s {
		x, y := s[i].Centre()
		ahead := (x-fromX)*dx + (y-fromY)*dy
		aside := abs((x-fromX)*dy) + abs((y-fromY)*dx)
		if !s[i].Role.Focusable() || ahead == 0 || dx != 0 && aside != 0 {
			continue
		}
		if ahead < 0 {
			ahead += lap
		}
		if cost := ahead*lap + aside; bestCost == 0 || cost < bestCost {
			best, bestCost = s[i].ID, cost
		}
	}
	return best
}

func abs(n int) int { return max(n, -n) }
