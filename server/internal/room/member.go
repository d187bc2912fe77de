//go:build !js

package room

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/time/rate"

	"github.com/dandyscope/dandyscope/server/internal/notify"
	"github.com/dandyscope/dandyscope/server/internal/refusal"
	"github.com/dandyscope/dandyscope/server/internal/socket"
	"github.com/dandyscope/dandyscope/server/internal/store"
)

const (
	// messageRate is a change for each refresh of a fast screen. More are read later, not lost.
	messageRate = 120
	// maxNote is a paragraph, in characters.
	maxNote = 1000
	// maxNoteID fits a UUID with room to spare.
	maxNoteID = 64
	// maxPerson is what fits a label, in characters.
	maxPerson = 40
)

// A member is one socket in a room. The room's lock guards its fields.
type member struct {
	ID        int    `json:"id"`
	Name      string `json:"name"`
	Following bool   `json:"following"`

	conn  *socket.Conn
	wake  notify.Signal
	stale int
	acked int64
}

// A request is any message from a member.
type request struct {
	Type      string `json:"type"`
	View      string `json:"view"`
	N         int64  `json:"n"`
	Name      string `json:"name"`
	Following bool   `json:"following"`
	ID        string `json:"id"`
	Frame     int64  `json:"frame,string"`
	Text      string `json:"text"`
	Author    string `json:"author"` // of a note that is put back
}

func personName(name string) string {
	letters := []rune(store.CleanName(name))
	return string(letters[:min(len(letters), maxPerson)])
}

func (m *member) introduce(name string, following bool) {
	m.Name, m.Following = cmp.Or(personName(name), "Guest "+strconv.Itoa(m.ID)), following
}

// Attend keeps a socket in a room until it closes. denied is nil for someone
// who may steer the view and write notes, and else says why not.
func (h *Hub) Attend(ctx context.Context, id string, c *socket.Conn, denied error) error {
	m := &member{conn: c, wake: notify.NewSignal()}
	r, err := h.join(id, m)
	if err != nil {
		return err
	}
	defer r.remove(m)
	if denied == nil && c.Hello.View != "" {
		r.restore(c.Hello.View, c.Hello.Seq)
	}
	if err := c.SendJSON(map[string]any{"type": "welcome", "you": m.ID, "writer": denied == nil}); err != nil {
		return err
	}
	var buffer []byte
	c.Pump(m.wake, func() error {
		people, notes, view := r.due(m, buffer)
		if view != nil {
			buffer = view
		}
		for _, text := range [...][]byte{people, notes, view} {
			if text == nil {
				continue
			}
			if err := c.Send(text); err != nil {
				return err
			}
		}
		return nil
	})

	pace := rate.NewLimiter(messageRate, messageRate)
	for {
		var req request
		if _, err := c.Read(&req); err != nil {
			return err
		}
		if pace.Wait(ctx) != nil {
			continue // the server is stopping, and Read is about to say so
		}
		if err := h.handle(r, m, req, denied); refusal.Is(err, http.StatusInternalServerError) {
			return err
		} else if err != nil {
			told := refusal.Of(err)
			answer := map[string]any{"type": "refused", "request": req.Type, "id": req.ID, "error": told.Message, "status": told.Status}
			if err := c.SendJSON(answer); err != nil {
				return err
			}
		}
	}
}

func (h *Hub) handle(r *room, m *member, req request, denied error) error {
	if req.Type != "me" && denied != nil {
		return denied
	}
	switch req.Type {
	case "me":
		r.changePeople(func() { m.introduce(req.Name, req.Following) })
		return nil
	case "view":
		if err := checkView(req.View); err != nil {
			return err
		}
		r.setView(m, req.View, req.N)
		h.Changes.Add(1)
		return nil
	case "pin", "edit":
		note := store.Note{ID: req.ID, Frame: req.Frame, View: req.View, Author: cmp.Or(personName(req.Author), m.Name), Text: strings.TrimSpace(req.Text)}
		if note.Text == "" || utf8.RuneCountInString(note.Text) > maxNote || note.ID == "" || len(note.ID) > maxNoteID {
			return refusal.New(http.StatusBadRequest, "a note needs an id, and from 1 to %d characters of text", maxNote)
		}
		if err := checkView(note.View); err != nil {
			return err
		}
		if req.Type == "edit" {
			return r.changeNotes(func() error { return r.store.Edit(r.id, note.ID, note.Text) })
		}
		return r.changeNotes(func() error { return r.store.Pin(r.id, note) })
	case "unpin":
		return r.changeNotes(func() error { return r.store.Unpin(r.id, req.ID) })
	}
	return refusal.New(http.StatusBadRequest, "a message's type is view, me, pin, edit or unpin")
}
