//go:build !js

// Package timeout holds how long a server waits for a peer.
package timeout

import "time"

// A Set has a timeout for each way in which a peer can keep the server waiting.
type Set struct {
	Header time.Duration // for a request's headers, and for a websocket's hello
	Idle   time.Duration // between two requests on a connection
	Stall  time.Duration // for a transfer that has stopped moving, in either direction
	Upload time.Duration // for a whole upload, however it trickles
	Unread time.Duration // for a websocket whose peer has stopped reading
}

// Usual returns the timeouts of every server but those in tests.
func Usual() Set {
	return Set{
		Header: 10 * time.Second, // bounds how long someone without a token can hold a place
		Idle:   2 * time.Minute,  // longer than a proxy's, so that the proxy closes first
		Stall:  30 * time.Second, // outlasts a change of network
		Upload: time.Hour,        // allows a gigabyte at 300 kB a second
		Unread: 20 * time.Second, // a little more than one beat
	}
}
