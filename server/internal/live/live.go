//go:build !js

// Package live takes traces while they are being written and passes them on.
// A stream is a file's bytes, numbered from 0. The server acknowledges and
// shows only those that are durable, and tells a sender where to go on from,
// so a stream survives a break at either end without a gap or a duplicate.
package live

import (
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/dandyscope/dandyscope/server/internal/refusal"
	"github.com/dandyscope/dandyscope/server/internal/socket"
	"github.com/dandyscope/dandyscope/server/internal/store"
)

const (
	// grace is how long a stream waits for its sender before it is hosted as
	// far as it got: longer than a client's pause between tries. A sender who
	// comes back later still resumes.
	grace = 5 * time.Second
	// retryHosting is the pause after a failure, such as a full disk.
	retryHosting = time.Minute
)

// A Hub gives each stream to one holder at a time: its sender, or whoever hosts it.
type Hub struct {
	store *store.Store
	log   *slog.Logger

	mu      sync.Mutex
	holds   map[string]*hold
	waiting map[string]*time.Timer
	closed  bool
	busy    sync.WaitGroup
}

type hold struct {
	sender   *socket.Conn // nil while the hub itself holds the stream
	released chan struct{}
}

// NewHub returns a hub that waits for the senders of the streams left in s.
func NewHub(s *store.Store, log *slog.Logger) (*Hub, error) {
	h := &Hub{store: s, log: log, holds: map[string]*hold{}, waiting: map[string]*time.Timer{}}
	streams, err := s.LiveStreams()
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, st := range streams {
		h.await(st.ID, grace)
	}
	return h, err
}

// Close waits for work under way. Streams stay live, for the next server to take up.
func (h *Hub) Close() {
	h.mu.Lock()
	h.closed = true
	for _, timer := range h.waiting {
		timer.Stop()
	}
	h.mu.Unlock()
	h.busy.Wait()
}

// take makes sender the holder. An earlier socket of the same sender may look
// alive long after its network has gone, so it is closed.
func (h *Hub) take(id string, sender *socket.Conn) {
	for {
		h.mu.Lock()
		other := h.holds[id]
		if other == nil {
			h.hold(id, sender)
			h.mu.Unlock()
			return
		}
		h.mu.Unlock()
		if other.sender != nil {
			// Passing, since this may be the stale socket overtaking the fresh one.
			other.sender.Close(refusal.New(http.StatusServiceUnavailable, "another connection took the stream over"))
		}
		<-other.released
	}
}

// hold needs mu.
func (h *Hub) hold(id string, sender *socket.Conn) {
	if timer := h.waiting[id]; timer != nil {
		timer.Stop()
		delete(h.waiting, id)
	}
	h.holds[id] = &hold{sender, make(chan struct{})}
	h.busy.Add(1)
}

// release ends a hold. Unless wait is 0, the stream is abandoned after that long.
func (h *Hub) release(id string, wait time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	close(h.holds[id].released)
	delete(h.holds, id)
	if wait > 0 && !h.closed {
		h.await(id, wait)
	}
	h.busy.Done()
}

// await needs mu.
func (h *Hub) await(id string, wait time.Duration) {
	var timer *time.Timer
	timer = time.AfterFunc(wait, func() {
		h.mu.Lock()
		due := !h.closed && h.waiting[id] == timer
		if due {
			h.hold(id, nil)
		}
		h.mu.Unlock()
		if due {
			h.release(id, h.abandon(id))
		}
	})
	h.waiting[id] = timer
}

// abandon hosts a stream whose sender has gone, and says when to try again, if ever.
func (h *Hub) abandon(id string) time.Duration {
	_, err := h.store.Finish(id, store.Abandoned)
	if errors.Is(err, store.ErrEmpty) {
		err = h.store.Discard(id)
	}
	if err == nil || refusal.Is(err, http.StatusNotFound) {
		return 0
	}
	h.log.Warn("cannot host a live trace whose sender has gone", "error", err)
	return retryHosting
}

// Discard deletes a stream that nobody is sending.
func (h *Hub) Discard(id string) error {
	h.mu.Lock()
	if h.holds[id] != nil {
		h.mu.Unlock()
		return refusal.New(http.StatusConflict, "the trace is still arriving; stop its sender first")
	}
	h.hold(id, nil)
	h.mu.Unlock()
	defer h.release(id, 0)
	return h.store.Discard(id)
}
