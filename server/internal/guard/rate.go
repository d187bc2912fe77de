//go:build !js

package guard

import (
	"net/http"
	"net/netip"
	"strings"
	"sync"

	"golang.org/x/time/rate"

	"github.com/dandyscope/dandyscope/server/internal/refusal"
)

const (
	// burstSeconds of requests may come at once, as when an office reconnects after a restart.
	burstSeconds = 10
	// maxClients bounds the table of rates, which starts afresh when it is full.
	maxClients = 1 << 14
)

// A client is an address. Holders of the token count apart, so that others at
// the same address cannot use up their share.
type client struct {
	address netip.Prefix
	trusted bool
}

type clients struct {
	mu    sync.Mutex
	rates map[client]*rate.Limiter
}

// CheckRate counts a request, and refuses one too many.
func (g *Guard) CheckRate(r *http.Request) error {
	address, bits := g.Address(r), 32
	if address.Is6() {
		bits = 64 // one machine has a whole /64 to choose from
	}
	who := client{trusted: g.CheckToken(Bearer(r)) == nil}
	who.address, _ = address.Prefix(bits) // unknown addresses share the zero value

	c := &g.clients
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.rates[who] == nil {
		if c.rates == nil || len(c.rates) >= maxClients {
			c.rates = map[client]*rate.Limiter{}
		}
		c.rates[who] = rate.NewLimiter(rate.Limit(g.Rate), g.Rate*burstSeconds)
	}
	if !c.rates[who].Allow() {
		return refusal.New(http.StatusTooManyRequests, "over the server's limit of %d requests a second (--rate); try again shortly", g.Rate)
	}
	return nil
}

// Address returns who sent a request. X-Forwarded-For is believed only where
// a proxy was declared, only from a private network, and only in its last
// entry, which is the proxy's own.
func (g *Guard) Address(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	address := peer.Addr().Unmap()
	if g.Public != nil && (address.IsLoopback() || address.IsPrivate()) {
		hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
		if last, err := netip.ParseAddr(strings.TrimSpace(hops[strings.LastIndex(hops, ",")+1:])); err == nil {
			return last.Unmap()
		}
	}
	return address
}
