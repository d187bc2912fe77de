package inspector

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"

	"github.com/dandyscope/dandyscope/inspector/internal/diff"
	"github.com/dandyscope/dandyscope/inspector/internal/importer"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// ErrTooLarge is wrapped by the error for a file that is past a limit.
var ErrTooLarge = importer.ErrTooLarge

// OpenOptions say how to read a log. The zero value suits most.
type OpenOptions struct {
	Key         string      // the column that names objects, in place of "object"
	FrameKey    string      // the column that numbers frames, in place of "frame" or "tick"
	Pattern     string      // a regular expression whose named groups are columns
	FrameMarker string      // the span that delimits frames in a Chrome trace
	Rollback    bool        // keep only the last telling of each frame
	MaxUnpacked int64       // bytes after decompression; 0 stands for 4 GiB
	Progress    func(int64) // called with the bytes of the file read so far
}

// A File is an open trace or log. It is safe for concurrent use.
type File struct {
	name string
	log  *importer.Log // nil for a trace

	mu    sync.Mutex
	trace *trace.Trace
}

// Open reads a trace or a log of any supported format, which it tells from the
// content. The name stands in errors and reports.
func Open(ctx context.Context, name string, r io.Reader, opts OpenOptions) (*File, error) {
	f := &File{name: name}
	err := read(ctx, name, r, opts, func(in *importer.Input) (err error) {
		if !in.IsTrace() {
			f.log, err = in.Log()
			return err
		}
		data := bytes.NewBuffer(make([]byte, 0, sizeOf(r)+bytes.MinRead))
		if _, err = data.ReadFrom(in); err == nil {
			f.trace, err = trace.Open(data.Bytes())
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return f, nil
}

// sizeOf returns how many bytes r is likely to hold, so that a trace is read without being copied.
func sizeOf(r io.Reader) int64 {
	switch r := r.(type) {
	case interface{ Len() int }:
		return int64(r.Len())
	case interface{ Stat() (fs.FileInfo, error) }:
		if info, err := r.Stat(); err == nil {
			return min(max(info.Size(), 0), importer.MaxUnpacked)
		}
	}
	return 0
}

// Check reads a file as [Open] does but keeps none of it, so that memory stays
// flat. The count of frames is an estimate for a log that is far out of order,
// and for a Chrome trace.
func Check(ctx context.Context, name string, r io.Reader, opts OpenOptions) (format string, frames int, err error) {
	err = read(ctx, name, r, opts, func(in *importer.Input) (err error) {
		if !in.IsTrace() {
			format, frames, err = in.Check()
			return err
		}
		_, totals, _, err := trace.Check(in)
		format, frames = importer.Trace, int(totals.Frames)
		return err
	})
	return format, frames, err
}

func read(ctx context.Context, name string, r io.Reader, opts OpenOptions, use func(*importer.Input) error) error {
	in, err := importer.NewInput(ctx, r, importer.Options(opts))
	if err == nil {
		defer in.Close()
		err = use(in)
	}
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		err = named.Err
	}
	return fmt.Errorf("%s: %w", diff.Printable(name), err)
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
	return diff.OfTrace(f.name, f.trace)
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
