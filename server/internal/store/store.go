//go:build !js

// Package store keeps a server's data folder:
//
//	blobs/ab/abcd…  a hosted file, named by its SHA-256; never changed
//	live/ID         a stream that has not ended
//	incoming/       uploads on their way in; emptied at start
//	index.db        names, streams, rooms, notes and reports, in SQLite
//	lock            held by the one server that uses the folder
//
// A call that changes something returns once the change is durable. Each
// change of both a file and the index is ordered so that recover can finish it.
package store

import (
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/gofrs/flock"

	"github.com/dandyscope/dandyscope/server/internal/notify"
)

// Library is the topic raised when a list of traces, streams or reports changes.
// A stream's and a report's topic is its id.
const Library = "library"

// maxName is the longest name kept, in characters: enough for any file's.
const maxName = 200

// A Summary is what checking a file found.
type Summary struct {
	Format string `json:"format"`
	Frames int    `json:"frames"`
	// Problem says why a stream, which is kept whatever it holds, cannot be read.
	Problem string `json:"problem,omitempty"`
}

// Config says how a store runs.
type Config struct {
	Dir     string
	MaxSize int64 // of one file
	Quota   int64 // for the whole folder
	// Check refuses a file that is no trace. hints are the sender's options for reading it.
	Check func(f *os.File, hints string) (Summary, error)
	Log   *slog.Logger
}

// A Store is an open data folder. It is safe for concurrent use.
type Store struct {
	Changes notify.Board

	cfg   Config
	lock  *flock.Flock
	db    *sql.DB
	space space

	// files is held while a file and its row change together.
	files sync.RWMutex
	// writing queues writers, which SQLite would make sleep and poll.
	writing sync.Mutex
	// outdated says that the index waits for room to be migrated. writing guards it.
	outdated bool
}

// Open takes the folder, making it if need be, and finishes what a crash left.
func Open(cfg Config) (*Store, error) {
	s := &Store{cfg: cfg, lock: flock.New(filepath.Join(cfg.Dir, "lock"))}
	s.space.quota = cfg.Quota
	if err := os.MkdirAll(cfg.Dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot use the data folder %s: %w", cfg.Dir, err)
	}
	if locked, err := s.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot use the data folder %s: %w", cfg.Dir, err)
	} else if !locked {
		return nil, fmt.Errorf("the data folder %s is in use by another server; stop that one, or choose another folder with --data", cfg.Dir)
	}
	err := refuseForeign(cfg.Dir)
	if err == nil {
		err = s.openIndex()
	}
	if err == nil {
		err = s.recover()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use the data folder %s: %w", cfg.Dir, err), s.Close())
	}
	return s, nil
}

// refuseForeign keeps recover from emptying somebody's own folder of the same name.
func refuseForeign(dir string) error {
	for _, ours := range []string{indexFile, "blobs"} {
		if _, err := os.Stat(filepath.Join(dir, ours)); err == nil {
			return nil
		}
	}
	for _, name := range []string{"incoming", "live"} {
		if entries, _ := os.ReadDir(filepath.Join(dir, name)); len(entries) > 0 {
			return fmt.Errorf("it has a folder %q that no server made; choose an empty folder", name)
		}
	}
	return nil
}

// Close gives the folder up.
func (s *Store) Close() error {
	var err error
	if s.db != nil {
		err = s.db.Close()
	}
	return errors.Join(err, s.lock.Unlock())
}

// Counts are the sizes of what a store holds.
type Counts struct{ Traces, Streams, Bytes, Quota int64 }

// Counts also shows that the index can be read.
func (s *Store) Counts() (Counts, error) {
	c := Counts{Bytes: s.space.used(), Quota: s.cfg.Quota}
	err := s.db.QueryRow(`SELECT (SELECT count(*) FROM traces), (SELECT count(*) FROM streams WHERE state = 'live')`).
		Scan(&c.Traces, &c.Streams)
	return c, err
}

func (s *Store) path(parts ...string) string {
	return filepath.Join(s.cfg.Dir, filepath.Join(parts...))
}

func blobPath(dir, id string) string { return filepath.Join(dir, "blobs", id[:2], id) }

// isHex holds every id to one spelling, which is what keeps ids safe as file names.
func isHex(id string, digits int) bool {
	return len(id) == digits && strings.Trim(id, "0123456789abcdef") == ""
}

// newID returns 128 random bits: whoever knows an id may read what it names.
func newID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // never fails
	return hex.EncodeToString(id[:])
}

// CleanName makes a sender's text fit one line of a list or a header.
func CleanName(name string) string {
	kept := []rune(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, name))
	return strings.TrimSpace(string(kept[:min(len(kept), maxName)]))
}

// A Time is stored as Unix milliseconds and shown as RFC 3339.
type Time int64

func now() Time { return Time(time.Now().UnixMilli()) }

// MarshalText implements encoding.TextMarshaler.
func (t Time) MarshalText() ([]byte, error) { return time.UnixMilli(int64(t)).UTC().MarshalText() }
