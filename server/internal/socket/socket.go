//go:build !js

// Package socket is a websocket with the server's manners: a hello first, a
// deadline on everything, a beat when quiet, and a reason before it closes.
package socket

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"github.com/dandyscope/dandyscope/server/internal/notify"
	"github.com/dandyscope/dandyscope/server/internal/refusal"
	"github.com/dandyscope/dandyscope/server/internal/timeout"
	"github.com/dandyscope/dandyscope/server/internal/wire"
)

const (
	// MaxText is the largest text message: a view with a capture inline, twice over.
	MaxText = 32 << 10
	// lingerTimeout is the time a peer gets to read why it is being closed;
	// closing at once with its data unread would reset the connection.
	lingerTimeout = 2 * time.Second
)

// ErrGone stands for every way in which a peer can vanish.
var ErrGone = errors.New("the peer has gone")

var upgrader = websocket.Upgrader{
	HandshakeTimeout: timeout.Usual().Header,
	// Buffers are small and pooled, as most of a thousand sockets are idle.
	ReadBufferSize:  1 << 10,
	WriteBufferSize: 4 << 10,
	WriteBufferPool: new(sync.Pool),
	// The guard has checked the origin, and knows the public address too.
	CheckOrigin: func(*http.Request) bool { return true },
	Error: func(w http.ResponseWriter, _ *http.Request, status int, _ error) {
		refusal.Write(w, refusal.New(status, "this address takes a websocket; a proxy must pass on the Upgrade header"))
	},
}

// A Conn is read by the function that Serve calls, and written by anyone.
type Conn struct {
	Hello wire.Hello

	ws      *websocket.Conn
	unread  time.Duration // how long a write may take
	sending sync.Mutex
	pumps   sync.WaitGroup
	closing chan struct{}
	reason  atomic.Pointer[error]
}

// Serve upgrades a request, reads its hello and calls run, which reads until
// it gets an error. The peer is told that error. The socket closes when ctx ends.
func Serve(ctx context.Context, w http.ResponseWriter, r *http.Request, timeouts timeout.Set, run func(*Conn) error) error {
	ws, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return ErrGone // it has been answered
	}
	defer ws.Close()
	c := &Conn{ws: ws, unread: timeouts.Unread, closing: make(chan struct{})}
	ws.SetReadLimit(wire.MaxPiece)
	defer context.AfterFunc(ctx, func() {
		c.Close(refusal.New(http.StatusServiceUnavailable, "the server is stopping"))
	})()

	silent := time.AfterFunc(timeouts.Header, func() {
		c.Close(refusal.New(http.StatusRequestTimeout, "no hello came"))
	})
	_, err = c.Read(&c.Hello)
	silent.Stop()
	if err == nil {
		ws.SetPongHandler(func(string) error { return ws.SetReadDeadline(time.Now().Add(wire.Silence)) })
		c.pumps.Go(c.beat)
		err = run(c)
	}
	c.Close(err)
	for {
		if _, _, err := ws.NextReader(); err != nil {
			break
		}
	}
	_ = ws.Close() // frees a pump that is stuck in a write
	c.pumps.Wait()
	return *c.reason.Load()
}

// beat sends a ping, which peers answer by themselves, and a message, which a page can see.
func (c *Conn) beat() {
	tick := time.NewTicker(wire.Beat)
	defer tick.Stop()
	for {
		select {
		case <-c.closing:
			return
		case <-tick.C:
			// The reader notices a peer that has gone.
			_ = c.ws.WriteControl(websocket.PingMessage, nil, time.Now().Add(c.unread))
			_ = c.Send([]byte(`{"type":"beat"}`))
		}
	}
}

// Read waits for a message. It decodes a text one into v, and returns a binary one to be read.
func (c *Conn) Read(v any) (binary io.Reader, err error) {
	_ = c.ws.SetReadDeadline(time.Now().Add(wire.Silence)) // fails only once closed
	kind, r, err := c.ws.NextReader()
	switch {
	case err != nil || c.reason.Load() != nil:
		return nil, ErrGone
	case kind == websocket.BinaryMessage:
		return piece{r}, nil
	}
	text, err := io.ReadAll(io.LimitReader(r, MaxText+1))
	switch {
	case err != nil:
		return nil, ErrGone
	case len(text) > MaxText:
		return nil, refusal.New(http.StatusRequestEntityTooLarge, "a message is over the limit of %d KiB", MaxText>>10)
	case json.Unmarshal(text, v) != nil:
		return nil, refusal.New(http.StatusBadRequest, "a message is not the JSON that this socket takes")
	}
	return nil, nil
}

// A piece keeps a peer's failure apart from that of whatever it is copied to.
type piece struct{ io.Reader }

func (p piece) Read(b []byte) (int, error) {
	n, err := p.Reader.Read(b)
	if err != nil && !errors.Is(err, io.EOF) {
		err = ErrGone
	}
	return n, err
}

// Wait is for a socket on which the peer only listens. It returns when that ends.
func (c *Conn) Wait() error {
	if _, err := c.Read(new(struct{})); err != nil {
		return err
	}
	return refusal.New(http.StatusBadRequest, "this socket takes nothing after the hello")
}

// Pump calls send each time signal is raised, until it fails or the socket closes.
func (c *Conn) Pump(signal notify.Signal, send func() error) {
	c.pumps.Go(func() {
		for {
			select {
			case <-c.closing:
				return
			case <-signal:
				if err := send(); err != nil {
					c.Close(err)
					return
				}
			}
		}
	})
}

// Send sends JSON text.
func (c *Conn) Send(text []byte) error { return c.write(websocket.TextMessage, text) }

// SendJSON sends v as JSON.
func (c *Conn) SendJSON(v any) error {
	text, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return c.Send(text)
}

// SendBinary sends bytes.
func (c *Conn) SendBinary(p []byte) error { return c.write(websocket.BinaryMessage, p) }

func (c *Conn) write(kind int, p []byte) error {
	c.sending.Lock()
	defer c.sending.Unlock()
	if c.ws.SetWriteDeadline(time.Now().Add(c.unread)) != nil || c.ws.WriteMessage(kind, p) != nil {
		return ErrGone
	}
	return nil
}

// Close tells the peer the reason, if there is one, and makes Read fail soon.
// Only the first call counts.
func (c *Conn) Close(reason error) {
	if !c.reason.CompareAndSwap(nil, &reason) {
		return
	}
	close(c.closing)
	time.AfterFunc(lingerTimeout, closer(c.ws.NetConn()))
	// All of this is a courtesy to a peer that may have gone.
	if reason != nil && !errors.Is(reason, ErrGone) {
		told := refusal.Of(reason)
		_ = c.SendJSON(wire.Message{Type: "error", Error: told.Message, Status: told.Status})
	}
	_ = c.ws.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, ""), time.Now().Add(lingerTimeout))
}

func closer(conn net.Conn) func() { return func() { _ = conn.Close() } }
