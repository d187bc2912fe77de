package render

import (
	"bytes"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/cerium/internal/scenetest"
	"github.com/dandyscope/dandyscope/cerium/raster"
	"github.com/dandyscope/dandyscope/cerium/scene"
)

// A pair is the task renderer beside the reference.
type pair struct {
	manager   *cerium.Manager
	tasks     *Renderer
	reference *raster.Rasteriser
}

func newPair(t *testing.T, config cerium.Config, width, height int) pair {
	t.Helper()
	m, err := cerium.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	p := pair{manager: m}
	if p.tasks, err = New(m, width, height); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.tasks.Close)
	if p.reference, err = raster.New(width, height); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p pair) agreeOn(t *testing.T, s *scene.Scene, what string) {
	t.Helper()
	p.manager.BeginFrame(0)
	got, err := p.tasks.Draw(s)
	if err != nil {
		t.Fatalf("%s: %v", what, err)
	}
	want, _ := p.reference.Draw(s)
	if at, differ := firstDifference(got, want); differ {
		t.Fatalf("%s: pixel %v is %v, and %v in the reference", what, at, got.RGBAAt(at.X, at.Y), want.RGBAAt(at.X, at.Y))
	}
}

func firstDifference(a, b *image.RGBA) (image.Point, bool) {
	for y := range b.Rect.Dy() {
		if bytes.Equal(a.Pix[y*a.Stride:][:b.Stride], b.Pix[y*b.Stride:][:b.Stride]) {
			continue
		}
		for x := range b.Rect.Dx() {
			if a.RGBAAt(x, y) != b.RGBAAt(x, y) {
				return image.Pt(x, y), true
			}
		}
	}
	return image.Point{}, false
}

// Such spans have a loop of their own, which other sizes of frame never reach.
func TestSpritesAtTheirOwnSizeEqualTheReference(t *testing.T) {
	p := newPair(t, cerium.Config{}, 320, 240)
	for seed := uint64(0); seed < 40; seed += 4 { // those without perspective
		p.agreeOn(t, scenetest.Random(seed, 80), fmt.Sprintf("scene %d", seed))
	}
}

func TestRandomScenesEqualTheReferenceOnEveryBackEnd(t *testing.T) {
	scenes := uint64(6)
	if os.Getenv("DANDY_LONG") != "" {
		scenes = 300
	}
	configs := []cerium.Config{{Threads: 1}, {Threads: 3}, {SPEs: 4, Schedule: cerium.Schedule{Seed: 5, Depth: 8, SlowDMA: 9000}}}
	for spes := range 9 {
		configs = append(configs, cerium.Config{SPEs: spes, Schedule: cerium.Schedule{Seed: uint64(spes % 3)}})
	}
	for i, config := range configs {
		p := newPair(t, config, 200+37*i, 150+23*i)
		for seed := uint64(i) * scenes; seed < uint64(i+1)*scenes; seed++ {
			p.agreeOn(t, scenetest.Random(seed, 1+int(seed*29%90)), fmt.Sprintf("scene %d with %+v", seed, config))
		}
	}
}

func TestEverySizeFitsLocalStore(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {3, 9}, {1, 1080}, {1920, 1}, {1919, 1079}, {1920, 1080}} {
		p := newPair(t, cerium.Config{SPEs: 6}, size[0], size[1])
		s := scenetest.Random(3, 25)
		s.Camera.Width, s.Camera.Height = 320, 180
		p.agreeOn(t, s, fmt.Sprint(size))
	}
}

func TestABandTakesAnyNumberOfPolygons(t *testing.T) {
	p := newPair(t, cerium.Config{SPEs: 2}, 64, 48)
	for _, faces := range []int{0, 2000, 0, 3} {
		p.agreeOn(t, scenetest.Random(9, faces), fmt.Sprint(faces, " faces"))
	}
}

func TestTheTasksHaveNoHazard(t *testing.T) {
	p := newPair(t, cerium.Config{SPEs: 6, Check: true, Schedule: cerium.Schedule{Seed: 1}}, 333, 250)
	p.agreeOn(t, scenetest.Random(2, 200), "checked")
	if hazards := p.manager.Hazards(); len(hazards) > 0 {
		t.Error(hazards[0])
	}
}

func TestTexturesNoLongerUsedAreDropped(t *testing.T) {
	p := newPair(t, cerium.Config{SPEs: 1}, 16, 16)
	r := rand.New(rand.NewPCG(4, 4))
	large := []*scene.Texture{scenetest.Texture(r, 1024, 1024, 0.99), scenetest.Texture(r, 1024, 1024, 0)}
	for i := range 12 {
		// A copy is another texture to the renderer. Nine fill its store, and
		// only the first of each nine is in view, so a cache that outlived its tiles
		// would show the one before.
		texture := *large[i/9%2]
		s := &scene.Scene{Camera: scene.Camera{Width: 16, Height: 16}}
		s.Rect(scene.Root, scene.Paint{Texture: &texture}, scene.Rect{X: float32(i % 9 * 16), W: 16, H: 16}, scene.Rect{W: 16, H: 16})
		p.agreeOn(t, s, fmt.Sprint("texture ", i))
	}
	if kept := len(p.tasks.tiles.placed); kept > 9 {
		t.Errorf("%d textures of 4 MB are kept", kept)
	}
}

func TestDrawingAllocatesNothingOnceWarm(t *testing.T) {
	for _, config := range []cerium.Config{{SPEs: 6}, {Threads: 2}} {
		p, s := newPair(t, config, 320, 240), scenetest.Random(1, 100)
		draw := func() {
			p.manager.BeginFrame(0)
			_, _ = p.tasks.Draw(s)
			_, _ = p.reference.Draw(s)
		}
		for range 5 {
			draw()
		}
		if n := testing.AllocsPerRun(10, draw); n != 0 {
			t.Errorf("%+v: %v allocations a frame", config, n)
		}
	}
}

func TestBadSizesAndCamerasAreRefused(t *testing.T) {
	p := newPair(t, cerium.Config{SPEs: 1}, 8, 8)
	if _, err := New(p.manager, scene.MaxWidth+1, 8); err == nil {
		t.Error("too wide a frame was accepted")
	}
	if _, err := p.tasks.Draw(&scene.Scene{}); err == nil {
		t.Error("a scene without a camera was drawn")
	}
	p.agreeOn(t, scenetest.Random(1, 5), "after an error")
}
