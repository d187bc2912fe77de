package scene

import (
	"fmt"
	"image"
	"image/color"
	"math/bits"
)

// MaxTextureSize bounds a texture's sides: a texture position has ten bits for
// the texel, and the other 22 keep a span of MaxWidth pixels from drifting.
const MaxTextureSize = 1024

// minTextureSize is the side of the tiles that the task renderer fetches.
const minTextureSize = 8

// A Texture is a picture to paint polygons with. It never changes, and may be
// shared by any number of scenes and goroutines.
//
// A texture repeats for ever in both directions. It does so without a gap along
// a side that is a power of two; any other is padded to the next with
// transparent texels.
type Texture struct {
	width, height int
	stride        int
	texels        []uint32
}

// NewTexture copies a picture. Pixels less than half opaque become transparent
// and the rest opaque.
func NewTexture(picture image.Image) (*Texture, error) {
	b := picture.Bounds()
	w, h := b.Dx(), b.Dy()
	if w < 1 || h < 1 || w > MaxTextureSize || h > MaxTextureSize {
		return nil, fmt.Errorf("scene: a texture of %d×%d: each side must be from 1 to %d", w, h, MaxTextureSize)
	}
	at := func(x, y int) color.NRGBA { return color.NRGBAModel.Convert(picture.At(x, y)).(color.NRGBA) }
	if direct, ok := picture.(*image.NRGBA); ok {
		at = direct.NRGBAAt
	}
	periodX, periodY := powerOfTwo(w), powerOfTwo(h)
	t := &Texture{width: w, height: h, stride: max(periodX, minTextureSize)}
	t.texels = make([]uint32, t.stride*max(periodY, minTextureSize))
	for i := range t.texels {
		x, y := i&(periodX-1), i/t.stride&(periodY-1)
		if x >= w || y >= h {
			continue
		}
		if c := at(b.Min.X+x, b.Min.Y+y); c.A >= 0x80 {
			t.texels[i] = uint32(c.R) | uint32(c.G)<<8 | uint32(c.B)<<16 | 0xff<<24
		}
	}
	return t, nil
}

func powerOfTwo(n int) int { return 1 << bits.Len(uint(n-1)) }

// Size returns the size of the picture that t was made from.
func (t *Texture) Size() (width, height int) { return t.width, t.height }

// Texels returns the padded texture, row by row, for a renderer to read. Both
// sides are powers of two and at least 8. A texel holds red in its lowest byte,
// then green, blue and 0xff; a transparent one is zero. Do not change them.
func (t *Texture) Texels() (texels []uint32, width, height int) {
	return t.texels, t.stride, len(t.texels) / t.stride
}
