package trace

import "time"

// A Job is a task that a [Recorder] is timing. What it reads, writes and waits
// for lets a comparison name the tasks behind a divergence. One goroutine uses
// it until End. Every method of a nil Job does nothing.
type Job struct {
	recorder      *Recorder
	task          Task
	lane          string
	start         time.Duration
	reads, writes []string
	atomic        []string
	after         []*Job

	// Set by End, under the recorder's lock.
	ended  bool
	serial int
	index  int32
}

type wait struct{ before, after *Job }

// Start begins a task of some kind on a lane, which is any name for the worker. Object may be empty.
func (r *Recorder) Start(kind, object, lane string) *Job {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return &Job{recorder: r, task: Task{Kind: kind, Object: object, Round: r.round}, lane: lane, start: time.Since(r.began), serial: r.serial}
}

// Barrier says that every task started so far in this frame has ended, as after waiting for a group.
func (r *Recorder) Barrier() {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.round++
}

// Reads names the objects, or object.field, that the task reads.
func (j *Job) Reads(names ...string) *Job {
	if j != nil {
		j.reads = append(j.reads, names...)
	}
	return j
}

// Writes names what the task changes.
func (j *Job) Writes(names ...string) *Job {
	if j != nil {
		j.writes = append(j.writes, names...)
	}
	return j
}

// Atomic names what the task changes in one step whose order among other such steps does not matter, as an atomic addition does.
func (j *Job) Atomic(names ...string) *Job {
	if j != nil {
		j.atomic = append(j.atomic, names...)
	}
	return j.Writes(names...)
}

// After says that the program always runs this task after those.
func (j *Job) After(earlier ...*Job) *Job {
	if j != nil {
		j.after = append(j.after, earlier...)
	}
	return j
}

// End records the task in the current frame. Only the first call counts.
func (j *Job) End() {
	if j == nil {
		return
	}
	r := j.recorder
	end := time.Since(r.began)
	r.mu.Lock()
	defer r.mu.Unlock()
	if j.ended {
		return
	}
	if j.serial != r.serial {
		j.task.Round = 0 // it began before this frame's first barrier
	}
	j.ended, j.serial, j.index = true, r.serial, int32(len(r.work.Tasks))
	identity := [2]string{j.task.Kind, j.task.Object}
	j.task.Ordinal, j.task.Lane = r.ordinals[identity], r.w.Lane(j.lane)
	r.ordinals[identity]++
	r.work.Tasks = append(r.work.Tasks, j.task)
	r.work.Spans.Add(Span{Start: int64(j.start), End: int64(end), Task: j.index, Lane: j.task.Lane})
	r.touch(j.index, Read, j.reads)
	r.touch(j.index, Change, j.writes)
	r.touch(j.index, Atomic, j.atomic)
	for _, before := range j.after {
		r.waits = append(r.waits, wait{before, j})
	}
	j.after = nil // or a chain of tasks would keep every frame's alive
}

func (r *Recorder) touch(task int32, op Op, names []string) {
	for _, name := range names {
		at, ok := r.regions[name]
		if !ok {
			at = Range{Addr: uint32(len(r.regions)), Size: 1}
			r.regions[name] = at
			r.work.Regions = append(r.work.Regions, Region{Range: at, Name: name})
		}
		r.work.Accesses = append(r.work.Accesses, Access{at, task, op})
	}
}

func (r *Recorder) addWaits() {
	for _, w := range r.waits {
		if b := w.before; b != nil && b != w.after && b.recorder == r && b.ended && b.serial == r.serial {
			r.work.Deps = append(r.work.Deps, Dep{Before: b.index, After: w.after.index})
		}
	}
}
