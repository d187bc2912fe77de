package trial

import (
	"cmp"
	"context"
	"errors"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/cerium/tracing"
	"github.com/dandyscope/dandyscope/game/internal/recipe"
	"github.com/dandyscope/dandyscope/game/internal/run"
	"github.com/dandyscope/dandyscope/inspector"
	"github.com/dandyscope/dandyscope/inspector/harness"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// Rerun returns the means to repeat two recipes with a change.
func Rerun(ctx context.Context, a, b recipe.Recipe) inspector.Rerun {
	return func(change inspector.Change) (*trace.Trace, *trace.Trace, error) {
		if a.Engine == recipe.Threads || b.Engine == recipe.Threads {
			return nil, nil, errors.ErrUnsupported // threads never run alike twice
		}
		a, b := amended(a, change), amended(b, change)
		if change.SameClock {
			b.Clock, b.Uptime = a.Clock, a.Uptime
		}
		againA, errA := window(ctx, a, int(change.Frame))
		againB, errB := window(ctx, b, int(change.Frame))
		return againA, againB, cmp.Or(errA, errB)
	}
}

// Rerun repeats both engines on an input.
func (s Setup) Rerun(ctx context.Context, input []harness.Input) inspector.Rerun {
	r := s.replaying(input)
	return Rerun(ctx, r.Reference(), r)
}

// window records a frame and the one before.
func window(ctx context.Context, r recipe.Recipe, frame int) (*trace.Trace, error) {
	r.Frames, r.Width, r.Height = frame+1, 0, 0
	t := new(trace.Trace)
	return t, run.RecordTail(ctx, r, 2, t)
}

func amended(r recipe.Recipe, change inspector.Change) recipe.Recipe {
	if r.Engine == recipe.Task {
		r.Schedule = tracing.Amend(scheduleOf(r), change).String()
	}
	return r
}

// scheduleOf parses the schedule of a recipe that has been validated.
func scheduleOf(r recipe.Recipe) cerium.Schedule {
	s, _ := cerium.ParseSchedule(r.Schedule)
	return s
}
