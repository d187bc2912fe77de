package game

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/run"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A Mismatch is a place where the states of two sessions differ.
type Mismatch struct {
	Object string // "" for a field of the frame itself
	Field  string // "" where the object is on one side only
	A, B   string // the two values; "" on a side that lacks the object
}

// Mismatch compares s, as side A, with a session that has run in lockstep with it.
// It looks where "dandy diff" does, in the same order, and needs no trace.
// It returns nil if the two have the same hash.
func (s *Session) Mismatch(other *Session) *Mismatch {
	a, b := s.run.World(), other.run.World()
	hashA, hashB := a.Hash(), b.Hash()
	if hashA == hashB {
		return nil
	}
	objectsA, objectsB := objectsOf(a), objectsOf(b)
	for _, o := range objectsA {
		i := slices.IndexFunc(objectsB, func(p rules.Object) bool { return p.ID == o.ID })
		if i < 0 {
			return &Mismatch{Object: o.ID.String(), A: "present"}
		}
		if m := wordMismatch(rules.ObjectFields(), o.Words()[:], objectsB[i].Words()[:]); m != nil {
			m.Object = o.ID.String()
			return m
		}
		objectsB = slices.Delete(objectsB, i, i+1)
	}
	if len(objectsB) > 0 {
		return &Mismatch{Object: objectsB[0].ID.String(), B: "present"}
	}
	if m := wordMismatch(rules.StatusFields(), a.Words()[:], b.Words()[:]); m != nil {
		return m
	}
	if a.Random.Drawn != b.Random.Drawn {
		return &Mismatch{Field: "draws", A: strconv.FormatUint(a.Random.Drawn, 10), B: strconv.FormatUint(b.Random.Drawn, 10)}
	}
	return &Mismatch{Field: "hash", A: run.HashText(hashA), B: run.HashText(hashB)}
}

// Check returns the first of the game's invariants that does not hold, or else
// the reason why input has stopped having any effect, or nil.
func (s *Session) Check() error { return cmp.Or(s.run.World().Check(), s.run.World().SoftLock()) }

func objectsOf(w *rules.World) []rules.Object {
	return slices.Concat([]rules.Object{w.Ship}, w.Actors(), w.Shots())
}

func wordMismatch(fields []rules.Field, a, b []uint32) *Mismatch {
	if slices.Equal(a, b) {
		return nil
	}
	i := 0
	for a[i] == b[i] {
		i++
	}
	text := func(word uint32) string {
		if fields[i].Float {
			return trace.Float32Value(math.Float32frombits(word)).String()
		}
		return strconv.Itoa(int(int32(word)))
	}
	return &Mismatch{Field: fields[i].Name, A: text(a[i]), B: text(b[i])}
}
