// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
)

// Write has write fill a draft beside path, flushes it to the disk and renames it.
// A file that it replaces keeps its mode, and a symbolic link keeps pointing at it.
func Write(path string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	draft, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".dandy-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if old, err := os.Stat(path); err == nil {
		_ = draft.Chmod(old.Mode().Perm()) // not every file system has modes
	}
	buffered := bufio.NewWriterSize(draft, 64<<10)
	if err = write(buffered); err == nil {
		err = cmp.Or(buffered.Flush(), draft.Sync())
	}
	if err := cmp.Or(err, draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// WriteBytes is [Write] for content that is at hand. It makes the folder if need be.
func WriteBytes(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}
