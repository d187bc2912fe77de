package diff

import (
	"context"

	"github.com/dandyscope/dandyscope/inspector/internal/cause"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// unexplained marks the context of a comparison that wants no cause.
type unexplained struct{}

// FirstDifference returns where two runs first differ, or nil, and asks no more.
func FirstDifference(ctx context.Context, a, b *Run, opts Options) (*Difference, error) {
	opts.Quick = true
	pair, err := NewPair(a, b, opts)
	if err != nil {
		return nil, err
	}
	report, err := pair.Compare(context.WithValue(ctx, unexplained{}, true))
	if err != nil {
		return nil, err
	}
	return report.First, nil
}

func (c *pass) explain() error {
	r := &c.report
	if r.Verdict != Diverged && r.Verdict != Renumbered || c.Work || !c.firstAt.inBoth() || c.sides[0].Len != c.runs[0].Len || c.sides[1].Len != c.runs[1].Len {
		return nil
	}
	if c.ctx.Value(unexplained{}) != nil {
		return nil
	}
	q, err := c.Question(c.ctx, r)
	if err != nil {
		return err
	}
	why, err := cause.Explain(q)
	if err == nil && (why.Class != cause.Unknown || q.Sides[0].HasTasks || q.Sides[1].HasTasks) {
		r.Cause = &why
	}
	return err
}

// Question returns what the cause analysis needs to know of a report's first difference.
func (p *Pair) Question(ctx context.Context, r *Report) (cause.Question, error) {
	q := cause.Question{
		Object: r.First.Object, Field: r.First.Field, Event: r.First.Event,
		Renumbered: r.Verdict == Renumbered || r.BeyondIDs != nil, Checksum: r.First.hash,
		Quick: p.opts.Quick, Cancelled: ctx.Err,
	}
	if q.Event != "" {
		q.Field = ""
	}
	s := p.stepAt(r.First.place)
	for i, run := range p.runs {
		q.Sides[i] = cause.Side{
			At: max(s.at[i], 0), Number: run.Number, Find: run.Find, Lanes: run.Lanes, HasTasks: run.Totals.Tasks > 0,
			// A reader of its own for each call, since the analysis keeps what it is given.
			Frame: func(at int) (*trace.Frame, error) { return run.Scan()(at) },
			Work:  func(at int) (*trace.Work, error) { return run.ScanWork()(at) },
		}
		if run.Sections {
			q.Sides[i].Name = p.where
		}
		if run.trace != nil {
			q.Sides[i].Frame = run.trace.Frame
		}
	}
	if p.opts.Range == "" {
		return q, nil
	}
	whole := p.opts
	whole.Range = ""
	first, err := FirstDifference(ctx, p.runs[0], p.runs[1], whole)
	// Runs that part early and then agree for a while have parted afresh.
	if first != nil && first.place < r.First.place && r.LastEqual == nil {
		q.PartedAt = &first.place
	}
	return q, err
}

// Matcher returns a test of names against globs, spelled as for --ignore. It is nil if there are none.
func Matcher(globs []string) (func(name string) bool, error) {
	re, err := compileGlobs(globs)
	if re == nil {
		return nil, err
	}
	return re.MatchString, nil
}
