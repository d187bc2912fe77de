//go:build !js

package stream

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/dandyscope/dandyscope/server/internal/refusal"
	"github.com/dandyscope/dandyscope/server/internal/wire"
)

// The pause between tries doubles from the first to the longest, which is
// within the time that the server waits for a sender.
const firstPause, longestPause = 25 * time.Millisecond, 2 * time.Second

// run keeps a connection going until the stream is hosted or has failed.
func (w *Writer) run(conn *websocket.Conn) {
	defer close(w.done)
	var err error
	for lost, pause := time.Now(), firstPause; ; pause = min(2*pause, longestPause) {
		if conn != nil {
			began, before := time.Now(), w.Stored()
			err = w.converse(conn)
			// A server that accepts and then drops us at once is still out of reach.
			if w.Stored() > before || time.Since(began) > longestPause {
				lost, pause = time.Now(), firstPause
			}
		}
		refused, final := errors.AsType[*refusal.Error](err)
		if err == nil || final && !wire.Passing(refused.Status) || time.Since(lost) > w.patience {
			break
		}
		time.Sleep(pause)
		ctx, cancel := context.WithTimeout(context.Background(), w.patience)
		conn, err = w.connect(ctx)
		cancel()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if err != nil {
		w.err = w.describe(err)
	}
	w.changed.Broadcast()
}

// connect learns where to go on from. It returns no connection if the stream is hosted already.
func (w *Writer) connect(ctx context.Context) (*websocket.Conn, error) {
	dialer := websocket.Dialer{Proxy: http.ProxyFromEnvironment, HandshakeTimeout: wire.Beat, WriteBufferSize: 64 << 10}
	conn, resp, err := dialer.DialContext(ctx, "ws"+strings.TrimPrefix(w.base.String(), "http")+"ws/stream", nil)
	if resp != nil {
		defer resp.Body.Close()
		if err != nil {
			err = wire.Refused(resp)
		}
	}
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	conn.SetReadLimit(wire.MaxPiece)
	err = conn.WriteJSON(w.hello)
	kind := ""
	for err == nil && kind != "resume" && kind != "hosted" {
		kind, err = w.receive(conn)
	}
	if kind != "resume" || err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

// receive acts on one message from the server and returns its type.
func (w *Writer) receive(conn *websocket.Conn) (string, error) {
	var m wire.Message
	_ = conn.SetReadDeadline(time.Now().Add(wire.Silence)) // the read reports a closed connection
	if err := conn.ReadJSON(&m); err != nil {
		return "", err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	switch m.Type {
	case "error":
		return "", &refusal.Error{Status: m.Status, Message: m.Error}
	case "resume", "stored", "hosted":
		taken := m.Size - w.stored
		if taken < 0 || taken > int64(len(w.pending)) {
			return "", &refusal.Error{Status: http.StatusConflict,
				Message: fmt.Sprintf("the server had stored %d bytes and now has %d; the stream was deleted there", w.stored, m.Size)}
		}
		w.stored, w.pending, w.trace = m.Size, w.pending[taken:], m.Trace
		w.changed.Broadcast()
	}
	return m.Type, nil
}

// converse returns nil once the stream is hosted.
func (w *Writer) converse(conn *websocket.Conn) error {
	broken, stopped := false, make(chan struct{})
	go func() {
		defer close(stopped)
		// A failed write is left for the reader to find, as the server may have said why.
		_ = w.send(conn, &broken)
	}()
	kind, err := "", error(nil)
	for err == nil && kind != "hosted" {
		kind, err = w.receive(conn)
	}
	w.mu.Lock()
	broken = true
	w.changed.Broadcast()
	w.mu.Unlock()
	_ = conn.Close()
	<-stopped
	return err
}

// send sends all that is pending and then the end. mu guards broken.
func (w *Writer) send(conn *websocket.Conn, broken *bool) error {
	for sent := w.Stored(); ; {
		w.mu.Lock()
		for !*broken && !w.closed && sent >= w.stored+int64(len(w.pending)) {
			w.changed.Wait()
		}
		// Bytes in pending never change, so they can be read without the lock.
		piece, stop := w.pending[max(sent-w.stored, 0):], *broken
		w.mu.Unlock()
		if stop {
			return nil
		}
		if len(piece) == 0 {
			return conn.WriteJSON(wire.Message{Type: "end", Size: sent})
		}
		piece = piece[:min(len(piece), wire.MaxPiece)]
		if err := conn.WriteMessage(websocket.BinaryMessage, piece); err != nil {
			return err
		}
		sent += int64(len(piece))
	}
}
