//go:build !js

// Package server serves Dandyscope's pages, hosts traces, keeps rooms in step
// and takes live traces. A [Client] uploads to one; package stream sends a
// trace while it is being written.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strconv"
	"sync"
	"syscall"
	"time"

	"golang.org/x/net/netutil"

	"github.com/dandyscope/dandyscope/server/internal/api"
	"github.com/dandyscope/dandyscope/server/internal/guard"
	"github.com/dandyscope/dandyscope/server/internal/live"
	"github.com/dandyscope/dandyscope/server/internal/room"
	"github.com/dandyscope/dandyscope/server/internal/site"
	"github.com/dandyscope/dandyscope/server/internal/store"
	"github.com/dandyscope/dandyscope/server/internal/timeout"
	"github.com/dandyscope/dandyscope/server/internal/wire"
	"github.com/dandyscope/dandyscope/static"
)

const (
	// maxHeader leaves room for the cookies of other programs on the same host.
	maxHeader = 64 << 10
	// stopTimeout lets uploads finish, and ends within the ten seconds that container runtimes allow.
	stopTimeout = 7 * time.Second
)

// A Server has its address and its data folder. [Server.Serve] answers
// requests and gives both up at the end.
type Server struct {
	cfg       Config
	temporary bool
	listener  net.Listener
	guard     *guard.Guard
	store     *store.Store
	timeouts  timeout.Set
}

// Listen takes the address and the data folder, or says who has them.
func Listen(cfg Config) (_ *Server, err error) {
	if cfg.Limits, err = cfg.Limits.withDefaults(); err != nil {
		return nil, err
	}
	if err := checkToken(cfg.Token); err != nil {
		return nil, err
	}
	cfg.Log = orDiscard(cfg.Log)
	s := &Server{cfg: cfg, timeouts: timeout.Usual(), guard: &guard.Guard{Token: cfg.Token, Rate: cfg.Limits.Rate}}
	if cfg.URL != "" {
		if s.guard.Public, err = wire.Base(cfg.URL); err != nil {
			return nil, err
		}
	}
	if err := s.listen(); err != nil {
		return nil, err
	}
	if err := s.openData(); err != nil {
		return nil, errors.Join(err, s.listener.Close(), s.closeData())
	}
	return s, nil
}

// windowsAddrInUse is WSAEADDRINUSE.
const windowsAddrInUse = syscall.Errno(10048)

func (s *Server) listen() error {
	addr := cmp.Or(s.cfg.Addr, "127.0.0.1:0")
	host, _, err := net.SplitHostPort(addr)
	if err != nil {
		return fmt.Errorf("%q is not a host and a port, such as 127.0.0.1:8080", addr)
	}
	s.listener, err = net.Listen("tcp", addr)
	if errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, windowsAddrInUse) {
		return fmt.Errorf("the address %s is already in use; stop the program that has it, or choose another port with --addr", addr)
	} else if err != nil {
		return err
	}
	s.guard.Exposed = !s.listener.Addr().(*net.TCPAddr).IP.IsLoopback()
	s.guard.Names = append([]string{host}, s.cfg.Hosts...)
	if name, err := os.Hostname(); err == nil && s.guard.Exposed {
		s.guard.Names = append(s.guard.Names, name, name+".local")
	}
	return nil
}

func (s *Server) openData() (err error) {
	if s.cfg.Data == "" {
		if s.cfg.Data, err = os.MkdirTemp("", "dandyscope-"); err != nil {
			return err
		}
		s.temporary = true
	}
	s.store, err = store.Open(store.Config{
		Dir: s.cfg.Data, MaxSize: s.cfg.Limits.Size, Quota: s.cfg.Limits.Quota,
		Check: newChecker(s.cfg.Limits.Unpacked).check, Log: s.cfg.Log,
	})
	// Another name, like a proxy, means that other machines come in.
	if err == nil && s.guard.Token == "" && (s.guard.Exposed || s.guard.Public != nil || len(s.cfg.Hosts) > 0) {
		s.guard.Token, err = keptToken(s.cfg.Data)
	}
	return err
}

