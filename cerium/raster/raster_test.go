package raster_test

import (
	"hash/crc32"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/dandyscope/dandyscope/cerium/internal/scenetest"
	"github.com/dandyscope/dandyscope/cerium/raster"
	"github.com/dandyscope/dandyscope/cerium/scene"
)

var (
	black = color.RGBA{0, 0, 0, 255}
	red   = color.RGBA{200, 0, 0, 255}
	blue  = color.RGBA{0, 0, 200, 255}
)

func draw(t *testing.T, s *scene.Scene, width, height int) *image.RGBA {
	t.Helper()
	r, err := raster.New(width, height)
	if err != nil {
		t.Fatal(err)
	}
	frame, err := r.Draw(s)
	if err != nil {
		t.Fatal(err)
	}
	return frame
}

func texel(t *scene.Texture, u, v int) color.RGBA {
	texels, w, h := t.Texels()
	c := texels[v&(h-1)*w+u&(w-1)]
	return color.RGBA{uint8(c), uint8(c >> 8), uint8(c >> 16), uint8(c >> 24)}
}

func TestSpritesKeepEveryTexelWhenScaledMirroredAndTurned(t *testing.T) {
	const w, h = 24, 13
	texture := scenetest.Texture(rand.New(rand.NewPCG(1, 2)), w, h, 0.3)
	for name, c := range map[string]struct {
		t  scene.Transform
		uv func(x, y int) (int, int)
	}{
		"upright":  {scene.Translate(12, 6.5, 0), func(x, y int) (int, int) { return x, y }},
		"mirrored": {scene.Scale(-1, 1, 1).Then(scene.Translate(12, 6.5, 0)), func(x, y int) (int, int) { return w - 1 - x, y }},
		"turned":   {scene.Place(6.5, 12, 0.25, 1), func(x, y int) (int, int) { return y, h - 1 - x }},
	} {
		for scale := 1; scale <= 5; scale++ {
			s := &scene.Scene{Camera: scene.Camera{Width: 32, Height: 32}, Background: blue}
			s.Sprite(s.Add(scene.Root, c.t), scene.Paint{Texture: texture})
			frame := draw(t, s, 32*scale, 32*scale)
			for i := range 32 * scale * 32 * scale {
				x, y := i%(32*scale), i/(32*scale)
				want := blue
				if u, v := c.uv(x/scale, y/scale); u >= 0 && u < w && v >= 0 && v < h && texel(texture, u, v).A != 0 {
					want = texel(texture, u, v)
				}
				if got := frame.RGBAAt(x, y); got != want {
					t.Fatalf("%s at %d×: pixel (%d, %d) is %v, want %v", name, scale, x, y, got, want)
				}
			}
		}
	}
}

// The plane here passes behind the eye, so the near plane cuts it too.
func TestPerspectiveAgreesWithCastingARayPerPixel(t *testing.T) {
	texture := scenetest.Texture(rand.New(rand.NewPCG(1, 3)), 16, 16, 0)
	for _, roll := range []float32{0, 0.03} {
		s := &scene.Scene{Camera: scene.Camera{Width: 320, Height: 240, X: 160, Y: 60, Distance: 200}}
		place := scene.RotateX(0.25).Then(scene.RotateZ(roll)).Then(scene.Translate(160, 200, 0))
		s.Rect(s.Add(scene.Root, place), scene.Paint{Texture: texture},
			scene.Rect{X: -2000, Y: -400, W: 4000, H: 1600}, scene.Rect{X: -100, Y: -20, W: 200, H: 80})
		frame := draw(t, s, 640, 480)
		sin, cos := math.Sincos(2 * math.Pi * float64(roll))
		wrong, all := 0, 0
		for y := 280; y < 480; y++ {
			for x := range 640 {
				dx, dy := (float64(x)+0.5)/2-160, (float64(y)+0.5)/2-60
				along := 140 * cos / (dy*cos - dx*sin)
				u, v := (dx*along*cos+(dy*along-140)*sin)/20, (200*along-200)/20
				all++
				if frame.RGBAAt(x, y) != texel(texture, int(math.Floor(u)), int(math.Floor(v))) {
					wrong++
				}
			}
		}
		if wrong > all/100 {
			t.Errorf("rolled by %v turns, %d of %d pixels show another texel than the ray hits", roll, wrong, all)
		}
	}
}

func TestCrossingPolygonsHideEachOtherPerPixel(t *testing.T) {
	for _, distance := range []float32{0, 100} {
		s := &scene.Scene{Camera: scene.Camera{Width: 40, Height: 40, X: 20, Y: 20, Distance: distance}}
		for i, c := range []color.RGBA{red, blue} {
			tilt := scene.RotateY(0.1 - 0.2*float32(i))
			s.Sprite(s.Add(scene.Root, scene.Scale(30, 30, 1).Then(tilt).Then(scene.Translate(20, 20, 0))), scene.Paint{Color: c})
		}
		frame := draw(t, s, 40, 40)
		if left, right := frame.RGBAAt(19, 20), frame.RGBAAt(20, 20); left != blue || right != red {
			t.Errorf("at distance %v the seam has %v and %v", distance, left, right)
		}
	}
}

