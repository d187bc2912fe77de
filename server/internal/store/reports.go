//go:build !js

package store

import (
	"database/sql"
	"time"
)

// A Report is a JSON document that its writer replaces by name. It is read by
// id, since a name can be guessed.
type Report struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Updated Time   `json:"updated"`
}

const selectReports = `SELECT id, name, updated FROM reports `

func reportFields(r *Report) []any { return []any{&r.ID, &r.Name, &r.Updated} }

// PutReport stores a report and returns its id, which stays the same for a name.
func (s *Store) PutReport(name string, body []byte) (id string, err error) {
	err = s.write(func(tx *sql.Tx) error {
		var old int
		if err := tx.QueryRow(`SELECT coalesce(sum(length(body)), 0) FROM reports WHERE name = ?`, name).Scan(&old); err != nil {
			return err
		}
		if err := s.space.fits(len(body) - old); err != nil {
			return err
		}
		return tx.QueryRow(`INSERT INTO reports VALUES (?, ?, ?, ?)
			ON CONFLICT (name) DO UPDATE SET updated = excluded.updated, body = excluded.body RETURNING id`,
			newID(), name, now(), body).Scan(&id)
	})
	s.Changes.Raise(Library, id)
	return id, err
}

// Report returns a report's JSON, and when it came.
func (s *Store) Report(id string) (body []byte, updated time.Time, err error) {
	var at int64
	err = s.db.QueryRow(`SELECT body, updated FROM reports WHERE id = ?`, id).Scan(&body, &at)
	return body, time.UnixMilli(at), orNotFound(err, "report")
}

// Reports lists the reports last replaced.
func (s *Store) Reports(limit int) ([]Report, error) {
	return list(s.db, reportFields, selectReports+`ORDER BY updated DESC LIMIT ?`, limit)
}

// DeleteReport removes a report.
func (s *Store) DeleteReport(id string) error {
	defer s.Changes.Raise(Library, id)
	return s.write(func(tx *sql.Tx) error {
		return orNotFound(tx.QueryRow(`DELETE FROM reports WHERE id = ? RETURNING id`, id).Scan(new(string)), "report")
	})
}
