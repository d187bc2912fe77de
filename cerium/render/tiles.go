package render

import (
	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/cerium/internal/polygon"
	"github.com/dandyscope/dandyscope/cerium/scene"
)

const (
	tileBits = 3
	tileSide = 1 << tileBits
	// cacheBits makes the cache 256 tiles, or 64 KB: what a local store has left
	// beside the widest band.
	cacheBits  = 8
	cacheTiles = 1 << cacheBits
	// maxStoredTiles is 32 MB of textures. Past it they are all dropped and
	// those in use are copied again, so a program that keeps making textures
	// does not keep them all.
	maxStoredTiles = 1 << 17
)

// A tile is a square of texels that is one DMA.
type tile [tileSide][tileSide]uint32

// A directory holds, for each slot of a cache, the number of its tile plus one.
type directory [cacheTiles]uint32

// A tileStore keeps textures in main memory, cut into tiles.
type tileStore struct {
	store[tile]
	first     map[*scene.Texture]uint32
	slots     cerium.Area[tile]
	directory cerium.Area[directory]
}

func (t *tileStore) open(m *cerium.Manager) {
	t.first = map[*scene.Texture]uint32{}
	t.slots = cerium.Cache[tile](m, "tile cache", cacheTiles)
	t.directory = cerium.Cache[directory](m, "tile directory", 1)
}

func (t *tileStore) close() {
	t.release()
	clear(t.first)
}

func (t *tileStore) beginFrame() {
	if len(t.items) > maxStoredTiles {
		t.items = t.items[:0]
		t.directory.Clear()
		clear(t.first)
	}
}

// place returns the number of a texture's first tile, and copies the texture in
// if it is new.
func (t *tileStore) place(m *cerium.Manager, texture *scene.Texture) uint32 {
	if first, ok := t.first[texture]; ok {
		return first
	}
	texels, width, height := texture.Texels()
	first := len(t.items)
	t.resize(m, "tiles", first+len(texels)/(tileSide*tileSide))
	for y := range height {
		row := t.items[first+y/tileSide*width/tileSide:]
		for x := 0; x < width; x += tileSide {
			copy(row[x/tileSide][y%tileSide][:], texels[y*width+x:])
		}
	}
	t.first[texture] = uint32(first)
	return uint32(first)
}

// A tileCache is one task's hold on its local store's direct-mapped cache.
type tileCache struct {
	context *cerium.Context
	source  cerium.Array[tile]
	local   cerium.Local[tile]
	slots   *[cacheTiles]tile
	held    *directory
}

func (t *tileStore) cache(c *cerium.Context) tileCache {
	local := t.slots.Of(c)
	return tileCache{c, t.array, local, (*[cacheTiles]tile)(local.Read()), t.directory.Of(c).Edit(0)}
}

// tile returns a tile, which stays in place until the next call.
func (c *tileCache) tile(number uint32) *tile {
	// Textures are a power of two wide, so the low bits alone would give a
	// column of tiles very few slots.
	slot := number * 0x9e3779b1 >> (32 - cacheBits)
	if c.held[slot] != number+1 {
		c.load(number, slot)
	}
	return &c.slots[slot]
}

func (c *tileCache) load(number, slot uint32) {
	c.local.Slice(int(slot), int(slot)+1).Get(c.source.At(int(number)), tagTile)
	c.context.Wait(tagTile)
	c.held[slot] = number + 1
}

// tileShift takes a texture position to its row or column of tiles.
const tileShift = polygon.TexelShift + tileBits

// sample fills line with the texels under a span.
func (c *tileCache) sample(line []uint32, s *span) {
	m := &s.material
	columnBits := (m.WidthBits - tileBits) & 31
	columns, rows := uint32(1)<<columnBits-1, uint32(1)<<(m.HeightBits-tileBits)-1
	if s.DV == 0 {
		c.sampleRow(line, s, m.FirstTile+s.V>>tileShift&rows<<columnBits, columns)
		return
	}
	u, v, du, dv := s.U, s.V, s.DU, s.DV
	for rest := line; len(rest) > 0; {
		t := c.tile(m.FirstTile + v>>tileShift&rows<<columnBits + u>>tileShift&columns)
		i, startU, startV := 0, u, v
		for ; i < len(rest) && (u^startU|(v^startV))>>tileShift == 0; i++ {
			rest[i] = t[v>>polygon.TexelShift%tileSide][u>>polygon.TexelShift%tileSide]
			u, v = u+du, v+dv
		}
		rest = rest[i:]
	}
	shade(line, m)
}

// sampleRow is sample for a span that keeps to one row of texels, whose tiles
// begin at first.
func (c *tileCache) sampleRow(line []uint32, s *span, first, columns uint32) {
	const inTile = 1<<tileShift - 1
	u, du, y := s.U, s.DU, s.V>>polygon.TexelShift%tileSide
	shaded := s.material.Wash != 0 || s.material.Glows()
	for len(line) > 0 {
		row := c.tile(first + u>>tileShift&columns)[y]
		n := uint32(len(line))
		if int32(du) > 0 {
			n = min(n, (^u&inTile)/du+1)
		} else if du != 0 {
			n = min(n, (u&inTile)/-du+1)
		}
		if shaded {
			shade(row[:], &s.material)
		}
		stretch(line[:n], &row, u, du)
		line, u = line[n:], u+n*du
	}
}

func stretch(line []uint32, row *[tileSide]uint32, u, du uint32) {
	const shift = polygon.TexelShift
	for ; len(line) >= 4; line, u = line[4:], u+4*du {
		line[0] = row[u>>shift%tileSide]
		line[1] = row[(u+du)>>shift%tileSide]
		line[2] = row[(u+2*du)>>shift%tileSide]
		line[3] = row[(u+3*du)>>shift%tileSide]
	}
	for i := range line {
		line[i] = row[u>>shift%tileSide]
		u += du
	}
}

// shade does the part of a material that does not depend on what is behind.
func shade(texels []uint32, m *polygon.Material) {
	if m.Wash != 0 {
		mixTowards(texels, m.Color, m.Wash)
	}
	if m.Glows() && m.Fade != 0 {
		mixTowards(texels, polygon.Black, m.Fade)
	}
}

func mixTowards(texels []uint32, colour uint32, share uint8) {
	for i, c := range texels {
		if c != 0 {
			texels[i] = polygon.Mix(c, colour, share)
		}
	}
}
