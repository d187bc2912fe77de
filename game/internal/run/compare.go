package run

import (
	"math/bits"
	"slices"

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

// A Mismatch is a place where the last frames of two sessions differ.
type Mismatch struct {
	Event, Object, Field string
	A, B                 string
}

// Mismatch returns where s and other first differ, in the order of "dandy
// diff", or nil if their fingerprints are the same.
func (s *Session) Mismatch(other *Session) *Mismatch {
	if s.Fingerprint() == other.Fingerprint() {
		return nil
	}
	a, b := s.Describe(), other.Describe()
	if m := recordsMismatch(a.Objects, b.Objects); m != nil {
		m.Event, m.Object = "", m.Event // an object's record has its name where an event's has its kind
		return m
	}
	if m := fieldMismatch(&a.Own, &b.Own); m != nil {
		return m
	}
	if m := recordsMismatch(unmatched(a.Events, b.Events), unmatched(b.Events, a.Events)); m != nil {
		return m
	}
	return &Mismatch{Field: hashField, A: a.Own.Get(hashField).Text, B: b.Own.Get(hashField).Text}
}

// unmatched returns the events that others do not have, or not as often.
func unmatched(events, others []trace.Record) (left []trace.Record) {
	spare := map[uint64]int{}
	for i := range others {
		spare[eventHash(&others[i])]++
	}
	for i := range events {
		h := eventHash(&events[i])
		if spare[h]--; spare[h] < 0 {
			left = append(left, events[i])
		}
	}
	return left
}

// recordsMismatch pairs records by their names, in a's order.
func recordsMismatch(a, b []trace.Record) *Mismatch {
	b = slices.Clone(b)
	for i := range a {
		r := &a[i]
		at := slices.IndexFunc(b, func(o trace.Record) bool { return o.Name == r.Name && o.Object == r.Object })
		if at < 0 {
			return &Mismatch{Event: r.Name, Object: r.Object, A: "present"}
		}
		if m := fieldMismatch(r, &b[at]); m != nil {
			m.Event, m.Object = r.Name, r.Object
			return m
		}
		b = slices.Delete(b, at, at+1)
	}
	if len(b) > 0 {
		return &Mismatch{Event: b[0].Name, Object: b[0].Object, B: "present"}
	}
	return nil
}

// fieldMismatch leaves out the hash, which says the least.
func fieldMismatch(a, b *trace.Record) *Mismatch {
	for i, f := range a.Fields() {
		if inA, inB := a.Value(i), b.Get(f.Name); inA != inB && !f.Note && f.Name != hashField {
			return &Mismatch{Field: f.Name, A: inA.String(), B: inB.String()}
		}
	}
	return nil
}
