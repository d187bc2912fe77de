package cause

import (
	"cmp"
	"slices"

	"github.com/dandyscope/dandyscope/inspector/internal/hazard"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A flow is how data moved through one frame's tasks.
type flow struct {
	work    *trace.Work
	atlas   hazard.Atlas
	hazards []hazard.Hazard
	lanes   []string
	side    string
	frame   int64
	inputs  [][]trace.Range // per task
	changes []trace.Access
}

func newFlow(side, other Side, name string) (*flow, error) {
	w, err := side.Trace.Work(side.At)
	twin, errTwin := other.Trace.Work(other.At)
	if err = cmp.Or(err, errTwin); err != nil {
		return nil, err
	}
	f := &flow{
		work: w, atlas: hazard.NewAtlas(w), hazards: findHazards(w, twin), inputs: make([][]trace.Range, len(w.Tasks)),
		lanes: side.Trace.Lanes(), side: name, frame: side.Trace.Numbers()[side.At],
	}
	for _, a := range w.Accesses {
		switch a.Op {
		case trace.Fetch, trace.Read, trace.PostRead:
			f.inputs[a.Task] = append(f.inputs[a.Task], a.Range)
		case trace.Change, trace.PostChange:
			f.changes = append(f.changes, a)
		case trace.WriteBack:
		}
	}
	return f, nil
}

func overlap(some, others []trace.Range) bool {
	return slices.ContainsFunc(some, func(a trace.Range) bool {
		return slices.ContainsFunc(others, func(b trace.Range) bool {
			_, ok := a.Intersect(b)
			return ok
		})
	})
}

// changers returns the tasks that altered any of the bytes, as created.
func (f *flow) changers(bytes []trace.Range) []int32 {
	var tasks []int32
	for _, c := range f.changes {
		if overlap([]trace.Range{c.Range}, bytes) {
			tasks = append(tasks, c.Task)
		}
	}
	slices.Sort(tasks)
	return slices.Compact(tasks)
}

// producers returns the tasks that altered the field or were made for its object.
func (f *flow) producers(object string, bytes []trace.Range) []int32 {
	tasks := f.changers(bytes)
	for i, t := range f.work.Tasks {
		if object != "" && t.Object == object && !slices.Contains(tasks, int32(i)) {
			tasks = append(tasks, int32(i))
		}
	}
	return tasks
}

// maxWalk bounds the walk, each step of which looks at every change in the frame.
const maxWalk = 4096

// distances walks back from the producers, through the tasks that altered their inputs.
func (f *flow) distances(producers []int32) map[int32]int {
	distance := map[int32]int{}
	for _, t := range producers {
		distance[t] = 0
	}
	queue := slices.Clone(producers)
	for i := 0; i < min(len(queue), maxWalk); i++ {
		for _, source := range f.changers(f.inputs[queue[i]]) {
			if _, seen := distance[source]; !seen {
				distance[source], queue = distance[queue[i]]+1, append(queue, source)
			}
		}
	}
	return distance
}

// hazardsBehind explains the hazards that can have reached a field, and the others.
func (f *flow) hazardsBehind(object, field string) (onPath, elsewhere []Cause) {
	bytes := f.atlas.Locate(object, field)
	distance := f.distances(f.producers(object, bytes))
	var near, far []hazard.Hazard
	for _, h := range append(slices.Clip(f.hazards), f.localGenerators()...) {
		if overlap(h.Bytes, bytes) || slices.ContainsFunc(h.Tasks, func(t int32) bool { _, ok := distance[t]; return ok }) {
			near = append(near, h)
		} else {
			far = append(far, h)
		}
	}
	return f.describeRanked(near, distance, bytes), f.describeRanked(far, nil, nil)
}

// localGenerators finds draws from a generator in local store. They are no
// hazard in themselves, since a program may pin and order its tasks, but they
// explain a divergence.
func (f *flow) localGenerators() []hazard.Hazard {
	var found []hazard.Hazard
	for _, c := range f.changes {
		if c.Space != trace.MainMemory && f.atlas.Role(c.Range) == trace.Generator {
			found = append(found, hazard.Hazard{Class: hazard.RandomStream, Tasks: []int32{c.Task}, Bytes: []trace.Range{c.Range}})
		}
	}
	return found
}

// describeRanked explains the hazard of each class that lies nearest to the field.
func (f *flow) describeRanked(hazards []hazard.Hazard, distance map[int32]int, bytes []trace.Range) []Cause {
	rank := func(h hazard.Hazard) [5]int {
		nearest, farthest := maxWalk, 0
		for _, t := range h.Tasks {
			d, ok := distance[t]
			if !ok {
				d = maxWalk
			}
			nearest, farthest = min(nearest, d), max(farthest, d)
		}
		alone := len(h.Tasks) == 1
		return [...]int{nearest, first(alone || overlap(h.Bytes, bytes)), first(alone || h.Both), first(alone || h.Used), farthest}
	}
	type ranked struct {
		hazard.Hazard
		rank [5]int
	}
	var best []ranked
	for _, h := range hazards {
		next := ranked{h, rank(h)}
		if i := slices.IndexFunc(best, func(r ranked) bool { return r.Class == h.Class }); i < 0 {
			best = append(best, next)
		} else if slices.Compare(next.rank[:], best[i].rank[:]) < 0 {
			best[i] = next
		}
	}
	slices.SortStableFunc(best, func(a, b ranked) int { return slices.Compare(a.rank[:], b.rank[:]) })
	var causes []Cause
	for _, r := range best {
		causes = append(causes, f.describe(r.Hazard))
	}
	return causes
}

// first sorts true before false.
func first(b bool) int {
	if b {
		return 0
	}
	return 1
}

// origin finds the first task whose output departs from the other run although
// its inputs do not. Against a run without tasks, which is a reference, that
// task is at fault.
func (f *flow) origin(s *states, object, field string, againstReference bool) []Cause {
	bytes := f.atlas.Locate(object, field)
	producers := f.producers(object, bytes)
	if len(producers) == 0 {
		return nil
	}
	task, output := producers[0], hazard.Place{Object: cmp.Or(object, field)}
	if object != "" {
		output.Field = field
	}
	for moved := true; moved; {
		moved = false
		for _, c := range f.changes {
			if c.Task >= task || !overlap([]trace.Range{c.Range}, f.inputs[task]) {
				continue
			}
			for p := range f.atlas.Places(c.Range) {
				if !moved && s.differs(p.Object, p.Field) {
					task, output, moved = c.Task, p, true
				}
			}
			if moved {
				break
			}
		}
	}
	return []Cause{f.describeOrigin(task, output, againstReference && len(f.inputs[task]) > 0 && s.hasPast())}
}
