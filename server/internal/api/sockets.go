//go:build !js

package api

import (
	"cmp"
	"net/http"
	"time"

	"github.com/dandyscope/dandyscope/server/internal/guard"
	"github.com/dandyscope/dandyscope/server/internal/refusal"
	"github.com/dandyscope/dandyscope/server/internal/socket"
	"github.com/dandyscope/dandyscope/server/internal/store"
)

// changePause spaces out "changed" messages, each of which makes a page fetch.
const changePause = 250 * time.Millisecond

// A session serves one websocket. id is the one in its path, and denied is nil if it has the token.
type session func(c *socket.Conn, id string, denied error) error

func (a *API) socket(run session) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if err := a.openSocket(); err != nil {
			return err
		}
		defer a.closeSocket()
		return socket.Serve(a.stopping, w, r, a.Timeouts, func(c *socket.Conn) error {
			return run(c, r.PathValue("id"), a.Guard.CheckToken(cmp.Or(c.Hello.Token, guard.Bearer(r))))
		})
	}
}

func (a *API) openSocket() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case a.stopping.Err() != nil:
		return refusal.New(http.StatusServiceUnavailable, "the server is stopping")
	case a.sockets >= a.MaxSockets:
		return refusal.New(http.StatusServiceUnavailable, "the server is at its limit of %d live connections (--connections)", a.MaxSockets)
	}
	a.sockets++
	a.closed.Add(1)
	return nil
}

func (a *API) closeSocket() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.sockets--
	a.closed.Done()
}

func (a *API) attendRoom(c *socket.Conn, id string, denied error) error {
	return a.Rooms.Attend(a.stopping, id, c, denied)
}

func (a *API) receiveStream(c *socket.Conn, _ string, denied error) error {
	if err := cmp.Or(denied, checkOptions(c.Hello.Options)); err != nil {
		return err
	}
	return a.Live.Receive(c)
}

func (a *API) watchStream(c *socket.Conn, id string, _ error) error { return a.Live.Watch(id, c) }

func (a *API) watchLibrary(c *socket.Conn, _ string, denied error) error {
	if denied != nil {
		return denied
	}
	return a.watch(c, store.Library)
}

func (a *API) watchReport(c *socket.Conn, id string, _ error) error {
	if _, _, err := a.Store.Report(id); err != nil {
		return err
	}
	return a.watch(c, id)
}

// watch says "changed" at once, and after each change of topic.
func (a *API) watch(c *socket.Conn, topic string) error {
	changed, stop := a.Store.Changes.Watch(topic)
	defer stop()
	c.Pump(changed, func() error {
		defer time.Sleep(changePause)
		return c.Send([]byte(`{"type":"changed"}`))
	})
	return c.Wait()
}
