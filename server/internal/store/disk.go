//go:build !js

package store

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"syscall"

	"github.com/dustin/go-humanize"
	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"

	"github.com/dandyscope/dandyscope/server/internal/refusal"
)

// space counts bytes against the quota before they are written.
type space struct {
	quota        int64
	files, index atomic.Int64
}

func (sp *space) used() int64 { return sp.files.Load() + sp.index.Load() }

func (sp *space) take(n int64) error {
	if sp.files.Add(n)+sp.index.Load() > sp.quota {
		sp.give(n)
		return sp.exceeded()
	}
	return nil
}

func (sp *space) give(n int64) { sp.files.Add(-n) }

// fits is for rows, which the index accounts for itself once they are written.
func (sp *space) fits(n int) error {
	if sp.used()+int64(n) > sp.quota {
		return sp.exceeded()
	}
	return nil
}

func (sp *space) exceeded() error {
	return refusal.New(http.StatusInsufficientStorage,
		"this would pass the server's quota of %s; delete some traces or raise --quota", humanize.IBytes(uint64(sp.quota)))
}

// Admit refuses a file that is over the size limit, so that a sender who
// states its size need not send it first.
func (s *Store) Admit(size int64) error {
	if size > s.cfg.MaxSize {
		return refusal.New(http.StatusRequestEntityTooLarge,
			"the file is over this server's limit of %s (--max-size)", humanize.IBytes(uint64(s.cfg.MaxSize)))
	}
	return nil
}

// A meteredFile charges what is written to it to the size limit and the quota.
type meteredFile struct {
	store *Store
	file  *os.File
	size  int64
}

func (m *meteredFile) Write(p []byte) (int, error) {
	if err := m.store.Admit(m.size + int64(len(p))); err != nil {
		return 0, err
	}
	if err := m.store.space.take(int64(len(p))); err != nil {
		return 0, err
	}
	n, err := m.file.Write(p)
	m.store.space.give(int64(len(p) - n))
	m.size += int64(n)
	return n, diskError(err)
}

// Windows' ERROR_HANDLE_DISK_FULL and ERROR_DISK_FULL.
const windowsHandleDiskFull, windowsDiskFull = syscall.Errno(39), syscall.Errno(112)

// diskError turns the many reports of a full disk into one that a sender can act on.
func diskError(err error) error {
	full := errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) ||
		runtime.GOOS == "windows" && (errors.Is(err, windowsDiskFull) || errors.Is(err, windowsHandleDiskFull))
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		full = e.Code() == sqlitelib.SQLITE_FULL || e.Code() == sqlitelib.SQLITE_IOERR_SHMSIZE
	}
	if full {
		return refusal.New(http.StatusInsufficientStorage, "the server's disk is full; what is already stored can still be read")
	}
	return err
}

// place moves a synced file to its name and makes the name durable.
func place(from, to string) error {
	dir := filepath.Dir(to)
	if err := os.Mkdir(dir, 0o700); err == nil {
		if err := syncDir(filepath.Dir(dir)); err != nil {
			return err
		}
	} else if !errors.Is(err, os.ErrExist) {
		return diskError(err)
	}
	if err := os.Rename(from, to); err != nil {
		return diskError(err)
	}
	return syncDir(dir)
}

func syncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil // folders cannot be flushed there
	}
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return diskError(errors.Join(f.Sync(), f.Close()))
}

// openShared opens a file for reading so that it can be renamed or deleted meanwhile.
// On Windows, a file from os.Open cannot.
func openShared(path string) (*os.File, error) { return os.OpenInRoot(filepath.Split(path)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
