package render

import "github.com/dandyscope/dandyscope/cerium/internal/polygon"

// These are polygon.Mix and polygon.Add over runs, two pixels to a word.

const (
	evenBytes  = 0x00ff00ff00ff00ff
	opaquePair = polygon.Black<<32 | polygon.Black
)

func loadPair(from []uint32) uint64 { return uint64(from[0]) | uint64(from[1])<<32 }

func storePair(to []uint32, pair uint64) { to[0], to[1] = uint32(pair), uint32(pair>>32) }

// weight turns a share of 255 into one of 256.
func weight(share uint8) uint64 { return uint64(share) + uint64(share>>7) }

// mixTowards mixes a colour into the texels that are not transparent.
func mixTowards(texels []uint32, colour uint32, share uint8) {
	t, both := weight(share), uint64(colour)<<32|uint64(colour)
	even, odd := both&evenBytes*t, both>>8&evenBytes*t
	for i := 0; i+2 <= len(texels); i += 2 {
		at := texels[i : i+2 : i+2]
		a := loadPair(at)
		mixed := (a&evenBytes*(256-t)+even)>>8&evenBytes | (a>>8&evenBytes*(256-t)+odd)&^evenBytes | opaquePair
		storePair(at, mixed&(a>>31&(1<<32|1)*0xffffffff))
	}
	if last := len(texels) - 1; last&1 == 0 && texels[last] != 0 {
		texels[last] = polygon.Mix(texels[last], colour, share)
	}
}

func writeFaded(pixels, texels []uint32, fade uint8) {
	t := weight(fade)
	texels = texels[:len(pixels)]
	for i := 0; i+2 <= len(pixels); i += 2 {
		at := pixels[i : i+2 : i+2]
		a, b := loadPair(texels[i:i+2:i+2]), loadPair(at)
		even, odd := a&evenBytes*(256-t)+b&evenBytes*t, a>>8&evenBytes*(256-t)+b>>8&evenBytes*t
		storePair(at, even>>8&evenBytes|odd&^evenBytes)
	}
	if last := len(pixels) - 1; last&1 == 0 {
		pixels[last] = polygon.Mix(texels[last], pixels[last], fade)
	}
}

func writeGlowing(pixels, texels []uint32) {
	const high = 0x8080808080808080
	texels = texels[:len(pixels)]
	for i := 0; i+2 <= len(pixels); i += 2 {
		at := pixels[i : i+2 : i+2]
		a, b := loadPair(texels[i:i+2:i+2]), loadPair(at)
		low := a&^high + b&^high
		carry := (a&b | (a|b)&low) & high
		storePair(at, low|(a|b)&high|(carry-carry>>7))
	}
	if last := len(pixels) - 1; last&1 == 0 {
		pixels[last] = polygon.Add(texels[last], pixels[last])
	}
}
