//go:build !js

package fleet

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func listen(t *testing.T, address string) (*Broker, Options) {
	b, err := Listen(address, "sesame")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return b, Options{URL: "nats://" + b.Addr().String(), Token: "sesame", Version: "v1"}
}

func open(t *testing.T, o Options) *Queue {
	q, err := Open(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(q.Close)
	return q
}

func shout(_ context.Context, job []byte) ([]byte, error) { return append(job, '!'), nil }

// employ runs a worker until the test ends, and returns a wait for its end.
func employ(t *testing.T, w Worker) func() error {
	done := make(chan error, 1)
	go func() { done <- w.Run(t.Context()) }()
	wait := sync.OnceValue(func() error { return <-done })
	t.Cleanup(func() { _ = wait() })
	return wait
}

func expect(t *testing.T, q *Queue, job string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if got, err := q.Do(ctx, []byte(job)); string(got) != job+"!" {
		t.Errorf("job %s: %q, %v", job, got, err)
	}
}

func TestEachJobGetsItsOwnResult(t *testing.T) {
	t.Parallel()
	_, o := listen(t, "127.0.0.1:0")
	q := open(t, o)
	employ(t, Worker{Options: o, Slots: 2, Do: shout})
	employ(t, Worker{Options: o, Slots: 1, Do: shout})
	var jobs sync.WaitGroup
	for i := range 100 {
		jobs.Go(func() { expect(t, q, fmt.Sprint(i)) })
	}
	jobs.Wait()
}

func TestAWorkerThatCannotDoAJobGivesItBack(t *testing.T) {
	t.Parallel()
	_, o := listen(t, "127.0.0.1:0")
	q, full := open(t, o), errors.New("the disk is full")
	var job sync.WaitGroup
	job.Go(func() { expect(t, q, "job") })
	if err := employ(t, Worker{Options: o, Slots: 1, Do: func(context.Context, []byte) ([]byte, error) { return nil, full }})(); !errors.Is(err, full) {
		t.Error(err)
	}
	employ(t, Worker{Options: o, Slots: 1, Do: shout})
	job.Wait()
}

func TestASlowJobStaysWithItsWorker(t *testing.T) {
	t.Parallel()
	_, o := listen(t, "127.0.0.1:0")
	var starts atomic.Int32
	employ(t, Worker{Options: o, Slots: 2, Do: func(ctx context.Context, job []byte) ([]byte, error) {
		starts.Add(1)
		pause(ctx, lostAfter+holdEvery)
		return shout(ctx, job)
	}})
	if expect(t, open(t, o), "job"); starts.Load() != 1 {
		t.Errorf("it was started %d times", starts.Load())
	}
}

func TestAWorkerOfAnotherVersionIsRefusedByName(t *testing.T) {
	t.Parallel()
	_, o := listen(t, "127.0.0.1:0")
	old := Worker{Options: o, Name: "attic", Slots: 1, Do: shout}
	old.Version = "v0"
	log := make(chan string, 1)
	o.Log = func(text string) { log <- text }
	open(t, o)
	for _, text := range []string{fmt.Sprint(old.Run(t.Context())), <-log} {
		if !strings.Contains(text, `"attic"`) || !strings.Contains(text, `version "v0"`) || !strings.Contains(text, `"v1"`) {
			t.Error(text)
		}
	}
}

func TestAWorkerGoesOnToTheNextSoak(t *testing.T) {
	t.Parallel()
	b, o := listen(t, "127.0.0.1:0")
	first := open(t, o)
	joined := make(chan string, 8)
	once := Worker{Options: o, Slots: 1, Once: true, Do: shout}
	once.Log = func(text string) { joined <- text }
	onceEnds := employ(t, once)
	expect(t, first, "first")
	first.Close()
	if err := onceEnds(); err != nil || !strings.HasPrefix(<-joined, "joined") {
		t.Error(err)
	}

	employ(t, Worker{Options: o, Slots: 1, Do: shout})
	second := open(t, o)
	expect(t, second, "second")
	address := b.Addr().String()
	second.conn.Close() // as if its process had been killed
	b.Close()
	listen(t, address)
	expect(t, open(t, o), "third")
}

func TestMistakesAreExplained(t *testing.T) {
	t.Parallel()
	b, o := listen(t, "127.0.0.1:0")
	open(t, o)
	work := func(url, token string) error {
		return Worker{Options: Options{URL: url, Token: token}, Slots: 1, Wait: time.Hour}.Run(t.Context())
	}
	_, errTaken := Open(t.Context(), o)
	_, errName := Open(t.Context(), Options{URL: o.URL, Fleet: "a.>"})
	_, errBusy := Listen(b.Addr().String(), "sesame")
	_, errAddress := Listen("4222", "sesame")
	_, errOpen := Listen("127.0.0.1:0", "")
	for want, err := range map[string]error{
		"another soak":      errTaken,
		"letters":           errName,
		"cannot listen":     errBusy,
		"a host and a port": errAddress,
		"needs a token":     errOpen,
		"refused the token": work(o.URL, "barley"),
		"credentials":       work("nats://me:barley@"+b.Addr().String(), ""),
		"invalid port":      work("nats://me:barley@127.0.0.1:x", ""),
	} {
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "barley") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAQueueThatHasGoneIsAnError(t *testing.T) {
	t.Parallel()
	_, o := listen(t, "127.0.0.1:0")
	q := open(t, o)
	if err := q.js.DeleteStream(t.Context(), q.options.stream()); err != nil {
		t.Fatal(err)
	}
	if _, err := q.Do(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "has gone") {
		t.Error(err)
	}
}
