//go:build !js

// Package room keeps people on one view. A room is three values: the view, who
// is present and the notes. A member is sent the latest of each whenever its
// socket can take it, so changes have one order and nobody waits for anybody.
package room

import (
	"context"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dandyscope/dandyscope/server/internal/refusal"
	"github.com/dandyscope/dandyscope/server/internal/store"
)

// saveInterval is how stale a stored view may be. Members who reconnect after
// a crash bring the newer one with them.
const saveInterval = time.Second

// A Hub holds the rooms that have people in them.
type Hub struct {
	// Changes counts the changes of view.
	Changes atomic.Int64

	store *store.Store
	log   *slog.Logger
	mu    sync.Mutex // taken before a room's
	rooms map[string]*room
}

// NewHub returns a hub whose rooms are stored in s.
func NewHub(s *store.Store, log *slog.Logger) *Hub {
	return &Hub{store: s, log: log, rooms: map[string]*room{}}
}

// Create makes a room that starts at view, and returns its id.
func (h *Hub) Create(view string) (string, error) {
	if err := checkView(view); err != nil {
		return "", err
	}
	return h.store.NewRoom(view)
}

// Delete removes a room and sends its members away.
func (h *Hub) Delete(id string) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.store.DeleteRoom(id); err != nil {
		return err
	}
	if r := h.rooms[id]; r != nil {
		delete(h.rooms, id)
		r.mu.Lock()
		defer r.mu.Unlock()
		for _, m := range r.members {
			go m.conn.Close(refusal.New(http.StatusNotFound, "the room was deleted"))
		}
	}
	return nil
}

// Counts returns how many rooms have people in them, and how many people that is.
func (h *Hub) Counts() (rooms, people int) {
	for _, r := range h.open() {
		r.mu.Lock()
		if n := len(r.members); n > 0 {
			rooms, people = rooms+1, people+n
		}
		r.mu.Unlock()
	}
	return rooms, people
}

func (h *Hub) open() []*room {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Values(h.rooms))
}

func (h *Hub) join(id string, m *member) (*room, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	r := h.rooms[id]
	if r == nil {
		stored, err := h.store.Room(id)
		if err != nil {
			return nil, err
		}
		r = &room{id: id, store: h.store, view: stored.View, seq: stored.Seq, saved: stored.Seq}
		if err := r.changeNotes(func() error { return nil }); err != nil {
			return nil, err
		}
		h.rooms[id] = r
	}
	return r, r.add(m)
}

// Run saves the views that change until ctx ends, and then once more.
func (h *Hub) Run(ctx context.Context) {
	tick := time.NewTicker(saveInterval)
	defer tick.Stop()
	for failing := false; ctx.Err() == nil; {
		select {
		case <-ctx.Done():
		case <-tick.C:
			err := h.save()
			if err != nil && !failing {
				h.log.Warn("cannot store the views of rooms", "error", err)
			}
			failing = err != nil
		}
	}
	if err := h.save(); err != nil {
		h.log.Warn("cannot store the views of rooms", "error", err)
	}
}

// save also forgets the rooms that are empty and stored.
func (h *Hub) save() error {
	var changed []*room
	var views []store.Room
	h.mu.Lock()
	for id, r := range h.rooms {
		r.mu.Lock()
		if r.seq != r.saved {
			changed, views = append(changed, r), append(views, store.Room{ID: id, View: r.view, Seq: r.seq})
		} else if len(r.members) == 0 {
			delete(h.rooms, id)
		}
		r.mu.Unlock()
	}
	h.mu.Unlock()
	if len(views) == 0 {
		return nil
	}
	if err := h.store.SaveViews(views); err != nil {
		return err
	}
	for i, r := range changed {
		r.saved = views[i].Seq
	}
	return nil
}
