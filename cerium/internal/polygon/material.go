package polygon

import (
	"image/color"
	"math/bits"

	"github.com/dandyscope/dandyscope/cerium/scene"
)

// Black is the colour of the bars beside the view. A pixel has red in its
// lowest byte, and is always opaque.
const Black = 0xff << 24

// A Material is a scene.Paint without its pointer.
type Material struct {
	// Color has an alpha of 0xff, or of zero for a polygon that glows.
	Color uint32
	// FirstTile is where the task renderer keeps the texture.
	FirstTile uint32
	// The texture's sides as powers of two, or zero without a texture.
	WidthBits, HeightBits uint8
	Wash, Fade            uint8
	// Holes is set by the task renderer where a texture has transparent texels.
	Holes bool
	_     [3]uint8
}

// MaterialOf returns p's material, all but FirstTile and Holes.
func MaterialOf(p *scene.Paint) Material {
	m := Material{Color: Pack(p.Color), Wash: p.Wash, Fade: p.Fade}
	if p.Glow {
		m.Color &^= Black
	}
	if p.Texture != nil {
		_, w, h := p.Texture.Texels()
		m.WidthBits, m.HeightBits = uint8(bits.TrailingZeros(uint(w))), uint8(bits.TrailingZeros(uint(h)))
	}
	return m
}

// Glows reports whether m adds to what is behind it.
func (m *Material) Glows() bool { return m.Color < Black }

// Solid reports whether m replaces what is behind it, and so writes depth.
func (m *Material) Solid() bool { return m.Fade == 0 && !m.Glows() }

// Pack returns c as a pixel.
func Pack(c color.RGBA) uint32 { return uint32(c.R) | uint32(c.G)<<8 | uint32(c.B)<<16 | Black }

// Mix returns the pixel that is share 255ths of the way from a to b.
func Mix(a, b uint32, share uint8) uint32 {
	t := uint32(share) + uint32(share>>7)
	redBlue := (a&0xff00ff*(256-t) + b&0xff00ff*t) & 0xff00ff00
	green := (a&0xff00*(256-t) + b&0xff00*t) & 0xff0000
	return (redBlue|green)>>8 | Black
}

// Add returns the sum of two pixels, each channel stopping at 255.
func Add(a, b uint32) uint32 {
	const high = 0x80808080
	low := a&^high + b&^high
	carry := (a&b | (a|b)&low) & high
	return low | (a|b)&high | (carry - carry>>7)
}
