package ceriumtest

import (
	"cmp"

	"github.com/cespare/xxhash/v2"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/cerium/internal/journal"
	"github.com/dandyscope/dandyscope/cerium/tracing"
	"github.com/dandyscope/dandyscope/inspector"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A run is the program under one schedule. Its trace has a step for each time
// that the program's arrays settled, with an object for each array.
type run struct {
	schedule cerium.Schedule
	trace    *trace.Trace
	frames   []int64          // per step, the program's own frame number
	hazard   *inspector.Cause // the first
	err      error
}

var arrayShape = trace.NewShape(trace.Field{Name: "checksum", Kind: trace.Uint})

func (e explorer) run(schedule cerium.Schedule) *run {
	r := &run{schedule: schedule, trace: new(trace.Trace)}
	m, err := cerium.New(cerium.Config{SPEs: e.spes, Schedule: schedule})
	if err != nil {
		r.err = err
		return r
	}
	defer m.Close()
	recorder := tracing.New(m)
	w := recorder.NewWriter(r.trace, trace.Header{})
	w.Uncompressed = true

	var step trace.Frame
	journal.Of(m).Settled = func(frame int64) {
		step.Reset(int64(len(r.frames)))
		for name, bytes := range recorder.Arrays() {
			step.AddObject(name, arrayShape).Bits[0] = xxhash.Sum64(bytes)
		}
		work := recorder.Work()
		if r.hazard == nil {
			if found := inspector.Hazards(frame, work, m.Lanes()); len(found) > 0 {
				r.hazard = &found[0]
			}
		}
		r.frames = append(r.frames, frame)
		_ = w.Write(&step, work) // Close returns the error
	}
	err = e.program(m)
	m.BeginFrame(0) // settles the last frame
	r.err = cmp.Or(err, w.Close())
	return r
}
