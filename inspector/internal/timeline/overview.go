package timeline

import (
	"math/bits"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

const (
	// finestBuckets is the most buckets that a frame is cut into. Where they would be wider than
	// a few columns, so few frames are in view that their spans are drawn instead.
	finestBuckets = 32
	// overviewBuckets and overviewTracks bound an overview to 128 MB, whatever the trace.
	overviewBuckets = 1 << 20
	overviewTracks  = 32
)

// A bucket sums up a track over a stretch of the axis.
type bucket struct {
	busy   uint8 // the share of the time, of 255
	colour uint8 // of the longest task; Plain until the frame's spans have been read
}

// An overview sums up a run that is too large to hold decoded. Each level has half the buckets of
// the one before. It begins with the frames' loads, and is refined from their spans.
type overview struct {
	perFrame int
	frames   int
	tracks   []Track
	levels   [][][]bucket // by track, then level
	refined  []bool       // by place on the axis
}

func newOverview(frames int) *overview {
	perFrame := 1 << (bits.Len(uint(min(max(overviewBuckets/max(frames, 1), 1), finestBuckets))) - 1)
	return &overview{perFrame: perFrame, frames: frames, refined: make([]bool, frames)}
}

// track gives a track's levels, or nil where there is no room for another.
func (o *overview) track(t Track) [][]bucket {
	for i, known := range o.tracks {
		if known == t {
			return o.levels[i]
		}
	}
	if len(o.tracks)*o.frames*o.perFrame >= overviewTracks*overviewBuckets {
		return nil
	}
	var levels [][]bucket
	for n := o.frames * o.perFrame; ; n = (n + 1) / 2 {
		if levels = append(levels, make([]bucket, n)); n <= 1 {
			break
		}
	}
	o.tracks, o.levels = append(o.tracks, t), append(o.levels, levels)
	return levels
}

// sketch spreads a frame's busy time evenly over it. slot is the time that the frame's width stands for.
func (o *overview) sketch(at int, load *trace.Load, slot float64) {
	for lane, busy := range load.Busy {
		if busy <= 0 {
			continue
		}
		if levels := o.track(Track{Lane: uint16(lane)}); levels != nil {
			b := bucket{share(float64(busy) / slot), Plain}
			for i := range o.perFrame {
				levels[0][at*o.perFrame+i] = b
			}
		}
	}
}

func share(fraction float64) uint8 { return uint8(min(max(fraction*255+0.5, 1), 255)) }

// refine replaces a frame's sketch with what its spans say.
func (o *overview) refine(at int, s *sheet, slot float64) {
	o.refined[at] = true
	width := slot / float64(o.perFrame)
	spans := &s.works[0].Spans
	for r := range s.rows {
		row := &s.rows[r]
		if row.Band != Body && (row.Depth > 0 || row.Band > Out) {
			continue
		}
		levels := o.track(row.Track)
		if levels == nil {
			continue
		}
		var busy, longest [finestBuckets]float64
		buckets := levels[0][at*o.perFrame:][:o.perFrame]
		clear(buckets)
		for i, start := range row.start {
			end := row.end[i]
			for b := int(start / width); b < len(buckets) && float64(b)*width < end; b++ {
				part := min(end, float64(b+1)*width) - max(start, float64(b)*width)
				busy[b] += part
				buckets[b].busy = share(busy[b] / width)
				if task := spans.Task[row.span[i]]; part > longest[b] && task != trace.NoTask {
					longest[b], buckets[b].colour = part, Colour(s.works[0].Tasks[task].Kind)
				}
			}
		}
	}
}

// raise brings the upper levels up to date for frames from to to-1.
func (o *overview) raise(from, to int) {
	for _, levels := range o.levels {
		low, high := from*o.perFrame, to*o.perFrame
		for l := 1; l < len(levels); l++ {
			low, high = low/2, (high+1)/2
			for i := low; i < high; i++ {
				a := levels[l-1][2*i]
				b := a
				if 2*i+1 < len(levels[l-1]) {
					b = levels[l-1][2*i+1]
				}
				if b.busy > a.busy {
					a, b = b, a
				}
				levels[l][i] = bucket{uint8((int(a.busy) + int(b.busy) + 1) / 2), a.colour}
			}
		}
	}
}

// shades is how many degrees of busy are told apart. Fewer let more neighbours share one box.
const shades = 8

// draw reads the finest level whose buckets are at least two columns wide.
func (o *overview) draw(v Window, visit func(Box)) {
	perColumn := (v.To - v.From) * float64(o.perFrame) / float64(v.Columns)
	for t, levels := range o.levels {
		level := 0
		for level+1 < len(levels) && float64(int(1)<<level) < 2*perColumn {
			level++
		}
		size := float64(int(1)<<level) / float64(o.perFrame)
		buckets := levels[level]
		shade := func(i int) bucket {
			return bucket{uint8((int(buckets[i].busy)*shades + 254) / 255), buckets[i].colour}
		}
		end := min(len(buckets), int(v.To/size)+1)
		for i := max(0, int(v.From/size)); i < end; {
			b, first := shade(i), i
			for i++; i < end && shade(i) == b; i++ {
			}
			from, to := v.clamp(float64(first)*size), v.clamp(min(float64(i)*size, float64(o.frames)))
			if b.busy > 0 && to > from {
				visit(Box{Track: o.tracks[t], From: from, To: to, Colour: b.colour, Busy: float64(b.busy) / shades, Merged: true, Span: -1})
			}
		}
	}
}
