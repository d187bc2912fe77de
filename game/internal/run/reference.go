package run

import (
	"cmp"
	"context"
	"errors"

	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/recipe"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

const (
	// leadIn is how many frames before a failure its traces begin.
	leadIn = 8
	// rollbackDepth is about as far as network play rolls back.
	rollbackDepth = 8
)

// A Reference is a recipe played once on the sequential engine. Other engines
// replay its input and compare hashes, which needs no trace.
type Reference struct {
	// Violation is the invariant that the last frame broke or the soft lock that
	// it reached, if any. The reference stops there.
	Violation error

	recipe recipe.Recipe
	input  []input.Frame
	hashes []uint64
}

// NewReference plays a recipe on the sequential engine.
func NewReference(ctx context.Context, r recipe.Recipe) (*Reference, error) {
	ref := &Reference{recipe: r.Reference()}
	ref.recipe.Width, ref.recipe.Height = 0, 0
	s, err := Start(ref.recipe)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	for w := s.World(); !s.Done() && ref.Violation == nil; {
		if err := cmp.Or(ctx.Err(), s.Step()); err != nil {
			return nil, err
		}
		ref.input, ref.hashes = append(ref.input, w.Input), append(ref.hashes, s.Fingerprint())
		ref.Violation = s.Violation()
	}
	return ref, nil
}

// Frames returns how many frames the reference played.
func (ref *Reference) Frames() int { return len(ref.hashes) }

// A Failure is the first frame at which a run left the reference.
type Failure struct {
	Recipe recipe.Recipe // ends with that frame
	Frame  int
	Crash  *Crash       // set if the engine could not finish the frame, or else
	A, B   *trace.Trace // the reference and the run, from shortly before it
}

// replay plays the reference's input up to a frame, and reports whether every hash matched.
func (ref *Reference) replay(ctx context.Context, s *Session, end int) (matched bool, err error) {
	for n := s.Frame(); n < end; n++ {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		if err := s.play(ref.input[n], s.recipe.Width > 0); err != nil || s.Fingerprint() != ref.hashes[n] {
			return false, err
		}
	}
	return true, nil
}

// Follow replays the reference on r's engine, and returns nil if they agree throughout.
func (ref *Reference) Follow(ctx context.Context, r recipe.Recipe) (*Failure, error) {
	if r.Engine == recipe.Threads {
		// Threads may never do the same again, so the evidence is kept as it happens.
		return ref.follow(ctx, r, 0)
	}
	failure, err := ref.follow(ctx, r, ref.Frames())
	if failure == nil || failure.Crash != nil {
		return failure, err
	}
	// From the start again, since what went wrong may lie outside any snapshot.
	return ref.follow(ctx, r, max(0, failure.Frame-leadIn))
}

// follow records from a given frame on, if there is such a frame.
func (ref *Reference) follow(ctx context.Context, r recipe.Recipe, recordFrom int) (*Failure, error) {
	s, err := Start(r)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	var evidence *trace.Trace
	matched, err := ref.replay(ctx, s, recordFrom)
	if matched && recordFrom < ref.Frames() {
		evidence = s.recordInMemory()
		matched, err = ref.replay(ctx, s, ref.Frames())
	}
	if matched {
		return nil, nil
	}
	return ref.failure(ctx, s, evidence, err)
}

// Rollback plays every few frames twice on r's engine, with a restored snapshot
// in between. It finds state that lives outside the snapshot, as the first pass
// changes that for the second.
func (ref *Reference) Rollback(ctx context.Context, r recipe.Recipe) (*Failure, error) {
	failure, err := ref.rollback(ctx, r, -1)
	if failure == nil || failure.Crash != nil || failure.B != nil {
		return failure, err
	}
	return ref.rollback(ctx, r, failure.Frame)
}

// rollback records the stretch that holds a given frame.
func (ref *Reference) rollback(ctx context.Context, r recipe.Recipe, recordAt int) (*Failure, error) {
	s, err := Start(r)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	for s.Frame() < ref.Frames() {
		start, end, snapshot := s.Frame(), min(s.Frame()+rollbackDepth, ref.Frames()), s.Snapshot()
		for range 2 {
			s.Restore(snapshot)
			var evidence *trace.Trace
			if r.Engine == recipe.Threads || start <= recordAt && recordAt < end {
				evidence = s.recordInMemory()
			}
			if matched, err := ref.replay(ctx, s, end); !matched {
				return ref.failure(ctx, s, evidence, err)
			}
		}
	}
	return nil, nil
}

// failure describes a session that has just stopped matching, with the error that stopped it, if any.
func (ref *Reference) failure(ctx context.Context, s *Session, evidence *trace.Trace, err error) (*Failure, error) {
	f := &Failure{Recipe: s.recipe, Frame: s.Frame() - 1}
	if f.Crash, _ = errors.AsType[*Crash](err); f.Crash != nil {
		f.Frame = f.Crash.Frame
	} else if err != nil {
		return nil, err
	}
	f.Recipe.Frames = f.Frame + 1
	if f.Crash != nil || evidence == nil {
		return f, nil
	}
	if err := s.StopRecording(); err != nil {
		return nil, err
	}
	f.B = evidence
	f.A, err = ref.Trace(ctx, f.Frame+1-evidence.Len(), f.Frame+1)
	return f, err
}

// Trace records the reference from one frame until before another.
func (ref *Reference) Trace(ctx context.Context, first, end int) (*trace.Trace, error) {
	r := ref.recipe
	r.Frames = end
	s, err := Start(r)
	if err != nil {
		return nil, err
	}
	_, errBefore := ref.replay(ctx, s, first)
	t := s.recordInMemory()
	_, errDuring := ref.replay(ctx, s, end)
	return t, cmp.Or(errBefore, errDuring, s.Close())
}

// recordInMemory starts a trace that is complete once the recording stops.
func (s *Session) recordInMemory() *trace.Trace {
	t := new(trace.Trace)
	_, _ = s.Record(t, true) // it can only fail to end an earlier trace, which is of no more use
	return t
}

// Inspect replays the reference's input on r's engine with checking on, and
// shows each frame's work to look until that returns false.
func (ref *Reference) Inspect(ctx context.Context, r recipe.Recipe, look func(frame int, work *trace.Work, lanes []string) bool) error {
	s, err := Start(r)
	if err != nil {
		return err
	}
	defer s.Close()
	s.Check(true)
	for frame := range ref.input {
		// Whether the hashes match is Follow's business.
		if _, err := ref.replay(ctx, s, frame+1); err != nil {
			return err
		}
		if work := s.Work(); work != nil && !look(frame, work, s.Manager().Lanes()) {
			break
		}
	}
	return nil
}
