package run

import (
	"image"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/cerium/raster"
	"github.com/dandyscope/dandyscope/cerium/render"
	"github.com/dandyscope/dandyscope/cerium/scene"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/view"
)

// stillScale sizes the picture of a recipe without video.
const stillScale = 2

type video struct {
	view     view.View
	renderer interface {
		Draw(*scene.Scene) (*image.RGBA, error)
	}
	manager *cerium.Manager // if it is not the game's
	picture *image.RGBA     // of the current frame, if it has been drawn
}

// Image draws the last frame, with render tasks or on the sequential engine
// with the reference rasteriser. The next picture overwrites it.
func (s *Session) Image() (picture *image.RGBA, err error) {
	v := &s.video
	if v.picture != nil {
		return v.picture, nil
	}
	if v.renderer == nil {
		if err := s.startVideo(); err != nil {
			return nil, err
		}
	}
	if v.manager != nil {
		v.manager.BeginFrame(0)
	}
	v.picture, err = v.renderer.Draw(v.view.Build(&s.game.World))
	return v.picture, err
}

func (s *Session) startVideo() (err error) {
	width, height := s.recipe.Width, s.recipe.Height
	if width == 0 {
		width, height = stillScale*rules.Width, stillScale*rules.Height
	}
	switch {
	case s.tasks == nil:
		s.video.renderer, err = raster.New(width, height)
	case s.recipe.Fault == s.recipe.Reference().Fault:
		s.video.renderer, err = render.New(s.tasks.Manager, width, height)
	default:
		// A wrong wiring may read what render tasks leave in local store, so they get a machine of their own.
		if s.video.manager, err = cerium.New(cerium.Config{}); err == nil {
			s.video.renderer, err = render.New(s.video.manager, width, height)
		}
	}
	if err != nil {
		s.video.renderer = nil
	}
	return err
}
