package art

import "image/color"

// A ramp is one material from its outline through shadow and body to highlight.
// Shadows lean towards violet and highlights towards yellow, as in daylight.
type ramp [tones]uint32

const (
	tones     = 7
	brightest = tones - 1
)

var (
	steel  = &ramp{0x0d0f1f, 0x262b48, 0x414d72, 0x66799e, 0x97abc6, 0xcbdae8, 0xffffff}
	iron   = &ramp{0x08070f, 0x17162a, 0x27273f, 0x3b3d58, 0x565b78, 0x7d859f, 0xb9c2d4}
	pearl  = &ramp{0x141733, 0x4a5385, 0x7f8db8, 0xb0bedb, 0xd9e3f2, 0xf3f7fd, 0xffffff}
	red    = &ramp{0x1f0718, 0x560f2e, 0x8f1837, 0xcc2b3a, 0xf2594b, 0xff9873, 0xffe3c2}
	orange = &ramp{0x24090f, 0x61201a, 0xa33d1b, 0xdb661e, 0xf79632, 0xffc663, 0xfff5cc}
	gold   = &ramp{0x21100d, 0x593013, 0x94591a, 0xc98c22, 0xefbd38, 0xffe46e, 0xffffdc}
	green  = &ramp{0x06161a, 0x0d3a31, 0x16633a, 0x2a913f, 0x58bf48, 0xa2e362, 0xefffc0}
	teal   = &ramp{0x06121f, 0x0b3247, 0x0f5968, 0x168889, 0x2fb8a6, 0x7be3c4, 0xe0fff0}
	blue   = &ramp{0x090b26, 0x141f5c, 0x1c3a9c, 0x2762d4, 0x4494f2, 0x85c8ff, 0xe3f7ff}
	cyan   = &ramp{0x071630, 0x0c3d73, 0x1070b0, 0x1ba7dd, 0x4fd8f5, 0xa8f4ff, 0xffffff}
	violet = &ramp{0x110823, 0x2d1456, 0x4e228a, 0x7838bd, 0xa660e0, 0xd29af5, 0xf9e6ff}
	pink   = &ramp{0x230722, 0x5e1050, 0xa11a74, 0xe02f92, 0xff64b0, 0xffa8d3, 0xffffff}
	bone   = &ramp{0x1e1318, 0x4f3838, 0x826353, 0xb09475, 0xd6c19b, 0xf0e4c3, 0xfffff2}
	stone  = &ramp{0x120d17, 0x2e2230, 0x4d3a44, 0x70575a, 0x977a72, 0xbfa48f, 0xe6d4b8}
	fire   = &ramp{0x3d0c1a, 0x8f1a1e, 0xd93b1a, 0xff7a1c, 0xffb833, 0xffe97d, 0xffffff}
)

// The colours of text and panels.
var (
	White  = RGB(0xffffff)
	Ink    = RGB(0x070818)
	Grey   = RGB(steel[4])
	Slate  = RGB(steel[2])
	Gold   = RGB(gold[5])
	Orange = RGB(orange[4])
	Red    = RGB(red[4])
	Green  = RGB(green[5])
	Cyan   = RGB(cyan[4])
	Blue   = RGB(blue[2])
)

// RGB returns the colour written 0xRRGGBB.
func RGB(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

// blend returns the colour that is share 256ths of the way from a to b.
func blend(a, b uint32, share int) uint32 {
	t := uint32(clamp(share, 0, one))
	return ((a&0xff00ff*(one-t)+b&0xff00ff*t)&0xff00ff00 | (a&0xff00*(one-t)+b&0xff00*t)&0xff0000) >> 8
}

// dithered picks from colours by a level from 0 to one, with an ordered dither
// in the middle of each step.
func dithered(colours []uint32, level, x, y int) uint32 {
	return colours[clamp((level*(len(colours)-1)+one/4+bayer(x, y)/2)/one, 0, len(colours)-1)]
}

// bayer returns the threshold, from 0 to one, of a 4×4 ordered dither.
func bayer(x, y int) int {
	return 8 + 16*[16]int{0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5}[y&3*4+x&3]
}
