package scene_test

import (
	"image"
	"image/color"
	"math"
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/cerium/scene"
)

func TestChildrenFollowTheirParents(t *testing.T) {
	var s scene.Scene
	body := s.Add(scene.Root, scene.Place(100, 50, 0.25, 2))
	arm := s.Add(body, scene.Translate(10, 0, 0))
	hand := s.Add(arm, scene.Place(0, 0, 0.25, 1))
	want := func(wx, wy float32) {
		t.Helper()
		if x, y, _ := s.World(hand).Apply(1, 0, 0); x != wx || y != wy {
			t.Errorf("the fingertip is at (%v, %v), want (%v, %v)", x, y, wx, wy)
		}
	}
	want(98, 70)
	s.Move(body, scene.Identity())
	want(10, 1)
}

func TestRotationsTakeEachAxisToTheNext(t *testing.T) {
	x, y, z := scene.RotateZ(0.25).Then(scene.RotateX(0.25)).Apply(1, 0, 0)
	if x != 0 || y != 0 || z != 1 {
		t.Errorf("X went to (%v, %v, %v), want Z", x, y, z)
	}
	if x, y, z = scene.RotateY(0.25).Apply(x, y, z); x != 1 || y != 0 || z != 0 {
		t.Errorf("Z went to (%v, %v, %v), want X", x, y, z)
	}
}

func TestSinCosAgreesWithPackageMath(t *testing.T) {
	for i := -3000; i <= 3000; i++ {
		turns := float32(i) / 997
		sin, cos := scene.SinCos(turns)
		wantSin, wantCos := math.Sincos(2 * math.Pi * float64(turns))
		if math.Abs(float64(sin)-wantSin) > 1e-7 || math.Abs(float64(cos)-wantCos) > 1e-7 {
			t.Fatalf("SinCos(%v) = %v, %v; want %v, %v", turns, sin, cos, wantSin, wantCos)
		}
	}
}

func TestANodeFromBeforeResetIsRefused(t *testing.T) {
	var s scene.Scene
	stale := s.Add(scene.Root, scene.Identity())
	s.Reset()
	defer func() {
		if message, _ := recover().(string); !strings.Contains(message, "before Reset") {
			t.Errorf("got the panic %q", message)
		}
	}()
	s.Sprite(stale, scene.Paint{})
}

func TestTexturesAreThresholdedPaddedAndRepeated(t *testing.T) {
	picture := image.NewRGBA(image.Rect(5, 5, 8, 6))
	picture.Set(5, 5, color.NRGBA{1, 2, 3, 255})
	picture.Set(6, 5, color.NRGBA{255, 0, 0, 127})
	picture.Set(7, 5, color.NRGBA{0, 255, 0, 128})
	texture, err := scene.NewTexture(picture)
	if err != nil {
		t.Fatal(err)
	}
	texels, w, h := texture.Texels()
	if w != 8 || h != 8 {
		t.Fatalf("padded to %d×%d", w, h)
	}
	for i, got := range texels {
		if want := [4]uint32{0xff030201, 0, 0xff00ff00, 0}[i%4]; got != want {
			t.Fatalf("texel %d is %08x, want %08x", i, got, want)
		}
	}
}

func TestTexturesOfNoSizeOrTooLargeAreRefused(t *testing.T) {
	for _, r := range []image.Rectangle{{}, image.Rect(0, 0, scene.MaxTextureSize+1, 1)} {
		if _, err := scene.NewTexture(image.NewGray(r)); err == nil {
			t.Errorf("%v was accepted", r)
		}
	}
}