func TestAFanOfTrianglesCoversEachPixelOnce(t *testing.T) {
	s := &scene.Scene{Camera: scene.Camera{Width: 100, Height: 100}}
	rim := func(i int) scene.Vertex {
		sin, cos := scene.SinCos(float32(i%24) / 24)
		return scene.Vertex{X: 50 + 90*cos, Y: 50 + 90*sin}
	}
	for i := range 24 {
		s.Triangle(scene.Root, scene.Paint{Color: color.RGBA{R: 10}, Glow: true}, scene.Vertex{X: 50, Y: 50}, rim(i), rim(i+1))
	}
	frame := draw(t, s, 333, 333)
	for i := 0; i < len(frame.Pix); i += 4 {
		if frame.Pix[i] != 10 {
			t.Fatalf("pixel %d was drawn %d times", i/4, frame.Pix[i]/10)
		}
	}
}

func TestPaintsMixAsDocumented(t *testing.T) {
	white := image.NewGray(image.Rect(0, 0, 1, 1))
	white.Pix[0] = 255
	texture, _ := scene.NewTexture(white)
	for want, p := range map[color.RGBA]scene.Paint{
		red:                  {Color: red},
		blue:                 {Color: red, Fade: 255},
		{100, 0, 100, 255}:   {Color: color.RGBA{R: 201}, Fade: 127},
		{200, 0, 200, 255}:   {Color: red, Glow: true},
		{255, 255, 255, 255}: {Texture: texture, Glow: true},
		{9, 8, 7, 255}:       {Texture: texture, Color: color.RGBA{9, 8, 7, 0}, Wash: 255},
	} {
		s := &scene.Scene{Camera: scene.Camera{Width: 1, Height: 1}, Background: blue}
		s.Sprite(s.Add(scene.Root, scene.Translate(0.5, 0.5, 0)), p)
		got := draw(t, s, 1, 1).RGBAAt(0, 0)
		if want.R == 100 && got.R == 101 && got.B == 99 {
			continue // half is 127.5
		}
		if got != want {
			t.Errorf("%+v gave %v, want %v", p, got, want)
		}
	}
}

func TestTheViewKeepsItsShapeBetweenBars(t *testing.T) {
	s := &scene.Scene{Camera: scene.Camera{Width: 320, Height: 240}, Background: blue}
	s.Rect(scene.Root, scene.Paint{Color: red}, scene.Rect{X: -999, Y: 0, W: 9999, H: 120}, scene.Rect{})
	frame := draw(t, s, 1920, 1080)
	for at, want := range map[image.Point]color.RGBA{
		{239, 0}: black, {240, 0}: red, {1679, 539}: red, {1680, 539}: black, {240, 540}: blue, {1679, 1079}: blue,
	} {
		if got := frame.RGBAAt(at.X, at.Y); got != want {
			t.Errorf("%v is %v, want %v", at, got, want)
		}
	}
}

func TestFacesThatAreNotNumbersDrawNothing(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e30} {
		for _, distance := range []float32{0, 100} {
			s := &scene.Scene{Camera: scene.Camera{Width: 8, Height: 8, Distance: distance}}
			s.Sprite(s.Add(scene.Root, scene.Place(4, 4, 0, float32(bad))), scene.Paint{Color: red})
			s.Sprite(s.Add(scene.Root, scene.Translate(4, 4, float32(math.NaN()))), scene.Paint{Color: red})
			if got := draw(t, s, 8, 8).RGBAAt(4, 4); got != black {
				t.Errorf("a scale of %v drew %v", bad, got)
			}
		}
	}
}

func TestBadSizesAndCamerasAreRefused(t *testing.T) {
	for _, size := range [][2]int{{0, 1}, {1, -1}, {1921, 1}, {1, 1081}} {
		if _, err := raster.New(size[0], size[1]); err == nil {
			t.Errorf("%v was accepted", size)
		}
	}
	r, _ := raster.New(4, 4)
	if _, err := r.Draw(&scene.Scene{}); err == nil {
		t.Error("a scene without a camera was drawn")
	}
}

func TestPixelsAreTheSameOnEveryPlatform(t *testing.T) {
	sum := crc32.NewIEEE()
	for seed := range uint64(8) {
		sum.Write(draw(t, scenetest.Random(seed, 60), 417, 300).Pix)
	}
	if got, want := sum.Sum32(), uint32(0xf868f1fa); got != want {
		t.Errorf("the frames sum to %#x, want %#x", got, want)
	}
}
