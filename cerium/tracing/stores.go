package tracing

import (
	"cmp"
	"slices"

	"github.com/dandyscope/dandyscope/cerium/internal/journal"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// markEqualStores marks the stores of a Run that overlap only others of the same bytes with the same value.
func (r *Recorder) markEqualStores() {
	r.stores = r.stores[:0]
	for _, log := range r.journal.Logs {
		r.stores = append(r.stores, log.Stores...)
	}
	round := func(s journal.Store) int32 { return r.work.Tasks[s.Task].Round }
	slices.SortFunc(r.stores, func(a, b journal.Store) int {
		return cmp.Or(cmp.Compare(round(a), round(b)), cmp.Compare(a.Addr, b.Addr), cmp.Compare(a.Task, b.Task))
	})
	for rest := r.stores; len(rest) > 0; {
		head, n, equal := rest[0], 1, true
		for end := head.Addr + head.Size; n < len(rest) && round(rest[n]) == round(head) && rest[n].Addr < end; n++ {
			end, equal = max(end, rest[n].Addr+rest[n].Size), equal && rest[n].Range == head.Range && rest[n].Value == head.Value
		}
		for i := 0; i < n && n > 1 && equal; i++ {
			r.work.Accesses = append(r.work.Accesses, trace.Access{Range: trace.Range(head.Range), Task: rest[i].Task, Op: trace.Atomic})
		}
		rest = rest[n:]
	}
}
