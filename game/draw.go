package game

import (
	"encoding/binary"
	"image"
	"image/color"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/cerium/render"
	"github.com/dandyscope/dandyscope/cerium/scene"
	"github.com/dandyscope/dandyscope/game/internal/art"
	"github.com/dandyscope/dandyscope/game/internal/view"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A Viewer draws recorded frames of the game without running it. The field of
// 320×240 keeps its shape and is centred in the picture, and an object's "x"
// and "y" are the top left corner of its box of "w" by "h".
//
// Fields are found by name. What a frame lacks is left at a default and what
// the game does not know is skipped, so a trace from other rules still draws.
// A Viewer is not safe for concurrent use.
type Viewer struct {
	manager  *cerium.Manager
	renderer *render.Renderer
	reader   view.Reader
	view     view.View
	prepared int // pictures of the art
}

// NewViewer returns a viewer whose pictures have the given size, up to 1920×1080.
// Their lines are padded to a multiple of four pixels.
func NewViewer(width, height int) (*Viewer, error) {
	// Render tasks on the PPE alone give the reference's pixels in half its
	// time, and a manager without threads needs no closing.
	m, err := cerium.New(cerium.Config{})
	if err != nil {
		return nil, err
	}
	r, err := render.New(m, width, height)
	if err != nil {
		return nil, err
	}
	return &Viewer{manager: m, renderer: r}, nil
}

func (v *Viewer) draw(s *scene.Scene) (*image.RGBA, error) {
	v.manager.BeginFrame(0)
	return v.renderer.Draw(s)
}

// Prepare makes one more piece of the game's art, and reports whether any was
// left. Art is otherwise made by the first frame that shows it, which can take
// as long as twenty others, so a viewer with idle time calls this until it is done.
func (v *Viewer) Prepare() bool {
	v.prepared++
	return art.Prepare(v.prepared - 1)
}

// Draw returns the picture that the game showed in a frame. The viewer's next
// picture overwrites it.
func (v *Viewer) Draw(f *trace.Frame) (*image.RGBA, error) {
	return v.draw(v.view.Build(v.reader.World(f)))
}

// DrawObjects is like Draw, but shows only the ship, shots, enemies, bullets
// and items, and leaves every other pixel transparent.
func (v *Viewer) DrawObjects(f *trace.Frame) (*image.RGBA, error) {
	// No sprite has pure black, which is also the colour of the bars.
	s := v.view.Bodies(v.reader.World(f))
	s.Background = color.RGBA{}
	picture, err := v.draw(s)
	if err != nil {
		return nil, err
	}
	for rest := picture.Pix; len(rest) >= 4; rest = rest[4:] {
		if binary.LittleEndian.Uint32(rest)<<8 == 0 {
			rest[3] = 0
		}
	}
	return picture, nil
}
