//go:build !js

package launch

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dandyscope/dandyscope/inspector/internal/importer"
)

// scratchPrefix begins the names of files that last as long as a run.
const scratchPrefix = ".dandy-stream-"

// streams are a run's standard input, output and error. They are files, since
// how much a pipe takes or gives at a time depends on its other end.
type streams [3]*os.File

func (s *streams) open(job Job, traced bool) (err error) {
	scratch := func() (*os.File, error) { return os.CreateTemp(filepath.Dir(job.Log), scratchPrefix) }
	if job.Stdin == nil {
		s[0], err = os.Open(os.DevNull)
	} else if s[0], err = scratch(); err == nil {
		if _, err = s[0].Write(job.Stdin); err == nil {
			_, err = s[0].Seek(0, io.SeekStart)
		}
	}
	if err != nil {
		return err
	}
	if Uses(job.Command, "{out}") {
		s[1], err = os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	} else {
		s[1], err = os.Create(job.Log)
	}
	if err == nil && traced {
		s[2], err = scratch()
	}
	return err
}

func (s *streams) close() {
	for _, f := range s {
		if f == nil {
			continue
		}
		if _ = f.Close(); strings.HasPrefix(filepath.Base(f.Name()), scratchPrefix) {
			_ = os.Remove(f.Name())
		}
	}
}

// watchSize stops a program that prints in an endless loop before it fills the disk.
func (s *streams) watchSize(ctx context.Context, log string, cancel context.CancelCauseFunc) {
	paths := []string{log}
	if s[2] != nil {
		paths = append(paths, s[2].Name())
	}
	ticker := time.NewTicker(sizeInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		for _, path := range paths {
			if info, err := os.Stat(path); err == nil && info.Size() > importer.MaxUnpacked {
				cancel(errTooLarge)
			}
		}
	}
}
