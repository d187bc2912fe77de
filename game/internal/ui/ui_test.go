package ui

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dandyscope/dandyscope/game/internal/input"
)

const (
	root = FirstID + iota
	row
	arrow
	ok
	cancel
	otherRoot
)

var widgets = []Widget{
	Blocker:   {ID: Blocker, Name: "blocker"},
	root:      {ID: root, Name: "root", Rect: Rect{0, 0, 100, 100}},
	row:       {ID: row, Parent: root, Name: "row", Role: Choice, Rect: Rect{0, 0, 90, 20}},
	arrow:     {ID: arrow, Parent: row, Name: "arrow", Role: Icon, Rect: Rect{70, 0, 20, 20}},
	ok:        {ID: ok, Parent: root, Name: "ok", Role: Button, Rect: Rect{10, 50, 40, 20}},
	cancel:    {ID: cancel, Parent: root, Name: "cancel", Role: Button, Rect: Rect{60, 50, 40, 20}},
	otherRoot: {ID: otherRoot, Name: "other", Rect: Rect{0, 0, 100, 100}},
}

// A bench is a host whose focusable widgets take every event.
type bench struct {
	State
	screen Screen
	last   input.Frame
	log    []string
}

func newBench() *bench { return &bench{screen: widgets[root:otherRoot]} }

func (b *bench) Screen() Screen             { return b.screen }
func (b *bench) Widget(id ID) *Widget       { return &widgets[id] }
func (b *bench) Handle(at ID, _ Event) bool { return widgets[at].Role.Focusable() }
func (b *bench) Observe(e Event, handler ID) {
	b.log = append(b.log, fmt.Sprintf("%d %s %s>%s", e.Pointer, e.Type, widgets[e.Target].Name, widgets[handler].Name))
}

func (b *bench) step(now input.Frame) {
	b.Dispatch(&b.last, &now, b, Standard{})
	b.last = now
}

func (b *bench) touch(pointer int, x, y int16) {
	now := b.last
	now.Pointers[pointer] = input.Pointer{X: x, Y: y, Down: true}
	b.step(now)
}

func (b *bench) lift(pointer int) {
	now := b.last
	now.Pointers[pointer] = input.Pointer{}
	b.step(now)
}

func (b *bench) tap(buttons input.Buttons) {
	b.step(input.Frame{Buttons: buttons})
	b.step(input.Frame{})
}

func (b *bench) want(t *testing.T, log ...string) {
	t.Helper()
	if !slices.Equal(b.log, log) {
		t.Errorf("events are %q, want %q", b.log, log)
	}
}

func TestTapHitsTheTopmostWidgetAndBubbles(t *testing.T) {
	b := newBench()
	b.touch(0, 75, 5)
	b.lift(0)
	b.want(t, "0 press arrow>row", "0 release arrow>row", "0 click arrow>row")
	if b.Focus != row {
		t.Errorf("the focus is on %d, want the arrow's row", b.Focus)
	}
}

func TestReleaseGoesToWhatWasPressedAndClicksOnlyThere(t *testing.T) {
	b := newBench()
	b.touch(0, 20, 55)
	b.touch(7, 70, 55)
	b.touch(0, 70, 55)
	b.lift(0)
	b.lift(7)
	b.want(t, "0 press ok>ok", "7 press cancel>cancel", "0 drag ok>ok", "0 release ok>ok",
		"7 release cancel>cancel", "7 click cancel>cancel")
}

func TestPressOutsideTheScreenReachesNothing(t *testing.T) {
	b := newBench()
	b.touch(0, -5, 55)
	b.touch(0, 20, 55)
	b.lift(0)
	b.want(t)
}

func TestVanishedTargetGetsNoEvent(t *testing.T) {
	b := newBench()
	b.touch(0, 20, 55)
	b.screen = widgets[otherRoot:]
	b.touch(0, 21, 55)
	b.lift(0)
	b.want(t, "0 press ok>ok", "0 cancel ok>")
}

func TestBlockerTakesGesturesThatOverlapIt(t *testing.T) {
	b := newBench()
	b.touch(0, 20, 55)
	Standard{}.Leave(&b.State)
	b.touch(1, 70, 55)
	b.lift(0)
	Standard{}.Arrive(&b.State)
	b.lift(1)
	b.want(t, "0 press ok>ok", "1 press blocker>blocker", "0 cancel ok>", "1 cancel blocker>")
}

func TestPadMovesTheFocusAndWraps(t *testing.T) {
	b := newBench()
	b.Focus = b.screen.FirstFocus()
	for _, step := range []struct {
		press input.Buttons
		focus ID
	}{{input.Right, row}, {input.Down, ok}, {input.Right, cancel}, {input.Right, ok}, {input.Down, row}, {input.Up, ok}, {input.Fire, ok}} {
		if b.tap(step.press); b.Focus != step.focus {
			t.Fatalf("%s leads to %s, want %s", step.press, widgets[b.Focus].Name, widgets[step.focus].Name)
		}
	}
	b.want(t, "-1 more row>row", "-1 click ok>ok")
}

func TestHeldDirectionRepeatsButHeldFireDoesNot(t *testing.T) {
	b := newBench()
	b.Focus = row
	for range 1 + repeatDelay + repeatPeriod {
		b.step(input.Frame{Buttons: input.Left})
	}
	for range 3 * repeatDelay {
		b.step(input.Frame{Buttons: input.Fire})
	}
	b.want(t, "-1 less row>row", "-1 less row>row", "-1 less row>row", "-1 click row>row")
}
