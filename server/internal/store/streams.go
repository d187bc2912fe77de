//go:build !js

package store

import (
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"os"

	"github.com/dandyscope/dandyscope/server/internal/refusal"
	"github.com/dandyscope/dandyscope/server/internal/wire"
)

// The states of a stream.
const (
	Live      = "live"
	Ended     = "ended"     // by its sender
	Abandoned = "abandoned" // hosted as far as it got; its sender may yet resume it
)

// ErrEmpty refuses to host a stream that has no bytes.
var ErrEmpty = refusal.New(http.StatusUnprocessableEntity, "the stream is empty, so there is nothing to host")

// A Stream is a file that arrives while it is being written. Calls that change
// one stream must not overlap; reads may overlap anything.
type Stream struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Hints   string `json:"options,omitempty"`
	Size    int64  `json:"size"` // bytes that are durable
	Created Time   `json:"created"`
	State   string `json:"-"`
	Trace   string `json:"-"` // the hosted file, unless the state is Live
	Entry   string `json:"-"` // its entry in the library, likewise
}

const selectStreams = `SELECT id, name, hints, size, created, state, trace, entry FROM streams `

func streamFields(st *Stream) []any {
	return []any{&st.ID, &st.Name, &st.Hints, &st.Size, &st.Created, &st.State, &st.Trace, &st.Entry}
}

// Stream looks a stream up.
func (s *Store) Stream(id string) (st Stream, err error) {
	err = s.db.QueryRow(selectStreams+`WHERE id = ?`, id).Scan(streamFields(&st)...)
	return st, orNotFound(err, "live trace")
}

// LiveStreams lists the streams that are not yet hosted files, newest first.
func (s *Store) LiveStreams() ([]Stream, error) {
	streams, err := list(s.db, streamFields, selectStreams+`WHERE state = 'live' ORDER BY created DESC`)
	for i := range streams {
		streams[i].Hints = wire.ForLinks(streams[i].Hints)
	}
	return streams, err
}

// ReadStream fills p with a stream's durable bytes from offset on, as far as there are any.
func (s *Store) ReadStream(id string, p []byte, offset int64) (Stream, int, error) {
	s.files.RLock()
	defer s.files.RUnlock()
	st, err := s.Stream(id)
	if err != nil || offset >= st.Size {
		return st, 0, err
	}
	var f *os.File
	if st.State == Live {
		f, err = openShared(s.path("live", st.ID))
	} else {
		f, err = s.openBlob(st.Trace)
	}
	if err != nil {
		return st, 0, err
	}
	defer f.Close()
	n, err := f.ReadAt(p[:min(int64(len(p)), st.Size-offset)], offset)
	return st, n, err
}

// An Appender adds to a live stream. Write and Commit may run at once.
type Appender struct {
	meteredFile
	id        string
	committed int64
}

// Append opens a stream at its durable size, making or reviving it as needed.
func (s *Store) Append(id, name, hints string) (*Appender, error) {
	if !isHex(id, 32) {
		return nil, notFound("live trace")
	}
	st, err := s.Stream(id)
	switch {
	case refusal.Is(err, http.StatusNotFound):
		if err = s.space.fits(len(name)); err == nil {
			err = s.exec(`INSERT INTO streams VALUES (?, ?, ?, 0, 'live', '', ?, '')`, id, CleanName(name), hints, now())
		}
	case st.State == Abandoned:
		err = s.revive(st)
	case st.State == Ended:
		err = refusal.New(http.StatusConflict, "the stream has ended")
	}
	if err != nil {
		return nil, err
	}
	f, err := os.OpenFile(s.path("live", id), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, diskError(err)
	}
	if err := syncDir(s.path("live")); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	s.Changes.Raise(Library, id)
	return &Appender{meteredFile{s, f, st.Size}, id, st.Size}, nil
}

