//go:build !js

package api

import (
	"bufio"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/dandyscope/dandyscope/server/internal/refusal"
	"github.com/dandyscope/dandyscope/server/internal/timeout"
)

// writeStep is how much must move before a download counts as stalled.
const writeStep = 64 << 10

// An exchange is one request's ResponseWriter. It moves the deadlines on while
// bytes move, and keeps what the log and the metrics need.
type exchange struct {
	http.ResponseWriter
	control *http.ResponseController
	request *http.Request
	stall   time.Duration

	route   string
	status  int
	err     error
	in, out int64
}

func newExchange(w http.ResponseWriter, r *http.Request, timeouts timeout.Set) *exchange {
	x := &exchange{ResponseWriter: w, control: http.NewResponseController(w), request: r.Clone(r.Context()), stall: timeouts.Stall, route: "none"}
	if r.Body != http.NoBody {
		x.request.Body = &body{ReadCloser: r.Body, exchange: x, deadline: time.Now().Add(timeouts.Upload)}
	}
	return x
}

func (x *exchange) WriteHeader(status int) {
	x.status = status
	_ = x.control.SetWriteDeadline(time.Now().Add(x.stall)) // the write reports a closed connection
	x.ResponseWriter.WriteHeader(status)
}

func (x *exchange) Write(p []byte) (int, error) {
	if x.status == 0 {
		x.WriteHeader(http.StatusOK)
	}
	for done := 0; done < len(p); {
		_ = x.control.SetWriteDeadline(time.Now().Add(x.stall))
		n, err := x.ResponseWriter.Write(p[done:min(done+writeStep, len(p))])
		done, x.out = done+n, x.out+int64(n)
		if err != nil {
			return done, err
		}
	}
	return len(p), nil
}

func (x *exchange) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	x.status = http.StatusSwitchingProtocols
	return x.control.Hijack()
}

type body struct {
	io.ReadCloser
	exchange *exchange
	deadline time.Time
	ended    bool
}

func (b *body) Read(p []byte) (int, error) {
	if b.ended {
		return 0, io.EOF
	}
	_ = b.exchange.control.SetReadDeadline(time.Now().Add(min(b.exchange.stall, time.Until(b.deadline))))
	n, err := b.ReadCloser.Read(p)
	b.exchange.in += int64(n)
	switch {
	case err == nil:
	case errors.Is(err, io.EOF):
		b.ended = true
	case errors.Is(err, os.ErrDeadlineExceeded):
		err = refusal.New(http.StatusRequestTimeout, "the upload stalled; nothing was stored")
	default:
		err = refusal.New(http.StatusBadRequest, "the upload broke off; nothing was stored")
	}
	return n, err
}
