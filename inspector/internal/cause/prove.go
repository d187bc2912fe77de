package cause

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A program that does not repeat itself passes one control by chance at most one time in four,
// since two different results must both come again.
const (
	controlsBefore = 2
	controlsAfter  = 5 // only where a cause is about to be confirmed
)

// maxTested bounds the hazards that get experiments of their own.
const maxTested = 12

type prover struct {
	*analysis
	lab    Lab
	err    error
	stays  []string // the changes that left the difference there
	serial map[int64]bool
}

// A result is what the experiments on one cause showed.
type result int

const (
	open result = iota
	refuted
	confirmed
)

// Prove tests each cause that the evidence suggests, and then those that leave
// no evidence. A cause is confirmed only if each run repeats itself, pinning one
// thing takes the difference away, and varying that thing alone changes the
// differing field. Failing that, it returns the likeliest that is not refuted.
func Prove(q Question, lab Lab) (Cause, error) {
	a, err := analyse(q, thoroughRows)
	if err != nil {
		return Cause{}, err
	}
	if q.PartedAt != nil {
		return a.unknown, nil
	}
	p := &prover{analysis: a, lab: lab, serial: map[int64]bool{}}
	odd, err := p.control(controlsBefore)
	if errors.Is(err, errors.ErrUnsupported) {
		likeliest := a.headline(slices.Concat(a.likely, []Cause{a.unknown})[0])
		likeliest.Experiment = "These runs cannot be repeated, so no change to one can test this."
		return likeliest, nil
	}
	var c Cause
	if odd < 0 && err == nil {
		if c = p.search(); c.Proof == Confirmed {
			odd, err = p.control(controlsAfter)
		}
	}
	if odd >= 0 {
		c = a.cause(Unrepeatable, fmt.Sprintf(
			"Run %s does not repeat itself: with nothing changed, it gives another result. No task can be blamed until it does.",
			strings.ToUpper(sideNames[odd])))
		return c, nil
	}
	return a.headline(c), cmp.Or(p.err, err)
}

// control returns a side that does not repeat itself, or -1.
func (p *prover) control(times int) (int, error) {
	for range times {
		again, err := p.lab.Rerun(Change{Frame: p.number(0)})
		for side := 0; side < len(again) && err == nil; side++ {
			var same bool
			if same, err = p.lab.Repeats(side, again[side]); !same && err == nil {
				return side, nil
			}
		}
		if err != nil {
			return -1, err
		}
	}
	return -1, nil
}

func (p *prover) number(side int) int64 { return p.Sides[side].Number(p.Sides[side].At) }

func (p *prover) search() Cause {
	var left []Cause
	for i, c := range slices.Concat(p.likely, p.unlikely) {
		outcome := open
		if i < maxTested || c.evidence == nil {
			outcome = p.test(&c)
		}
		if outcome == confirmed {
			return c
		}
		if outcome == open && i < len(p.likely) {
			left = append(left, c)
		}
	}
	if c, ok := p.withoutEvidence(); ok {
		return c
	}
	c := append(left, p.unknown)[0]
	switch {
	case c.Experiment != "":
	case c.Untestable:
		c.Experiment = "No change to a re-run can test this."
	case len(p.stays) > 0:
		c.Experiment = fmt.Sprintf("The difference stays with %s.", strings.Join(p.stays, ", and with "))
	default:
		c.Experiment = "No re-run singled out one cause."
	}
	return c
}

func (p *prover) test(c *Cause) result {
	switch g := c.evidence; {
	case c.Untestable:
		return open
	case g != nil && len(g.instances[0].Tasks) == 2:
		return p.testRace(c)
	case c.Class == ClockDrift:
		if !p.cures(Change{SameClock: true}, "both clocks started alike") {
			return refuted
		}
		return c.confirm("both clocks started alike", "")
	}
	if r, ok := remedies[c.Class]; ok {
		return p.testRemedy(c, r)
	}
	return open // a matter of order or placement, which withoutEvidence narrows down
}

func (c *Cause) confirm(pinned, varied string) result {
	c.Proof, c.Experiment = Confirmed, strings.TrimSpace(fmt.Sprintf("With %s, the difference is gone. %s", pinned, varied))
	return confirmed
}

// rerun returns nil traces if the change breaks the program, which shows nothing.
func (p *prover) rerun(change Change) (again [2]*trace.Trace) {
	if p.err = cmp.Or(p.err, p.Cancelled()); p.err != nil {
		return again
	}
	change.Frame = p.number(0)
	if traces, err := p.lab.Rerun(change); err == nil {
		return traces
	}
	p.err = p.Cancelled()
	return again
}

// cures reports whether a change takes the difference away. If not, the report may say so in words, unless they are empty.
func (p *prover) cures(change Change, words string) bool {
	again := p.rerun(change)
	if again[0] == nil || again[1] == nil {
		return false
	}
	gone, err := p.lab.Gone(again)
	if p.err = cmp.Or(p.err, err); !gone && words != "" && !slices.Contains(p.stays, words) {
		p.stays = append(p.stays, words)
	}
	return gone
}

const oneAtATime = "one task at a time"

// orderCures reports whether the difference goes once tasks run one at a time, from some frames before it on.
func (p *prover) orderCures(earlier int64) bool {
	gone, known := p.serial[earlier]
	if !known {
		gone = p.cures(Change{OneAtATime: true, Earlier: earlier}, "")
		p.serial[earlier] = gone
	}
	return gone
}

// A reading is what the differing place holds in one side's re-run.
type reading struct {
	value string
	valid bool // the re-run got that far
	trace *trace.Trace
}

func (r reading) differs(other reading) bool { return r.valid && other.valid && r.value != other.value }

func (p *prover) read(side int, change Change) reading {
	t := p.rerun(change)[side]
	if t == nil {
		return reading{}
	}
	at, found := t.Find(p.number(side))
	if !found {
		return reading{}
	}
	f, err := t.Frame(at)
	if err != nil {
		p.err = cmp.Or(p.err, err)
		return reading{}
	}
	return reading{p.valueIn(f), true, t}
}

// valueIn spells out the differing place, for comparison only.
func (q *Question) valueIn(f *trace.Frame) string {
	record := &f.Own
	if q.Object != "" {
		record = f.Object(q.Object)
	}
	switch {
	case q.Event != "":
		var events []string
		for i := range f.Events {
			if e := &f.Events[i]; e.Name == q.Event && e.Object == q.Object {
				var values []trace.Value
				for n, field := range e.Fields() {
					if !field.Note {
						values = append(values, e.Value(n))
					}
				}
				events = append(events, fmt.Sprintf("%#v", values))
			}
		}
		slices.Sort(events)
		return strings.Join(events, "\n")
	case record == nil:
		return ""
	default:
		return fmt.Sprintf("%#v", record.Get(q.Field))
	}
}

// bisect returns an n above 0 at which a change begins: changed(n) holds, and changed(n-1) does not.
// It is known to hold of end, and not of 0.
func bisect(end int, changed func(n int) bool) int {
	for start := 0; end-start > 1; {
		if middle := (start + end) / 2; changed(middle) {
			end = middle
		} else {
			start = middle
		}
	}
	return end
}
