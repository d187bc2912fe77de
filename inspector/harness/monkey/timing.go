package monkey

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// A Timing is what the calls of one handler have cost.
type Timing struct {
	Handler        string
	Calls          int
	Total, Longest time.Duration
	LongestFrame   int // the frame of the longest call
}

// Timings finds the event handlers that make a game stutter under the monkey.
// The zero value is ready for use by one goroutine.
type Timings struct{ byHandler map[string]Timing }

// Time calls handle and adds the time that it took to the handler's account.
func (t *Timings) Time(handler string, frame int, handle func()) {
	start := time.Now()
	handle()
	t.Add(handler, frame, time.Since(start))
}

// Add records a call that the caller has timed.
func (t *Timings) Add(handler string, frame int, took time.Duration) {
	if t.byHandler == nil {
		t.byHandler = map[string]Timing{}
	}
	account := t.byHandler[handler]
	if account.Calls == 0 || took > account.Longest {
		account.Handler, account.Longest, account.LongestFrame = handler, took, frame
	}
	account.Calls++
	account.Total += took
	t.byHandler[handler] = account
}

// Slowest lists the handlers by their longest call, the slowest first.
func (t *Timings) Slowest() []Timing {
	return slices.SortedFunc(maps.Values(t.byHandler), func(a, b Timing) int {
		return cmp.Or(cmp.Compare(b.Longest, a.Longest), cmp.Compare(a.Handler, b.Handler))
	})
}
