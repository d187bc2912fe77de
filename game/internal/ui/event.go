package ui

// An EventType is what happened to a widget.
type EventType uint8

// The types of event.
const (
	Press   EventType = iota // a pointer went down on the target
	Drag                     // the pointer that pressed the target moved
	Release                  // that pointer went up, wherever it was
	Click                    // it went up on the target, or the pad chose the target
	Cancel                   // it went up, but the target had vanished or was blocked
	Less                     // the pad stepped a value to the left
	More                     // or to the right
	Back                     // the pad asked to leave
)

var eventNames = [...]string{"press", "drag", "release", "click", "cancel", "less", "more", "back"}

// String returns the type's name in lower case.
func (t EventType) String() string { return eventNames[t] }

// Pad stands in an event for the pointer when the pad caused it.
const Pad = -1

// An Event is addressed to one widget, and bubbles to its parents until one handles it.
type Event struct {
	Type    EventType
	Pointer int // from 0, or Pad
	Target  ID
	X, Y    int // where the pointer was
}

// A Host owns the widgets and acts on their events.
type Host interface {
	// Screen returns the widgets on show. A handler may change it.
	Screen() Screen
	// Widget returns any widget, on show or not.
	Widget(id ID) *Widget
	// Handle offers an event to the target or to one of its parents, and reports whether it was taken.
	Handle(at ID, e Event) bool
	// Observe is told of every event afterwards, with the widget that took it or None.
	Observe(e Event, handler ID)
}

// Wiring is the two seams of the interface: how an event is delivered, and how
// one scene hands over to the next. Another wiring embeds [Standard] and
// replaces a method.
type Wiring interface {
	// Deliver takes an event to its target.
	Deliver(host Host, e Event)
	// Leave is called as a scene starts to fade out.
	Leave(s *State)
	// Arrive is called when the next scene has faded in.
	Arrive(s *State)
}

// Standard is the correct wiring.
type Standard struct{}

// Deliver bubbles an event, unless its target has vanished since the press.
func (Standard) Deliver(host Host, e Event) {
	if host.Screen().Has(e.Target) {
		Bubble(host, e)
	} else if e.Type == Release {
		e.Type = Cancel
		host.Observe(e, None)
	}
}

// Leave raises the blocker.
func (Standard) Leave(s *State) { s.Blocked = 1 }

// Arrive lifts the blocker.
func (Standard) Arrive(s *State) { s.Blocked = 0 }

// Bubble offers an event to its target and then to each parent, until one takes it.
func Bubble(host Host, e Event) {
	at := e.Target
	for at != None && !host.Handle(at, e) {
		at = host.Widget(at).Parent
	}
	host.Observe(e, at)
}
