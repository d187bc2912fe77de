package cause

import (
	"fmt"
	"slices"

	"github.com/dandyscope/dandyscope/inspector/internal/hazard"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A Side is one run. What its functions return must not change afterwards.
type Side struct {
	At       int // the position of the frame where the runs part
	Number   func(at int) int64
	Find     func(number int64) (at int, found bool)
	Frame    func(at int) (*trace.Frame, error)
	Work     func(at int) (*trace.Work, error)
	Lanes    []string
	HasTasks bool
	// Name, unless nil, says what to call a frame whose number is not the one in the log.
	Name func(number int64) string
}

func frameName(name func(int64) string, number int64) string {
	if name != nil {
		return name(number)
	}
	return fmt.Sprint("frame ", number)
}

// A Question names the first difference between two runs.
type Question struct {
	Sides         [2]Side
	Object, Field string // either may be empty
	Event         string // if the difference is in an event about the object
	Renumbered    bool   // the runs have the same objects under other names
	Checksum      bool   // the field sums up all of the state
	// PartedAt, unless nil, is a frame before the compared range in which the runs already differ.
	PartedAt *int64
	// Quick shortens the walk into earlier frames, and Cancelled is asked at each of them.
	Quick     bool
	Cancelled func() error
}

var sideNames = [2]string{"a", "b"}

// How many rows of earlier work, such as tasks and accesses, a walk back reads on each side.
const (
	quickRows    = 1 << 14
	usualRows    = 1 << 18 // a third of a second
	thoroughRows = 1 << 23
)

// An analysis is what the evidence says of one difference.
type analysis struct {
	*states
	frames [2]*frame // where the runs part
	// likely are the explanations that the evidence supports, the likeliest first.
	likely []Cause
	// unlikely are hazards that seem unable to reach the difference. Only a proof can promote one.
	unlikely []Cause
	unknown  Cause
	walked   int // earlier frames, if the walk had to stop before the data did
}

// Explain returns the likeliest explanation, which is of class [Unknown] if the evidence supports none.
func Explain(q Question) (Cause, error) {
	rows := usualRows
	if q.Quick {
		rows = quickRows
	}
	a, err := analyse(q, rows)
	if err != nil {
		return Cause{}, err
	}
	return a.headline(slices.Concat(a.likely, []Cause{a.unknown})[0]), nil
}

func analyse(q Question, rows int) (*analysis, error) {
	s, err := newStates(q)
	if err != nil {
		return nil, err
	}
	a := &analysis{states: s}
	if q.PartedAt != nil {
		a.unknown = s.cause(Unknown, fmt.Sprintf(
			"The runs already differ in %s, before the range that was compared. Compare from there to find the cause.",
			frameName(q.Sides[0].Name, *q.PartedAt)))
		a.unknown.Untestable = true
		return a, nil
	}
	if a.frames, err = q.framesBefore(0); err != nil {
		return nil, err
	}
	var walks [2]*walk
	var found [3][]instance // of each side, and of earlier frames
	for side, f := range a.frames {
		walks[side] = newWalk(f, s)
		found[side] = walks[side].instances()
	}
	explains := func(in instance) bool { return in.reaches && in.raced && !in.settled }
	if rows == thoroughRows || !slices.ContainsFunc(found[0], explains) && !slices.ContainsFunc(found[1], explains) {
		if found[2], a.walked, err = walkBack(walks, rows); err != nil {
			return nil, err
		}
	}
	a.weigh(walks, grouped(found[:]...))
	return a, nil
}

// weigh puts the explanations in order. A hazard that feeds the field outweighs what the values alone suggest.
func (a *analysis) weigh(walks [2]*walk, groups []*group) {
	// What no task produced, the program's own code did. That code takes the tasks' outputs without
	// a record, unless the log says by name who writes what.
	produced := walks[0].produced || walks[1].produced
	unnamed := a.Field == "" || a.Renumbered
	var indirect []Cause
	for _, g := range groups {
		switch best, c := &g.instances[0], g.describe(); {
		case best.reaches && g.suspect():
			a.likely = append(a.likely, c)
		case best.earlier == 0 && g.suspect() && (a.Renumbered || !produced && (best.transfers || unnamed)):
			indirect = append(indirect, c)
		default:
			a.unlikely = append(a.unlikely, c)
		}
	}
	origin, hasOrigin := a.origin(walks)
	a.likely = slices.Concat(a.likely, a.clockDrift(), a.rounding(origin), indirect, a.drawCount(a.frames), a.renumbering())
	switch {
	case hasOrigin:
		a.unknown = origin
	case len(a.frames[0].work.Accesses)+len(a.frames[1].work.Accesses) == 0:
		a.unknown = a.cause(Unknown, "Neither run records what its tasks read and wrote in this frame.")
	default:
		a.unknown = a.cause(Unknown, fmt.Sprintf("No task declares a write of %s, so no race between tasks is known to reach it.", a.subject()))
	}
	if a.walked > 0 {
		a.unknown.Summary += fmt.Sprintf(" The search went back only as far as %s.",
			frameName(a.Sides[0].Name, a.Sides[0].Number(max(a.Sides[0].At-a.walked, 0))))
	}
}

// origin names the first task whose output departs from the other run.
func (a *analysis) origin(walks [2]*walk) (Cause, bool) {
	for _, w := range slices.Backward(walks[:]) {
		if task, output, ok := w.origin(); ok {
			c, who := w.about(Unknown, task)
			c.Bytes = []string{output}
			c.Summary = fmt.Sprintf("The difference first shows in %s, from %s. No recorded race explains it.", output, who[0])
			return c, true
		}
	}
	return Cause{}, false
}

// maxOthers is how many further hazards one report mentions.
const maxOthers = 4

// headline completes a cause with the hazards that are not it.
func (a *analysis) headline(c Cause) Cause {
	c.Others, c.name = nil, a.Sides[0].Name
	for _, other := range slices.Concat(a.likely, a.unlikely) {
		if g := other.evidence; g != nil && g.isHazard() && len(c.Others) < maxOthers && !c.Same(&other) {
			c.Others = append(c.Others, other)
		}
	}
	return c
}

// Same reports whether two causes are instances of one hazard, perhaps in different runs of a program.
func (c *Cause) Same(other *Cause) bool {
	a, b := c.evidence, other.evidence
	return a != nil && b != nil && (a.key == b.key || a.class == hazard.RandomStream && b.class == a.class && a.region == b.region)
}
