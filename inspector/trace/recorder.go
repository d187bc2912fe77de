package trace

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"sync"
	"time"
)

// A Recorder writes a trace in a few calls a frame. It is safe for concurrent
// use, and every method of a nil Recorder does nothing, so the calls can stay in
// a game that is not recording.
//
// Fields are given as in package log/slog: a name and then its value. A struct
// or a map without a name before it gives all its fields. Nested values become
// dotted names, such as vel.x. A struct's field is named by its `trace` tag or
// else as in the source, unexported ones included; the tag "-" leaves it out,
// and the option ",note" records it without comparing it.
//
// Pointers are followed, and all that they reach is read during the call, so no other
// goroutine may be changing it. Tag a pointer back to the whole world "-". What
// cannot be read, such as a channel's content, is listed in [Trace.Gaps].
//
// The first mistake or failed write ends the recording, and is returned by
// EndFrame, Flush and Close.
type Recorder struct {
	// FlushEvery bounds how long a finished frame stays unwritten, for a live
	// viewer. Without it, frames are written 64 at a time. Set it before recording.
	FlushEvery time.Duration

	mu       sync.Mutex
	w        *Writer
	began    time.Time
	flushed  time.Time
	flat     flattener
	shapes   shapeCache
	own      entry
	entries  []entry
	objects  map[string]int // positions in entries
	frame    Frame
	work     Work
	serial   int // of the frame being recorded
	round    int32
	ordinals map[[2]string]int32
	regions  map[string]Range
	waits    []wait
}

// An entry is a record that may still gain fields.
type entry struct {
	event, object string
	isEvent       bool
	flatFields
}

// NewRecorder begins a trace on out.
func NewRecorder(out io.Writer, header Header) *Recorder {
	header.TimeRate, header.Modelled = 0, false // tasks are timed in nanoseconds
	// The first release recorded less of a value, and a comparison with its traces must allow for that.
	header.Meta = maps.Collect(maps.All(header.Meta))
	header.Meta["recorder"] = "2"
	r := &Recorder{
		w: NewWriter(out, header), began: time.Now(), flushed: time.Now(),
		objects: map[string]int{}, ordinals: map[[2]string]int32{}, regions: map[string]Range{},
	}
	r.w.Unordered = true
	r.flat = newFlattener(r.w.Gap)
	return r
}

// Set records the frame's own fields, such as "input", "hash" or a score.
func (r *Recorder) Set(fields ...any) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.add(&r.own, fields)
}

// Object records an object's state. Further calls for it in the same frame add to its fields or replace them.
func (r *Recorder) Object(name string, fields ...any) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	at, ok := r.objects[name]
	if !ok {
		at, r.objects[name] = len(r.entries), len(r.entries)
		r.newEntry("", name, false)
	}
	r.add(&r.entries[at], fields)
}

// Event records that something happened, to an object or, if that is empty, to none.
func (r *Recorder) Event(kind, object string, fields ...any) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.add(r.newEntry(kind, object, true), fields)
}

func (r *Recorder) newEntry(event, object string, isEvent bool) *entry {
	if len(r.entries) == cap(r.entries) {
		r.entries = append(r.entries, entry{})
	} else {
		r.entries = r.entries[:len(r.entries)+1]
	}
	e := &r.entries[len(r.entries)-1]
	e.event, e.object, e.isEvent = event, object, isEvent
	e.reset()
	return e
}

func (r *Recorder) add(e *entry, fields []any) {
	if err := r.flat.add(&e.flatFields, fields); err != nil {
		r.w.fail(errors.New("cannot record " + cmp.Or(e.event, e.object, "the frame's own fields") + ": " + err.Error()))
	}
}

// EndFrame writes all that was recorded since the last call as one frame. Its number must be above the last one's.
func (r *Recorder) EndFrame(number int64) error {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.frame.Reset(number)
	r.shapes.fill(&r.frame.Own, &r.own.flatFields)
	for i := range r.entries {
		if e := &r.entries[i]; e.isEvent {
			r.shapes.fill(r.frame.AddEvent(e.event, e.object, nil), &e.flatFields)
		} else {
			r.shapes.fill(r.frame.AddObject(e.object, nil), &e.flatFields)
		}
	}
	r.addWaits()
	err := r.w.Write(&r.frame, &r.work)

	r.own.reset()
	r.work.Reset()
	r.entries, r.waits, r.round = r.entries[:0], r.waits[:0], 0
	r.serial++
	clear(r.objects)
	clear(r.ordinals)
	clear(r.regions)
	if r.FlushEvery > 0 && time.Since(r.flushed) >= r.FlushEvery {
		r.flushed, err = time.Now(), r.w.Flush()
	}
	return err
}

// Flush writes every frame that has ended.
func (r *Recorder) Flush() error {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.w.Flush()
}

// Close ends the trace. It does not close the io.Writer. A frame that was begun
// and not ended is left out, since part of a frame would compare as a divergence.
func (r *Recorder) Close() error {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.w.Close(); err != nil || len(r.entries)+len(r.own.values) == 0 {
		return err
	}
	return errors.New("the trace is whole, but what was recorded after the last EndFrame is left out")
}
