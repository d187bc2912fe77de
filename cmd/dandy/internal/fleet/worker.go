//go:build !js

package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// A Worker takes jobs from a fleet.
type Worker struct {
	Options
	Name  string
	Slots int // jobs at once
	// Wait is how long to keep trying a server that is not up yet. Once reached, it is waited for without end.
	Wait time.Duration
	// Once stops the worker when a queue closes. Otherwise it waits for the next.
	Once bool
	// Do does a job. An error from it gives the job back and stops the worker.
	Do func(ctx context.Context, job []byte) ([]byte, error)
}

var errOver = errors.New("the queue has closed")

// Run works until ctx ends, which is no error, or until the worker is refused.
func (w Worker) Run(ctx context.Context) error {
	if err := w.check(); err != nil {
		return err
	}
	if w.Slots < 1 {
		return errors.New("a worker needs at least one slot")
	}
	connected, closed := context.WithCancelCause(ctx)
	defer closed(nil)
	conn, err := w.dial(connected, closed)
	if err == nil {
		defer conn.Close()
	}
	for err == nil {
		var session string
		if session, err = w.join(connected, conn); err == nil {
			w.logf("joined the soak at %s", w.place())
			err = w.work(connected, conn, session)
		}
		if errors.Is(err, errOver) {
			w.logf("the soak has ended")
			if err = nil; w.Once {
				break
			}
		}
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (w *Worker) dial(ctx context.Context, closed func(error)) (*nats.Conn, error) {
	for began := time.Now(); ; {
		conn, err := w.connect("dandy worker "+w.Name, closed)
		_, network := errors.AsType[*net.OpError](err)
		if !network && !errors.Is(err, nats.ErrNoServers) || time.Since(began) >= w.Wait || !pause(ctx, retryPause) {
			return conn, err
		}
	}
}

// join waits for a queue, and returns its session.
func (w *Worker) join(ctx context.Context, conn *nats.Conn) (string, error) {
	text, _ := json.Marshal(hello{w.Name, w.Version}) // two strings
	for try := 0; ; try++ {
		if conn.IsConnected() {
			asking, cancel := context.WithTimeout(ctx, answerTimeout)
			reply, err := conn.RequestWithContext(asking, w.subject("join"), text)
			cancel()
			var answer welcome
			if err == nil && json.Unmarshal(reply.Data, &answer) == nil {
				if answer.Session == "" {
					return "", fmt.Errorf("worker %q is refused: it is version %q and the soak is %.80q", w.Name, w.Version, answer.Version)
				}
				return answer.Session, nil
			}
		}
		if !pause(ctx, retryPause) {
			return "", context.Cause(ctx)
		}
		if try == 0 {
			w.logf("waiting for a soak on the fleet %q", w.Fleet)
		}
	}
}

// A shift is a worker's time with one queue.
type shift struct {
	*Worker
	js      jetstream.JetStream
	session string
	end     context.CancelCauseFunc
}

func (w *Worker) work(ctx context.Context, conn *nats.Conn, session string) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	js, err := jetstream.New(conn, jetstream.WithDefaultTimeout(answerTimeout))
	if err != nil {
		return err
	}
	over, err := conn.Subscribe(w.subject(session, "over"), func(*nats.Msg) { end(errOver) })
	if err != nil {
		return err
	}
	defer func() { _ = over.Unsubscribe() }() // it fails only on a closed connection

	s := shift{w, js, session, end}
	var slots sync.WaitGroup
	for range w.Slots {
		slots.Go(func() { s.take(ctx) })
	}
	// A queue whose process died says nothing, and is then replaced.
	for pause(ctx, lostAfter) {
		s.find(ctx)
	}
	slots.Wait()
	_ = conn.FlushTimeout(holdEvery) // so that the jobs given back are handed out at once
	return context.Cause(ctx)
}

// find returns the queue's jobs, or nil. It ends the shift if they are gone for good.
func (s *shift) find(ctx context.Context) jetstream.Consumer {
	jobs, err := s.js.Consumer(ctx, s.stream(), s.session)
	if gone(err) {
		s.end(errOver)
	}
	if err != nil {
		return nil
	}
	return jobs
}

// take fetches a job only when it is ready to do it, so that none waits behind a slow one.
func (s *shift) take(ctx context.Context) {
	var jobs jetstream.Consumer
	for ctx.Err() == nil {
		if jobs == nil {
			if jobs = s.find(ctx); jobs == nil {
				pause(ctx, retryPause)
				continue
			}
		}
		fetching, cancel := context.WithTimeout(ctx, lostAfter)
		job, err := jobs.Next(jetstream.FetchContext(fetching))
		if cancel(); err == nil {
			s.do(ctx, job)
		} else if !errors.Is(err, nats.ErrTimeout) {
			pause(ctx, retryPause)
		}
	}
}

// do acknowledges a job only once its result is stored. A lost acknowledgement only repeats the job.
func (s *shift) do(ctx context.Context, job jetstream.Msg) {
	holding, release := context.WithCancel(ctx)
	defer release()
	go func() {
		for pause(holding, holdEvery) {
			_ = job.InProgress()
		}
	}()
	result, err := s.Do(ctx, job.Data())
	if err == nil {
		err = publish(ctx, s.js, s.subject(s.session, "results"), job.Headers().Get(jobHeader), result)
	}
	if err != nil {
		_ = job.Nak()
		s.end(err)
		return
	}
	_ = job.Ack()
}
