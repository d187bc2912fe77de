package render

import "github.com/dandyscope/dandyscope/cerium/internal/polygon"

// The loops here are unrolled because every turn of a Go loop costs an indirect
// jump in WebAssembly.

const (
	texelShift = polygon.TexelShift
	// tileShift takes a texture position to its row or column of tiles.
	tileShift = texelShift + tileBits
)

// sample fills line with the shaded texels under a span.
func (c *tileCache) sample(line []uint32, s *span) {
	m := &s.material
	if m.WidthBits == 0 {
		line[0] = m.Color | polygon.Black
		shade(line[:1], m)
		fill(line, line[0])
		return
	}
	columnBits := (m.WidthBits - tileBits) & 31
	columns, rows := uint32(1)<<columnBits-1, uint32(1)<<(m.HeightBits-tileBits)-1
	u, v, du, dv := s.U, s.V, s.DU, s.DV
	if dv == 0 && du == 1<<texelShift {
		c.sampleExact(line, s, m.FirstTile+v>>tileShift&rows<<columnBits, columns)
		return
	}
	if dv == 0 && max(int32(du), -int32(du)) <= 1<<texelShift {
		c.sampleEnlarged(line, s, m.FirstTile+v>>tileShift&rows<<columnBits, columns)
		return
	}
	for i := range line {
		// This is c.tile, which is too large for the compiler to inline.
		number := m.FirstTile + v>>tileShift&rows<<columnBits + u>>tileShift&columns
		if group := number / groupTiles; c.held[group%cacheGroups] != group+1 {
			c.load(group)
		}
		line[i] = c.slots[number%cacheTiles][v>>texelShift%tileSide][u>>texelShift%tileSide]
		u, v = u+du, v+dv
	}
	shade(line, m)
}

// sampleExact is sample for a span with one pixel to each texel of a row, whose tiles begin at first.
func (c *tileCache) sampleExact(line []uint32, s *span, first, columns uint32) {
	x, y := s.U>>texelShift, s.V>>texelShift%tileSide
	for rest := line; len(rest) > 0; {
		number := first + x/tileSide&columns
		if group := number / groupTiles; c.held[group%cacheGroups] != group+1 {
			c.load(group)
		}
		row := &c.slots[number%cacheTiles][y]
		if x%tileSide != 0 || len(rest) < tileSide {
			rest[0] = row[x%tileSide]
			rest, x = rest[1:], x+1
			continue
		}
		to := (*[tileSide]uint32)(rest)
		to[0], to[1], to[2], to[3] = row[0], row[1], row[2], row[3]
		to[4], to[5], to[6], to[7] = row[4], row[5], row[6], row[7]
		rest, x = rest[tileSide:], x+tileSide
	}
	shade(line, &s.material)
}

// sampleEnlarged is sample for a span that keeps to one row of texels, whose
// tiles begin at first, and has a pixel or more to each texel. It goes a tile at a
// time, and shades a texel once for all its pixels.
func (c *tileCache) sampleEnlarged(line []uint32, s *span, first, columns uint32) {
	const inTile = 1<<tileShift - 1
	u, du, y := s.U, s.DU, s.V>>texelShift%tileSide
	shaded := s.material.Wash != 0 || s.material.Glows()
	var copied [tileSide]uint32
	for len(line) > 0 {
		row := &c.tile(first + u>>tileShift&columns)[y]
		n := uint32(len(line))
		if int32(du) > 0 {
			n = min(n, (^u&inTile)/du+1)
		} else if du != 0 {
			n = min(n, (u&inTile)/-du+1)
		}
		if shaded {
			copied, row = *row, &copied
			shade(copied[:], &s.material)
		}
		stretch(line, int(n), row, u, du)
		line, u = line[n:], u+n*du
	}
}

// stretch fills the first n pixels of line from a row, and may spoil those after.
func stretch(line []uint32, n int, row *[tileSide]uint32, u, du uint32) {
	i := 0
	for ; i < n && i+8 <= len(line); i, u = i+8, u+8*du {
		to := (*[8]uint32)(line[i:])
		to[0] = row[u>>texelShift%tileSide]
		to[1] = row[(u+du)>>texelShift%tileSide]
		to[2] = row[(u+2*du)>>texelShift%tileSide]
		to[3] = row[(u+3*du)>>texelShift%tileSide]
		to[4] = row[(u+4*du)>>texelShift%tileSide]
		to[5] = row[(u+5*du)>>texelShift%tileSide]
		to[6] = row[(u+6*du)>>texelShift%tileSide]
		to[7] = row[(u+7*du)>>texelShift%tileSide]
	}
	for ; i < n; i, u = i+1, u+du {
		line[i] = row[u>>texelShift%tileSide]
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
