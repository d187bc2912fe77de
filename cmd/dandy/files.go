//go:build !js

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/dandyscope/dandyscope/inspector"
)

// readFlags say how to read a log, for every command that reads one.
type readFlags struct {
	Key         string `group:"Reading" placeholder:"COLUMN" help:"The column that names objects, in place of \"object\"."`
	FrameKey    string `group:"Reading" placeholder:"COLUMN" help:"The column that numbers frames, in place of \"frame\" or \"tick\"."`
	Pattern     string `group:"Reading" placeholder:"REGEXP" help:"Read any text: each named group is a column, and one must be (?P<frame>…)."`
	FrameMarker string `group:"Reading" placeholder:"NAME" help:"The span that delimits frames in a Chrome trace."`
	Rollback    bool   `group:"Reading" help:"Where a frame is simulated again, discard its earlier telling, events included."`
}

func (f readFlags) openOptions() inspector.OpenOptions {
	return inspector.OpenOptions{Key: f.Key, FrameKey: f.FrameKey, Pattern: f.Pattern, FrameMarker: f.FrameMarker, Rollback: f.Rollback}
}

// openFiles reads traces or logs side by side. "-" is standard input.
func (con *console) openFiles(opts inspector.OpenOptions, paths ...string) ([]*inspector.File, error) {
	if i := slices.Index(paths, "-"); i >= 0 && slices.Contains(paths[i+1:], "-") {
		return nil, errors.New("only one file can be standard input")
	}
	files, errs := make([]*inspector.File, len(paths)), make([]error, len(paths))
	line := con.progress()
	defer line.clear()
	var mu sync.Mutex
	var group sync.WaitGroup
	// Two at least, since one program may be writing two pipes in turn.
	slots := make(chan struct{}, max(2, runtime.GOMAXPROCS(0)))
	for i, path := range paths {
		opts.Progress = func(read int64) {
			mu.Lock()
			defer mu.Unlock()
			if read >= 16<<20 {
				line.showf("reading %q: %d MB", path, read>>20)
			}
		}
		slots <- struct{}{}
		opts := opts
		group.Go(func() {
			files[i], errs[i] = con.openFile(opts, path)
			<-slots
		})
	}
	group.Wait()
	return files, cmp.Or(errs...)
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
	if path == "-" {
		return inspector.Open(con.ctx, "standard input", con.stdin, opts)
	}
	f, err := os.Open(path)
	if err != nil {
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err
		}
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	defer f.Close()
	return inspector.Open(con.ctx, path, f, opts)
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
