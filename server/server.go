//go:build !js

// Package server serves Dandyscope's pages and hosts traces.
package server

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/dandyscope/dandyscope/server/internal/site"
	"github.com/dandyscope/dandyscope/static"
)

// Config says how a server runs.
type Config struct {
	// Addr is the address to listen on. Port 0 picks a free one.
	Addr string
	// Data is the folder that holds what is hosted.
	Data string
	// Token guards writing and listing.
	Token string
	// Log takes the server's records. Nil discards them.
	Log *slog.Logger
}

// A Server is listening. Serve answers its requests.
type Server struct {
	listener net.Listener
	programs *site.Programs
	handler  http.Handler
}

// Listen takes the address.
func Listen(cfg Config) (*Server, error) {
	if cfg.Log == nil {
		cfg.Log = slog.New(slog.DiscardHandler)
	}
	listener, err := net.Listen("tcp", cfg.Addr)
	if err != nil {
		return nil, err
	}
	programs := site.NewPrograms(pages(), cfg.Log)
	return &Server{listener, programs, site.New(pages(), programs.Get)}, nil
}

// URL is the address of the start page. It ends with a slash.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() + "/" }

// Serve answers requests until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	defer s.programs.Close()
	web := &http.Server{Handler: s.handler, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = web.Close() })()
	if err := web.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Export writes the site into dir, for any file host to serve under any path.
func Export(ctx context.Context, dir string, log *slog.Logger) error {
	programs := site.NewPrograms(pages(), log)
	defer programs.Close()
	return site.New(pages(), programs.Get).Export(ctx, dir)
}

// pages is the embedded site or, for someone editing it, the folder in DANDY_STATIC.
func pages() fs.FS {
	if dir := os.Getenv("DANDY_STATIC"); dir != "" {
		return os.DirFS(dir)
	}
	return static.Files
}
