package diff

import (
	"cmp"

	"github.com/dandyscope/dandyscope/inspector/internal/cause"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

func (c *pass) explain() error {
	r := &c.report
	if r.Verdict != Diverged && r.Verdict != Renumbered || c.Work || !c.firstAt.inBoth() || c.sides[0].Len != c.runs[0].Len || c.sides[1].Len != c.runs[1].Len {
		return nil
	}
	q, err := c.Question(r)
	if err != nil {
		return err
	}
	causes, err := cause.Explain(q)
	if err != nil {
		return err
	}
	if causes[0].Class != cause.Unknown || c.runs[0].Totals.Tasks+c.runs[1].Totals.Tasks > 0 {
		r.Cause = &causes[0]
	}
	return nil
}

// Question returns what the cause analysis needs to know of a report's first difference.
func (p *Pair) Question(r *Report) (cause.Question, error) {
	q := cause.Question{Object: r.First.Object, Field: r.First.Field, Renumbered: r.Verdict == Renumbered || r.BeyondIDs != nil}
	if r.First.Event != "" {
		q.Field = ""
	}
	s := p.stepAt(r.First.Frame)
	for i, run := range p.runs {
		at := max(s.at[i], 0)
		if q.Sides[i] = (cause.Side{Trace: run.trace, At: at}); run.trace != nil {
			continue
		}
		// The analysis reads this frame and the one before, so no more of a log becomes a trace.
		t, from := new(trace.Trace), max(at-1, 0)
		w := trace.NewWriter(t, trace.Header{})
		w.Uncompressed = true
		if err := cmp.Or(run.Record(w, from, at+1, func() error { return nil }), w.Close()); err != nil {
			return q, err
		}
		q.Sides[i] = cause.Side{Trace: t, At: at - from}
	}
	return q, nil
}
