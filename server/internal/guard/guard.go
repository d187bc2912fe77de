//go:build !js

// Package guard decides who may ask a server for what.
package guard

import (
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/dandyscope/dandyscope/server/internal/refusal"
)

// A Guard checks requests. Its fields do not change once it is in use.
type Guard struct {
	// Token is needed to write and to list, unless it is empty.
	Token string
	// Exposed says that other machines can connect, and so any IP address names this server.
	Exposed bool
	// Names are the host names that the server answers to, besides localhost.
	Names []string
	// Public is the address of a proxy in front, or nil.
	Public *url.URL
	// Rate is the number of requests a second that each client may make.
	Rate int

	clients clients
}

// CheckHost refuses a name that is not the server's own. A page of another
// site can point its own name at this machine, and would then be of one origin with it.
func (g *Guard) CheckHost(r *http.Request) error {
	name := strings.TrimSuffix(strings.ToLower((&url.URL{Host: r.Host}).Hostname()), ".")
	ip, err := netip.ParseAddr(name)
	switch {
	case err == nil && (g.Exposed || ip.IsLoopback()),
		name == "localhost",
		slices.ContainsFunc(g.Names, func(own string) bool { return strings.EqualFold(own, name) }),
		g.Public != nil && strings.EqualFold(g.Public.Hostname(), name):
		return nil
	}
	return refusal.New(http.StatusForbidden, "this server does not answer to the name %q; start it with --url or --host if that is its name", name)
}

// CheckOrigin refuses what a browser sends on behalf of another site.
func (g *Guard) CheckOrigin(r *http.Request) error {
	origin := r.Header.Get("Origin")
	if origin == "" {
		site := r.Header.Get("Sec-Fetch-Site")
		followedLink := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Mode") == "navigate"
		if site == "" || site == "same-origin" || site == "none" || followedLink {
			return nil
		}
		return refusal.New(http.StatusForbidden, "requests from another site's pages are refused")
	}
	if u, err := url.Parse(origin); err == nil && (u.Scheme == "http" || u.Scheme == "https") {
		if strings.EqualFold(u.Host, r.Host) || g.Public != nil && u.Scheme == g.Public.Scheme && strings.EqualFold(hostPort(u), hostPort(g.Public)) {
			return nil
		}
	}
	return refusal.New(http.StatusForbidden, "requests from pages of %q are refused; behind a proxy, start the server with --url", origin)
}

func hostPort(u *url.URL) string {
	port := u.Port()
	if port == "" {
		port = map[string]string{"http": "80", "https": "443"}[u.Scheme]
	}
	return net.JoinHostPort(u.Hostname(), port)
}

// Bearer returns the token in a request's header, or "".
func Bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// CheckToken refuses anything but the server's token, if it has one.
func (g *Guard) CheckToken(token string) error {
	// Hashing first hides the length too.
	given, wanted := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(g.Token))
	switch {
	case g.Token == "" || subtle.ConstantTimeCompare(given[:], wanted[:]) == 1:
		return nil
	case token == "":
		return refusal.New(http.StatusUnauthorized, "this needs the server's token")
	}
	return refusal.New(http.StatusUnauthorized, "that is not the server's token")
}
