package inspector

import (
	"context"
	"errors"

	"github.com/dandyscope/dandyscope/inspector/internal/cause"
	"github.com/dandyscope/dandyscope/inspector/internal/diff"
	"github.com/dandyscope/dandyscope/inspector/internal/shrink"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

type (
	// A Change is what a re-run does differently.
	Change = cause.Change
	// A Lag is the part of a Change that keeps one effect of a task from another.
	Lag = cause.Lag
)

// A Rerun repeats both runs with a change. Its traces must hold the change's
// frame and the one before, and a cause can be traced as far back as they go.
// It returns [errors.ErrUnsupported] if the runs cannot be repeated.
type Rerun func(Change) (a, b *trace.Trace, err error)

// Prove tests the cause in a report on a and b by experiment, and replaces it if
// the experiments find another. A cause becomes "confirmed" only if each run
// repeats itself, pinning one thing takes the first difference away, and varying
// that thing alone changes the differing field.
func Prove(ctx context.Context, a, b *File, opts CompareOptions, report *Report, rerun Rerun) error {
	if report.Cause == nil {
		return nil
	}
	pair, err := diff.NewPair(a.run(), b.run(), opts)
	if err != nil {
		return err
	}
	question, err := pair.Question(ctx, report)
	if err != nil {
		return err
	}
	proved, err := cause.Prove(question, &lab{ctx, [2]*File{a, b}, opts, report.First, rerun})
	if err == nil {
		report.Cause = &proved
	}
	return err
}

// A lab judges re-runs by the options of the comparison that found the difference.
type lab struct {
	ctx   context.Context
	files [2]*File
	opts  CompareOptions
	was   *Difference
	rerun Rerun
}

func (l *lab) Rerun(change Change) ([2]*trace.Trace, error) {
	a, b, err := l.rerun(change)
	return [2]*trace.Trace{a, b}, err
}

func (l *lab) Repeats(side int, again *trace.Trace) (bool, error) {
	frame, opts := l.was.Place()-int64(side)*l.opts.Offset, l.opts
	if _, found := again.Find(frame); !found {
		return false, errors.ErrUnsupported
	}
	opts.Offset, opts.Range = 0, ""
	first, err := diff.FirstDifference(l.ctx, l.files[side].run(), FromTrace("again", again).run(), opts)
	return first == nil || first.Place() > frame, err
}

func (l *lab) Gone(again [2]*trace.Trace) (bool, error) {
	was := l.was
	atA, foundA := again[0].Find(was.Place())
	atB, foundB := again[1].Find(was.Place() - l.opts.Offset)
	if !foundA || !foundB {
		return false, nil
	}
	first, err := diff.FirstDifference(l.ctx, FromTrace("a", again[0]).run(), FromTrace("b", again[1]).run(), l.opts)
	switch {
	case first == nil:
		return err == nil, err
	case first.Place() != was.Place() || was.Event != "":
		return first.Place() > was.Place(), nil
	}
	// Something else may still differ in this frame, such as a second race of the same sort.
	frameA, errA := again[0].Frame(atA)
	frameB, errB := again[1].Frame(atB)
	if err := errors.Join(errA, errB); err != nil {
		return false, err
	}
	inA, inB := &frameA.Own, &frameB.Own
	if was.Object != "" {
		inA, inB = frameA.Object(was.Object), frameB.Object(was.Object)
	}
	if inA == nil || inB == nil {
		return inA == inB, nil
	}
	return inA.Get(was.Field) == inB.Get(was.Field), nil
}

// Minimise removes items from a failing case for as long as it still fails, so
// that removing any one more loses the failure. Where a case fails, test
// returns the items that came into play before it did. After an error, the
// result is the smallest failing case found until then.
func Minimise[T any](items []T, test func(items []T) (used []T, fails bool, err error)) ([]T, error) {
	return shrink.List(items, test)
}
