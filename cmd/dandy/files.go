//go:build !js

package main

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/dandyscope/dandyscope/inspector"
)

// readFlags say how to read a log, for every command that reads one.
type readFlags struct {
	Key         string   `group:"Reading" placeholder:"COLUMN" help:"The column that names objects, or several with commas between."`
	FrameKey    string   `group:"Reading" placeholder:"COLUMN" help:"The column or label that numbers frames; #1 is a line's first number."`
	Objects     []string `group:"Reading" sep:"none" placeholder:"PATH[KEY]" help:"A list in JSON that holds objects, and the field that names them. May be repeated."`
	Lines       bool     `group:"Reading" help:"Compare line by line in order, guessing nothing."`
	Layout      string   `group:"Reading" placeholder:"SPEC" help:"Names and types for a binary file's bytes, as in skip:8,x:f32,hp:i16."`
	Pattern     string   `group:"Reading" placeholder:"REGEXP" help:"Describe the lines: each named group is a column, and one must be (?P<frame>…)."`
	FrameMarker string   `group:"Reading" placeholder:"NAME" help:"The span that delimits frames in a Chrome trace."`
	Rollback    bool     `group:"Reading" help:"Whatever a frame gives twice was simulated again, so only its last version counts."`
}

func (f readFlags) openOptions() inspector.OpenOptions {
	return inspector.OpenOptions{
		Key: f.Key, FrameKey: f.FrameKey, Pattern: f.Pattern, FrameMarker: f.FrameMarker, Rollback: f.Rollback,
		Lines: f.Lines, Objects: f.Objects, Layout: f.Layout,
	}
}

// anyText returns options under which any file is read, with the progress of long ones on a line.
func (f readFlags) anyText(line *progress) inspector.OpenOptions {
	var mu sync.Mutex
	opts := f.openOptions()
	opts.AnyText, opts.Progress = true, func(read int64) {
		mu.Lock()
		defer mu.Unlock()
		if read >= 16<<20 {
			line.showf("reading: %d MB", read>>20)
		}
	}
	return opts
}

// maxSpooled is just past the most that a log may hold.
const maxSpooled = 4<<30 + 1

// sources returns files that can be read again and again. A pipe cannot, so it is first copied to a temporary file.
func (con *console) sources(paths ...string) (sources []inspector.Source, release func(), err error) {
	if i := slices.Index(paths, "-"); i >= 0 && slices.Contains(paths[i+1:], "-") {
		return nil, nil, errors.New("only one file can be standard input")
	}
	var dir string
	var spools errgroup.Group // all at once, since one program may be writing two pipes in turn
	release = func() { _ = os.RemoveAll(dir) }
	for i, path := range paths {
		sources = append(sources, inspector.Source{Name: nameOf(path), Open: func() (io.ReadCloser, error) { return con.openInput(path) }})
		if info, err := os.Stat(path); path != "-" && (err != nil || info.Mode().IsRegular() || info.IsDir()) {
			continue
		}
		if dir == "" {
			if dir, err = os.MkdirTemp("", "dandy-"); err != nil {
				return nil, nil, err
			}
		}
		open, spool := sources[i].Open, filepath.Join(dir, strconv.Itoa(i))
		sources[i].Open = func() (io.ReadCloser, error) { return os.Open(spool) }
		spools.Go(func() error { return copyTo(spool, open) })
	}
	if _, err := await(con.ctx, func() (any, error) { return nil, spools.Wait() }); err != nil {
		release()
		return nil, nil, err
	}
	return sources, release, nil
}

func copyTo(path string, open func() (io.ReadCloser, error)) error {
	in, err := open()
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, io.LimitReader(in, maxSpooled))
	return errors.Join(err, out.Close())
}

func nameOf(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// openInput opens a file, standard input for "-", or a folder as a tar stream.
func (con *console) openInput(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(con.stdin), nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		r, w := io.Pipe()
		go func() { w.CloseWithError(packFolder(w, os.DirFS(path))) }()
		return r, nil
	}
	f, err := os.Open(path)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot read %s: %w", path, cause.Err)
	}
	return f, err
}

// packFolder leaves out owners and times, so that the same files are always the same bytes.
func packFolder(w io.Writer, folder fs.FS) error {
	archive, files := tar.NewWriter(w), 0
	err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if hidden := path != "." && err == nil && entry.Name()[0] == '.'; hidden && entry.IsDir() {
			return fs.SkipDir
		} else if err != nil || hidden {
			return err
		}
		info, err := fs.Stat(folder, path)
		if err != nil || !info.Mode().IsRegular() {
			return err
		}
		f, err := folder.Open(path)
		if err != nil {
			return err
		}
		defer f.Close()
		if files++; archive.WriteHeader(&tar.Header{Name: path, Size: info.Size(), Mode: 0o644}) == nil {
			_, err = io.CopyN(archive, f, info.Size())
		}
		return cmp.Or(err, archive.Flush())
	})
	if err == nil && files == 0 {
		return errors.New("the folder holds no files")
	}
	return cmp.Or(err, archive.Close())
}

// await gives up on read at Ctrl-C, which does not end a wait for a terminal or a silent pipe.
func await[T any](ctx context.Context, read func() (T, error)) (none T, err error) {
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

func (con *console) openFile(opts inspector.OpenOptions, path string) (*inspector.File, error) {
	return await(con.ctx, func() (*inspector.File, error) { return con.readFile(opts, path) })
}

func (con *console) readFile(opts inspector.OpenOptions, path string) (*inspector.File, error) {
	in, err := con.openInput(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return inspector.Open(con.ctx, nameOf(path), in, opts)
}

// printReport writes a result as JSON or as text, and its warnings to standard error.
func (con *console) printReport(asJSON bool, report fmt.Stringer, warnings []string) error {
	for _, w := range warnings {
		con.warnf("%s", w)
	}
	if asJSON {
		return con.printJSON(report)
	}
	_, err := fmt.Fprint(con.stdout, report)
	return err
}
