package art

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/dandyscope/dandyscope/cerium/scene"
)

// fontSource is rows of glyphs, each row headed by the characters it holds.
//
//go:embed font.txt
var fontSource string

const (
	glyphWidth, glyphHeight = 5, 7
	// The font holds the characters from space to underscore, and a bar.
	firstGlyph, glyphCount, glyphsAcross = ' ', 96, 16
)

// A Font is a sheet of outlined glyphs in one colour and size.
type Font struct {
	// Advance is the distance from one glyph to the next, and Height that of a
	// capital. The outline lies one pixel outside both.
	Advance, Height int
	Texture         func() *scene.Texture
	cell            int
}

// The fonts for labels and figures.
var (
	Plain  = newFont(pearl, 1)
	Dim    = newFont(&ramp{steel[0], 0, 0, steel[3], steel[3], steel[4], steel[4]}, 1)
	Bright = newFont(gold, 1)
	Cool   = newFont(cyan, 1)
	Alarm  = newFont(&ramp{red[0], 0, 0, red[4], red[4], red[5], red[5]}, 1)
)

// The fonts for headings.
var (
	Heading      = newFont(gold, 2)
	CoolHeading  = newFont(cyan, 2)
	AlarmHeading = newFont(red, 2)
)

// Glyph returns where a character and its outline lie in the font's texture.
// Small letters are capitals, and what the font lacks is a question mark.
func (f *Font) Glyph(char byte) scene.Rect {
	if 'a' <= char && char <= 'z' {
		char -= 'a' - 'A'
	}
	if char < firstGlyph || char >= firstGlyph+glyphCount || char != ' ' && glyphs()[char-firstGlyph][0] == "" {
		char = '?'
	}
	i := int(char - firstGlyph)
	return scene.Rect{
		X: float32(i % glyphsAcross * f.cell), Y: float32(i / glyphsAcross * f.cell * 2),
		W: float32(f.cell), H: float32(f.Height + 3),
	}
}

var glyphs = sync.OnceValue(func() *[glyphCount][glyphHeight]string {
	var table [glyphCount][glyphHeight]string
	for block := range strings.SplitSeq(strings.ReplaceAll(fontSource, "\r", ""), "\n\n") {
		lines := strings.Split(block, "\n")
		chars := strings.Fields(lines[0])
		for y := range glyphHeight {
			for i, row := range strings.Fields(lines[1+y]) {
				table[chars[i][0]-firstGlyph][y] = row
			}
		}
	}
	return &table
})

func inked(glyph, x, y int) bool {
	if x < 0 || y < 0 || x >= glyphWidth || y >= glyphHeight {
		return false
	}
	row := glyphs()[glyph][y]
	return row != "" && row[x] == '#'
}

// inkedDouble is the glyph at twice the size, with its diagonals filled in and
// its uprights a pixel bolder.
func inkedDouble(glyph, x, y int) bool {
	smooth := func(x int) bool {
		gx, gy, dx, dy := x>>1, y>>1, x&1*2-1, y&1*2-1
		return inked(glyph, gx, gy) || inked(glyph, gx+dx, gy) && inked(glyph, gx, gy+dy) && !inked(glyph, gx+dx, gy+dy)
	}
	return smooth(x) || smooth(x-1)
}

func newFont(r *ramp, size int) *Font {
	f := &Font{Advance: 7*size - 1, Height: glyphHeight * size, cell: 8 * size}
	ink, bands := inked, "6655544"
	if size == 2 {
		ink, bands = inkedDouble, "66555543344455"
	}
	f.Texture = sync.OnceValue(func() *scene.Texture {
		return picture(glyphsAcross*f.cell, glyphCount/glyphsAcross*f.cell*2, func(px, py int) uint32 {
			glyph, x, y := py/(2*f.cell)*glyphsAcross+px/f.cell, px%f.cell-1, py%(2*f.cell)-1
			if y > f.Height+1 || glyphs()[glyph][0] == "" {
				return nothing
			}
			if ink(glyph, x, y) {
				return r[bands[y]-'0']
			}
			for dy := -size; dy <= 1; dy++ {
				if ink(glyph, x-1, y+dy) || ink(glyph, x, y+dy) || ink(glyph, x+1, y+dy) {
					return r[0]
				}
			}
			return nothing
		})
	})
	all = append(all, f.Texture)
	return f
}
