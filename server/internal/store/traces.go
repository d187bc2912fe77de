//go:build !js

package store

import (
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"io"
	"math"
	"os"
	"strings"
)

// A Trace is a hosted file.
type Trace struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Summary
	// Hints are the options that the file needs to be read, as a query string.
	Hints   string `json:"options,omitempty"`
	Size    int64  `json:"size"`
	Created Time   `json:"created"`
	// Seq rises with each file added, and marks a place in the list.
	Seq int64 `json:"-"`
}

const selectTraces = `SELECT id, name, format, frames, hints, size, created, seq FROM traces `

func traceFields(t *Trace) []any {
	return []any{&t.ID, &t.Name, &t.Format, &t.Frames, &t.Hints, &t.Size, &t.Created, &t.Seq}
}

// Put hosts what r holds and returns its id. A file that is already hosted
// keeps its name, unless it had none.
func (s *Store) Put(r io.Reader, name, hints string) (string, error) {
	f, err := os.CreateTemp(s.path("incoming"), "")
	if err != nil {
		return "", diskError(err)
	}
	draft := &meteredFile{store: s, file: f}
	defer func() {
		_ = f.Close() // closed already, unless something failed
		if os.Remove(f.Name()) == nil {
			s.space.give(draft.size)
		}
	}()
	hash := sha256.New()
	if _, err := io.CopyBuffer(io.MultiWriter(draft, hash), r, make([]byte, 128<<10)); err != nil {
		return "", err
	}
	t := Trace{ID: hex.EncodeToString(hash.Sum(nil)), Name: CleanName(name), Hints: hints, Size: draft.size, Created: now()}
	if t.Summary, err = s.cfg.Check(f, hints); err != nil {
		return "", err
	}
	if err := errors.Join(f.Sync(), f.Close()); err != nil {
		return "", diskError(err)
	}

	s.files.Lock()
	defer s.files.Unlock()
	blob := blobPath(s.cfg.Dir, t.ID)
	fresh := !exists(blob)
	if fresh {
		if err := place(f.Name(), blob); err != nil {
			return "", err
		}
	}
	if err := s.write(t.insert); err != nil {
		if fresh && os.Remove(blob) == nil {
			s.space.give(t.Size)
		}
		return "", err
	}
	s.Changes.Raise(Library)
	return t.ID, nil
}

func (t *Trace) insert(tx *sql.Tx) error {
	_, err := tx.Exec(`INSERT INTO traces (id, name, folded, format, frames, hints, size, created) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET name = excluded.name, folded = excluded.folded,
			format = excluded.format, frames = excluded.frames, hints = excluded.hints WHERE name = ''`,
		t.ID, t.Name, strings.ToLower(t.Name), t.Format, t.Frames, t.Hints, t.Size, t.Created)
	return err
}

// Get opens a hosted file. The caller closes it.
func (s *Store) Get(id string) (Trace, *os.File, error) {
	s.files.RLock()
	defer s.files.RUnlock()
	t, err := s.trace(id)
	if err != nil {
		return t, nil, err
	}
	f, err := s.openBlob(t.ID)
	return t, f, err
}

func (s *Store) openBlob(id string) (*os.File, error) {
	f, err := os.Open(blobPath(s.cfg.Dir, id))
	if errors.Is(err, os.ErrNotExist) {
		err = notFound("trace")
	}
	return f, err
}

func (s *Store) trace(id string) (t Trace, err error) {
	err = s.db.QueryRow(selectTraces+`WHERE id = ?`, id).Scan(traceFields(&t)...)
	return t, orNotFound(err, "trace")
}

// Traces lists the newest files added before the one with Seq before, or from
// the start if that is 0. Each word of search must be in the name, be the
// format or begin the id.
func (s *Store) Traces(search string, before int64, limit int) ([]Trace, error) {
	if before == 0 {
		before = math.MaxInt64
	}
	query, args := selectTraces+`WHERE seq < ?`, []any{before}
	for word := range strings.FieldsSeq(strings.ToLower(CleanName(search))) {
		query += ` AND (instr(folded, ?) OR format = ? OR length(?) >= 4 AND instr(id, ?) = 1)`
		args = append(args, word, word, word, word)
	}
	return list(s.db, traceFields, query+` ORDER BY seq DESC LIMIT ?`, append(args, limit)...)
}

// Delete removes a hosted file, and the ended streams that became it.
func (s *Store) Delete(id string) error {
	s.files.Lock()
	defer s.files.Unlock()
	t, err := s.trace(id)
	if err != nil {
		return err
	}
	// The file goes first, which also makes room for the index on a full disk.
	blob := blobPath(s.cfg.Dir, t.ID)
	if err := os.Remove(blob); err == nil {
		s.space.give(t.Size)
	} else if !errors.Is(err, os.ErrNotExist) {
		return err
	}
	defer s.Changes.Raise(Library)
	return errors.Join(syncDir(s.path("blobs", t.ID[:2])), s.write(forget(t.ID)))
}

func forget(id string) func(*sql.Tx) error {
	return func(tx *sql.Tx) error {
		if _, err := tx.Exec(`DELETE FROM streams WHERE trace = ?`, id); err != nil {
			return err
		}
		_, err := tx.Exec(`DELETE FROM traces WHERE id = ?`, id)
		return err
	}
}
