package main

import (
	"bytes"
	"errors"
	"image"
	"slices"

	"github.com/dandyscope/dandyscope/game"
)

// pictures is how many a round draws, after one that fills the caches.
const pictures = 40

// snapshotAfter returns the play-through as it was after some frames.
func (p *playThrough) snapshotAfter(frames int) (*game.Snapshot, error) {
	session, err := game.Start(p.recipe, game.Options{})
	if err != nil {
		return nil, err
	}
	defer session.Close()
	for err == nil && session.Frame() < frames {
		err = session.Step()
	}
	return session.Snapshot(), err
}

func compareDrawing(r *report, s settings) error {
	p, err := recordPlayThrough(s)
	if err != nil {
		return err
	}
	busiest, err := p.snapshotAfter(1 + slices.Index(p.callsByFrame, slices.Max(p.callsByFrame)))
	if err != nil {
		return err
	}
	var pixels []byte
	drawing := func(name, engine string, threads int) *side {
		return &side{name: name, run: func() (float64, error) {
			recipe := p.recipe
			recipe.Engine, recipe.SPEs, recipe.Width, recipe.Height = engine, threads, 1200, 800
			cost, picture, err := timePictures(recipe, busiest)
			if err != nil {
				return 0, err
			}
			if pixels == nil {
				pixels = bytes.Clone(picture.Pix)
			}
			if !bytes.Equal(pixels, picture.Pix) {
				return 0, errors.New("the renderers' pictures differ")
			}
			return cost, nil
		}}
	}
	reference, one, two := drawing("reference", "seq", 0), drawing("one thread", "threads", 1), drawing("two threads", "threads", 2)
	if err := alternate(s.rounds, reference, one, two); err != nil {
		return err
	}
	r.compare("the busiest frame at 1200×800, two threads", two, reference, faster(1.6))
	r.compare("the same", two, one, faster(0))
	return nil
}

func timePictures(recipe game.Recipe, at *game.Snapshot) (cost float64, picture *image.RGBA, err error) {
	session, err := game.Start(recipe, game.Options{})
	if err != nil {
		return 0, nil, err
	}
	defer session.Close()
	session.Restore(at)
	picture, err = session.Image()
	cost, _ = timed(func() error {
		for i := 0; i < pictures && err == nil; i++ {
			session.Restore(at) // or the session would return the picture that it has
			picture, err = session.Image()
		}
		return nil
	})
	return cost / pictures, picture, err
}
