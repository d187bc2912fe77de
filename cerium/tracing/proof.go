package tracing

import (
	"math"
	"slices"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/inspector"
)

// Amend returns a schedule with the change that a proof asks for.
func Amend(s cerium.Schedule, change inspector.Change) cerium.Schedule {
	s.Orders, s.Remedies = slices.Clip(s.Orders), slices.Clip(s.Remedies)
	s.Perturbations, s.Lags = slices.Clip(s.Perturbations), slices.Clip(s.Lags)
	frame := change.Frame - change.Earlier
	for i := 1; i < len(change.Order); i++ {
		s.Orders = append(s.Orders, cerium.Order{Before: TaskID(frame, change.Order[i-1]), After: TaskID(frame, change.Order[i])})
	}
	for cure, wanted := range [...]bool{
		cerium.Exact: change.Exact, cerium.OneSPE: change.OneLane, cerium.InstantDMA: change.InstantDMA,
		cerium.ZeroStore: change.CleanStore, cerium.WriteAll: change.WriteAll, cerium.PostsInOrder: change.PostsInOrder,
	} {
		if wanted {
			s.Remedies = append(s.Remedies, cerium.Remedy{Cure: cerium.Cure(cure)})
		}
	}
	for _, t := range change.Exposed {
		s.Perturbations = append(s.Perturbations, cerium.Perturbation{Task: TaskID(frame, t), Effect: cerium.Expose})
	}
	if change.OneAtATime {
		amendSequence(&s, frame, change)
	}
	return s
}

func amendSequence(s *cerium.Schedule, frame int64, change inspector.Change) {
	s.Remedies = append(s.Remedies, cerium.Remedy{Cure: cerium.OneAtATime, Frames: &cerium.FrameRange{First: frame, Last: math.MaxInt64}})
	// The schedule's own terms for single tasks would outlast the remedy.
	s.Perturbations = slices.DeleteFunc(slices.Clone(s.Perturbations), func(p cerium.Perturbation) bool {
		return p.Task.Frame >= frame && p.Effect != cerium.Expose
	})
	s.Orders = slices.DeleteFunc(slices.Clone(s.Orders), func(o cerium.Order) bool { return o.After.Frame >= frame })
	for i, t := range change.Sequence {
		id := TaskID(frame, t)
		s.Perturbations = append(s.Perturbations, cerium.Perturbation{Task: id, Effect: cerium.Priority, Value: int64(len(change.Sequence) - i)})
		if t.Lane > 0 {
			s.Perturbations = append(s.Perturbations, cerium.Perturbation{Task: id, Effect: cerium.Place, Value: int64(t.Lane - 1)})
		}
	}
	lag := cerium.Lag{First: TaskID(frame, change.Lag.First), Second: TaskID(frame, change.Lag.Second), Kind: cerium.Late}
	if change.Lag.Lost {
		lag.Kind = cerium.Lost
	} else if change.Lag.Junk {
		lag.Kind = cerium.Junk
	}
	for _, r := range change.Lag.Bytes {
		lag.Lane, lag.Address, lag.Size = int(r.Space), r.Addr, r.Size
		s.Lags = append(s.Lags, lag)
	}
	if change.Lag.Post {
		s.Lags = append(s.Lags, cerium.Lag{First: lag.First, Second: lag.Second, Kind: cerium.LatePost})
	}
}
