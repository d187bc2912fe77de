//go:build !js

package store

import (
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"math"
	"os"
	"strings"

	"github.com/dandyscope/dandyscope/server/internal/wire"
)

// A Trace is an entry of the library: one upload of a hosted file.
type Trace struct {
	ID    string `json:"id"` // of the bytes, which entries may share
	Entry string `json:"entry"`
	Name  string `json:"name"`
	Summary
	// Hints are the options that the file needs to be read, as a query string.
	Hints   string `json:"options,omitempty"`
	Size    int64  `json:"size"`
	Created Time   `json:"created"`
	// Stream is the id that it had while it was live, if it was.
	Stream string `json:"stream,omitempty"`
	// Shared says that another entry has these bytes under another name.
	Shared bool `json:"shared,omitempty"`
	// Seq rises with each entry added, and marks a place in the list.
	Seq int64 `json:"-"`
}

const selectTraces = `SELECT id, entry, name, format, frames, problem, hints, size, created, seq,
	coalesce((SELECT id FROM streams WHERE entry = traces.entry), ''),
	EXISTS (SELECT 1 FROM traces other WHERE other.id = traces.id AND other.name != traces.name) FROM traces `

func traceFields(t *Trace) []any {
	return []any{&t.ID, &t.Entry, &t.Name, &t.Format, &t.Frames, &t.Problem, &t.Hints, &t.Size, &t.Created, &t.Seq, &t.Stream, &t.Shared}
}

// entryID is the same for the same key and bytes, so that a sender may try again.
func entryID(key, id string) string {
	sum := sha256.Sum256([]byte(key + id))
	return hex.EncodeToString(sum[:8])
}

func (t *Trace) insert(tx *sql.Tx) error {
	_, err := tx.Exec(`INSERT INTO traces (entry, id, name, folded, format, frames, problem, hints, size, created)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (entry) DO NOTHING`,
		t.Entry, t.ID, t.Name, strings.ToLower(t.Name), t.Format, t.Frames, t.Problem, wire.ForLinks(t.Hints), t.Size, t.Created)
	return err
}

// Get opens a hosted file, and describes it as [Store.Trace] does. The caller closes it.
func (s *Store) Get(id, entry string) (Trace, *os.File, error) {
	s.files.RLock()
	defer s.files.RUnlock()
	t, err := s.Trace(id, entry)
	if err != nil {
		return t, nil, err
	}
	f, err := s.openBlob(t.ID)
	return t, f, err
}

func (s *Store) openBlob(id string) (*os.File, error) {
	f, err := openShared(blobPath(s.cfg.Dir, id))
	if errors.Is(err, os.ErrNotExist) {
		err = notFound("trace")
	}
	return f, err
}

// Trace returns that entry of a hosted file or, if it has no such, the first with a name.
func (s *Store) Trace(id, entry string) (t Trace, err error) {
	err = s.db.QueryRow(selectTraces+`WHERE id = ? ORDER BY entry != ?, name = '', seq LIMIT 1`, id, entry).Scan(traceFields(&t)...)
	return t, orNotFound(err, "trace")
}

// Traces lists the newest entries added before the one with Seq before, or from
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

// Delete removes a hosted file with all its entries, and the ended streams that became it.
func (s *Store) Delete(id string) error {
	s.files.Lock()
	defer s.files.Unlock()
	return s.deleteFile(id)
}

// DeleteEntry removes one entry. The file goes with its last.
func (s *Store) DeleteEntry(entry string) error {
	s.files.Lock()
	defer s.files.Unlock()
	return s.deleteEntry(entry)
}

func (s *Store) deleteEntry(entry string) error {
	var id string
	var entries int
	err := s.db.QueryRow(`SELECT id, (SELECT count(*) FROM traces WHERE id = t.id) FROM traces t WHERE entry = ?`, entry).Scan(&id, &entries)
	switch {
	case err != nil:
		return orNotFound(err, "trace")
	case entries == 1:
		return s.deleteFile(id)
	}
	defer s.Changes.Raise(Library)
	return s.exec(`DELETE FROM traces WHERE entry = ?`, entry)
}

// Uses are what would be left without a file.
type Uses struct {
	Entries int      `json:"entries"`
	Rooms   []Room   `json:"rooms"`
	Reports []Report `json:"reports"`
}

// Uses finds what links to a hosted file or a stream.
func (s *Store) Uses(id string) (u Uses, err error) {
	if !isHex(id, 64) && !isHex(id, 32) {
		return u, notFound("trace")
	}
	if err := s.db.QueryRow(`SELECT count(*) FROM traces WHERE id = ?`, id).Scan(&u.Entries); err != nil {
		return u, err
	}
	const aliases = `WITH aliases (alias) AS (SELECT ?1 UNION SELECT id FROM streams WHERE trace = ?1) `
	u.Rooms, err = s.namedRooms(aliases+selectRooms+`WHERE EXISTS (SELECT 1 FROM aliases WHERE instr(rooms.view, alias)
		OR EXISTS (SELECT 1 FROM notes WHERE room = rooms.id AND instr(notes.view, alias))) ORDER BY rowid DESC`, id)
	if err != nil {
		return u, err
	}
	u.Reports, err = list(s.db, reportFields, aliases+selectReports+`WHERE EXISTS (SELECT 1 FROM aliases WHERE instr(body, CAST(alias AS BLOB)))`, id)
	return u, err
}

func (s *Store) deleteFile(id string) error {
	t, err := s.Trace(id, "")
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
