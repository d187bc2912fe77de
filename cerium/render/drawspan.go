package render

import (
	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/cerium/internal/polygon"
	"github.com/dandyscope/dandyscope/spe"
)

// drawScratch is the local store that a DrawSpan task needs: a band of colours,
// a band of depths, a line of texels and a span pack.
func drawScratch(stride int) int { return 4*stride*(2*bandLines+1) + packBytes }

// A canvas is a band being drawn in local store.
type canvas struct {
	stride int
	pixels []uint32
	depths []int32
	texels []uint32
	tiles  tileCache
}

// drawStrip is the body of a DrawSpan task.
func (r *Renderer) drawStrip(c *cerium.Context) {
	pixels := cerium.Scratch[uint32](c, bandLines*r.stride)
	pack := cerium.Scratch[span](c, packSpans)
	k := canvas{
		stride: r.stride,
		depths: cerium.Scratch[int32](c, bandLines*r.stride).Write(),
		texels: cerium.Scratch[uint32](c, r.stride).Write(),
		tiles:  r.tiles.cache(c),
	}
	view := cerium.Buffer[view](c, 1).At(0)
	for i, b := range cerium.Buffer[band](c, 0).Read() {
		top := (int(c.Param(0)) + i) * bandLines
		lines := pixels.Slice(0, min(bandLines, r.height-top)*r.stride)
		k.pixels = lines.Write()
		k.clear(view, top, b.depthUntil > 0)
		cycles := len(k.pixels) / clearedPixels
		for done := 0; done < int(b.spans); done += packSpans {
			batch, first := pack.Slice(0, min(packSpans, int(b.spans)-done)), int(b.firstSpan)+done
			batch.Get(r.spans.array.Slice(first, first+batch.Len()), tagIn)
			c.Wait(tagIn)
			spans := batch.Read()
			for j := range spans {
				s := &spans[j]
				k.draw(s, done+j+1 < int(b.depthUntil))
				cycles += spanCycles + int(s.Len)*(fetchCycles+writeCycles*int(s.lines))
			}
		}
		c.Spend(spe.Cycles(cycles))
		lines.Put(r.pixels.array.Slice(top*r.stride, top*r.stride+lines.Len()), tagOut)
		c.Wait(tagOut)
	}
}

func (k *canvas) clear(v *view, top int, depths bool) {
	if depths {
		clear(k.depths)
	}
	inside := func(y int) bool { return int(v.Top) <= y && y < int(v.Bottom) }
	for at, y := 0, top; at < len(k.pixels); at, y = at+k.stride, y+1 {
		line := k.pixels[at:][:k.stride]
		if at > 0 && inside(y) == inside(y-1) {
			copy(line, k.pixels[at-k.stride:])
			continue
		}
		fill(line, polygon.Black)
		if inside(y) {
			fill(line[v.Left:v.Right], v.background)
		}
	}
}

func fill[T uint32 | int32](line []T, value T) {
	const byHand = 32 // below this a call to copy costs more than it saves
	for i := range line[:min(len(line), byHand)] {
		line[i] = value
	}
	for done := byHand; done < len(line); done *= 2 {
		copy(line[done:], line[:done])
	}
}

// draw fills a span. Its depths are needed if a later span will be tested.
func (k *canvas) draw(s *span, depthsNeeded bool) {
	m, at := &s.material, int(s.line)*k.stride+int(s.X)
	if !m.Holes && !s.tested && m.Solid() {
		// Nothing behind matters, so the texels go straight into the first line.
		first := k.pixels[at:][:s.Len]
		k.tiles.sample(first, s)
		k.write(s, at, first, s.Near, depthsNeeded)
		return
	}
	texels := k.texels[:s.Len]
	k.tiles.sample(texels, s)
	if !m.Holes {
		k.write(s, at, texels, s.Near, depthsNeeded)
		return
	}
	for from, to := nextRun(texels, 0); from < to; from, to = nextRun(texels, to) {
		k.write(s, at+from, texels[from:to], s.Near+s.DNear*int32(from), depthsNeeded)
	}
}

// write puts a run of opaque texels on each of a span's lines.
func (k *canvas) write(s *span, at int, run []uint32, near int32, depthsNeeded bool) {
	m := &s.material
	for line := range s.lines {
		pixels := k.pixels[at:][:len(run)]
		switch {
		case s.tested:
			writeTested(pixels, k.depths[at:], run, near, s.DNear, m)
		case m.Glows():
			writeGlowing(pixels, run)
		case m.Fade != 0:
			writeFaded(pixels, run, m.Fade)
		default:
			if &pixels[0] != &run[0] {
				copy(pixels, run)
			}
			if depthsNeeded && line == 0 {
				writeDepths(k.depths[at:][:len(run)], near, s.DNear)
			} else if depthsNeeded {
				copy(k.depths[at:][:len(run)], k.depths[at-k.stride:])
			}
		}
		at += k.stride
	}
}

// nextRun returns the next stretch of opaque texels, which is empty at the end.
func nextRun(texels []uint32, start int) (from, to int) {
	rest := texels[start:]
	for len(rest) >= 8 && rest[0]|rest[1]|rest[2]|rest[3]|rest[4]|rest[5]|rest[6]|rest[7] == 0 {
		rest = rest[8:]
	}
	for len(rest) > 0 && rest[0] == 0 {
		rest = rest[1:]
	}
	from = len(texels) - len(rest)
	for len(rest) >= 8 && rest[0]&rest[1]&rest[2]&rest[3]&rest[4]&rest[5]&rest[6]&rest[7] != 0 {
		rest = rest[8:]
	}
	for len(rest) > 0 && rest[0] != 0 {
		rest = rest[1:]
	}
	return from, len(texels) - len(rest)
}

func writeDepths(depths []int32, near, step int32) {
	if step == 0 {
		fill(depths, near)
		return
	}
	for i := range depths {
		depths[i] = near
		near += step
	}
}

func writeTested(pixels []uint32, depths []int32, texels []uint32, near, step int32, m *polygon.Material) {
	depths, texels = depths[:len(pixels)], texels[:len(pixels)]
	solid, glows := m.Solid(), m.Glows()
	for i, c := range texels {
		switch {
		case near < depths[i]:
		case solid:
			pixels[i], depths[i] = c, near
		case glows:
			pixels[i] = polygon.Add(c, pixels[i])
		default:
			pixels[i] = polygon.Mix(c, pixels[i], m.Fade)
		}
		near += step
	}
}
