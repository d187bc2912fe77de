package trace

import (
	"cmp"
	"slices"
)

// A Load sums up one frame's work. It is stored apart, so that a view of a
// whole run decodes no spans. A measured frame ends when the next begins, at
// the latest, though a span such as the program's main function goes on.
type Load struct {
	Start, End int64   // of the earliest and the latest span; both 0 without spans
	Tasks      int     // len(Work.Tasks)
	Hazards    int     // len(Work.Hazards)
	Busy       []int64 // per lane, the time spent in bodies and post functions; may be short
}

// until returns l cut short at a time within it.
func (l *Load) until(end int64) *Load {
	if end <= l.Start || end >= l.End || end == 0 { // a frame without spans starts at 0
		return l
	}
	cut := *l
	cut.End, cut.Busy = end, make([]int64, len(l.Busy))
	for lane, busy := range l.Busy {
		cut.Busy[lane] = min(busy, end-l.Start)
	}
	return &cut
}

// A loadEncoder gathers the load section of one chunk.
type loadEncoder struct {
	out         column
	end         int64
	busy, until []int64
	order       []int32
}

func (e *loadEncoder) reset() { e.out, e.end = e.out[:0], 0 }

func occupies(kind SpanKind) bool { return kind == Run || kind == Post || kind == Unfinished }

func (e *loadEncoder) add(w *Work) {
	var start, end int64
	if s := &w.Spans; s.Len() > 0 {
		start, end = slices.Min(s.Start), slices.Max(s.End)
	}
	e.measure(&w.Spans, start)
	e.out.int(start - e.end)
	e.out.uint(uint64(end - start))
	e.out.count(len(w.Tasks))
	e.out.count(len(w.Hazards))
	e.out.count(len(e.busy))
	for _, busy := range e.busy {
		e.out.uint(uint64(busy))
	}
	e.end = end
}

// measure finds how long each lane was busy, counting nested spans once.
func (e *loadEncoder) measure(s *Spans, start int64) {
	e.order = e.order[:0]
	lanes := 0
	for i, kind := range s.Kind {
		if occupies(kind) {
			e.order = append(e.order, int32(i))
			lanes = max(lanes, int(s.Lane[i])+1)
		}
	}
	e.busy, e.until = slices.Grow(e.busy[:0], lanes)[:lanes], slices.Grow(e.until[:0], lanes)[:lanes]
	if overlap := e.sum(s, start); overlap {
		slices.SortFunc(e.order, func(a, b int32) int { return cmp.Compare(s.Start[a], s.Start[b]) })
		e.sum(s, start)
	}
}

// sum is exact if the spans come in order of their start, as they do where it meets no overlap.
func (e *loadEncoder) sum(s *Spans, start int64) (overlap bool) {
	for lane := range e.busy {
		e.busy[lane], e.until[lane] = 0, start
	}
	for _, i := range e.order {
		lane := s.Lane[i]
		overlap = overlap || s.Start[i] < e.until[lane]
		if from := max(s.Start[i], e.until[lane]); s.End[i] > from {
			e.busy[lane] += s.End[i] - from
			e.until[lane] = s.End[i]
		}
	}
	return overlap
}

func decodeLoads(section []byte, frames, lanes int) ([]Load, error) {
	in := cursor{data: section}
	loads := make([]Load, frames)
	var end int64
	for i := range loads {
		l := &loads[i]
		l.Start = end + in.int()
		l.End = l.Start + int64(in.uint())
		l.Tasks, l.Hazards = in.upTo(maxWords), in.upTo(maxWords)
		l.Busy = list[int64](in.upTo(lanes))
		for lane := range l.Busy {
			l.Busy[lane] = int64(in.uint())
		}
		if end = l.End; in.bad || l.End < l.Start {
			return nil, errMalformed
		}
	}
	return loads, nil
}
