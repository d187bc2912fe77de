// Package cause says why two runs part. It walks back from the first differing
// field through the tasks that produced it, and reads evidence only: memory
// accesses, dependencies and recorded values, never a recipe. [Prove] then tests
// what the evidence suggests, by re-runs that change one thing.
package cause

import (
	"fmt"
	"strings"
	"unicode"
)

// The classes that are not a hazard between tasks.
const (
	DMARace        = "dma-race"
	Uninitialised  = "uninitialised"
	TaskDefinition = "task-definition"
	FloatRounding  = "float-rounding"
	ClockDrift     = "clock-drift"
	SharedVariable = "shared-variable"
	Placement      = "placement"
	Unrepeatable   = "unrepeatable"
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

	Sources    []string `json:"sources,omitempty"`    // where each task was created, as "file.go:12"
	Overlapped bool     `json:"overlapped,omitempty"` // the two tasks ran at the same time in that run
	Earlier    int64    `json:"earlier,omitempty"`    // how many frames lie between Frame and the difference
	Untestable bool     `json:"untestable,omitempty"` // no change to a re-run bears on it
	Others     []Cause  `json:"others,omitempty"`     // hazards that are not this cause

	// evidence is the instances of the hazard behind it, the likeliest first.
	evidence *group
	name     func(int64) string // of a frame, or nil
}

// Notes says in sentences what the summary leaves out: when, where in the
// source, and what else is wrong.
func (c *Cause) Notes() []string {
	var notes []string
	frame := frameName(c.name, c.Frame)
	if c.Side != "" {
		frame += " of " + strings.ToUpper(c.Side)
	}
	switch {
	case c.Earlier > 0:
		notes = append(notes, fmt.Sprintf("When: in %s, which is %d %s before the difference shows.", frame, c.Earlier, [...]string{"frame", "frames"}[min(c.Earlier-1, 1)]))
	case c.Overlapped:
		notes = append(notes, fmt.Sprintf("When: the two overlap in %s.", frame))
	}
	var sources []string
	for i, source := range c.Sources[:min(len(c.Sources), len(c.Tasks))] {
		sources = append(sources, c.Tasks[i]+" at "+source)
	}
	if len(sources) > 0 {
		notes = append(notes, "Created: "+listOf(sources)+".")
	}
	for _, other := range c.Others {
		notes = append(notes, fmt.Sprintf("Also: %s. %s", other.Class, other.Summary))
	}
	return notes
}

// String gives the cause in a few lines: what, the proof, the cure and the notes.
func (c *Cause) String() string {
	lines := []string{fmt.Sprintf("Cause: %s (%s). %s", c.Class, c.Proof, c.Summary)}
	if c.Experiment != "" {
		lines = append(lines, "Proof: "+c.Experiment)
	}
	if c.Cure != "" {
		lines = append(lines, "Cure: "+c.Cure)
	}
	lines = append(lines, c.Notes()...)
	for i := range lines {
		lines[i] = oneLine(lines[i])
	}
	return strings.Join(lines, "\n")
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
