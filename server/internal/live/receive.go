//go:build !js

package live

import (
	"errors"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/dandyscope/dandyscope/server/internal/notify"
	"github.com/dandyscope/dandyscope/server/internal/refusal"
	"github.com/dandyscope/dandyscope/server/internal/socket"
	"github.com/dandyscope/dandyscope/server/internal/store"
	"github.com/dandyscope/dandyscope/server/internal/wire"
)

const (
	// commitPause gathers the writes of a few frames into one flush of the disk.
	commitPause = 40 * time.Millisecond
	// minKey makes a key as hard to guess as an id.
	minKey = 22
)

// Receive takes a stream from its sender until it ends or the socket closes.
func (h *Hub) Receive(c *socket.Conn) error {
	if len(c.Hello.Key) < minKey {
		return refusal.New(http.StatusBadRequest, "a stream needs a random key of at least %d characters", minKey)
	}
	id := wire.StreamID(c.Hello.Key)
	h.take(id, c)
	defer h.release(id, grace)
	if st, err := h.store.Stream(id); err == nil && st.State == store.Ended {
		// The sender never heard that it had ended.
		return c.SendJSON(wire.Message{Type: "hosted", Trace: st.Trace, Size: st.Size})
	}

	file, err := h.store.Append(id, c.Hello.Name, c.Hello.Options)
	if err != nil {
		return err
	}
	err = c.SendJSON(wire.Message{Type: "resume", ID: id, Size: file.Size()})
	if err == nil {
		err = copyPieces(c, file)
	}
	size := file.Size()
	if err := errors.Join(file.Commit(size), file.Close()); err != nil {
		return err
	}
	if err != nil {
		return err
	}

	trace, err := h.store.Finish(id, store.Ended)
	if errors.Is(err, store.ErrEmpty) {
		return errors.Join(err, h.store.Discard(id))
	} else if err != nil {
		return err
	}
	return c.SendJSON(wire.Message{Type: "hosted", Trace: trace, Size: size})
}

// copyPieces returns nil once the sender has said that all is sent, and it is.
func copyPieces(c *socket.Conn, file *store.Appender) error {
	var written atomic.Int64
	written.Store(file.Size())
	grown, stop, stopped := notify.NewSignal(), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		acknowledge(c, file, &written, grown, stop)
	}()
	defer func() {
		close(stop)
		<-stopped
	}()

	buffer := make([]byte, 64<<10)
	for {
		var end wire.Message
		piece, err := c.Read(&end)
		switch {
		case err != nil:
			return err
		case piece != nil:
			if _, err := io.CopyBuffer(file, piece, buffer); err != nil {
				return err
			}
			written.Store(file.Size())
			grown.Raise()
		case end.Type != "end":
			return refusal.New(http.StatusBadRequest, "a stream takes binary messages and then an end")
		case end.Size != file.Size():
			return refusal.New(http.StatusBadRequest, "the stream ends at byte %d, but %d arrived", end.Size, file.Size())
		default:
			return nil
		}
	}
}

func acknowledge(c *socket.Conn, file *store.Appender, written *atomic.Int64, grown notify.Signal, stop <-chan struct{}) {
	for {
		select {
		case <-stop:
			return
		case <-grown:
		}
		size := written.Load()
		err := file.Commit(size)
		if err == nil {
			err = c.SendJSON(wire.Message{Type: "stored", Size: size})
		}
		if err != nil {
			c.Close(err)
			return
		}
		select {
		case <-stop:
			return
		case <-time.After(commitPause):
		}
	}
}
