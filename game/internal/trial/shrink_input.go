package trial

import (
	"slices"

	"github.com/dandyscope/dandyscope/game/internal/capture"
	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/recipe"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/run"
	"github.com/dandyscope/dandyscope/inspector"
)

// A change is a frame whose input differs from the frame before. Without it,
// the earlier input is held until the next change.
type change struct {
	at int
	to input.Frame
}

func changesOf(c *capture.Capture) []change {
	var changes []change
	var held input.Frame
	for at, in := range c.Frames {
		if in != held {
			changes, held = append(changes, change{at, in}), in
		}
	}
	return changes
}

func framesOf(changes []change, n int) []input.Frame {
	frames := make([]input.Frame, n)
	for _, c := range slices.Backward(changes) {
		for ; n > c.at; n-- {
			frames[n-1] = c.to
		}
	}
	return frames
}

// tryInput tries the best case with other input, from the start of a stage or the title.
func (s *Shrinker) tryInput(stage int, frames []input.Frame) bool {
	c := *s.best.Recipe.Capture
	c.Stage, c.Frames = stage, frames
	return s.try(s.best.Recipe.WithCapture(&c))
}

// startCloser looks for a start from which the failure comes sooner, since every
// later step costs as many frames as are left. The input recorded for the
// failure's stage may not fit a fresh ship, and another stage may show the same
// mistake at once, so the built-in inputs get a try in each.
func (s *Shrinker) startCloser() {
	if stage, from := s.lastStage(); from > 0 {
		s.tryInput(stage, s.best.Recipe.Capture.Frames[from:])
	}
	for _, player := range []string{recipe.None, recipe.Bot} {
		for stage := 1; stage <= rules.Stages; stage++ {
			r := s.best.Recipe
			r.Capture, r.Input, r.Stage = nil, player, stage
			s.tryWithin(r, r.Frames-1)
		}
	}
}

// lastStage returns the stage in which the best case fails, and the frame in which that began.
func (s *Shrinker) lastStage() (stage, from int) {
	session, err := run.Start(s.best.Recipe.Reference())
	if err != nil {
		return 0, 0
	}
	stage = s.best.Recipe.Stage
	for session.Step() == nil {
		if w := session.World(); int(w.Stage) != stage && (w.Stage == 0 || w.Scene == rules.ScenePlay) {
			stage, from = int(w.Stage), session.Frame()
		}
	}
	return stage, from
}

// shrinkInput leaves no input change that could be removed.
func (s *Shrinker) shrinkInput() {
	s.dropChanges()
	before := s.best
	s.dropControls()
	s.dropWaits()
	if s.best != before {
		s.dropChanges()
	}
}

func (s *Shrinker) dropChanges() {
	// The best case is kept by try, so the list and the error are known already.
	_, _ = inspector.Minimise(changesOf(s.best.Recipe.Capture), func(changes []change) ([]change, bool, error) {
		fails := s.tryInput(s.best.Recipe.Stage, framesOf(changes, s.best.Recipe.Frames))
		return changesOf(s.best.Recipe.Capture), fails, s.err
	})
}

// dropControls lets go of each button and each pointer throughout.
func (s *Shrinker) dropControls() {
	drop := func(release func(*input.Frame)) {
		was := s.best.Recipe.Capture.Frames
		frames := slices.Clone(was)
		for i := range frames {
			release(&frames[i])
		}
		if !slices.Equal(frames, was) {
			s.tryInput(s.best.Recipe.Stage, frames)
		}
	}
	for pointer := range input.MaxPointers {
		drop(func(in *input.Frame) { in.Pointers[pointer] = input.Pointer{} })
	}
	for button := input.Buttons(1); input.AllButtons.Has(button); button <<= 1 {
		drop(func(in *input.Frame) { in.Buttons &^= button })
	}
}

// maxWaits bounds dropWaits, which helps in menus and seldom in a long fight.
const maxWaits = 16

// dropWaits brings each change, with all that follow it, as far forward as it can.
func (s *Shrinker) dropWaits() {
	for i := range maxWaits {
		for step := s.best.Recipe.Frames; step > 0; step /= 2 {
			changes, earliest := changesOf(s.best.Recipe.Capture), 0
			if i >= len(changes) {
				return
			}
			if i > 0 {
				earliest = changes[i-1].at + 1
			}
			if at := changes[i].at; at-step >= earliest {
				s.tryInput(s.best.Recipe.Stage, slices.Delete(slices.Clone(s.best.Recipe.Capture.Frames), at-step, at))
			}
		}
	}
}
