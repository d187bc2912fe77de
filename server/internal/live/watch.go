//go:build !js

package live

import (
	"net/http"
	"sync"

	"github.com/dandyscope/dandyscope/server/internal/refusal"
	"github.com/dandyscope/dandyscope/server/internal/socket"
	"github.com/dandyscope/dandyscope/server/internal/wire"
)

// pieces are shared, so that a viewer who waits holds none.
var pieces = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// Watch sends a stream to a viewer, from the disk and at the viewer's pace.
func (h *Hub) Watch(id string, c *socket.Conn) error {
	st, err := h.store.Stream(id)
	if err != nil {
		return err
	}
	sent := c.Hello.From
	if sent < 0 || sent > st.Size {
		return refusal.New(http.StatusBadRequest, "the live trace has %d bytes, so it cannot go on from %d", st.Size, sent)
	}
	if err := c.SendJSON(wire.Message{Type: "stream", Name: st.Name, Size: st.Size, State: st.State}); err != nil {
		return err
	}
	changed, stop := h.store.Changes.Watch(id)
	defer stop()
	told := "" // the state follows the last byte, so that a viewer knows it has them all
	c.Pump(changed, func() error {
		piece := pieces.Get().(*[64 << 10]byte)
		defer pieces.Put(piece)
		st, n, err := h.store.ReadStream(id, piece[:], sent)
		switch {
		case err != nil:
			return err
		case n > 0:
			sent += int64(n)
			changed.Raise()
			return c.SendBinary(piece[:n])
		case st.State != told:
			told = st.State
			return c.SendJSON(wire.Message{Type: st.State, Trace: st.Trace, Size: st.Size})
		}
		return nil
	})
	return c.Wait()
}
