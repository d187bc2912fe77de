package diff

import (
	"math"
	"slices"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A matching pairs events that are equal within a tolerance. That equality is
// not transitive, so a greedy pairing may fail where another succeeds; this one
// finds augmenting paths, and so succeeds whenever any can.
type matching struct {
	*Pair
	a, b      []*trace.Record
	ofA, ofB  []int32 // each one's twin, or -1
	unvisited []int32
	from      []int32 // per event of B, the event of A that the search came from
}

func (m *matching) equal(i, j int32) bool { return m.Status(Row{Event, m.a[i], m.b[j]}) != Differs }

// pairGroup pairs the sorted events of one subject: equal ones first, and the rest in order.
func (p *Pair) pairGroup(a, b []*trace.Record) {
	m := matching{Pair: p, a: a, b: b, ofA: slices.Repeat([]int32{-1}, len(a)), ofB: slices.Repeat([]int32{-1}, len(b))}
	if len(a)+len(b) > 2 {
		m.match()
	}
	free := 0
	for i, j := range m.ofA {
		for free < len(b) && m.ofB[free] >= 0 {
			free++
		}
		if j < 0 && free < len(b) {
			j, m.ofB[free] = int32(free), int32(i)
		}
		if j >= 0 {
			p.twins[a[i]], p.twins[b[j]] = b[j], a[i]
		}
	}
}

func (m *matching) match() {
	// In sorted order, twins usually meet at once.
	for i, j := int32(0), int32(0); int(i) < len(m.a) && int(j) < len(m.b); {
		switch {
		case m.equal(i, j):
			m.ofA[i], m.ofB[j] = j, i
			i, j = i+1, j+1
		case m.compareEvents(m.a[i], m.b[j]) < 0:
			i++
		default:
			j++
		}
	}
	// Once one event can have no twin the runs differ, and the rest is only for the report's sake.
	budget := math.MaxInt
	for i, j := range m.ofA {
		if j >= 0 || budget <= 0 || m.cancelled != nil && m.cancelled() != nil {
			continue
		}
		tried, found := m.augment(int32(i))
		if budget -= tried; !found {
			budget = min(budget, searchBudget)
		}
	}
}

// augment looks, breadth first, for a chain of exchanges that frees a twin for an event of A.
func (m *matching) augment(start int32) (tried int, found bool) {
	var free []int32
	m.unvisited, m.from = m.unvisited[:0], slices.Grow(m.from[:0], len(m.b))[:len(m.b)]
	for j, i := range m.ofB {
		if i < 0 {
			free = append(free, int32(j))
		} else {
			m.unvisited = append(m.unvisited, int32(j))
		}
	}
	reachesFree := func(i int32) bool {
		tried += len(free)
		n := slices.IndexFunc(free, func(j int32) bool { return m.equal(i, j) })
		for j := int32(-1); n >= 0; i = m.from[j] {
			if j < 0 {
				j = free[n]
			}
			if m.ofB[j], m.ofA[i], j = i, j, m.ofA[i]; j < 0 {
				break
			}
		}
		return n >= 0
	}
	if len(free) == 0 || reachesFree(start) {
		return tried, len(free) > 0
	}
	for queue := []int32{start}; len(queue) > 0; queue = queue[1:] {
		rest := m.unvisited[:0]
		for _, j := range m.unvisited {
			if tried++; !m.equal(queue[0], j) {
				rest = append(rest, j)
				continue
			}
			if m.from[j], queue = queue[0], append(queue, m.ofB[j]); reachesFree(m.ofB[j]) {
				return tried, true
			}
		}
		m.unvisited = rest
	}
	return tried, false
}
