package inspector

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/dandyscope/dandyscope/inspector/internal/diff"
	"github.com/dandyscope/dandyscope/inspector/internal/importer"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// ErrTooLarge is wrapped by the error for a file that is past a limit.
var ErrTooLarge = importer.ErrTooLarge

// OpenOptions say how to read a log. The zero value suits most.
type OpenOptions struct {
	Key         string      // the column that names objects, or several with commas between
	FrameKey    string      // the column or label that numbers frames
	Pattern     string      // a regular expression whose named groups are columns
	FrameMarker string      // the span that delimits frames in a Chrome trace
	Rollback    bool        // whatever a frame gives twice was rolled back
	MaxUnpacked int64       // bytes after decompression; 0 stands for 4 GiB
	Progress    func(int64) // called with the bytes of the file read so far
	Lines       bool        // compare line by line, guessing nothing
	Objects     []string    // lists that hold objects, and the field that names them, as in world.bodies[id]
	Layout      string      // names and types for a binary file's bytes, as in skip:8,x:f32
	AnyText     bool        // accept prose and bytes that hold no records, as "dandy diff" does
}

func (o OpenOptions) forImporter() importer.Options {
	return importer.Options{
		Key: o.Key, FrameKey: o.FrameKey, Pattern: o.Pattern, FrameMarker: o.FrameMarker, Rollback: o.Rollback,
		Lines: o.Lines, Objects: o.Objects, Layout: o.Layout, AnyText: o.AnyText, MaxUnpacked: o.MaxUnpacked, Progress: o.Progress,
	}
}

// A File is an open trace or log. It is safe for concurrent use.
type File struct {
	name   string
	source importer.Source // of a file that was read from bytes
	log    *importer.Log   // nil for a trace

	mu    sync.Mutex
	trace *trace.Trace
}

// Open reads a trace or a log of any supported format, which it tells from the
// content. The name stands in errors and reports. A log keeps its bytes, since
// [Compare] reads it again with the other; [CompareSources] needs less memory.
func Open(ctx context.Context, name string, r io.Reader, opts OpenOptions) (*File, error) {
	t := newTape(r)
	files, err := readTogether(ctx, false, Source{name, func() (io.ReadCloser, error) { return t, nil }}.unread(opts))
	if err != nil {
		return nil, err
	}
	f := files[0]
	f.source.Open, f.source.Progress = inMemory(name, t.kept.Bytes()).Open, nil
	return f, nil
}

// Check reads a file as [Open] does but keeps none of it, so that memory stays
// flat. The count of frames is an estimate for a log that is far out of order,
// and for a Chrome trace.
func Check(ctx context.Context, name string, r io.Reader, opts OpenOptions) (format string, frames int, err error) {
	in, err := importer.NewInput(ctx, Source{name, func() (io.ReadCloser, error) { return io.NopCloser(r), nil }}.unread(opts).source)
	if err != nil {
		return "", 0, cmp.Or(ctx.Err(), err)
	}
	defer in.Close()
	if !in.IsTrace() {
		format, frames, err = in.Check()
		return format, frames, cmp.Or(ctx.Err(), err)
	}
	_, totals, _, err := trace.Check(in)
	return importer.Trace, int(totals.Frames), cmp.Or(ctx.Err(), in.Blame(err))
}

// FromTrace returns a file for a trace that is already in memory, and may still grow.
func FromTrace(name string, t *trace.Trace) *File { return &File{name: name, trace: t} }

// Name returns the name that f was opened with.
func (f *File) Name() string { return f.name }

// Warnings says what was skipped, guessed or cut short.
func (f *File) Warnings() []string {
	switch {
	case f.log != nil:
		return f.log.Warnings
	case !f.trace.Truncated():
		return nil
	case f.trace.Len() == 0:
		return []string{"the trace is cut short before its first frame"}
	default:
		return []string{fmt.Sprintf("the trace is cut short; read as far as frame %d", f.trace.Numbers()[f.trace.Len()-1])}
	}
}

func (f *File) run() *diff.Run {
	if f.log != nil {
		return diff.OfLog(f.name, f.log)
	}
	run := diff.OfTrace(f.name, f.trace)
	// One that is still being written has no end either, and that is no gap.
	if f.source.Open != nil && f.trace.Truncated() {
		run.Asides = append(run.Asides, importer.Aside{Kind: importer.GapCut, Gap: true, Count: 1, Digest: xxhash.Sum64String(f.name)})
	}
	return run
}

// Trace returns f as a trace. A log is converted at the first call, and
// compares the same afterwards.
func (f *File) Trace(ctx context.Context) (*trace.Trace, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.trace == nil {
		t := new(trace.Trace)
		if err := f.convert(ctx, t, false); err != nil {
			return nil, err
		}
		f.trace = t
	}
	return f.trace, nil
}

func (f *File) convert(ctx context.Context, out io.Writer, compress bool) error {
	run := f.run()
	w := trace.NewWriter(out, trace.Header{Meta: run.Meta()})
	w.Uncompressed, w.Unordered = !compress, true
	if err := cmp.Or(run.Record(w, 0, run.Len, ctx.Err), w.Close()); err != nil {
		return fmt.Errorf("%s: %w", diff.Printable(f.name), err)
	}
	return nil
}
