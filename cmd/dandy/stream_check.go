//go:build !js

package main

import (
	"bytes"
	"context"
	"io"
	"sync"
	"time"

	"github.com/dandyscope/dandyscope/inspector"
)

const (
	// readerHead is how much text the reader waits for before it says anything. A game
	// may take minutes to write that, so what has come is tried every headInterval.
	readerHead   = 1 << 20
	headInterval = time.Second
)

// A streamCheck reads a copy of a stream as it passes, and warns once if it cannot.
type streamCheck struct {
	ctx     context.Context
	options inspector.OpenOptions
	warn    func(error)
	pipe    *io.PipeWriter
	done    sync.WaitGroup

	mu      sync.Mutex
	head    []byte
	written int64
}

func newStreamCheck(con *console, options inspector.OpenOptions) *streamCheck {
	var once sync.Once
	options.AnyText = true
	r, w := io.Pipe()
	// The game's last words after Ctrl-C are read too.
	c := &streamCheck{ctx: context.WithoutCancel(con.ctx), options: options, pipe: w, warn: func(err error) {
		once.Do(func() { con.warnf("%v; the server keeps all of it, whatever it holds", err) })
	}}
	ended := make(chan struct{})
	c.done.Go(func() {
		c.check("the stream cannot be read", r)
		_ = r.Close() // so that later writes return at once
		close(ended)
	})
	c.done.Go(func() { c.tryHead(ended) })
	return c
}

func (c *streamCheck) check(name string, r io.Reader) {
	_, _, err := inspector.Check(c.ctx, name, r, c.options)
	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil && c.written > 0 {
		c.warn(err)
	}
}

func (c *streamCheck) tryHead(ended <-chan struct{}) {
	for tried := 0; ; {
		select {
		case <-ended:
			return
		case <-time.After(headInterval):
		}
		c.mu.Lock()
		head := c.head
		c.mu.Unlock()
		if len(head) >= readerHead || bytes.IndexByte(head, 0) >= 0 {
			return // the reader has begun, or this is no text to be cut at a line's end
		}
		if lines := head[:bytes.LastIndexByte(head, '\n')+1]; len(lines) > tried {
			tried = len(lines)
			c.check("the stream cannot be read so far", bytes.NewReader(lines))
		}
	}
}

// Write never fails: the stream goes on whatever the check finds.
func (c *streamCheck) Write(p []byte) (int, error) {
	c.mu.Lock()
	if c.written += int64(len(p)); len(c.head) < readerHead {
		c.head = append(c.head, p...)
	}
	c.mu.Unlock()
	_, _ = c.pipe.Write(p)
	return len(p), nil
}

// finish waits for the verdict on the whole stream.
func (c *streamCheck) finish() {
	_ = c.pipe.Close()
	c.done.Wait()
}