func (s *Server) closeData() (err error) {
	if s.store != nil {
		err = s.store.Close()
	}
	if s.temporary {
		err = errors.Join(err, os.RemoveAll(s.cfg.Data))
	}
	return err
}

// URL is the address of the start page as seen from this machine. It ends with a slash.
func (s *Server) URL() string {
	addr := s.listener.Addr().(*net.TCPAddr)
	if addr.IP.IsUnspecified() {
		return "http://127.0.0.1:" + strconv.Itoa(addr.Port) + "/"
	}
	return "http://" + addr.String() + "/"
}

// Token returns the token that writing and listing need, or "" if they need none.
func (s *Server) Token() string { return s.guard.Token }

// Serve answers requests until ctx ends. It then lets uploads finish, tells
// open pages and streams to reconnect, and gives up the address and the folder.
func (s *Server) Serve(ctx context.Context) (err error) {
	defer func() { err = errors.Join(err, s.closeData()) }()
	defer s.listener.Close()
	streams, err := live.NewHub(s.store, s.cfg.Log)
	if err != nil {
		return err
	}
	defer streams.Close()
	rooms := room.NewHub(s.store, s.cfg.Log)
	saving, stopSaving := context.WithCancel(context.WithoutCancel(ctx))
	var saver sync.WaitGroup
	saver.Go(func() { rooms.Run(saving) })
	defer saver.Wait()
	defer stopSaving()

	files := pages()
	programs := site.NewPrograms(files, s.cfg.Log)
	routes := api.New(api.Parts{
		Site: site.New(files, programs), Store: s.store, Rooms: rooms, Live: streams, Guard: s.guard, Log: s.cfg.Log,
		Temporary: s.temporary, MaxSize: s.cfg.Limits.Size, MaxSockets: s.cfg.Limits.Connections, Timeouts: s.timeouts,
	})
	web := &http.Server{
		Handler:           routes,
		ReadHeaderTimeout: s.timeouts.Header,
		ReadTimeout:       s.timeouts.Stall, // a body that is being read moves this on
		IdleTimeout:       s.timeouts.Idle,
		MaxHeaderBytes:    maxHeader,
		ErrorLog:          slog.NewLogLogger(s.cfg.Log.Handler(), slog.LevelWarn),
	}
	dropUnusedAtStop(web)
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(netutil.LimitListener(s.listener, 2*s.cfg.Limits.Connections)) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}

	var closing sync.WaitGroup
	closing.Go(programs.Close)
	closing.Go(routes.Close)
	defer closing.Wait()
	patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	if web.Shutdown(patience) != nil {
		err = errors.Join(err, web.Close())
	}
	return err
}

// dropUnusedAtStop closes the connections that browsers open in advance, for
// which a stop would otherwise wait five seconds.
func dropUnusedAtStop(web *http.Server) {
	var unused sync.Map
	web.ConnState = func(conn net.Conn, state http.ConnState) {
		if state == http.StateNew {
			unused.Store(conn, nil)
		} else {
			unused.Delete(conn)
		}
	}
	web.RegisterOnShutdown(func() {
		for conn := range unused.Range {
			_ = conn.(net.Conn).Close()
		}
	})
}

// Export writes the site into dir, for any file host to serve under any path. log may be nil.
func Export(ctx context.Context, dir string, log *slog.Logger) error {
	files := pages()
	programs := site.NewPrograms(files, orDiscard(log))
	defer programs.Close()
	return site.New(files, programs).Export(ctx, dir)
}

// Backup copies the data folder from, which a server may be using, into the
// folder to: a new one, or an earlier backup to bring up to date. To restore,
// start a server on the copy.
func Backup(from, to string) error {
	if err := store.Backup(from, to); err != nil {
		return fmt.Errorf("cannot back up: %w", err)
	}
	return nil
}

// pages is the embedded site or, for someone editing it, the folder in DANDY_STATIC.
func pages() fs.FS {
	if dir := os.Getenv("DANDY_STATIC"); dir != "" {
		return os.DirFS(dir)
	}
	return static.Files
}

func orDiscard(log *slog.Logger) *slog.Logger {
	if log == nil {
		return slog.New(slog.DiscardHandler)
	}
	return log
}
