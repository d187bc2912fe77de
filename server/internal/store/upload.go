//go:build !js

package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"os"

	"github.com/dandyscope/dandyscope/server/internal/refusal"
)

// An Upload is what a sender says of a file.
type Upload struct {
	Name, Hints string
	// Key, if given, makes a repeat of the upload add no second entry.
	Key string
	// Size is -1 where it is not known.
	Size int64
}

// A draft takes an upload. Once there is no room for it, it only counts the
// bytes, for as long as they may turn out to be a file that is hosted already.
type draft struct {
	meteredFile
	stated, received int64
	longest          int64 // of the hosted files that it may be
	noRoom           error
}

func (d *draft) Write(p []byte) (int, error) {
	d.received += int64(len(p))
	if d.noRoom == nil {
		n, err := d.meteredFile.Write(p)
		if !refusal.Is(err, http.StatusInsufficientStorage) {
			return n, err
		}
		d.noRoom = err
		d.drop()
		if err := d.store.db.QueryRow(`SELECT coalesce(max(size), 0) FROM traces WHERE ?1 IN (-1, size)`, d.stated).Scan(&d.longest); err != nil {
			return 0, err
		}
	}
	if d.received > d.longest {
		return 0, d.noRoom
	}
	return len(p), nil
}

// drop removes the draft's file, unless it has been placed.
func (d *draft) drop() {
	_ = d.file.Close() // it may be closed already
	if os.Remove(d.file.Name()) == nil {
		d.store.space.give(d.size)
	}
}

// check reads what was uploaded and makes it durable.
func (d *draft) check(id, hints string) (Summary, error) {
	if d.noRoom != nil {
		blob, err := d.store.openBlob(id)
		if err != nil {
			return Summary{}, d.noRoom
		}
		defer blob.Close()
		return d.store.cfg.Check(blob, hints)
	}
	summary, err := d.store.cfg.Check(d.file, hints)
	if err != nil {
		return summary, err
	}
	return summary, diskError(errors.Join(d.file.Sync(), d.file.Close()))
}

// Put hosts what r holds, and gives it an entry. Bytes that are hosted already are not stored again.
func (s *Store) Put(r io.Reader, u Upload) (t Trace, err error) {
	f, err := os.CreateTemp(s.path("incoming"), "")
	if err != nil {
		return t, diskError(err)
	}
	d := &draft{meteredFile: meteredFile{store: s, file: f}, stated: u.Size}
	defer d.drop()
	hash := sha256.New()
	if _, err := io.CopyBuffer(io.MultiWriter(d, hash), r, make([]byte, 128<<10)); err != nil {
		return t, err
	}
	t = Trace{ID: hex.EncodeToString(hash.Sum(nil)), Name: CleanName(u.Name), Hints: u.Hints, Size: d.received, Created: now()}
	t.Entry = entryID(cmp.Or(u.Key, newID()), t.ID)
	if t.Summary, err = d.check(t.ID, u.Hints); err != nil {
		return t, err
	}

	s.files.Lock()
	defer s.files.Unlock()
	blob := blobPath(s.cfg.Dir, t.ID)
	fresh := !exists(blob)
	if fresh && d.noRoom != nil {
		return t, d.noRoom // its twin was deleted meanwhile
	} else if fresh {
		if err := place(f.Name(), blob); err != nil {
			return t, err
		}
	}
	if err := s.write(t.insert); err != nil {
		if fresh && os.Remove(blob) == nil {
			s.space.give(t.Size)
		}
		return t, err
	}
	s.Changes.Raise(Library)
	return t, nil
}
