package inspector

import (
	"context"
	"errors"

	"github.com/dandyscope/dandyscope/inspector/internal/cause"
	"github.com/dandyscope/dandyscope/inspector/internal/diff"
	"github.com/dandyscope/dandyscope/inspector/internal/shrink"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A Change is the one thing that a re-run does differently.
type Change = cause.Change

// A Rerun repeats both runs with a change. Its traces must hold the change's
// frame and the one before. It returns [errors.ErrUnsupported] if the runs
// cannot be repeated.
type Rerun func(Change) (a, b *trace.Trace, err error)

// Prove tests the cause in a report on a and b by experiment. The cause becomes
// "confirmed" only if an unchanged re-run repeats the first difference and a
// changed one does not.
func Prove(ctx context.Context, a, b *File, opts CompareOptions, report *Report, rerun Rerun) error {
	if report.Cause == nil {
		return nil
	}
	pair, err := diff.NewPair(a.run(), b.run(), opts)
	if err != nil {
		return err
	}
	question, err := pair.Question(report)
	if err != nil {
		return err
	}
	causes, err := cause.Explain(question)
	if err != nil {
		return err
	}
	proved, err := cause.Prove(causes, func(change Change) (gone bool, err error) {
		againA, againB, err := rerun(change)
		if err != nil {
			return false, err
		}
		return isGone(ctx, report.First, againA, againB, opts)
	})
	if err == nil {
		report.Cause = &proved
	}
	return err
}

// isGone reports whether two runs agree up to a difference's frame, and in its place.
func isGone(ctx context.Context, was *Difference, a, b *trace.Trace, opts CompareOptions) (bool, error) {
	at, found := a.Find(was.Frame)
	if !found {
		return false, errors.ErrUnsupported
	}
	report, err := Compare(ctx, FromTrace("a", a), FromTrace("b", b), opts)
	switch {
	case err != nil:
		return false, err
	case report.First == nil:
		return report.Verdict == Equal, nil
	case report.First.Frame != was.Frame || was.Event != "":
		return report.First.Frame > was.Frame, nil
	}
	// Something else may still differ in this frame, such as a second race of the same sort.
	atB, found := b.Find(was.Frame - opts.Offset)
	if !found {
		return false, nil
	}
	frameA, errA := a.Frame(at)
	frameB, errB := b.Frame(atB)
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
