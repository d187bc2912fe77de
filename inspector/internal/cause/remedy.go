package cause

import (
	"fmt"
	"slices"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A remedy suspends the property of the machine that one class of mistake depends on.
type remedy struct {
	Change
	pinned  string // completes "With …"
	exposed string // takes a task, and begins a sentence
	// shifts says that it changes when tasks run, and so may cure another mistake by chance.
	shifts bool
	// steady says that the mistake is the same in any order, so a difference that order cures is not its doing.
	steady bool
}

var remedies = map[string]remedy{
	DMARace:        {Change{InstantDMA: true}, "every transfer ending at once", "Slowing the transfers of %s alone", true, false},
	Uninitialised:  {Change{CleanStore: true}, "local store zeroed before each task", "Junk in the local store of %s alone", false, false},
	TaskDefinition: {Change{WriteAll: true}, "every change written back", "Leaving out %s alone", true, true},
	FloatRounding:  {Change{Exact: true}, "exact arithmetic", "An SPE's rounding in %s alone", false, true},
}

// exposedFrames is how far back a task is sought that a remedy acts on, at a re-run for each frame.
const exposedFrames = 64

// testRemedy tests a mistake within one task: the remedy must take the difference
// away, and withholding it from that one task must change the field.
func (p *prover) testRemedy(c *Cause, r remedy) result {
	if !p.cures(r.Change, r.pinned) || r.steady && p.orderCures(p.reach()) {
		return refuted
	}
	var suspects []instance
	if c.evidence != nil {
		suspects = c.evidence.instances
	}
	for i := range suspects {
		if in := &suspects[i]; p.exposure(in.frame, r)(in.Tasks) {
			g := c.evidence
			*c = in.describe()
			c.evidence = g
			return c.confirm(r.pinned, p.exposedWords(r, c))
		}
	}
	for n := range min(p.lead().At+1, exposedFrames) {
		f := p.frameBefore(p.earlierAt(n))
		changes, all := p.exposure(f, r), f.asRun()
		if len(all) == 0 || !changes(all) {
			continue
		}
		if task := all[bisect(len(all), func(n int) bool { return changes(all[:n]) })-1]; changes([]int32{task}) {
			*c = p.blame(f, task, *c)
			return c.confirm(r.pinned, p.exposedWords(r, c))
		}
		break
	}
	if r.shifts {
		return refuted
	}
	// The remedy changes nothing else, so the class holds although no one task stands out.
	if c.evidence != nil || c.Class == Uninitialised {
		c.Summary = fmt.Sprintf("%s depends on what local store held before some tasks ran.", p.subject())
	}
	*c = p.cause(c.Class, c.Summary)
	return c.confirm(r.pinned, "")
}

func (p *prover) exposedWords(r remedy, c *Cause) string {
	return fmt.Sprintf(r.exposed+" changes %s.", c.Tasks[0], p.subject())
}

// exposure returns a test of whether withholding a remedy from some tasks changes the field, or breaks the run.
func (p *prover) exposure(f *frame, r remedy) func(tasks []int32) bool {
	change := r.Change
	change.Earlier, change.OneAtATime, change.Sequence = f.earlier, true, f.tasks(f.asRun())
	var plain *reading
	return func(tasks []int32) bool {
		if plain == nil {
			plain = new(p.read(f.side, change))
		}
		exposed := change
		exposed.Exposed = f.tasks(tasks)
		got := p.read(f.side, exposed)
		return plain.valid && p.err == nil && (!got.valid || got.differs(*plain))
	}
}

// blame gives a cause the task that an experiment found, with its recorded hazard if it has one.
func (p *prover) blame(f *frame, task int32, was Cause) Cause {
	for _, in := range f.hazards() {
		if in.Class == was.Class && in.Tasks[0] == task {
			return alone(in).describe()
		}
	}
	c, who := f.about(was.Class, task)
	direct := f.altered(task).overlaps(f.atlas.Locate(p.Object, p.Field)...)
	if c.Summary = was.Summary; direct {
		c.Bytes = []string{p.subject()}
	}
	if was.Class != Uninitialised {
		return c
	}
	output := "an output"
	if !direct {
		for _, r := range f.bytesOf(task, trace.WriteBack).without(f.bytesOf(task, trace.Fetch)) {
			for place := range f.atlas.Places(r) {
				if len(c.Bytes) < maxPlaces && !slices.Contains(c.Bytes, place.Object) {
					c.Bytes = append(c.Bytes, place.Object)
					output = "its output (" + listOf(c.Bytes) + ")"
				}
			}
		}
	}
	c.Summary = fmt.Sprintf("%s leaves part of %s, or of its scratch space, unset. What an earlier task left in local store gets into %s.",
		who[0], output, p.subject())
	return c
}
