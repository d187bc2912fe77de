//go:build !js

package store

import (
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"github.com/dandyscope/dandyscope/server/internal/refusal"
)

const indexFile = "index.db"

// maxIndexConnections bounds SQLite's page caches, of which each connection has one.
const maxIndexConnections = 4

// migrations[n] takes the index from version n to n+1. Released ones never change.
var migrations = []string{`
CREATE TABLE traces (
	seq     INTEGER PRIMARY KEY AUTOINCREMENT,
	id      TEXT NOT NULL UNIQUE,
	name    TEXT NOT NULL,
	folded  TEXT NOT NULL, -- the name in lower case, since SQLite folds only ASCII
	format  TEXT NOT NULL,
	frames  INTEGER NOT NULL,
	hints   TEXT NOT NULL,
	size    INTEGER NOT NULL,
	created INTEGER NOT NULL
) STRICT;
CREATE TABLE streams (
	id      TEXT PRIMARY KEY,
	name    TEXT NOT NULL,
	hints   TEXT NOT NULL,
	size    INTEGER NOT NULL,
	state   TEXT NOT NULL CHECK (state IN ('live', 'ended', 'abandoned')),
	trace   TEXT NOT NULL,
	created INTEGER NOT NULL
) STRICT;
CREATE TABLE rooms (
	id      TEXT PRIMARY KEY,
	view    TEXT NOT NULL,
	seq     INTEGER NOT NULL,
	created INTEGER NOT NULL
) STRICT;
CREATE TABLE notes (
	room    TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
	id      TEXT NOT NULL,
	frame   INTEGER NOT NULL,
	author  TEXT NOT NULL,
	text    TEXT NOT NULL,
	created INTEGER NOT NULL,
	PRIMARY KEY (room, id)
) STRICT;
CREATE TABLE reports (
	id      TEXT PRIMARY KEY,
	name    TEXT NOT NULL UNIQUE,
	updated INTEGER NOT NULL,
	body    BLOB NOT NULL
) STRICT;
`, `
-- Each upload has an entry of its own, and entries with equal bytes share an id.
CREATE TABLE entries (
	seq     INTEGER PRIMARY KEY AUTOINCREMENT,
	entry   TEXT NOT NULL UNIQUE,
	id      TEXT NOT NULL,
	name    TEXT NOT NULL,
	folded  TEXT NOT NULL,
	format  TEXT NOT NULL,
	frames  INTEGER NOT NULL,
	problem TEXT NOT NULL,
	hints   TEXT NOT NULL,
	size    INTEGER NOT NULL,
	created INTEGER NOT NULL
) STRICT;
INSERT INTO entries SELECT seq, substr(id, 1, 16), id, name, folded, format, frames, '', hints, size, created FROM traces;
DROP TABLE traces;
ALTER TABLE entries RENAME TO traces;
CREATE INDEX traces_by_id ON traces (id);
ALTER TABLE streams ADD COLUMN entry TEXT NOT NULL DEFAULT '';
UPDATE streams SET entry = substr(trace, 1, 16);
CREATE INDEX streams_by_entry ON streams (entry);
ALTER TABLE notes ADD COLUMN view TEXT NOT NULL DEFAULT '';
`}

// asVersion2 shows an index of version 1 as the migration would leave it, for a disk
// that is too full to migrate. The server can then be read, and traces deleted to make room.
const asVersion2 = `
CREATE TEMP VIEW traces AS SELECT *, substr(id, 1, 16) AS entry, '' AS problem FROM main.traces;
CREATE TEMP VIEW streams AS SELECT *, substr(trace, 1, 16) AS entry FROM main.streams;
CREATE TEMP VIEW notes AS SELECT *, rowid, '' AS view FROM main.notes`

// connect names the file by URI, so that "?" or "%" in a folder's name is only a character.
func connect(file, options string) (*sql.DB, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	uri := url.URL{
		Scheme: "file",
		Path:   "/" + strings.TrimPrefix(filepath.ToSlash(file), "/"),
		// On macOS a plain fsync leaves the bytes in the drive's cache.
		RawQuery: "_pragma=busy_timeout(10000)&_pragma=fullfsync(ON)&" + options,
	}
	return sql.Open("sqlite", uri.String())
}

func (s *Store) openIndex() error {
	err := s.openIndexWith("_pragma=journal_mode(WAL)", maxIndexConnections)
	if refusal.Is(diskError(err), http.StatusInsufficientStorage) {
		// A single connection needs no shared-memory file, and so no disk space.
		if err = s.openIndexWith("_pragma=locking_mode(EXCLUSIVE)&_pragma=temp_store(MEMORY)", 1); err == nil {
			s.cfg.Log.Warn("the disk is full; restart the server once there is room, as no backup can be made until then")
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", indexFile, err)
	}
	return nil
}

func (s *Store) openIndexWith(options string, connections int) error {
	db, err := connect(s.path(indexFile), options+"&_pragma=synchronous(FULL)&_pragma=foreign_keys(ON)&_txlock=immediate")
	if err != nil {
		return err
	}
	// Idle connections are kept, since opening one may need disk space.
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	err = migrate(db)
	if connections == 1 && refusal.Is(diskError(err), http.StatusInsufficientStorage) {
		s.outdated = true
		if _, unfit := db.Exec(asVersion2 + `; SELECT entry FROM traces`); unfit == nil {
			err = nil
		}
	}
	if err != nil {
		return errors.Join(err, db.Close())
	}
	s.db = db
	return nil
}

func migrate(db *sql.DB) error {
	var version int
	if err := db.QueryRow(`PRAGMA user_version`).Scan(&version); err != nil {
		return err
	}
	if version > len(migrations) {
		return fmt.Errorf("it has version %d, and this dandy knows up to %d; upgrade dandy", version, len(migrations))
	}
	for ; version < len(migrations); version++ {
		err := transact(db, func(tx *sql.Tx) error {
			_, err := tx.Exec(fmt.Sprintf("DROP VIEW IF EXISTS temp.traces; DROP VIEW IF EXISTS temp.streams; DROP VIEW IF EXISTS temp.notes;"+
				" %s; PRAGMA user_version = %d", migrations[version], version+1))
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func transact(db *sql.DB, change func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback() // SQLite has done so itself when the disk is full
		return err
	}
	return tx.Commit()
}

// write makes one durable change to the index.
func (s *Store) write(change func(*sql.Tx) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if s.outdated {
		if err := migrate(s.db); err != nil {
			return diskError(err)
		}
		s.outdated = false
	}
	var size int64
	err := transact(s.db, func(tx *sql.Tx) error {
		if err := change(tx); err != nil {
			return err
		}
		return tx.QueryRow(indexSize).Scan(&size)
	})
	if err == nil {
		s.space.index.Store(size)
	}
	return diskError(err)
}

const indexSize = `SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size`

func (s *Store) exec(query string, args ...any) error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(query, args...)
		return err
	})
}

// list runs a query whose columns go to the places that fields names. The
// result is never nil, so that JSON shows an empty list as one.
func list[T any](db *sql.DB, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

func notFound(what string) error {
	return refusal.New(http.StatusNotFound, "this server has no such %s; it may have been deleted", what)
}

func orNotFound(err error, what string) error {
	if errors.Is(err, sql.ErrNoRows) {
		return notFound(what)
	}
	return err
}
