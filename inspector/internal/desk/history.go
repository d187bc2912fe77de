package desk

import (
	"math"
	"slices"

	"github.com/dandyscope/dandyscope/inspector/internal/diff"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A subject is what a plot shows: a field, or game time minus true time.
type subject struct {
	Object, Field string
	Drift         bool
}

// A history is a subject's value in every frame of both runs, and NaN where it has none.
type history struct {
	pass
	subject
	values [2][]float64
}

func (s subject) valueIn(record *trace.Record) (float64, bool) {
	if s.Drift {
		told, ok := record.Get("time").Number()
		truth, known := record.Get("true_time").Number()
		// Below a nanosecond the difference is the subtraction's own rounding.
		return math.Round((told-truth)*1e9) / 1e9, ok && known
	}
	value := record.Get(s.Field)
	if value.Kind == trace.Bool {
		return float64(value.Bits), true
	}
	return value.Number()
}

func (d *Desk) newHistory(s subject) *history {
	h := &history{subject: s}
	h.skip = func(block int) bool { return d.survey.lacks(s.Object, block) }
	h.visit = func(frame *aligner) {
		found := slices.IndexFunc(frame.rows, func(row diff.Row) bool { return row.Kind != diff.Event && row.Record().Name == s.Object })
		if found < 0 {
			return
		}
		for i, record := range frame.records(frame.rows[found]) {
			if record == nil {
				continue
			}
			if value, ok := s.valueIn(record); ok && !math.IsInf(value, 0) {
				h.values[i][frame.at] = value
			}
		}
	}
	h.resize(d, 0)
	return h
}

func (h *history) resize(d *Desk, keep int) {
	h.pass.resize(keep, d.blocks())
	for i := range h.values {
		h.values[i] = resized(h.values[i], keep*d.block, len(d.numbers), math.NaN())
	}
}

type historyQuestion struct {
	subject
	Columns int
}

// History gives, per column of the subject's lifetime, the least and greatest value on each side.
func (d *Desk) History(q historyQuestion) (Answer, error) {
	slot := &d.histories[0]
	if q.Drift {
		slot = &d.histories[1]
	}
	if *slot == nil || (*slot).subject != q.subject {
		*slot = d.newHistory(q.subject)
	}
	h := *slot
	from, to := len(d.numbers), 0
	for _, values := range h.values {
		if first := slices.IndexFunc(values, func(v float64) bool { return !math.IsNaN(v) }); first >= 0 {
			last := len(values)
			for math.IsNaN(values[last-1]) {
				last--
			}
			from, to = min(from, first), max(to, last)
		}
	}
	n := max(to-from, 0)
	columns := min(max(q.Columns, 0), maxColumns, n)
	ranges := make([]float64, 0, 4*columns)
	for c := range columns {
		for _, values := range h.values {
			low, high := math.Inf(1), math.Inf(-1)
			for _, v := range values[from+c*n/columns : from+(c+1)*n/columns] {
				if v < low {
					low = v
				}
				if v > high {
					high = v
				}
			}
			ranges = append(ranges, low, high)
		}
	}
	return Answer{
		Value: struct {
			From    int     `json:"from"`
			To      int     `json:"to"`
			Columns int     `json:"columns"`
			Done    float64 `json:"done"`
		}{from, to, columns, h.progress()},
		Arrays: [][]byte{bytesOf(ranges)},
	}, nil
}
