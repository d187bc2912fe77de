package render

import (
	"unsafe"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/cerium/internal/polygon"
	"github.com/dandyscope/dandyscope/spe"
)

const (
	// packSpans is the spans in a span pack, which is then one DMA. A band has
	// as many packs as it needs.
	packSpans  = 256
	packBytes  = packSpans * int(unsafe.Sizeof(span{}))
	cutScratch = packBytes + packFaces*int(unsafe.Sizeof(polygon.Polygon{}))
)

// The DMA tags that the tasks use.
const (
	tagIn = iota
	tagOut
	tagTile
)

// A band is eight scan lines, with its places in the sorted polygons and the spans.
type band struct {
	firstPolygon, polygons int32
	firstSpan, spans       int32
	// The last span that needs the Z buffer is number depthUntil-1. Nothing
	// reads the depths of that one or of any later, so they are not written.
	depthUntil int32
	_          [3]int32
}

// A span is the same polygon.Span on one or more lines of a band. An enlarged
// sprite repeats its rows, and they are looked up once.
type span struct {
	polygon.Span
	material    polygon.Material
	line, lines uint8
	tested      bool // something drawn earlier in the band may be nearer
	_           uint8
}

// sortIntoBands gives each band its polygons, and room for the most spans that
// they can make.
func (r *Renderer) sortIntoBands() {
	bands := r.bands.items
	clear(bands)
	for i := range r.polygons.items {
		p := &r.polygons.items[i]
		for y := p.Top; y < p.Bottom; y = nextBand(y) {
			b := &bands[y/bandLines]
			b.polygons++
			b.spans += int32(min(nextBand(y), p.Bottom)-y) * int32(p.MaxSpans())
		}
	}
	var polygons, spans int32
	for i := range bands {
		b := bands[i]
		bands[i] = band{firstPolygon: polygons, firstSpan: spans}
		polygons, spans = polygons+b.polygons, spans+b.spans
	}
	r.sorted.resize(r.manager, "band polygons", int(polygons))
	r.spans.resize(r.manager, "spans", int(spans))
	for i := range r.polygons.items {
		p := &r.polygons.items[i]
		for y := p.Top; y < p.Bottom; y = nextBand(y) {
			b := &bands[y/bandLines]
			r.sorted.items[b.firstPolygon+b.polygons] = *p
			b.polygons++
		}
	}
}

func nextBand(y int16) int16 { return y&^(bandLines-1) + bandLines }

// cutStrip is the body of a SpanPack task.
func (r *Renderer) cutStrip(c *cerium.Context) {
	in := cerium.Scratch[polygon.Polygon](c, packFaces)
	out := cerium.Scratch[span](c, packSpans)
	bands := cerium.Buffer[band](c, 0).Modify()
	for i := range bands {
		b := &bands[i]
		k := cutter{renderer: r, context: c, band: b, top: int16((int(c.Param(0)) + i) * bandLines), out: out, pack: out.Write()[:0]}
		for from, end := int(b.firstPolygon), int(b.firstPolygon+b.polygons); from < end; from += packFaces {
			batch := in.Slice(0, min(packFaces, end-from))
			batch.Get(r.sorted.array.Slice(from, from+batch.Len()), tagIn)
			c.Wait(tagIn)
			polygons := batch.Read()
			for j := range polygons {
				k.cut(&polygons[j])
			}
		}
		k.flush()
	}
}

// A cutter makes the span packs of one band.
type cutter struct {
	renderer *Renderer
	context  *cerium.Context
	band     *band
	top      int16
	out      cerium.Local[span]
	pack     []span // the part of out that is filled
	nearest  int32  // of all that has written depth so far
}

func (k *cutter) cut(p *polygon.Polygon) {
	from, to := max(p.Top, k.top), min(p.Bottom, k.top+bandLines)
	k.context.Spend(rowCycles * spe.Cycles(to-from))
	if p.Upright() {
		k.cutUpright(p, from, to)
		return
	}
	// A polygon's own spans never overlap, so only earlier polygons can hide it.
	before := k.nearest
	for y := from; y < to; y++ {
		for x, right := p.Row(y); x < right; {
			s := p.Span(x, right, y)
			k.add(s, y, 1, &p.Material, before)
			x += s.Len
		}
	}
}

// cutUpright makes one span of all the lines that show the same row of texels.
func (k *cutter) cutUpright(p *polygon.Polygon, from, to int16) {
	left, right := p.Row(from)
	if left >= right {
		return
	}
	s, before := p.Span(left, right, from), k.nearest
	for y := from + 1; y < to && p.Material.WidthBits != 0; y++ {
		if v := p.UprightV(y); (v^s.V)>>polygon.TexelShift != 0 {
			k.add(s, from, y-from, &p.Material, before)
			from, s.V = y, v
		}
	}
	k.add(s, from, to-from, &p.Material, before)
}

func (k *cutter) add(s polygon.Span, y, lines int16, m *polygon.Material, nearestBefore int32) {
	if len(k.pack) == packSpans {
		k.flush()
	}
	end := s.Near + s.DNear*int32(s.Len-1)
	tested := min(s.Near, end) < nearestBefore
	k.pack = append(k.pack, span{Span: s, material: *m, line: uint8(y - k.top), lines: uint8(lines), tested: tested})
	if tested {
		k.band.depthUntil = k.band.spans + int32(len(k.pack))
	}
	if m.Solid() {
		k.nearest = max(k.nearest, s.Near, end)
	}
}

func (k *cutter) flush() {
	if len(k.pack) == 0 {
		return
	}
	first := int(k.band.firstSpan + k.band.spans)
	k.out.Slice(0, len(k.pack)).Put(k.renderer.spans.array.Slice(first, first+len(k.pack)), tagOut)
	k.context.Wait(tagOut)
	k.band.spans += int32(len(k.pack))
	k.pack = k.out.Write()[:0]
}
