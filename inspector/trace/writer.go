package trace

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// A Header says where a trace came from and how to show it.
type Header struct {
	Title    string            `json:"title,omitempty"`     // a short name for the run, such as "Task Dandy"
	Recipe   []string          `json:"recipe,omitempty"`    // the flags that make the run again
	View     string            `json:"view,omitempty"`      // selects a game's own way of drawing a frame
	TimeRate int64             `json:"time_rate,omitempty"` // units of span time in a second; 0 stands for nanoseconds
	Modelled bool              `json:"modelled,omitempty"`  // times are a model's cycles, and were not measured
	Meta     map[string]string `json:"meta,omitempty"`

	// Sequential says that the run has no tasks, where another without work may only have left them out.
	Sequential bool `json:"sequential,omitempty"`
}

type ending struct {
	Outcome string `json:"outcome,omitempty"`
}

// A Writer records a trace. Equal frames give equal bytes. It hands its
// io.Writer one whole block at a time, and only during its own methods. After
// an error, every method returns that error. It is not safe for concurrent use.
type Writer struct {
	// Uncompressed saves time where the trace stays in memory.
	Uncompressed bool
	// Unordered is for records that come in no fixed order, as from several
	// threads. It stores a digest, with which [Trace.Shared] sees past the order.
	Unordered bool
	// Outcome says how the run ended. Close records it.
	Outcome string

	out      io.Writer
	err      error
	lanes    map[string]uint16
	newLanes []string
	gaps     gapList
	sentGaps int
	started  bool // a frame has been written
	last     int64

	numbers []int64
	totals  Totals
	state   stateEncoder
	load    loadEncoder
	work    workEncoder
	digest  digester

	// A full chunk is compressed beside the recording of the next.
	draft   draft
	sealed  chan struct{}
	sealing bool
}

var errClosed = errors.New("the trace is closed")

// NewWriter begins a trace on out.
func NewWriter(out io.Writer, header Header) *Writer {
	w := &Writer{out: out, lanes: map[string]uint16{}, sealed: make(chan struct{}, 1)}
	w.reset()
	w.send(append(appendOpening(nil), jsonBlock(blockHeader, header)...))
	return w
}

func jsonBlock(kind byte, v any) []byte {
	content, _ := json.Marshal(v) // strings and integers always encode
	return newBlock(kind, content)
}

// Lane returns the number of the lane with this name, and declares it if it is
// new. Lanes are numbered from 0 in the order in which they are declared.
func (w *Writer) Lane(name string) uint16 {
	lane, ok := w.lanes[name]
	switch {
	case ok:
	case len(w.lanes) == MaxLanes:
		w.fail(fmt.Errorf("lane %q is past the limit of %d lanes", name, MaxLanes))
	default:
		lane = uint16(len(w.lanes))
		w.lanes[name], w.newLanes = lane, append(w.newLanes, name)
	}
	return lane
}

// Write records a frame, whose number must be above the last one's, and its
// work, which may be nil. The caller may reuse both at once.
func (w *Writer) Write(f *Frame, work *Work) error {
	if w.err != nil {
		return w.err
	}
	if err := w.add(f, work); err != nil {
		w.fail(fmt.Errorf("cannot record frame %d: %w", f.Number, err))
		return w.err
	}
	if len(w.numbers) == chunkFrames || w.state.words >= chunkStateWords || w.work.words >= chunkWorkWords {
		w.cut()
	} else if len(w.sealed) > 0 {
		w.drain()
	}
	return w.err
}

var noWork Work

func (w *Writer) add(f *Frame, work *Work) error {
	if w.started && f.Number <= w.last {
		return fmt.Errorf("it follows frame %d", w.last)
	}
	if work == nil {
		work = &noWork
	}
	if err := work.check(len(w.lanes)); err != nil {
		return err
	}
	if err := w.state.add(f); err != nil {
		return err
	}
	w.work.add(work)
	if w.state.words > maxWords || w.work.words > maxWords {
		return fmt.Errorf("it is past the limit of about %d million records or spans in a frame", maxWords/rowWords/1_000_000)
	}
	w.load.add(work)
	if w.Unordered {
		w.digest.add(f)
	}
	w.started, w.last, w.numbers = true, f.Number, append(w.numbers, f.Number)
	w.totals.Frames++
	w.totals.Objects += int64(len(f.Objects))
	w.totals.Events += int64(len(f.Events))
	w.totals.Tasks += int64(len(work.Tasks))
	w.totals.Spans += int64(work.Spans.Len())
	w.totals.Hazards += int64(len(work.Hazards))
	return nil
}

// Flush ends the current chunk early and writes all that has been recorded, for a live viewer.
func (w *Writer) Flush() error {
	if w.err == nil {
		w.cut()
	}
	w.drain()
	return w.err
}

// Close ends the trace. It does not close the io.Writer.
func (w *Writer) Close() error {
	if err := w.Flush(); err != nil {
		return err
	}
	w.send(jsonBlock(blockEnd, ending{w.Outcome}))
	err := w.err
	w.fail(errClosed)
	return err
}

// cut turns the frames gathered so far into a chunk.
func (w *Writer) cut() {
	w.drain()
	w.sendGaps()
	if len(w.newLanes) > 0 {
		var names column
		for _, name := range w.newLanes {
			names.text(name)
		}
		w.send(newBlock(blockLanes, names))
		w.newLanes = nil
	}
	if len(w.numbers) == 0 {
		return
	}
	d := &w.draft
	d.setIndex(w.totals, w.numbers)
	for i := range d.sections {
		d.sections[i] = d.sections[i][:0]
	}
	w.state.appendTo(&d.sections[sectionState])
	d.digest = w.digest.take(d.digest[:0], len(w.numbers))
	if w.work.words > 0 {
		d.sections[sectionLoad] = append(d.sections[sectionLoad], w.load.out...)
		w.work.appendTo(&d.sections[sectionWork])
	}
	if size := len(d.sections[sectionState]) + len(d.sections[sectionWork]); size > maxBlock-maxBlock/16 {
		w.fail(fmt.Errorf("cannot record frame %d: its %d bytes are past the limit of %d", w.last, size, maxBlock-maxBlock/16))
		return
	}
	w.reset()
	if w.Uncompressed {
		d.seal(false)
		w.send(d.block)
		return
	}
	w.sealing = true
	go func() {
		d.seal(true)
		w.sealed <- struct{}{}
	}()
}

// drain waits for the chunk that is being compressed, if any, and writes it.
func (w *Writer) drain() {
	if w.sealing {
		<-w.sealed
		w.sealing = false
		w.send(w.draft.block)
	}
}

func (w *Writer) reset() {
	w.numbers, w.totals = w.numbers[:0], Totals{}
	w.state.reset()
	w.load.reset()
	w.work.reset()
}

func (w *Writer) send(block []byte) {
	if w.err == nil {
		_, w.err = w.out.Write(block)
	}
}

func (w *Writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}
