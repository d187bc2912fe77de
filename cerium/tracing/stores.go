package tracing

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/dandyscope/dandyscope/cerium/internal/journal"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// markEqualStores marks, among the stores of a Run that overlap, the most that put one value in
// the same bytes. Marking a second value too would say that the two commute.
func (r *Recorder) markEqualStores() {
	r.stores = r.stores[:0]
	for _, log := range r.journal.Logs {
		r.stores = append(r.stores, log.Stores...)
	}
	round := func(s journal.Store) int32 { return r.work.Tasks[s.Task].Round }
	compare := func(a, b journal.Store) int {
		return cmp.Or(cmp.Compare(round(a), round(b)), cmp.Compare(a.Addr, b.Addr), cmp.Compare(a.Size, b.Size), bytes.Compare(a.Value[:], b.Value[:]))
	}
	slices.SortStableFunc(r.stores, compare)
	for rest := r.stores; len(rest) > 0; {
		var most []journal.Store
		n, from := 1, 0
		for end := rest[0].Addr + rest[0].Size; n < len(rest) && round(rest[n]) == round(rest[0]) && rest[n].Addr < end; n++ {
			if end = max(end, rest[n].Addr+rest[n].Size); compare(rest[n], rest[from]) != 0 {
				from = n
			} else if n+1-from > len(most) {
				most = rest[from : n+1]
			}
		}
		for _, s := range most {
			r.work.Accesses = append(r.work.Accesses, trace.Access{Range: trace.Range(s.Range), Task: s.Task, Op: trace.Atomic})
		}
		rest = rest[n:]
	}
}
