package cause

import (
	"cmp"
	"fmt"
	"math"

	"github.com/dandyscope/dandyscope/inspector/internal/hazard"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// states is what both runs recorded at the frame where they part, and just before.
type states struct {
	Question
	now, before [2]*trace.Frame // before is empty at a run's first frame
}

func newStates(q Question) (*states, error) {
	s := &states{Question: q}
	for i, side := range q.Sides {
		var err error
		if s.now[i], err = side.Trace.Frame(side.At); err != nil {
			return nil, err
		}
		if s.before[i] = new(trace.Frame); side.At > 0 {
			if s.before[i], err = side.Trace.Frame(side.At - 1); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

func (s *states) hasPast() bool { return s.Sides[0].At > 0 && s.Sides[1].At > 0 }

// values returns a field on both sides: a frame's own if object is empty.
func values(frames [2]*trace.Frame, object, field string) (v [2]trace.Value) {
	for i, f := range frames {
		if object == "" {
			v[i] = f.Own.Get(field)
		} else if r := f.Object(object); r != nil {
			v[i] = r.Get(field)
		}
	}
	return v
}

func numbers(frames [2]*trace.Frame, object, field string) (a, b float64, ok bool) {
	v := values(frames, object, field)
	a, okA := v[0].Number()
	b, okB := v[1].Number()
	return a, b, okA && okB
}

// same compares numbers by value, since two logs may spell one number in two kinds.
func same(a, b trace.Value) bool {
	x, okX := a.Number()
	y, okY := b.Number()
	return a == b || a.Kind != b.Kind && okX && okY && x == y
}

func (s *states) differs(object, field string) bool {
	v := values(s.now, object, field)
	return !same(v[0], v[1])
}

func (s *states) cause(class, summary string) Cause {
	return Cause{Class: class, Summary: summary, Frame: s.now[0].Number}
}

// at gives a cause found from values the task that produced them, where that is known.
func (c Cause) at(origins []Cause) []Cause {
	if len(origins) > 0 {
		o := origins[len(origins)-1]
		c.Tasks, c.Lanes, c.Indexes, c.Bytes, c.Side, c.Frame = o.Tasks, o.Lanes, o.Indexes, o.Bytes, o.Side, o.Frame
	}
	return []Cause{c}
}

// clockDrift holds where the game's timers disagree after the same true time.
// The frame before counts too, since a timer that runs out is often reset.
func (s *states) clockDrift() []Cause {
	for _, frames := range [...][2]*trace.Frame{s.now, s.before} {
		a, b, timed := numbers(frames, "", "time")
		trueA, trueB, known := numbers(frames, "", "true_time")
		if timed && known && trueA == trueB && a != b {
			return []Cause{s.cause(ClockDrift, fmt.Sprintf(
				"After %.4f s of true time, the game's timer reads %.6f s in A and %.6f s in B.", trueA, a, b))}
		}
	}
	return nil
}

// roundingSteps is the most that a few operations, each rounded another way,
// add up to, in float32 steps of their largest operand.
const roundingSteps = 8

func (s *states) rounding(origins []Cause) []Cause {
	a, b, ok := numbers(s.now, s.Object, s.Field)
	if !ok || a == b || a == math.Trunc(a) && b == math.Trunc(b) {
		return nil
	}
	// A sum that comes out near zero keeps the error of its larger operands.
	scale := max(math.Abs(a), math.Abs(b))
	if was, _, ok := numbers(s.before, s.Object, s.Field); ok {
		scale = max(scale, math.Abs(was))
	}
	if gap := math.Abs(a - b); gap <= roundingSteps*scale/(1<<23) && !math.IsInf(scale, 0) {
		return s.cause(FloatRounding, fmt.Sprintf(
			"%s differs by only %.2g, which is the size of a rounding error: the runs do the same arithmetic and round it differently.",
			s.subject(), gap)).at(origins)
	}
	return nil
}

func (s *states) subject() string {
	if s.Object == "" {
		return cmp.Or(s.Field, "The state")
	}
	return hazard.Place{Object: s.Object, Field: s.Field}.String()
}

// drawCount holds where the runs drew unequal amounts of random numbers from equal states.
func (s *states) drawCount(origins []Cause) []Cause {
	a, b, ok := numbers(s.now, "", "draws")
	if !ok || a == b {
		return nil
	}
	counts := fmt.Sprintf("By the end of this frame A has drawn %.0f random numbers and B %.0f", a, b)
	if (s.Sides[0].Trace.Totals().Tasks > 0) == (s.Sides[1].Trace.Totals().Tasks > 0) {
		return []Cause{s.cause(hazard.RandomStream, counts+", so every later number differs.")}
	}
	return s.cause(TaskDefinition, counts+", and no tasks race: a task is given another count of numbers than its sequential code draws.").at(origins)
}

func (s *states) renumbering() []Cause {
	if !s.Renumbered {
		return nil
	}
	return []Cause{s.cause(hazard.CompletionOrder, "Both runs make the same objects, and number them in another order.")}
}

func (s *states) unknown() Cause {
	for _, side := range s.Sides {
		if work, err := side.Trace.Work(side.At); err == nil && len(work.Accesses) > 0 {
			return s.cause(Unknown, "No tasks race in this frame, and none is known to have produced the difference.")
		}
	}
	return s.cause(Unknown, "Neither run records what its tasks read and wrote in this frame.")
}
