// Package cause says why two runs part. It walks back from the first differing
// field through the tasks that produced it, and reads evidence only: memory
// accesses, dependencies and recorded values, never a recipe.
package cause

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/dandyscope/dandyscope/inspector/internal/hazard"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// The classes that are not a [hazard.Hazard] between tasks.
const (
	DMARace        = "dma-race"
	Uninitialised  = "uninitialised"
	TaskDefinition = "task-definition"
	FloatRounding  = "float-rounding"
	ClockDrift     = "clock-drift"
	Unknown        = "unknown"
)

// How sure a cause is.
const (
	Suspected = "suspected"
	Confirmed = "confirmed"
)

// A Cause is one explanation of a divergence or a hazard.
type Cause struct {
	Class      string   `json:"class"`
	Proof      string   `json:"proof"`
	Tasks      []string `json:"tasks,omitempty"`
	Summary    string   `json:"summary"`
	Cure       string   `json:"cure,omitempty"`
	Experiment string   `json:"experiment,omitempty"`   // what a re-run showed
	Lanes      []string `json:"lanes,omitempty"`        // where each task ran
	Bytes      []string `json:"bytes,omitempty"`        // the memory concerned, as "object.field"
	Side       string   `json:"side,omitempty"`         // "a" or "b": the run that holds the tasks
	Frame      int64    `json:"frame"`                  // in that run's numbering
	Indexes    []int32  `json:"task_indexes,omitempty"` // of the tasks in that frame's work

	// pair and group are the tasks that an experiment puts in order.
	pair, group []trace.Task
}

// String gives the cause in up to three lines: what, the proof and the cure.
func (c *Cause) String() string {
	text := fmt.Sprintf("Cause: %s (%s). %s", c.Class, c.Proof, oneLine(c.Summary))
	if c.Experiment != "" {
		text += "\nProof: " + oneLine(c.Experiment)
	}
	if c.Cure != "" {
		text += "\nCure: " + c.Cure
	}
	return text
}

// oneLine keeps a name from a log from steering the terminal.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}

// A Side is one run, at the frame where the runs part.
type Side struct {
	Trace *trace.Trace
	At    int // the frame's position
}

// A Question names the first difference between two runs.
type Question struct {
	Sides         [2]Side
	Object, Field string // either may be empty
	Renumbered    bool   // the runs have the same objects under other names
}

var sideNames = [2]string{"a", "b"}

// Explain returns the explanations that the evidence supports, the likeliest
// first. There is always one, if only of class [Unknown].
func Explain(q Question) ([]Cause, error) {
	s, err := newStates(q)
	if err != nil {
		return nil, err
	}
	var onPath, elsewhere, origins []Cause
	for side := range q.Sides {
		f, err := newFlow(q.Sides[side], q.Sides[1-side], sideNames[side])
		if err != nil {
			return nil, err
		}
		near, far := f.hazardsBehind(q.Object, q.Field)
		onPath, elsewhere = append(onPath, near...), append(elsewhere, far...)
		other := q.Sides[1-side].Trace
		origins = append(origins, f.origin(s, q.Object, q.Field, other.Totals().Tasks == 0)...)
	}
	// A hazard that feeds the field outweighs what the values alone suggest.
	causes := onPath
	causes = append(causes, s.clockDrift()...)
	causes = append(causes, s.rounding(origins)...)
	causes = append(causes, elsewhere...)
	causes = append(causes, s.drawCount(origins)...)
	causes = append(causes, s.renumbering()...)
	causes = append(causes, origins...)
	if len(causes) == 0 {
		causes = append(causes, s.unknown())
	}
	return distinct(causes), nil
}

// distinct keeps the likeliest cause of each class.
func distinct(causes []Cause) []Cause {
	seen := map[string]bool{}
	var kept []Cause
	for _, c := range causes {
		if !seen[c.Class] {
			c.Proof, c.Cure = Suspected, cures[c.Class]
			seen[c.Class], kept = true, append(kept, c)
		}
	}
	return kept
}

// Hazards explains the hazards of one frame, the plainest of each class.
func Hazards(frame int64, work *trace.Work, lanes []string) []Cause {
	found := findHazards(work, nil)
	if len(found) == 0 {
		return nil
	}
	f := &flow{work: work, atlas: hazard.NewAtlas(work), hazards: found, lanes: lanes, frame: frame}
	return distinct(f.describeRanked(found, nil, nil))
}
