package inspector

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"sync"

	"github.com/dandyscope/dandyscope/inspector/internal/diff"
	"github.com/dandyscope/dandyscope/inspector/internal/importer"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A Source is a trace or a log that can be opened as often as needed, so that it
// need not be held in memory. A folder with a file for each frame is a tar stream.
// If what Open returns is an *os.File, most of what two logs share is never parsed.
type Source struct {
	Name string
	Open func() (io.ReadCloser, error)
}

// unread returns a file of which nothing has been read. Only comparing may use it.
func (s Source) unread(opts OpenOptions) *File {
	return &File{name: s.Name, source: importer.Source{Name: diff.Printable(s.Name), Open: s.Open, Options: opts.forImporter()}}
}

type memoryFile struct{ *bytes.Reader }

func (memoryFile) Close() error { return nil }

func inMemory(name string, content []byte) Source {
	return Source{name, func() (io.ReadCloser, error) { return memoryFile{bytes.NewReader(content)}, nil }}
}

// readTogether reads one file or two, logs by one plan. A trace is read once and kept.
func readTogether(ctx context.Context, abridge bool, files ...*File) ([]*File, error) {
	read, inputs, errs := make([]*File, len(files)), make([]*importer.Input, len(files)), make([]error, len(files))
	var group sync.WaitGroup
	for i, f := range files {
		group.Go(func() { read[i], inputs[i], errs[i] = f.begin(ctx) })
	}
	group.Wait()
	var logs []*importer.Input
	for _, in := range inputs {
		if in != nil {
			defer in.Close()
			logs = append(logs, in)
		}
	}
	if err := cmp.Or(ctx.Err(), cmp.Or(errs...)); err != nil || logs == nil {
		return read, err
	}
	imported, err := importer.Read(ctx, abridge, logs...)
	for i, in := range inputs {
		if in != nil && err == nil {
			read[i], imported = &File{name: files[i].name, source: files[i].source, log: imported[0]}, imported[1:]
		}
	}
	return read, cmp.Or(ctx.Err(), err)
}

// begin returns f itself if it is a trace, and else the input to read it from.
func (f *File) begin(ctx context.Context) (*File, *importer.Input, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.log == nil && f.trace != nil {
		return f, nil, nil
	}
	in, err := importer.NewInput(ctx, f.source)
	if err != nil || !in.IsTrace() {
		return nil, in, err
	}
	defer in.Close()
	data := bytes.NewBuffer(make([]byte, 0, in.Size()+bytes.MinRead))
	if _, err = data.ReadFrom(in); err == nil {
		f.trace, err = trace.Open(data.Bytes())
	}
	return f, nil, in.Blame(err)
}

// A tape gives a reader's bytes, and keeps them to give again.
type tape struct {
	io.Reader
	kept bytes.Buffer
	size int64
}

func newTape(r io.Reader) *tape {
	t := new(tape)
	switch r := r.(type) {
	case interface{ Len() int }:
		t.size = int64(r.Len())
	case interface{ Stat() (fs.FileInfo, error) }:
		if info, err := r.Stat(); err == nil {
			t.size = min(max(info.Size(), 0), importer.MaxUnpacked)
		}
	}
	t.Reader = r
	return t
}

func (t *tape) Read(p []byte) (int, error) {
	n, err := t.Reader.Read(p)
	// A trace stays as it is read, and needs no copy.
	if t.kept.Len() == 0 && !trace.Detect(p[:n]) {
		t.kept.Grow(int(t.size))
	}
	if !trace.Detect(t.kept.Bytes()) {
		t.kept.Write(p[:n])
	}
	return n, err
}

func (t *tape) Size() int64 { return t.size }
func (*tape) Close() error  { return nil }

// SyncTest compares the versions that one log gives of each frame, as a game's
// own rollback test writes them. The earlier is A, and the later B.
func SyncTest(ctx context.Context, s Source, read OpenOptions, opts CompareOptions) (report *Report, err error) {
	// A log that gives each frame twice running looks like one whose records are a sequence, so that is tried last.
	for _, forced := range []bool{read.Rollback, true} {
		f := s.unread(read)
		f.source.Versions, f.source.Rollback = true, forced
		files, err := readTogether(ctx, false, f)
		if err != nil {
			return nil, err
		}
		if files[0].log == nil {
			return nil, errors.New(f.source.Name + ": a trace holds each frame once; give the log that the game wrote")
		}
		if report, err = diff.SyncTest(ctx, s.Name, files[0].log, opts); err != nil || files[0].log.RollsBack() {
			return report, err
		}
	}
	return report, nil
}
