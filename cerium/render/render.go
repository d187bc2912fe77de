// Package render is Cerium's rendering engine: it draws a scene with tasks, on
// the emulated Cell or on threads, and gives the same pixels as package raster.
//
// There are three kinds of task. PolygonPack tasks project the scene's faces.
// The PPE sorts the results into bands of eight scan lines, and SpanPack tasks
// cut each band's polygons into spans. DrawSpan tasks fill the spans in local
// store, with a Z buffer and a cache of 8×8 texture tiles, and put the finished
// lines in the frame.
package render

import (
	"fmt"
	"image"
	"unsafe"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/cerium/internal/polygon"
	"github.com/dandyscope/dandyscope/cerium/scene"
)

const (
	// bandLines is the height of a span pack. At the widest frame a band's
	// colours and depths take 120 KB, half of a local store.
	bandLines = 8
	// stripBands is how many bands one task takes, in a frame of over 480 lines.
	// Enlarged textures make neighbouring bands want the same tiles.
	stripBands = 4
)

// A Renderer draws frames of one size on one task manager, which it may share
// with other work. It is not safe for concurrent use.
type Renderer struct {
	manager       *cerium.Manager
	width, height int
	stride        int // pixels to a line of the frame
	frame         *image.RGBA

	project, cut, draw *cerium.Kind

	view     store[view]
	faces    store[face]
	polygons store[polygon.Polygon]
	sorted   store[polygon.Polygon] // band by band, and within one in the scene's order
	bands    store[band]
	spans    store[span]
	pixels   store[uint32]
	tiles    tileStore
}

// New returns a renderer for frames of the given size, which may be anything up
// to scene.MaxWidth by scene.MaxHeight. Its tile cache takes 65 KB of every
// local store for as long as the manager lasts. The manager must have no tasks
// waiting when New, Draw or Close is called.
func New(m *cerium.Manager, width, height int) (*Renderer, error) {
	if err := polygon.CheckSize(width, height); err != nil {
		return nil, fmt.Errorf("render: %w", err)
	}
	r := &Renderer{manager: m, width: width, height: height, stride: padded(width)}
	r.view.resize(m, "view", 1)
	r.bands.resize(m, "bands", (height+bandLines-1)/bandLines)
	r.pixels.resize(m, "frame", r.stride*height)
	// Every target that Cerium builds for is little-endian, so a pixel's bytes
	// are in the order that package image wants.
	pix := unsafe.Slice((*uint8)(unsafe.Pointer(&r.pixels.items[0])), 4*len(r.pixels.items))
	r.frame = &image.RGBA{Pix: pix, Stride: 4 * r.stride, Rect: image.Rect(0, 0, width, height)}
	r.tiles.open(m)
	r.project = m.Define(cerium.Kind{Name: "PolygonPack", Cycles: taskCycles, Run: projectFaces})
	r.cut = m.Define(cerium.Kind{Name: "SpanPack", Cycles: taskCycles, Scratch: cutScratch, Run: r.cutStrip})
	r.draw = m.Define(cerium.Kind{Name: "DrawSpan", Cycles: taskCycles, Scratch: drawScratch(r.stride), Run: r.drawStrip})
	return r, nil
}

// Draw creates the tasks that draw s, runs the manager until they have ended,
// and returns the frame, which the next Draw overwrites. The frame's lines are
// padded to a multiple of four pixels. Once its buffers have grown to fit the
// scene, Draw allocates nothing.
func (r *Renderer) Draw(s *scene.Scene) (*image.RGBA, error) {
	if err := r.drawScene(s); err != nil {
		return nil, fmt.Errorf("render: %w", err)
	}
	return r.frame, nil
}

func (r *Renderer) drawScene(s *scene.Scene) error {
	fitted, err := polygon.Fit(s.Camera, r.width, r.height)
	if err != nil {
		return err
	}
	r.view.items[0] = view{View: fitted, background: polygon.Pack(s.Background)}
	r.spawnPolygonPacks(s)
	if err := r.manager.Run(); err != nil {
		return err
	}
	r.sortIntoBands()
	step := min(1+(r.height-1)/160, stripBands)
	for first := 0; first < len(r.bands.items); first += step {
		strip := r.bands.array.Slice(first, min(first+step, len(r.bands.items)))
		cut := r.manager.Create(r.cut).For("strip", first/step).InOut(strip).Param(uint32(first)).Spawn()
		r.manager.Create(r.draw).For("strip", first/step).In(strip).In(r.view.array.All()).
			Param(uint32(first)).WaitFor(cut).Spawn()
	}
	return r.manager.Run()
}

// Close gives back the renderer's share of main memory.
// The last frame stays readable.
func (r *Renderer) Close() {
	r.view.release()
	r.faces.release()
	r.polygons.release()
	r.sorted.release()
	r.bands.release()
	r.spans.release()
	r.pixels.release()
	r.tiles.close()
}

// A view is what every task knows of the frame.
type view struct {
	polygon.View
	background uint32
	_          [3]uint32
}

// A store is a slice in main memory that can grow.
type store[T any] struct {
	items  []T
	array  cerium.Array[T]
	shared bool
}

// resize sets the length and keeps the items. A store that has to grow again
// doubles, so a scene that swells slowly allocates seldom.
func (s *store[T]) resize(m *cerium.Manager, name string, n int) {
	if n > cap(s.items) || !s.shared {
		s.release()
		grown := make([]T, max(n, 2*cap(s.items), 1))
		copy(grown, s.items)
		s.items, s.array, s.shared = grown, cerium.Share(m, name, grown), true
	}
	s.items = s.items[:n]
}

func (s *store[T]) release() {
	if s.shared {
		s.array.Release()
		s.shared = false
	}
}

// padded rounds a count of 32-bit words up to the 16 bytes that DMA moves.
func padded(words int) int { return (words + 3) &^ 3 }
