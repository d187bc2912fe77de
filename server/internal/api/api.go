//go:build !js

// Package api is the server's routes, and what every request passes on its way to one.
package api

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/dandyscope/dandyscope/server/internal/guard"
	"github.com/dandyscope/dandyscope/server/internal/live"
	"github.com/dandyscope/dandyscope/server/internal/refusal"
	"github.com/dandyscope/dandyscope/server/internal/room"
	"github.com/dandyscope/dandyscope/server/internal/socket"
	"github.com/dandyscope/dandyscope/server/internal/store"
	"github.com/dandyscope/dandyscope/server/internal/timeout"
)

// Parts are what the routes are served from.
type Parts struct {
	Site  http.Handler
	Store *store.Store
	Rooms *room.Hub
	Live  *live.Hub
	Guard *guard.Guard
	Log   *slog.Logger
	// Temporary says that what is hosted goes when the server stops.
	Temporary bool
	// MaxSize is the store's limit on one file, which pages check before they send.
	MaxSize int64
	// MaxSockets is the most websockets at once.
	MaxSockets int
	// Timeouts bound each wait for a peer.
	Timeouts timeout.Set
}

// An API answers every request to a server.
type API struct {
	Parts
	mux     *http.ServeMux
	metrics metrics

	// Websockets leave the HTTP server's care, so they are counted and stopped here.
	stopping context.Context
	stop     context.CancelFunc
	mu       sync.Mutex
	sockets  int
	closed   sync.WaitGroup
}

// A handler that returns an error has written nothing.
type handler func(http.ResponseWriter, *http.Request) error

// routes maps a path, then a method, to its handler.
func (a *API) routes() map[string]map[string]handler {
	return map[string]map[string]handler{
		"/":          {"GET": a.page},
		"/host.json": {"GET": a.host},
		"/healthz":   {"GET": a.health},
		"/metrics":   {"GET": a.writeMetrics},

		"/api/":             {"GET": noRoute, "POST": noRoute, "DELETE": noRoute},
		"/api/traces":       {"GET": a.guarded(a.listTraces), "POST": a.guarded(a.postTrace)},
		"/api/traces/{id}":  {"GET": a.getTrace, "DELETE": a.guarded(remove(a.Store.Delete))},
		"/api/entries/{id}": {"DELETE": a.guarded(remove(a.Store.DeleteEntry))},
		"/api/uses/{id}":    {"GET": a.guarded(a.listUses)},
		"/api/streams":      {"GET": a.guarded(a.listStreams)},
		"/api/streams/{id}": {"DELETE": a.guarded(remove(a.Live.Discard))},
		"/api/rooms":        {"GET": a.guarded(a.listRooms), "POST": a.guarded(a.postRoom)},
		"/api/rooms/{id}":   {"DELETE": a.guarded(remove(a.Rooms.Delete))},
		"/api/reports":      {"GET": a.guarded(a.listReports), "POST": a.guarded(a.postReport)},
		"/api/reports/{id}": {"GET": a.getReport, "DELETE": a.guarded(remove(a.Store.DeleteReport))},

		"/ws/":             {"GET": noRoute},
		"/ws/library":      {"GET": a.socket(a.watchLibrary)},
		"/ws/rooms/{id}":   {"GET": a.socket(a.attendRoom)},
		"/ws/stream":       {"GET": a.socket(a.receiveStream)},
		"/ws/streams/{id}": {"GET": a.socket(a.watchStream)},
		"/ws/reports/{id}": {"GET": a.socket(a.watchReport)},
	}
}

// New returns the API of parts.
func New(parts Parts) *API {
	a := &API{Parts: parts, mux: http.NewServeMux(), metrics: newMetrics()}
	a.stopping, a.stop = context.WithCancel(context.Background())
	for pattern, methods := range a.routes() {
		a.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			x := w.(*exchange)
			x.route = pattern
			x.err = dispatch(methods, w, r)
		})
	}
	// The mux would redirect these, to an address that is wrong behind a proxy.
	for _, bare := range []string{"/api", "/ws"} {
		a.mux.HandleFunc(bare, func(w http.ResponseWriter, r *http.Request) { w.(*exchange).err = noRoute(w, r) })
	}
	return a
}

