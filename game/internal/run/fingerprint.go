package run

import (
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// Fingerprint is the state's hash with the last frame's events mixed in, in any
// order. Two runs can reach one state and yet log different rows. Whatever holds
// one engine against another compares this.
func (s *Session) Fingerprint() uint64 {
	sum := s.game.Hash()
	if len(s.game.Journal.Events) == 0 {
		return sum
	}
	events := s.Events().Events
	for i := range events {
		sum += eventHash(&events[i])
	}
	return sum
}

func eventHash(e *trace.Record) uint64 {
	h := xxhash.Sum64String(e.Name) + 3*xxhash.Sum64String(e.Object)
	for field := range e.Fields() {
		const odd = 0x9e3779b97f4a7c15
		v := e.Value(field)
		h = bits.RotateLeft64((h^v.Bits^xxhash.Sum64String(v.Text))*odd, 29)
	}
	return h
}
