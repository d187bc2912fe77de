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
	viewers [2]*game.Viewer
	widths  [2]int
}

func (*dandy) Recorded(t *trace.Trace) bool { return t.Header().View == game.View }

func (d *dandy) Draw(side int, f *trace.Frame, width int, ghost bool) (pixels []byte, err error) {
	height := width * 3 / 4
	if d.widths[side] != width {
		d.widths[side] = 0
		if d.viewers[side], err = game.NewViewer(width, height); err != nil {
			return nil, err
		}
		d.widths[side] = width
	}
	if f == nil {
		return make([]byte, 4*width*height), nil
	}
	draw := d.viewers[side].Draw
	if ghost {
		draw = d.viewers[side].DrawObjects
	}
	picture, err := draw(f)
	if err != nil {
		return nil, err
	}
	return picture.Pix, nil
}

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
