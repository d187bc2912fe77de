//go:build !js

package store

import (
	"database/sql"
	"net/http"
	"net/url"
	"strings"

	"github.com/dandyscope/dandyscope/server/internal/refusal"
)

// MaxNotes bounds a room's notes, which every member is sent whole.
const MaxNotes = 200

// A Room is a view that people share.
type Room struct {
	ID      string   `json:"id"`
	View    string   `json:"view"`  // the inspector's URL fragment
	Seq     int64    `json:"-"`     // how many times the view has changed
	Names   []string `json:"names"` // of the view's sides; only lists have them
	Notes   int      `json:"notes"`
	Created Time     `json:"created"`
}

// A Note is text pinned to a frame.
type Note struct {
	ID      string `json:"id"`             // chosen by its writer, so that sending it twice is harmless
	Frame   int64  `json:"frame,string"`   // JavaScript would round a large number
	View    string `json:"view,omitempty"` // what its writer saw, with the runs; notes of the first release have none
	Author  string `json:"author"`
	Text    string `json:"text"`
	Created Time   `json:"created"`
}

const selectRooms = `SELECT id, view, seq, (SELECT count(*) FROM notes WHERE room = rooms.id), created FROM rooms `

func roomFields(r *Room) []any { return []any{&r.ID, &r.View, &r.Seq, &r.Notes, &r.Created} }

// NewRoom makes a room and returns its id.
func (s *Store) NewRoom(view string) (string, error) {
	if err := s.space.fits(len(view)); err != nil {
		return "", err
	}
	id := newID()
	defer s.Changes.Raise(Library)
	return id, s.exec(`INSERT INTO rooms VALUES (?, ?, 0, ?)`, id, view, now())
}

// Room looks a room up.
func (s *Store) Room(id string) (r Room, err error) {
	err = s.db.QueryRow(selectRooms+`WHERE id = ?`, id).Scan(roomFields(&r)...)
	return r, orNotFound(err, "room")
}

// Rooms lists the newest rooms.
func (s *Store) Rooms(limit int) ([]Room, error) {
	return s.namedRooms(selectRooms+`ORDER BY rowid DESC LIMIT ?`, limit)
}

func (s *Store) namedRooms(query string, args ...any) ([]Room, error) {
	rooms, err := list(s.db, roomFields, query, args...)
	for i := range rooms {
		view, _ := url.ParseQuery(rooms[i].View) // whatever part of it makes sense
		entryA, entryB, _ := strings.Cut(view.Get("entries"), ",")
		rooms[i].Names = []string{}
		for _, side := range [][2]string{{view.Get("a"), entryA}, {view.Get("b"), entryB}} {
			if t, err := s.Trace(side[0], side[1]); err == nil {
				rooms[i].Names = append(rooms[i].Names, t.Name)
			} else if st, err := s.Stream(strings.TrimPrefix(side[0], "live:")); err == nil {
				rooms[i].Names = append(rooms[i].Names, st.Name)
			}
		}
	}
	return rooms, err
}

// SaveViews stores the views of rooms in one commit. An older view never replaces a newer.
func (s *Store) SaveViews(rooms []Room) error {
	return s.write(func(tx *sql.Tx) error {
		for _, r := range rooms {
			if _, err := tx.Exec(`UPDATE rooms SET view = ?1, seq = ?2 WHERE id = ?3 AND seq < ?2`, r.View, r.Seq, r.ID); err != nil {
				return err
			}
		}
		return nil
	})
}

// DeleteRoom removes a room and its notes.
func (s *Store) DeleteRoom(id string) error {
	if _, err := s.Room(id); err != nil {
		return err
	}
	defer s.Changes.Raise(Library)
	return s.exec(`DELETE FROM rooms WHERE id = ?`, id)
}

// Notes lists a room's notes by frame.
func (s *Store) Notes(room string) ([]Note, error) {
	return list(s.db, func(n *Note) []any { return []any{&n.ID, &n.Frame, &n.View, &n.Author, &n.Text, &n.Created} },
		`SELECT id, frame, view, author, text, created FROM notes WHERE room = ? ORDER BY frame, rowid`, room)
}

// Pin stores a note, unless the room has one with its id.
func (s *Store) Pin(room string, n Note) error {
	if err := s.space.fits(len(n.Text) + len(n.View)); err != nil {
		return err
	}
	defer s.Changes.Raise(Library)
	return s.write(func(tx *sql.Tx) error {
		var others int
		if err := tx.QueryRow(`SELECT count(*) FROM notes WHERE room = ? AND id != ?`, room, n.ID).Scan(&others); err != nil {
			return err
		}
		if others >= MaxNotes {
			return refusal.New(http.StatusConflict, "a room holds at most %d notes; remove one first", MaxNotes)
		}
		_, err := tx.Exec(`INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`, room, n.ID, n.Frame, n.Author, n.Text, now(), n.View)
		return err
	})
}

// Edit replaces a note's text.
func (s *Store) Edit(room, id, text string) error {
	return s.write(func(tx *sql.Tx) error {
		return orNotFound(tx.QueryRow(`UPDATE notes SET text = ? WHERE room = ? AND id = ? RETURNING id`, text, room, id).Scan(new(string)), "note")
	})
}

// Unpin removes a note, if it is there.
func (s *Store) Unpin(room, id string) error {
	defer s.Changes.Raise(Library)
	return s.exec(`DELETE FROM notes WHERE room = ? AND id = ?`, room, id)
}
