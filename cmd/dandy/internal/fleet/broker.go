//go:build !js

package fleet

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"time"

	natsserver "github.com/nats-io/nats-server/v2/server"
)

const (
	// brokerStore is many times the jobs and results that a soak has under way.
	brokerStore = 256 << 20
	// startTimeout allows for a machine that is very busy.
	startTimeout = time.Minute
)

// A Broker is a NATS server inside this process.
type Broker struct {
	server *natsserver.Server
	dir    string
}

// Listen starts a broker at an address such as ":4222", for those who have the token.
func Listen(address, token string) (*Broker, error) {
	host, portText, errSplit := net.SplitHostPort(address)
	port, errPort := strconv.ParseUint(portText, 10, 16)
	if errSplit != nil || errPort != nil {
		return nil, fmt.Errorf("cannot listen on %.60q: give a host and a port, such as :4222 or 127.0.0.1:4222", address)
	}
	if token == "" {
		return nil, errors.New("a fleet needs a token")
	}
	dir, err := os.MkdirTemp("", "dandy-fleet-")
	if err != nil {
		return nil, err
	}
	b := &Broker{dir: dir}
	b.server, err = natsserver.NewServer(&natsserver.Options{
		Host: host, Port: cmp.Or(int(port), natsserver.RANDOM_PORT), Authorization: token, AuthTimeout: answerTimeout.Seconds(), NoSigs: true,
		JetStream: true, StoreDir: dir, JetStreamMaxMemory: brokerStore, JetStreamMaxStore: brokerStore,
	})
	if err == nil {
		err = b.start()
	}
	if err != nil {
		b.Close()
		return nil, fmt.Errorf("cannot listen on %s: %w", address, err)
	}
	return b, nil
}

func (b *Broker) start() error {
	fatal := make(fatalLog, 1)
	b.server.SetLogger(fatal, false, false)
	b.server.Start()
	select {
	case err := <-fatal:
		return err
	default:
	}
	if !b.server.ReadyForConnections(startTimeout) {
		return errors.New("the NATS server did not start")
	}
	return nil
}

// Addr is where the broker listens.
func (b *Broker) Addr() net.Addr { return b.server.Addr() }

// Close stops the broker and removes what it stored.
func (b *Broker) Close() {
	if b.server != nil {
		b.server.Shutdown()
		b.server.WaitForShutdown()
	}
	_ = os.RemoveAll(b.dir) // it is among the temporary files
}

// A fatalLog keeps the NATS server's reason for not starting, which it gives only to its log.
type fatalLog chan error

func (l fatalLog) Fatalf(format string, args ...any) {
	err := fmt.Errorf(format, args...)
	for _, arg := range args {
		if cause, ok := arg.(*net.OpError); ok {
			err = cause.Err
		}
	}
	select {
	case l <- err:
	default:
	}
}

func (fatalLog) Errorf(string, ...any)  {}
func (fatalLog) Warnf(string, ...any)   {}
func (fatalLog) Noticef(string, ...any) {}
func (fatalLog) Debugf(string, ...any)  {}
func (fatalLog) Tracef(string, ...any)  {}
