package cause

import (
	"errors"
	"fmt"

	"github.com/dandyscope/dandyscope/inspector/internal/hazard"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A Change is the one thing that a re-run does differently. With only Frame set, it changes nothing.
type Change struct {
	Frame int64 // where the runs part

	Order      []trace.Task // in Frame, each of these waits for the one before
	OneLane    bool         // every task runs on one processor
	Exact      bool         // arithmetic rounds as the reference's does
	InstantDMA bool         // every transfer ends as it is issued
	CleanStore bool         // local store is zeroed before each task
	WriteAll   bool         // whatever a task changes is written back
	SameClock  bool         // the clock starts as the other run's does
}

// A Rerun repeats the runs with one change, and reports whether the first
// difference is gone. It returns [errors.ErrUnsupported] if they cannot be repeated.
type Rerun func(Change) (gone bool, err error)

type experiment struct {
	Change
	words string // completes "With …"
}

func (c *Cause) experiments() []experiment {
	var list []experiment
	if c.pair != nil {
		one, other := 0, 1
		if c.Indexes[0] > c.Indexes[1] {
			one, other = 1, 0
		}
		for range 2 {
			list = append(list, experiment{
				Change{Order: []trace.Task{c.pair[one], c.pair[other]}},
				fmt.Sprintf("%s forced to wait for %s", c.Tasks[other], c.Tasks[one]),
			})
			one, other = other, one
		}
		if len(c.group) > 2 {
			list = append(list, experiment{
				Change{Order: c.group}, fmt.Sprintf("the %d tasks that race forced into the order of their creation", len(c.group)),
			})
		}
	}
	switch c.Class {
	case hazard.RandomStream:
		list = append(list, experiment{Change{OneLane: true}, "every task on one processor"})
	case DMARace:
		list = append(list, experiment{Change{InstantDMA: true}, "every transfer ending at once"})
	case Uninitialised:
		list = append(list, experiment{Change{CleanStore: true}, "local store zeroed before each task"})
	case TaskDefinition:
		list = append(list, experiment{Change{WriteAll: true}, "every change written back"})
	case FloatRounding:
		list = append(list, experiment{Change{Exact: true}, "exact arithmetic"})
	case ClockDrift:
		list = append(list, experiment{Change{SameClock: true}, "both clocks started alike"})
	}
	return list
}

// Prove tries each cause's experiments, and returns the first cause that one
// confirms. Failing that, it returns the likeliest, still suspected.
func Prove(causes []Cause, rerun Rerun) (Cause, error) {
	likeliest := causes[0]
	// Without this control, a difference that comes and goes by itself would confirm anything.
	switch gone, err := rerun(Change{Frame: likeliest.Frame}); {
	case gone || errors.Is(err, errors.ErrUnsupported):
		likeliest.Experiment = "A re-run does not repeat the difference, so no change to one can test this."
		return likeliest, nil
	case err != nil:
		return likeliest, err
	}
	var tried []string
	for i, c := range causes {
		for _, e := range c.experiments() {
			e.Frame = c.Frame
			switch gone, err := rerun(e.Change); {
			case err != nil:
				return likeliest, err
			case gone:
				c.Proof, c.Experiment = Confirmed, fmt.Sprintf("With %s, the difference is gone.", e.words)
				return c, nil
			case i == 0:
				tried = append(tried, e.words)
			}
		}
	}
	likeliest.Experiment = "No change to a re-run can test this."
	if len(tried) > 0 {
		likeliest.Experiment = fmt.Sprintf("The difference stays with %s.", tried[len(tried)-1])
	}
	return likeliest, nil
}