func dispatch(methods map[string]handler, w http.ResponseWriter, r *http.Request) error {
	method := r.Method
	if method == http.MethodHead {
		method = http.MethodGet
	}
	if h := methods[method]; h != nil {
		return h(w, r)
	}
	var allowed []string
	for _, m := range []string{"GET", "POST", "DELETE"} {
		if methods[m] != nil {
			allowed = append(allowed, m)
		}
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	return refusal.New(http.StatusMethodNotAllowed, "this address takes %s", strings.Join(allowed, " or "))
}

func noRoute(http.ResponseWriter, *http.Request) error {
	return refusal.New(http.StatusNotFound, "there is no such route")
}

// Close closes every websocket and waits for its handler.
func (a *API) Close() {
	a.mu.Lock()
	a.stop()
	a.mu.Unlock()
	a.closed.Wait()
}

// ServeHTTP sets the headers that every answer has, checks the request, routes it and logs it.
func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	began := time.Now()
	x := newExchange(w, r, a.Timeouts)
	h := w.Header()
	h.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'; sandbox")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
	if x.err = a.admit(x, x.request); x.err == nil && x.status == 0 {
		a.mux.ServeHTTP(x, x.request)
	}
	if x.err != nil && x.status == 0 {
		refusal.Write(x, x.err)
	}
	a.record(x, time.Since(began))
}

// admit checks a request and takes the public path off it, if the proxy has not.
func (a *API) admit(w http.ResponseWriter, r *http.Request) error {
	if err := a.Guard.CheckHost(r); err != nil {
		return err
	}
	if public := a.Guard.Public; public != nil && public.Path != "/" {
		if r.URL.Path+"/" == public.Path {
			http.Redirect(w, r, public.EscapedPath(), http.StatusFound)
			return nil
		}
		if rest, ok := strings.CutPrefix(r.URL.Path, public.Path); ok {
			r.URL.Path, r.URL.RawPath = "/"+rest, ""
		}
	}
	if p := r.URL.Path; p != path.Clean("/"+p) {
		return noRoute(w, r)
	}
	if !strings.HasPrefix(r.URL.Path, "/api/") && !strings.HasPrefix(r.URL.Path, "/ws/") {
		return nil
	}
	if err := a.Guard.CheckOrigin(r); err != nil {
		return err
	}
	return a.Guard.CheckRate(r)
}

// record logs the route and never the path: an id in a log would be a key to the trace.
func (a *API) record(x *exchange, took time.Duration) {
	r := x.request
	a.metrics.count(x, took)
	level := slog.LevelDebug
	fields := []any{"method", r.Method, "route", x.route, "status", x.status,
		"took", took.Round(time.Microsecond), "in", x.in, "out", x.out, "client", a.Guard.Address(r)}
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		level = slog.LevelInfo
	}
	if x.err != nil && !errors.Is(x.err, socket.ErrGone) {
		fields = append(fields, "error", x.err)
		switch refusal.Of(x.err).Status {
		case http.StatusInternalServerError, http.StatusInsufficientStorage:
			level = slog.LevelError
		case http.StatusUnauthorized, http.StatusForbidden:
			level = slog.LevelWarn
		}
	}
	a.Log.Log(r.Context(), level, "request", fields...)
}

func (a *API) guarded(h handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if err := a.Guard.CheckToken(guard.Bearer(r)); err != nil {
			return err
		}
		return h(w, r)
	}
}

func remove(byID func(string) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if err := byID(r.PathValue("id")); err != nil {
			return err
		}
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
}

// answer sends {key: value}, unless err came with the value.
func answer(w http.ResponseWriter, key string, value any, err error) error {
	if err != nil {
		return err
	}
	return writeJSON(w, map[string]any{key: value})
}

func writeJSON(w http.ResponseWriter, v any) error {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(v) // the client has gone
	return nil
}

func (a *API) page(w http.ResponseWriter, r *http.Request) error {
	a.Site.ServeHTTP(w, r)
	return nil
}

// host stands in for the file that tells the pages of a static site that they have no server.
func (a *API) host(w http.ResponseWriter, r *http.Request) error {
	return writeJSON(w, map[string]any{
		"server":    true,
		"writer":    a.Guard.CheckToken(guard.Bearer(r)) == nil,
		"temporary": a.Temporary,
		"max_size":  a.MaxSize,
	})
}

func (a *API) health(w http.ResponseWriter, _ *http.Request) error {
	_, err := a.Store.Counts()
	return answer(w, "status", "ok", err)
}
