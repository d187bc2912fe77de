package render_test

import (
	"fmt"
	"image/color"
	"log"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/cerium/render"
	"github.com/dandyscope/dandyscope/cerium/scene"
)

// A moon hangs from an arm that turns about its planet.
func Example() {
	m, err := cerium.New(cerium.Config{SPEs: 6})
	if err != nil {
		log.Fatal(err)
	}
	defer m.Close()
	r, err := render.New(m, 640, 480)
	if err != nil {
		log.Panic(err)
	}

	s := &scene.Scene{Camera: scene.Camera{Width: 320, Height: 240}}
	planet := s.Add(scene.Root, scene.Translate(160, 120, 0))
	arm := s.Add(planet, scene.Identity())
	moon := s.Add(arm, scene.Place(80, 0, 0, 10))
	s.Sprite(moon, scene.Paint{Color: color.RGBA{R: 255, G: 255, B: 200}})

	for _, turns := range []float32{0, 0.25} {
		s.Move(arm, scene.RotateZ(turns))
		frame, err := r.Draw(s)
		if err != nil {
			log.Panic(err)
		}
		fmt.Println("right:", frame.At(480, 240), "below:", frame.At(320, 400))
	}
	// Output:
	// right: {255 255 200 255} below: {0 0 0 255}
	// right: {0 0 0 255} below: {255 255 200 255}
}
