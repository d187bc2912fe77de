// Package scenetest makes random scenes for the renderers' tests.
package scenetest

import (
	"image"
	"image/color"
	"math/rand/v2"

	"github.com/dandyscope/dandyscope/cerium/scene"
)

// Texture returns noise of the given size, with a share of it transparent.
func Texture(r *rand.Rand, width, height int, holes float32) *scene.Texture {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			if r.Float32() >= holes {
				picture.SetNRGBA(x, y, color.NRGBA(colour(r)))
			}
		}
	}
	t, err := scene.NewTexture(picture)
	if err != nil {
		panic(err)
	}
	return t
}

func colour(r *rand.Rand) color.RGBA {
	v := r.Uint32()
	return color.RGBA{uint8(v), uint8(v >> 8), uint8(v >> 16), 0xff}
}

// Random returns a scene of nested sprites and triangles, some upright, some
// turned, some tilted through each other and through the near plane, in every
// kind of paint. A seed gives the same scene on every platform.
func Random(seed uint64, faces int) *scene.Scene {
	r := rand.New(rand.NewPCG(seed, 1))
	between := func(lo, hi float32) float32 { return lo + float32((hi-lo)*float32(r.IntN(4097))/4096) }
	textures := []*scene.Texture{
		nil, Texture(r, 2, 1, 0), Texture(r, 16, 16, 0), Texture(r, 24, 13, 0.4),
		Texture(r, 64, 32, 0.9), Texture(r, 256, 256, 0.1), Texture(r, 32, 32, 1),
	}
	s := &scene.Scene{Camera: scene.Camera{Width: 320, Height: 240, X: 160, Y: 100}, Background: colour(r)}
	if seed%4 != 0 {
		s.Camera.Distance = 200
	}
	parent := scene.Root
	for range faces {
		t := scene.Scale(between(-3, 3), between(0.2, 3), 1)
		switch r.IntN(6) {
		case 0:
			t = t.Then(scene.RotateZ(between(0, 1)))
		case 1:
			t = t.Then(scene.RotateX(between(0, 1))).Then(scene.RotateY(float32(r.IntN(2)) * between(0, 1)))
		case 2:
			t = scene.Translate(0, 0, between(-100, 300))
		}
		node := s.Add(parent, t.Then(scene.Translate(between(-20, 340), between(-20, 260), 0)))
		parent = scene.Root
		if r.IntN(8) == 0 {
			parent = s.Add(node, scene.Translate(-160, -120, 0))
		}
		p := scene.Paint{Texture: textures[r.IntN(len(textures))], Color: colour(r), Glow: r.IntN(6) == 0}
		if r.IntN(4) == 0 {
			p.Wash = uint8(r.Uint32())
		}
		if r.IntN(4) == 0 {
			p.Fade = uint8(r.Uint32())
		}
		switch r.IntN(4) {
		case 0:
			s.Triangle(node, p, scene.Vertex{X: -30, U: -9}, scene.Vertex{X: 40, Y: 9, U: 50}, scene.Vertex{Y: 45, V: 70})
		case 1:
			s.Rect(node, p, scene.Rect{X: -30, Y: -20, W: 60, H: 40}, scene.Rect{X: between(-99, 99), W: between(1, 300), H: 40})
		default:
			s.Sprite(node, p)
		}
	}
	return s
}
