//go:build !js

package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"

	"github.com/dandyscope/dandyscope/inspector"
	"github.com/dandyscope/dandyscope/server/internal/refusal"
	"github.com/dandyscope/dandyscope/server/internal/store"
)

// maxChecks bounds the memory of checking, since one check may hold a
// decompressor's window and a chunk. Further uploads wait their turn on disk.
const maxChecks = 4

// A checker reads a file as the inspector would, and keeps none of it.
type checker struct {
	maxUnpacked int64
	turns       chan struct{}
}

func newChecker(maxUnpacked int64) *checker {
	return &checker{maxUnpacked, make(chan struct{}, maxChecks)}
}

func (c *checker) check(f *os.File, hints string) (store.Summary, error) {
	query, err := url.ParseQuery(hints)
	if err != nil {
		return store.Summary{}, refusal.New(http.StatusUnprocessableEntity, "the options for reading the file are not a query string")
	}
	if _, err := f.Seek(0, io.SeekStart); err != nil {
		return store.Summary{}, err
	}
	c.turns <- struct{}{}
	defer func() { <-c.turns }()
	file := &watchedFile{file: f}
	options := inspector.ReadingOf(query)
	options.MaxUnpacked = c.maxUnpacked
	format, frames, err := inspector.Check(context.Background(), "the file cannot be read", file, options)
	switch {
	case file.failure != nil:
		err = file.failure
	case errors.Is(err, inspector.ErrTooLarge):
		err = refusal.New(http.StatusRequestEntityTooLarge, "%v", err)
	case err != nil:
		err = refusal.New(http.StatusUnprocessableEntity, "%v", err)
	}
	return store.Summary{Format: format, Frames: frames}, err
}

// A watchedFile keeps a failure of the disk from passing for a fault in the
// file, for which a stream would be listed as unreadable.
type watchedFile struct {
	file    *os.File
	failure error
}

func (w *watchedFile) Read(p []byte) (int, error) {
	n, err := w.file.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		w.failure = err
	}
	return n, err
}