// revive copies an abandoned stream back. Its hosted file stays, as links may name it.
func (s *Store) revive(st Stream) error {
	if err := s.space.take(st.Size); err != nil {
		return err
	}
	live := s.path("live", st.ID)
	err := copyFile(blobPath(s.cfg.Dir, st.Trace), live, s.path("incoming"), st.Size)
	if err == nil {
		err = s.exec(`UPDATE streams SET state = 'live', trace = '', entry = '' WHERE id = ?`, st.ID)
	}
	if err != nil {
		_ = os.Remove(live) // if it got that far
		s.space.give(st.Size)
	}
	return err
}

// Size returns the number of bytes written. It must not overlap Write.
func (a *Appender) Size() int64 { return a.size }

// Commit makes the first size bytes durable and shows them to readers.
func (a *Appender) Commit(size int64) error {
	if size == a.committed {
		return nil
	}
	if err := a.file.Sync(); err != nil {
		return diskError(err)
	}
	if err := a.store.exec(`UPDATE streams SET size = ? WHERE id = ?`, size, a.id); err != nil {
		return err
	}
	a.committed = size
	a.store.Changes.Raise(a.id, Library)
	return nil
}

// Close drops what was never committed, which the sender still has.
func (a *Appender) Close() error {
	a.store.space.give(a.size - a.committed)
	return errors.Join(a.file.Close(), os.Truncate(a.file.Name(), a.committed))
}

// Finish turns a live stream into a hosted file, with state Ended or Abandoned.
// One that fails the check is hosted too, with its problem, unless it is empty.
func (s *Store) Finish(id, state string) (trace string, err error) {
	st, err := s.Stream(id)
	if err != nil || st.State != Live {
		return st.Trace, err
	}
	live := s.path("live", st.ID)
	t := Trace{Name: st.Name, Hints: st.Hints, Size: st.Size, Created: now()}
	if st.Size == 0 {
		return "", ErrEmpty
	}
	if t.ID, t.Summary, err = s.examine(live, st.Hints); err != nil {
		return "", err
	}
	t.Entry = entryID(id, t.ID)

	s.files.Lock()
	defer s.files.Unlock()
	// The index goes first: it alone can tell recover where the file belongs.
	err = s.write(func(tx *sql.Tx) error {
		if _, err := tx.Exec(`UPDATE streams SET state = ?, trace = ?, entry = ? WHERE id = ?`, state, t.ID, t.Entry, id); err != nil {
			return err
		}
		return t.insert(tx)
	})
	if err != nil {
		return "", err
	}
	defer s.Changes.Raise(Library, id)
	blob := blobPath(s.cfg.Dir, t.ID)
	if exists(blob) {
		s.space.give(st.Size)
		return t.ID, os.Remove(live)
	}
	return t.ID, place(live, blob)
}

func (s *Store) examine(path, hints string) (id string, summary Summary, err error) {
	f, err := openShared(path)
	if err != nil {
		return "", summary, err
	}
	defer f.Close()
	summary, err = s.cfg.Check(f, hints)
	if refusal.Is(err, http.StatusUnprocessableEntity) || refusal.Is(err, http.StatusRequestEntityTooLarge) {
		summary = Summary{Problem: err.Error()}
	} else if err != nil {
		return "", summary, err
	}
	if _, err := f.Seek(0, io.SeekStart); err != nil {
		return "", summary, err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return hex.EncodeToString(hash.Sum(nil)), summary, err
}

// Discard removes a stream with its bytes or, if it has ended, with the entry that it became.
func (s *Store) Discard(id string) error {
	s.files.Lock()
	defer s.files.Unlock()
	st, err := s.Stream(id)
	if err != nil {
		return err
	}
	if st.State != Live {
		if err := s.deleteEntry(st.Entry); err != nil && !refusal.Is(err, http.StatusNotFound) {
			return err
		}
	}
	if err := s.exec(`DELETE FROM streams WHERE id = ?`, id); err != nil {
		return err
	}
	defer s.Changes.Raise(Library, id)
	if st.State == Live {
		s.space.give(st.Size)
	}
	return os.RemoveAll(s.path("live", st.ID))
}
