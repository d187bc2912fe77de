// Package diff compares two runs. A [Pair] aligns their frames, records and
// fields under one set of [Options]; the verdict, the page's tables and its
// scrubber all come from that one alignment, so they cannot disagree.
package diff

import (
	"sort"

	"github.com/dandyscope/dandyscope/inspector/internal/importer"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A Run is a trace or a log, seen alike. Frames are addressed by position.
type Run struct {
	Name   string
	Len    int
	Number func(i int) int64
	// Scan and ScanWork return readers. What one returns holds until its next call.
	Scan     func() func(i int) (*trace.Frame, error)
	ScanWork func() func(i int) (*trace.Work, error)
	Lanes    []string
	Totals   trace.Totals
	importer.Origin

	trace *trace.Trace
	log   *importer.Log
	text  *importer.Log // where its lines are, also once it has become a trace
}

// OfTrace returns the frames that t holds now.
func OfTrace(name string, t *trace.Trace) *Run {
	numbers := t.Numbers()
	return &Run{
		Name: name, Len: len(numbers), Lanes: t.Lanes(), Totals: t.Totals(), trace: t,
		Number:   func(i int) int64 { return numbers[i] },
		Scan:     func() func(int) (*trace.Frame, error) { return t.Scan().Frame },
		ScanWork: func() func(int) (*trace.Work, error) { return t.Work },
		Origin:   importer.OriginOf(t),
	}
}

// OfLog returns the frames of l.
func OfLog(name string, l *importer.Log) *Run {
	return &Run{
		Name: name, Len: l.Len(), Number: l.Number, Scan: l.Scan, ScanWork: l.ScanWork, Lanes: l.Lanes, Totals: l.Totals, log: l,
		Origin: l.Origin, text: l,
	}
}

// WithLines gives a run that was converted to a trace the log that it came from, which may be nil.
func (r *Run) WithLines(l *importer.Log) *Run {
	r.text = l
	return r
}

// omitted counts the frames up to a number that were passed over, since the other log has the same bytes.
func (r *Run) omitted(upTo int64) (frames int) {
	if r.log == nil {
		return 0
	}
	for _, s := range r.log.Omitted {
		if s.From < upTo {
			frames += s.Frames
		}
	}
	return frames
}

// shared counts the frames from these positions on that are known, without decoding, to hold the same state.
func (r *Run) shared(i int, other *Run, j int) int {
	switch {
	case r.trace != nil && other.trace != nil:
		return r.trace.Shared(i, other.trace, j)
	case r.log != nil && other.log != nil && r.log.Same(i, other.log, j):
		return 1
	default:
		return 0
	}
}

// Find returns the position of the first frame with this number or a higher one, and whether it has this number.
func (r *Run) Find(number int64) (int, bool) {
	i := sort.Search(r.Len, func(i int) bool { return r.Number(i) >= number })
	return i, i < r.Len && r.Number(i) == number
}

func (r *Run) first() int64 { return r.Number(0) }
func (r *Run) last() int64  { return r.Number(r.Len - 1) }

// Record writes the frames from one position up to another.
func (r *Run) Record(w *trace.Writer, from, to int, cancelled func() error) error {
	for _, lane := range r.Lanes {
		w.Lane(lane)
	}
	frames, works := r.Scan(), r.ScanWork()
	for i := from; i < to; i++ {
		if err := cancelled(); err != nil {
			return err
		}
		f, err := frames(i)
		if err != nil {
			return err
		}
		work, err := works(i)
		if err != nil {
			return err
		}
		if err := w.Write(f, work); err != nil {
			return err
		}
	}
	return nil
}

func hasState(f *trace.Frame) bool { return len(f.Own.Bits) > 0 || len(f.Objects) > 0 }

// onlySpans says whether r has tasks and nothing else to compare.
func (r *Run) onlySpans() (bool, error) {
	if r.Totals.Tasks == 0 || r.Totals.Objects > 0 || r.Totals.Events > 0 {
		return false, nil
	}
	frames := r.Scan()
	for i := range r.Len {
		if f, err := frames(i); err != nil || hasState(f) {
			return false, err
		}
	}
	return true, nil
}

// derived returns r with other states.
func (r *Run) derived(scan func() func(int) (*trace.Frame, error)) *Run {
	d := *r
	d.Scan, d.trace, d.log = scan, nil, nil
	return &d
}
