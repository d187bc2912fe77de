//go:build !js

package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// backupMark is a file that says its folder is a backup which no server has used.
const backupMark = "dandyscope-backup"

// Backup copies the data folder from, which a server may be using, into to.
// Repeating it copies only the blobs that are new. The copy is a data folder.
func Backup(from, to string) error {
	if !exists(filepath.Join(from, indexFile)) {
		return fmt.Errorf("%s is not a server's data folder", from)
	}
	if entries, _ := os.ReadDir(to); len(entries) > 0 && !exists(filepath.Join(to, backupMark)) {
		return fmt.Errorf("%s is neither empty nor an earlier backup", to)
	}
	if err := os.MkdirAll(to, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(to, backupMark), nil, 0o600); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(to, "lock"))
	if locked, err := lock.TryLock(); err != nil || !locked {
		return errors.Join(fmt.Errorf("%s is in use", to), err)
	}
	defer lock.Close()

	// The index is taken first and put in place last, so that at every moment
	// the backup has the files that its index names.
	drafts := filepath.Join(to, "incoming")
	if err := errors.Join(os.RemoveAll(drafts), os.Mkdir(drafts, 0o700), os.MkdirAll(filepath.Join(to, "blobs"), 0o700)); err != nil {
		return err
	}
	index := filepath.Join(drafts, indexFile)
	source, err := connect(filepath.Join(from, indexFile), "")
	if err != nil {
		return err
	}
	defer source.Close()
	if _, err := source.Exec(`VACUUM INTO ?`, index); err != nil {
		return err
	}
	snapshot, err := connect(index, "")
	if err != nil {
		return err
	}
	if err := errors.Join(copyListed(source, snapshot, from, to), snapshot.Close()); err != nil {
		return err
	}
	if err := copyFile(index, filepath.Join(to, indexFile), drafts, -1); err != nil {
		return err
	}
	return errors.Join(pruneBackup(to), os.RemoveAll(drafts))
}

func streamExtent(st *Stream) []any { return []any{&st.ID, &st.Size} }

// copyListed copies the files that snapshot names. One deleted meanwhile is left out.
func copyListed(source, snapshot *sql.DB, from, to string) error {
	drafts := filepath.Join(to, "incoming")
	// A newer dandy may back up the folder of a server that runs an older one, so only the first columns are read.
	traces, err := list(snapshot, func(t *Trace) []any { return []any{&t.ID, &t.Size} }, `SELECT id, size FROM traces`)
	if err != nil {
		return err
	}
	for _, t := range traces {
		if exists(blobPath(to, t.ID)) {
			continue
		}
		if err := copyFile(blobPath(from, t.ID), blobPath(to, t.ID), drafts, t.Size); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	streams, err := list(snapshot, streamExtent, `SELECT id, size FROM streams WHERE state = 'live'`)
	if err != nil {
		return err
	}
	for _, st := range streams {
		target := filepath.Join(to, "live", st.ID)
		err := copyFile(filepath.Join(from, "live", st.ID), target, drafts, st.Size)
		var trace string
		if errors.Is(err, os.ErrNotExist) && source.QueryRow(`SELECT trace FROM streams WHERE id = ? AND state != 'live'`, st.ID).Scan(&trace) == nil {
			// It ended meanwhile, and the same bytes begin its blob.
			err = copyFile(blobPath(from, trace), target, drafts, st.Size)
		}
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return dropEnded(snapshot, to)
}

// dropEnded removes an earlier backup's part of a stream that has since ended,
// which recover would take for the whole.
func dropEnded(snapshot *sql.DB, to string) error {
	streams, err := list(snapshot, streamExtent, `SELECT id, size FROM streams WHERE state != 'live'`)
	for _, st := range streams {
		err = errors.Join(err, os.RemoveAll(filepath.Join(to, "live", st.ID)))
	}
	return err
}

// pruneBackup removes the blobs that were deleted since an earlier backup,
// which a restore would otherwise bring back.
func pruneBackup(dir string) error {
	db, err := connect(filepath.Join(dir, indexFile), "")
	if err != nil {
		return err
	}
	defer db.Close()
	return filepath.WalkDir(filepath.Join(dir, "blobs"), func(path string, entry os.DirEntry, err error) error {
		if err != nil || !isHex(entry.Name(), 64) {
			return err
		}
		err = db.QueryRow(`SELECT id FROM traces WHERE id = ?`, entry.Name()).Scan(new(string))
		if errors.Is(err, sql.ErrNoRows) {
			return os.Remove(path)
		}
		return err
	})
}

// copyFile durably copies size bytes, or all if size is negative, by way of the folder drafts.
func copyFile(from, to, drafts string, size int64) error {
	source, err := openShared(from)
	if err != nil {
		return err
	}
	defer source.Close()
	draft, err := os.CreateTemp(drafts, "")
	if err != nil {
		return diskError(err)
	}
	defer os.Remove(draft.Name())
	if size < 0 {
		_, err = io.Copy(draft, source)
	} else {
		_, err = io.CopyN(draft, source, size)
	}
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return diskError(err)
	}
	return place(draft.Name(), to)
}
