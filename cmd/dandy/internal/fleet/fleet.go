//go:build !js

// Package fleet spreads jobs over machines through NATS JetStream. A job and its
// result are bytes that it does not read.
//
// A fleet is one work-queue stream, which lives as long as its [Queue]. A worker
// holds a job by saying every second that it is still at it. One that falls
// silent loses the job to another, and of two results for a job the first counts.
package fleet

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	// holdEvery is how often a worker says that it is alive, and lostAfter the
	// silence after which its job is handed out again. A false alarm only repeats work.
	holdEvery, lostAfter = time.Second, 5 * time.Second
	// retryPause spaces out tries to connect, to join and to publish.
	retryPause = 250 * time.Millisecond
	// answerTimeout allows for a loaded server on the other side of the world.
	answerTimeout = 10 * time.Second

	jobHeader = "Dandy-Job"
)

// Options say how to reach a fleet.
type Options struct {
	URL         string // of a NATS server with JetStream; commas separate several
	Token       string
	Credentials string // the path of a NATS credentials file, in place of a token
	Authority   string // the path of the certificates that vouch for a TLS server, in place of the system's
	// Fleet tells apart the fleets on one NATS server. Empty is "default".
	Fleet string
	// Version names the build. A worker of another version is refused.
	Version string
	// Log, unless nil, is told of workers and connections as they come and go.
	Log func(string)
}

var fleetName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

func (o *Options) check() error {
	if o.Fleet = cmp.Or(o.Fleet, "default"); !fleetName.MatchString(o.Fleet) {
		return fmt.Errorf("a fleet's name is up to 64 letters, digits, - and _, and %.70q is not", o.Fleet)
	}
	if strings.Trim(o.URL, ", ") == "" {
		return errors.New("the address of the NATS server is empty")
	}
	return nil
}

func (o *Options) logf(format string, args ...any) {
	if o.Log != nil {
		o.Log(fmt.Sprintf(format, args...))
	}
}

func (o *Options) stream() string { return "DANDY_" + o.Fleet }

func (o *Options) subject(parts ...string) string {
	return "dandy." + o.Fleet + "." + strings.Join(parts, ".")
}

// place is the server's address without any password in it.
func (o *Options) place() string {
	first, _, _ := strings.Cut(o.URL, ",")
	return first[strings.LastIndex(first, "@")+1:]
}

// connect returns a connection that comes back by itself until it is refused.
func (o *Options) connect(name string, closed func(error)) (*nats.Conn, error) {
	options := []nats.Option{
		nats.Name(name), nats.Timeout(answerTimeout), nats.MaxReconnects(-1), nats.ReconnectWait(2 * retryPause),
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}), // the request that fails says why
		nats.ClosedHandler(func(conn *nats.Conn) { closed(o.explain(cmp.Or(conn.LastError(), nats.ErrConnectionClosed))) }),
	}
	if o.Credentials != "" {
		options = append(options, nats.UserCredentials(o.Credentials))
	} else if o.Token != "" {
		options = append(options, nats.Token(o.Token))
	}
	if o.Authority != "" {
		options = append(options, nats.RootCAs(o.Authority))
	}
	conn, err := nats.Connect(o.URL, options...)
	if err != nil {
		return nil, o.explain(err)
	}
	return conn, nil
}

func (o *Options) explain(err error) error {
	if malformed, ok := errors.AsType[*url.Error](err); ok {
		err = malformed.Err // which leaves out the address and its password
	}
	if errors.Is(err, nats.ErrAuthorization) {
		return fmt.Errorf("%s refused the token or the credentials: %w", o.place(), err)
	}
	return fmt.Errorf("cannot reach NATS at %s: %w", o.place(), err)
}

// A hello asks to join. Its fields and the welcome's never change, so that any two versions can refuse each other.
type hello struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// A welcome names the queue's session, unless the versions differ.
type welcome struct {
	Version string `json:"version"`
	Session string `json:"session,omitempty"`
}
