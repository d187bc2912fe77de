//go:build !js

package store

import (
	"errors"
	"os"
	"path/filepath"
)

// recover makes the files and the index agree, and counts the space they use.
// Blobs are the truth: none is ever removed here, so a lost index costs names
// and notes but breaks no link.
func (s *Store) recover() error {
	// Once served, a backup has data of its own, which Backup must not replace.
	if err := errors.Join(os.RemoveAll(s.path(backupMark)), os.RemoveAll(s.path("incoming"))); err != nil {
		return err
	}
	for _, dir := range []string{"blobs", "incoming", "live"} {
		if err := os.MkdirAll(s.path(dir), 0o700); err != nil {
			return err
		}
	}
	var size int64
	if err := s.db.QueryRow(indexSize).Scan(&size); err != nil {
		return err
	}
	s.space.index.Store(size)
	if err := s.recoverStreams(); err != nil {
		return err
	}
	return errors.Join(s.recoverBlobs(), syncDir(s.cfg.Dir))
}

func (s *Store) recoverStreams() error {
	streams, err := list(s.db, streamFields, selectStreams)
	if err != nil {
		return err
	}
	known := map[string]bool{}
	for _, st := range streams {
		known[st.ID] = true
		file := s.path("live", st.ID)
		info, absent := os.Stat(file)
		switch {
		case st.State != Live && absent == nil:
			err = place(file, blobPath(s.cfg.Dir, st.Trace))
		case st.State != Live:
		case absent != nil || info.Size() < st.Size:
			if st.Size > 0 {
				s.cfg.Log.Warn("a live trace has lost its file, and is dropped", "name", st.Name)
			}
			known[st.ID] = false
			err = s.exec(`DELETE FROM streams WHERE id = ?`, st.ID)
		default:
			// After a power cut, what follows the last commit may be noise.
			err = os.Truncate(file, st.Size)
			s.space.files.Add(st.Size)
		}
		if err != nil {
			return err
		}
	}
	files, err := os.ReadDir(s.path("live"))
	for _, f := range files {
		if isHex(f.Name(), 32) && !known[f.Name()] {
			err = errors.Join(err, os.Remove(s.path("live", f.Name())))
		}
	}
	return err
}

func (s *Store) recoverBlobs() error {
	traces, err := list(s.db, traceFields, selectTraces+`GROUP BY id`)
	if err != nil {
		return err
	}
	listed := map[string]bool{}
	for _, t := range traces {
		listed[t.ID] = true
		switch _, err := os.Stat(blobPath(s.cfg.Dir, t.ID)); {
		case err == nil:
			s.space.files.Add(t.Size)
		case !errors.Is(err, os.ErrNotExist):
			return err
		default:
			s.cfg.Log.Warn("a trace's file is gone, so it leaves the list", "name", t.Name)
			if err := s.write(forget(t.ID)); err != nil {
				return err
			}
		}
	}
	return filepath.WalkDir(s.path("blobs")+string(filepath.Separator), func(path string, entry os.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if id := entry.Name(); isHex(id, 64) && !listed[id] && path == blobPath(s.cfg.Dir, id) {
			return s.adopt(id)
		}
		return nil
	})
}

// adopt lists a blob that the index does not know. It passed the check when it
// arrived, perhaps with hints that are lost, so a failure now only leaves it undescribed.
func (s *Store) adopt(id string) error {
	f, err := s.openBlob(id)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	t := Trace{ID: id, Entry: entryID("", id), Size: info.Size(), Created: Time(info.ModTime().UnixMilli())}
	t.Summary, _ = s.cfg.Check(f, "any=1")
	s.space.files.Add(t.Size)
	return s.write(t.insert)
}
