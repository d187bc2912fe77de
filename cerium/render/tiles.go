package render

import (
	"slices"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/cerium/scene"
)

const (
	tileBits = 3
	tileSide = 1 << tileBits
	// cacheTiles is 64 KB: what a local store has left beside the widest band.
	cacheTiles = 256
	// groupTiles neighbours are fetched together. A span goes on to the next tile
	// at once, and a DMA of 1 KB takes little longer than one of 256 bytes.
	groupTiles  = 4
	cacheGroups = cacheTiles / groupTiles
	// maxStoredTiles is 32 MB of textures. Past it they are all dropped and
	// those in use are copied again, so a program that keeps making textures
	// does not keep them all.
	maxStoredTiles = 1 << 17
)

// A tile is a square of texels.
type tile [tileSide][tileSide]uint32

// A directory holds, for each slot of a cache, the number of its group plus one.
type directory [cacheGroups]uint32

// A placement is where a texture's tiles begin, and whether any texel is transparent.
type placement struct {
	first uint32
	holes bool
}

// A tileStore keeps textures in main memory, cut into tiles.
type tileStore struct {
	store[tile]
	placed    map[*scene.Texture]placement
	slots     cerium.Area[tile]
	directory cerium.Area[directory]
}

func (t *tileStore) open(m *cerium.Manager) {
	t.placed = map[*scene.Texture]placement{}
	t.slots = cerium.Cache[tile](m, "tile cache", cacheTiles)
	t.directory = cerium.Cache[directory](m, "tile directory", 1)
}

func (t *tileStore) close() {
	t.release()
	clear(t.placed)
}

func (t *tileStore) beginFrame() {
	if len(t.items) > maxStoredTiles {
		t.items = t.items[:0]
		t.directory.Clear()
		clear(t.placed)
	}
}

// place finds a texture, and copies it in if it is new.
func (t *tileStore) place(m *cerium.Manager, texture *scene.Texture) placement {
	if p, ok := t.placed[texture]; ok {
		return p
	}
	texels, width, height := texture.Texels()
	first := len(t.items)
	t.resize(m, "tiles", first+max(len(texels)/(tileSide*tileSide), groupTiles))
	for y := range height {
		row := t.items[first+y/tileSide*width/tileSide:]
		for x := 0; x < width; x += tileSide {
			copy(row[x/tileSide][y%tileSide][:], texels[y*width+x:])
		}
	}
	t.placed[texture] = placement{uint32(first), slices.Contains(texels, 0)}
	return t.placed[texture]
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
	if group := number / groupTiles; c.held[group%cacheGroups] != group+1 {
		c.load(group)
	}
	return &c.slots[number%cacheTiles]
}

func (c *tileCache) load(group uint32) {
	first := int(group) * groupTiles
	slot := first % cacheTiles
	c.local.Slice(slot, slot+groupTiles).Get(c.source.Slice(first, first+groupTiles), tagTile)
	c.context.Wait(tagTile)
	c.held[group%cacheGroups] = group + 1
}
