//go:build !js

package fleet

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// A Queue hands jobs to a fleet's workers. It is safe for concurrent use.
type Queue struct {
	options Options
	conn    *nats.Conn
	js      jetstream.JetStream
	session string // new for each queue, so that nothing of an earlier one is taken for its own
	alive   context.Context
	fail    context.CancelCauseFunc

	mutex   sync.Mutex
	jobs    int
	waiting map[string]chan<- []byte
}

// Open makes a fleet's queue, in place of any that a dead process left. Close it when done.
func Open(ctx context.Context, o Options) (*Queue, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	q := &Queue{options: o, session: rand.Text(), waiting: map[string]chan<- []byte{}}
	q.alive, q.fail = context.WithCancelCause(context.Background())
	var err error
	if q.conn, err = o.connect("dandy soak", q.fail); err != nil {
		return nil, err
	}
	if err := q.create(ctx); err != nil {
		q.conn.Close()
		if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
			err = errors.New("it has no JetStream: start nats-server with -js")
		}
		return nil, fmt.Errorf("cannot make a queue at %s: %w", o.place(), err)
	}
	go q.watch()
	return q, nil
}

func (q *Queue) create(ctx context.Context) (err error) {
	o := &q.options
	if q.js, err = jetstream.New(q.conn, jetstream.WithDefaultTimeout(answerTimeout)); err != nil {
		return err
	}
	if _, err := q.conn.Request(o.subject("join"), nil, answerTimeout); err == nil {
		return fmt.Errorf("another soak has the fleet %q: choose another name with --fleet", o.Fleet)
	}
	if err := q.js.DeleteStream(ctx, o.stream()); err != nil && !errors.Is(err, jetstream.ErrStreamNotFound) {
		return err
	}
	jobs, results := o.subject(q.session, "jobs"), o.subject(q.session, "results")
	// On disk, so that the queue outlasts a restart of its server.
	config := jetstream.StreamConfig{Name: o.stream(), Subjects: []string{jobs, results}, Retention: jetstream.WorkQueuePolicy, Storage: jetstream.FileStorage}
	stream, err := q.js.CreateStream(ctx, config)
	if refused, ok := errors.AsType[*jetstream.APIError](err); ok && refused.ErrorCode == maxBytesRequired {
		// A full stream must refuse a message, and never drop one that it has taken.
		config.MaxBytes, config.Discard = q.allowance(ctx), jetstream.DiscardNew
		stream, err = q.js.CreateStream(ctx, config)
	}
	if err != nil {
		return err
	}
	_, err = stream.CreateConsumer(ctx, jetstream.ConsumerConfig{Durable: q.session, FilterSubject: jobs, AckWait: lostAfter, MaxAckPending: -1})
	if err != nil {
		return err
	}
	counter, err := stream.CreateConsumer(ctx, jetstream.ConsumerConfig{Durable: "results", FilterSubject: results, AckWait: lostAfter})
	if err != nil {
		return err
	}
	if _, err := counter.Consume(q.receive); err != nil {
		return err
	}
	if _, err := q.conn.Subscribe(o.subject("join"), q.admit); err != nil {
		return err
	}
	return q.conn.Flush()
}

const (
	// maxBytesRequired is the error of an account whose streams must each have a size.
	maxBytesRequired jetstream.ErrorCode = 10113
	// streamBytes is many times the thousand jobs and results that may wait.
	streamBytes = 64 << 20
)

// allowance returns the size for the stream, within what the account has left.
func (q *Queue) allowance(ctx context.Context) int64 {
	size := int64(streamBytes)
	if account, err := q.js.AccountInfo(ctx); err == nil {
		for _, limit := range [...]int64{account.Limits.StoreMaxStreamBytes, account.Limits.MaxStore - int64(account.ReservedStore)} {
			if limit > 0 {
				size = min(size, limit)
			}
		}
	}
	return size
}

// admit answers a worker's hello, and anything else with the version alone.
func (q *Queue) admit(m *nats.Msg) {
	o := &q.options
	answer := welcome{Version: o.Version}
	var h hello
	switch {
	case json.Unmarshal(m.Data, &h) != nil:
	case h.Version != o.Version:
		o.logf("refused worker %.80q: it is version %.80q and this soak is %q", h.Name, h.Version, o.Version)
	default:
		answer.Session = q.session
		o.logf("worker %.80q has joined", h.Name)
	}
	text, _ := json.Marshal(answer) // two strings
	_ = m.Respond(text)             // a worker that hears nothing asks again
}

func (q *Queue) receive(m jetstream.Msg) {
	if waiter := q.claim(m.Headers().Get(jobHeader)); waiter != nil {
		waiter <- m.Data()
	}
	_ = m.Ack() // or else it comes again, and finds nobody waiting
}

// claim returns who waits for a job's result, once.
func (q *Queue) claim(id string) chan<- []byte {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	waiter := q.waiting[id]
	delete(q.waiting, id)
	return waiter
}

// watch ends the wait for jobs that the server has lost.
func (q *Queue) watch() {
	for pause(q.alive, lostAfter) {
		if _, err := q.js.Consumer(q.alive, q.options.stream(), q.session); gone(err) {
			q.fail(fmt.Errorf("the queue has gone from %s", q.options.place()))
		}
	}
}

func gone(err error) bool {
	return errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrConsumerNotFound)
}

// pause waits, and reports whether ctx is still alive.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// Do returns a job's result, however many workers die over it. It waits while there are none.
func (q *Queue) Do(ctx context.Context, job []byte) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(q.alive, func() { cancel(context.Cause(q.alive)) })()

	result := make(chan []byte, 1)
	q.mutex.Lock()
	q.jobs++
	id := strconv.Itoa(q.jobs)
	q.waiting[id] = result
	q.mutex.Unlock()
	defer q.claim(id)

	if err := publish(ctx, q.js, q.options.subject(q.session, "jobs"), id, job); err != nil {
		return nil, err
	}
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case r := <-result:
		return r, nil
	}
}

// publish tries until the server has stored the message or has refused it.
func publish(ctx context.Context, js jetstream.JetStream, subject, id string, data []byte) error {
	for {
		_, err := js.PublishMsg(ctx, &nats.Msg{Subject: subject, Header: nats.Header{jobHeader: {id}}, Data: data})
		if _, refused := errors.AsType[*jetstream.APIError](err); refused || errors.Is(err, nats.ErrMaxPayload) {
			return fmt.Errorf("the NATS server refused a message of %d bytes: %w", len(data), err)
		}
		if err == nil {
			return nil
		}
		if !pause(ctx, retryPause) {
			return context.Cause(ctx)
		}
	}
}

// Close tells the workers to drop their jobs, and removes the queue.
func (q *Queue) Close() {
	if q.alive.Err() == nil && q.conn.IsConnected() {
		// If either fails, the workers find the queue gone or the next queue replaces it.
		_ = q.conn.Publish(q.options.subject(q.session, "over"), nil)
		_ = q.js.DeleteStream(context.Background(), q.options.stream())
	}
	q.fail(errors.New("the queue is closed"))
	q.conn.Close()
}
