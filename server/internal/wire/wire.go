//go:build !js

// Package wire is what the server and its Go clients agree on.
package wire

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/dandyscope/dandyscope/server/internal/refusal"
)

const (
	// MaxPiece is the largest message of a stream's bytes.
	MaxPiece = 256 << 10
	// Beat is how often the server speaks on a quiet socket, which keeps proxies from closing it.
	Beat = 15 * time.Second
	// Silence is how long either end waits for a sign of life: three beats.
	Silence = 3 * Beat
)

// A Hello is the first message on every socket. The token travels in it
// because a browser cannot set a header on a websocket.
type Hello struct {
	Token     string `json:"token,omitempty"`
	Name      string `json:"name,omitempty"`      // of the person, or of the stream
	Key       string `json:"key,omitempty"`       // a sender's secret; see StreamID
	Options   string `json:"options,omitempty"`   // how to read the stream, as a query string
	From      int64  `json:"from,omitempty"`      // bytes that a viewer has already
	Following bool   `json:"following,omitempty"` // in a room
	View      string `json:"view,omitempty"`      // the room's, as last heard before a break
	Seq       int64  `json:"seq,omitempty"`       // of that view
}

// A Message is a text message about a stream, or an error on any socket.
type Message struct {
	Type   string `json:"type"`
	ID     string `json:"id,omitempty"`
	Name   string `json:"name,omitempty"`
	Size   int64  `json:"size"`
	State  string `json:"state,omitempty"`
	Trace  string `json:"trace,omitempty"`
	Error  string `json:"error,omitempty"`
	Status int    `json:"status,omitempty"`
}

// Hosted answers an upload.
type Hosted struct {
	ID    string `json:"id"`
	Entry string `json:"entry"`
	// KnownAs is the name that the id alone shows, where an earlier upload gave these bytes another.
	KnownAs string `json:"known_as,omitempty"`
}

// ForLinks returns an upload's options without "any", which only says what the server may take.
func ForLinks(options string) string {
	keys, err := url.ParseQuery(options)
	if err != nil || !keys.Has("any") {
		return options
	}
	keys.Del("any")
	return keys.Encode()
}

// StreamID derives a stream's public id from its sender's key, so that the
// holder of a link can watch the stream and cannot add to it.
func StreamID(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:16])
}

// Base reads a server's address as people write it: with or without a scheme
// or a final slash, or as the address of one of its pages. The result ends with a slash.
func Base(address string) (*url.URL, error) {
	full := address
	if !strings.Contains(full, "://") {
		full = "http://" + full
	}
	u, err := url.Parse(full)
	if err != nil || u.Hostname() == "" || u.User != nil {
		return nil, fmt.Errorf("%q is not a server's address, such as http://127.0.0.1:8080", address)
	}
	if u.Scheme = strings.Replace(u.Scheme, "ws", "http", 1); u.Scheme != "http" && u.Scheme != "https" {
		return nil, fmt.Errorf("%q must begin with http:// or https://", address)
	}
	path := strings.TrimSuffix(u.Path, ".html")
	for _, page := range []string{"/index", "/inspect", "/library", "/play"} {
		// A bare "/play" could as well be the folder that the server is under.
		if u.Fragment != "" || path != u.Path {
			path = strings.TrimSuffix(path, page)
		}
	}
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: strings.TrimSuffix(path, "/") + "/"}, nil
}

// Refused returns the refusal that a failed response carries.
func Refused(resp *http.Response) error {
	e := &refusal.Error{Status: resp.StatusCode}
	if json.NewDecoder(io.LimitReader(resp.Body, 64<<10)).Decode(e) != nil || e.Message == "" {
		e.Message = "it answered " + resp.Status + ", and may not be a Dandyscope server"
		if moved := resp.Header.Get("Location"); moved != "" {
			e.Message = "it redirects to " + moved
		}
	}
	return e
}

// Passing reports whether a refusal with this status is worth another try.
func Passing(status int) bool {
	switch status {
	case http.StatusRequestTimeout, http.StatusTooManyRequests,
		http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return false
}
