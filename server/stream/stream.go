//go:build !js

// Package stream sends a trace or a log to a Dandyscope server while it is
// being written, so that the inspector can follow it.
//
// A Writer takes the file's bytes. It keeps those that the server has not yet
// stored and sends them again after a break, so the program that writes never
// deals with the network. If that program dies, the server hosts what it got.
package stream

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"time"

	"github.com/dandyscope/dandyscope/server/internal/wire"
)

const (
	// maxPending bounds the bytes kept for the server: minutes of a game's trace.
	maxPending = 32 << 20
	// usualPatience outlasts a server's restart.
	usualPatience = time.Minute
)

// Options are optional.
type Options struct {
	// Name is what the server's library calls the trace.
	Name string
	// Token is the server's, if it has one.
	Token string
	// Patience is how long the server may be out of reach before the stream
	// fails. Zero means a minute.
	Patience time.Duration
	// Reading holds the options that a log needs to be read, as a link names
	// them, such as "pattern" and "key". With "any", prose and bytes count as logs.
	Reading url.Values
}

// A Writer is one stream. It is safe for concurrent use.
type Writer struct {
	base     *url.URL
	hello    wire.Hello
	patience time.Duration
	done     chan struct{}

	mu      sync.Mutex
	changed sync.Cond
	stored  int64  // bytes that the server has acknowledged
	pending []byte // the bytes after those
	closed  bool
	trace   string // the hosted file's id, at the end
	err     error
}

// Dial starts a stream to the server at an address such as
// "http://127.0.0.1:8080". ctx bounds only this first connection.
func Dial(ctx context.Context, server string, opts Options) (*Writer, error) {
	base, err := wire.Base(server)
	if err != nil {
		return nil, err
	}
	w := &Writer{
		base:     base,
		hello:    wire.Hello{Token: opts.Token, Name: opts.Name, Key: rand.Text(), Options: opts.Reading.Encode()},
		patience: opts.Patience,
		done:     make(chan struct{}),
	}
	if w.patience == 0 {
		w.patience = usualPatience
	}
	w.changed.L = &w.mu
	conn, err := w.connect(ctx)
	if err != nil {
		return nil, w.describe(err)
	}
	go w.run(conn)
	return w, nil
}

func (w *Writer) describe(err error) error { return fmt.Errorf("cannot stream to %s: %w", w.base, err) }

// Write queues p and returns at once, unless 32 MiB are waiting already.
func (w *Writer) Write(p []byte) (n int, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.pending) >= maxPending && w.err == nil && !w.closed {
		w.changed.Wait()
	}
	switch {
	case w.err != nil:
		return 0, w.err
	case w.closed:
		return 0, errors.New("the stream is closed")
	}
	w.pending = append(w.pending, p...)
	w.changed.Broadcast()
	return len(p), nil
}

// Stored returns how many bytes the server has made durable.
func (w *Writer) Stored() int64 {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.stored
}

// Close ends the stream, and returns once it is a hosted trace or has failed.
func (w *Writer) Close() error {
	w.mu.Lock()
	w.closed = true
	w.changed.Broadcast()
	w.mu.Unlock()
	<-w.done
	return w.err
}

// Link returns the address that shows the trace in the inspector. One taken
// while the stream runs goes on working after it has ended.
func (w *Writer) Link() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	link := w.base.String() + "inspect#a=" + w.trace
	if w.trace == "" {
		link += "live:" + wire.StreamID(w.hello.Key)
	}
	if options := wire.ForLinks(w.hello.Options); options != "" {
		link += "&" + options
	}
	return link
}
