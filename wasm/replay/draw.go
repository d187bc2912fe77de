//go:build js && wasm

package main

import (
	"fmt"
	"strings"

	"github.com/dandyscope/dandyscope/game"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// dandy shows the game's traces with its own art.
type dandy struct {
	viewer   *game.Viewer
	width    int
	pictures [2][]byte
}

func (*dandy) Recorded(t *trace.Trace) bool { return t.Header().View == game.View }

func (d *dandy) Draw(side int, f *trace.Frame, width int, ghost bool) ([]byte, error) {
	height := width * 3 / 4
	if d.width != width {
		viewer, err := game.NewViewer(width, height)
		if err != nil {
			return nil, err
		}
		d.viewer, d.width = viewer, width
	}
	if f == nil {
		return make([]byte, 4*width*height), nil
	}
	draw := d.viewer.Draw
	if ghost {
		draw = d.viewer.DrawObjects
	}
	picture, err := draw(f)
	if err != nil {
		return nil, err
	}
	d.pictures[side] = append(d.pictures[side][:0], picture.Pix...)
	return d.pictures[side], nil
}

// prepare makes a little more of the art once any has been shown, and reports whether there was some to make.
func (d *dandy) prepare() bool { return d.viewer != nil && d.viewer.Prepare() }

func (*dandy) Stage(value trace.Value) string {
	if value.Bits == 0 {
		return "Title"
	}
	return "Stage " + value.String()
}

func (*dandy) Input(f *trace.Frame) string {
	held, touches := game.Buttons(f.Own.Get("input").Bits).String(), 0
	for i, field := range f.Own.Fields() {
		if strings.HasPrefix(field.Name, "input.") && strings.HasSuffix(field.Name, ".down") && f.Own.Bits[i] != 0 {
			touches++
		}
	}
	if touches > 0 {
		return strings.TrimPrefix(fmt.Sprintf("%s+touch×%d", held, touches), "none+")
	}
	return held
}
