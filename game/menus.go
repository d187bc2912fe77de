package game

import (
	"slices"

	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/ui"
)

// Saved returns the options and the score table as an input. Played as frame 0 of
// another run, it gives that run the same, and so is part of its capture.
func (s *Session) Saved() Input { return s.run.World().Saved().Input() }

// UpdateSaved returns kept with the options that changed, and the scores that were filed,
// between two results of [Session.Saved]. A kept that is no such result counts as before.
func UpdateSaved(kept, before, after Input) Input {
	was, _ := rules.SavedIn(&before)
	is, _ := rules.SavedIn(&after)
	saved, ok := rules.SavedIn(&kept)
	if !ok {
		saved = was
	}
	return saved.With(was, is).Input()
}

// InMenu reports whether a menu is on screen and takes input.
func (s *Session) InMenu() bool {
	w := s.run.World()
	return w.Scene != rules.ScenePlay && w.Handover == rules.Settled
}

// Button returns a finger on the widget that a trace calls name, such as "name.key-a", if it is on screen.
func (s *Session) Button(name string) (Pointer, bool) {
	screen := s.run.World().Screen()
	i := slices.IndexFunc(screen, func(w ui.Widget) bool { return w.Name == name })
	if i < 0 {
		return Pointer{}, false
	}
	box := screen[i].Rect
	return Pointer{X: int16(box.X + box.W/2), Y: int16(box.Y + box.H/2), Down: true}, true
}
