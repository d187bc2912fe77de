// Package raster draws a scene in plain loops, one pixel at a time. It is the
// reference that package render is held against, and imports no task manager.
package raster

import (
	"encoding/binary"
	"fmt"
	"image"

	"github.com/dandyscope/dandyscope/cerium/internal/polygon"
	"github.com/dandyscope/dandyscope/cerium/scene"
)

// A Rasteriser owns a frame and its Z buffer. It is not safe for concurrent use.
type Rasteriser struct {
	frame *image.RGBA
	depth []int32
}

// New returns a rasteriser for frames of the given size, which may be anything
// up to scene.MaxWidth by scene.MaxHeight.
func New(width, height int) (*Rasteriser, error) {
	if err := polygon.CheckSize(width, height); err != nil {
		return nil, fmt.Errorf("raster: %w", err)
	}
	return &Rasteriser{image.NewRGBA(image.Rect(0, 0, width, height)), make([]int32, width*height)}, nil
}

// Draw draws s and returns the frame, which the next Draw overwrites. It
// allocates nothing.
func (r *Rasteriser) Draw(s *scene.Scene) (*image.RGBA, error) {
	view, err := polygon.Fit(s.Camera, r.frame.Rect.Dx(), r.frame.Rect.Dy())
	if err != nil {
		return nil, fmt.Errorf("raster: %w", err)
	}
	r.clear(&view, polygon.Pack(s.Background))
	faces := s.Faces()
	for i := range faces {
		face := &faces[i]
		world := s.World(face.Node)
		var p polygon.Polygon
		p.Project(&view, &world, &face.Corners, polygon.MaterialOf(&face.Paint))
		for y := p.Top; y < p.Bottom; y++ {
			for x, right := p.Row(y); x < right; {
				span := p.Span(x, right, y)
				r.fill(span, int(y), p.Material, face.Paint.Texture)
				x += span.Len
			}
		}
	}
	return r.frame, nil
}

func (r *Rasteriser) clear(view *polygon.View, background uint32) {
	clear(r.depth)
	for y := range r.frame.Rect.Dy() {
		row := r.frame.Pix[y*r.frame.Stride:][:r.frame.Stride]
		paint(row, polygon.Black)
		if int(view.Top) <= y && y < int(view.Bottom) {
			paint(row[4*view.Left:4*view.Right], background)
		}
	}
}

func paint(row []byte, c uint32) {
	if len(row) == 0 {
		return
	}
	binary.LittleEndian.PutUint32(row, c)
	for done := 4; done < len(row); done *= 2 {
		copy(row[done:], row[:done])
	}
}

func (r *Rasteriser) fill(s polygon.Span, y int, m polygon.Material, texture *scene.Texture) {
	first := y*r.frame.Rect.Dx() + int(s.X)
	depth, pixels := r.depth[first:][:s.Len], r.frame.Pix[4*first:]
	texels, width, height := []uint32{m.Color | polygon.Black}, 1, 1
	if texture != nil {
		texels, width, height = texture.Texels()
	}
	u, v, near := s.U, s.V, s.Near
	for i := range depth {
		c := texels[int(v>>polygon.TexelShift)&(height-1)*width+int(u>>polygon.TexelShift)&(width-1)]
		if c != 0 && near >= depth[i] {
			pixel := pixels[4*i : 4*i+4]
			if m.Wash != 0 {
				c = polygon.Mix(c, m.Color, m.Wash)
			}
			switch {
			case m.Glows():
				c = polygon.Add(polygon.Mix(c, polygon.Black, m.Fade), binary.LittleEndian.Uint32(pixel))
			case m.Fade != 0:
				c = polygon.Mix(c, binary.LittleEndian.Uint32(pixel), m.Fade)
			default:
				depth[i] = near
			}
			binary.LittleEndian.PutUint32(pixel, c)
		}
		u, v, near = u+s.DU, v+s.DV, near+s.DNear
	}
}
