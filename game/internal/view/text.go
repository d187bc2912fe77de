package view

import (
	"strconv"

	"github.com/dandyscope/dandyscope/cerium/scene"
	"github.com/dandyscope/dandyscope/game/internal/art"
)

// A line is text being put together without allocating. What does not fit
// across the field is dropped.
type line struct {
	bytes [53]byte
	n     int
}

func words(s string) line { return line{}.text(s) }

func (l line) text(s string) line {
	l.n += copy(l.bytes[l.n:], s)
	return l
}

// number appends n with at least the given number of digits.
func (l line) number(n, digits int) line {
	var room [20]byte
	figures := strconv.AppendInt(room[:0], int64(n), 10)
	for i := len(figures); i < digits && n >= 0; i++ {
		l = l.text("0")
	}
	l.n += copy(l.bytes[l.n:], figures)
	return l
}

// time appends a count of sixtieths of a second as minutes, seconds and hundredths.
func (l line) time(ticks int) line {
	ticks = max(ticks, 0)
	return l.number(ticks/3600, 1).text(":").number(ticks/60%60, 2).text(".").number(ticks%60*100/60, 2)
}

// An anchor says which part of a line its position gives, in halves of its width.
type anchor int

const (
	left anchor = iota
	middle
	right
)

// write draws a line with the tops of its capitals at y.
func (v *View) write(parent scene.Node, font *art.Font, x, y int, a anchor, l line) {
	x -= (l.n*font.Advance - 1) * int(a) / 2
	paint := scene.Paint{Texture: font.Texture()}
	for i, char := range l.bytes[:l.n] {
		if char != ' ' {
			src := font.Glyph(char)
			v.scene.Rect(parent, paint, scene.Rect{X: float32(x + i*font.Advance - 1), Y: float32(y - 1), W: src.W, H: src.H}, src)
		}
	}
}
