package ui

import (
	"slices"

	"github.com/dandyscope/dandyscope/game/internal/input"
)

// A held direction repeats like a keyboard's key: after a third of a second, ten times a second.
const (
	repeatDelay  = 20
	repeatPeriod = 6
)

const directions = input.Up | input.Down | input.Left | input.Right

// State is all that the interface remembers between frames: 32-bit words and no pointers.
type State struct {
	Focus   ID                    // the widget that the pad is on
	Blocked int32                 // 1 while the blocker is up
	Repeat  int32                 // frames for which the same direction has been held
	Held    [input.MaxPointers]ID // what each pointer pressed, until it goes up
}

// Holds reports whether a pointer is down that pressed the given widget.
func (s *State) Holds(id ID) bool { return slices.Contains(s.Held[:], id) }

// Dispatch delivers the events that lie between two frames of input: the
// pointers' in order, then the pad's.
func (s *State) Dispatch(before, now *input.Frame, host Host, wiring Wiring) {
	for i := range now.Pointers {
		was, is := before.Pointers[i], now.Pointers[i]
		switch {
		case is.Down && !was.Down:
			s.press(i, is, host, wiring)
		case s.Held[i] == None:
		case !is.Down:
			s.release(i, was, host, wiring)
		case is != was && s.reaches(s.Held[i]):
			wiring.Deliver(host, pointerEvent(Drag, i, s.Held[i], is))
		}
	}
	s.pad(before.Buttons, now.Buttons, host, wiring)
}

func pointerEvent(t EventType, pointer int, target ID, at input.Pointer) Event {
	return Event{Type: t, Pointer: pointer, Target: target, X: int(at.X), Y: int(at.Y)}
}

func (s *State) reaches(target ID) bool { return s.Blocked == 0 && target != Blocker }

func (s *State) press(pointer int, at input.Pointer, host Host, wiring Wiring) {
	if s.Blocked != 0 {
		s.Held[pointer] = Blocker
		host.Observe(pointerEvent(Press, pointer, Blocker, at), Blocker)
		return
	}
	target := host.Screen().Hit(int(at.X), int(at.Y))
	if target == None {
		return
	}
	s.Held[pointer] = target
	for id := target; id != None; id = host.Widget(id).Parent {
		if host.Widget(id).Role.Focusable() {
			s.Focus = id
			break
		}
	}
	wiring.Deliver(host, pointerEvent(Press, pointer, target, at))
}

func (s *State) release(pointer int, at input.Pointer, host Host, wiring Wiring) {
	target := s.Held[pointer]
	s.Held[pointer] = None
	if !s.reaches(target) {
		host.Observe(pointerEvent(Cancel, pointer, target, at), None)
		return
	}
	wiring.Deliver(host, pointerEvent(Release, pointer, target, at))
	if host.Widget(target).Contains(int(at.X), int(at.Y)) {
		wiring.Deliver(host, pointerEvent(Click, pointer, target, at))
	}
}

func (s *State) pad(before, now input.Buttons, host Host, wiring Wiring) {
	if s.Blocked != 0 || s.Focus == None {
		s.Repeat = 0
		return
	}
	pressed := now &^ before
	if held := now & directions; held == 0 || held != before&directions {
		s.Repeat = 0
	} else if s.Repeat++; s.Repeat == repeatDelay {
		s.Repeat -= repeatPeriod
		pressed |= held
	}

	focus := host.Widget(s.Focus)
	send := func(t EventType) { wiring.Deliver(host, Event{Type: t, Pointer: Pad, Target: focus.ID}) }
	steps := focus.Role != Button
	switch {
	case pressed.Has(input.Fire | input.Start):
		send(Click)
	case pressed.Has(input.Laser):
		send(Back)
	case pressed.Has(input.Up):
		s.Focus = host.Screen().Neighbour(focus, 0, -1)
	case pressed.Has(input.Down):
		s.Focus = host.Screen().Neighbour(focus, 0, 1)
	case pressed.Has(input.Left) && steps:
		send(Less)
	case pressed.Has(input.Right) && steps:
		send(More)
	case pressed.Has(input.Left):
		s.Focus = host.Screen().Neighbour(focus, -1, 0)
	case pressed.Has(input.Right):
		s.Focus = host.Screen().Neighbour(focus, 1, 0)
	}
}
