package cerium

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dandyscope/dandyscope/cerium/internal/journal"
	"github.com/dandyscope/dandyscope/spe"
)

// threads is the back end that runs tasks on real cores. Worker 0 is the
// goroutine that calls Run, and also the PPE; the others are helpers.
//
// No counter is shared per task. A helper passes a gate to look for work and
// leaves it when it finds none, so a Run is over when nobody is inside and every
// queue is empty. Outside the gate a helper touches nothing but atomics, which
// lets the program build tasks with plain stores.
type threads struct {
	m       *Manager
	workers []*worker
	origin  time.Time
	frameAt time.Duration
	elapsed time.Duration
	running sync.WaitGroup
	dynamic bool // this Run has post functions, so its graph may grow

	_        cacheLine
	gate     atomic.Uint64
	sleepers atomic.Int32
	failed   atomic.Bool
	stopping atomic.Bool
	_        cacheLine
}

type cacheLine [64]byte

// The gate holds an open bit, the number of helpers inside, and a count of
// entries, so that worker 0 notices one that came and went.
const (
	gateOpen   = 1
	gateInside = 1 << 1
	gateEntry  = 1 << 16
)

func inside(gate uint64) bool { return gate%gateEntry >= gateInside }

const (
	// pollEvery spaces an idle worker's looks at the queues. Each look takes a
	// cache line from the worker that owns it.
	pollEvery = 2 * time.Microsecond
	// spinFor is how long an idle worker polls before it parks: about what it
	// costs to wake one.
	spinFor = 100 * time.Microsecond
	// worthwhile is the least work that repays moving tasks to another core's
	// cache. After each shorter visit a helper stays away twice as long, up to
	// maxBackOff, so tiny graphs run mostly on one core.
	worthwhile = 20 * time.Microsecond
	maxBackOff = 64 * time.Microsecond
)

func newThreads(m *Manager, n int) *threads {
	p := &threads{m: m, origin: time.Now()}
	for i := range n {
		w := &worker{pool: p, wake: make(chan struct{}, 1)}
		w.Context = Context{store: spe.NewLocalStore(), clock: &w.cycles, log: new(journal.Log)}
		m.addLane(&w.Context, "Thread", i)
		m.journal.Logs = append(m.journal.Logs, w.log)
		p.workers = append(p.workers, w)
	}
	for _, w := range p.workers[1:] {
		p.running.Go(w.help)
	}
	return p
}

func (p *threads) close() {
	p.stopping.Store(true)
	for _, w := range p.workers[1:] {
		w.unpark()
	}
	p.running.Wait()
}

func (p *threads) now() time.Duration { return time.Since(p.origin) }

// stamp returns the time for a span.
func (p *threads) stamp() int64 { return int64(p.now() - p.frameAt) }

func (p *threads) beginFrame() {
	p.elapsed = 0
	for _, w := range p.workers {
		w.busy = 0
	}
}

func (p *threads) times(s *Stats) {
	s.Elapsed = p.elapsed
	for i, w := range p.workers {
		s.Busy[i] = w.busy
	}
}

func (p *threads) run() (ended int) {
	m, first, start := p.m, p.workers[0], p.now()
	if p.elapsed == 0 {
		p.frameAt, m.journal.Start = start, int64(start)
	}
	first.idle, p.dynamic = 0, m.posts
	finished := false
	defer func() {
		if !finished { // a body or post function is ending the caller's goroutine
			p.lead()
		}
		for _, w := range p.workers {
			if w.ended != 0 || w.failure.err != nil {
				ended += w.ended
				if w.failure.err != nil {
					m.fail(w.failure)
				}
				w.ended, w.failure = 0, failure{}
			}
		}
		if m.err != nil {
			p.failed.Store(false)
			ended = 0
		}
		end := p.now()
		p.elapsed += end - start
		first.busy += end - start - first.idle
		m.journal.Length = int64(end - p.frameAt)
	}()

	p.gate.Add(gateOpen)
	if m.pinned {
		first.share(m.ready)
	} else {
		m.ready = first.deque.adopt(m.ready)
		p.wakeOne()
	}
	p.lead()
	finished = true
	return 0
}

// lead is worker 0's part of a Run. It returns with the gate shut.
func (p *threads) lead() {
	w := p.workers[0]
	for {
		w.work()
		if gate := p.gate.Load(); p.quiet(gate) && p.gate.CompareAndSwap(gate, gate-gateOpen) {
			return
		}
		start := p.now()
		w.await()
		w.idle += p.now() - start
	}
}

// quiet reports whether nothing was left to do as of that reading of the gate,
// provided that the gate has not changed since.
func (p *threads) quiet(gate uint64) bool {
	if inside(gate) {
		return false
	}
	for _, w := range p.workers {
		if w.inbox.size.Load() > 0 || w.deque.size.Load() > 0 {
			return false
		}
	}
	return true
}

func (p *threads) wakeOne() {
	if p.sleepers.Load() == 0 {
		return
	}
	for _, w := range p.workers {
		if w.unpark() {
			return
		}
	}
}

// passOnWake is for a worker that has just found work. Queueing any number of
// tasks wakes one worker, so each wakes the next while some are left.
func (p *threads) passOnWake() {
	if p.sleepers.Load() > 0 && p.stealable() {
		p.wakeOne()
	}
}

func (p *threads) stealable() bool {
	for _, w := range p.workers {
		if w.deque.size.Load() > 0 {
			return true
		}
	}
	return false
}

// help is a helper's whole life.
func (w *worker) help() {
	p := w.pool
	for w.await(); !p.stopping.Load(); w.await() {
		if gate := p.gate.Load(); gate&gateOpen != 0 && p.gate.CompareAndSwap(gate, gate+gateInside+gateEntry) {
			w.visit()
			for until := p.now() + w.backOff; w.inbox.size.Load() == 0 && p.now() < until; {
				runtime.Gosched()
			}
		}
	}
}

func (w *worker) visit() {
	p, finished := w.pool, false
	start := p.now()
	defer func() {
		if !finished { // a body is ending this goroutine
			p.running.Go(w.help)
		}
		took := p.now() - start
		w.busy += took
		if w.backOff = min(max(2*w.backOff, pollEvery), maxBackOff); took >= worthwhile {
			w.backOff = 0
		}
		if !inside(p.gate.Add(^uint64(gateInside - 1))) {
			p.workers[0].unpark()
		}
	}()
	w.work()
	finished = true
}

// wanted reports whether the worker has a reason to stop waiting.
func (w *worker) wanted() bool {
	p := w.pool
	return w.inbox.size.Load() > 0 || p.stopping.Load() || p.stealable() || w.lane == 0 && p.quiet(p.gate.Load())
}

// await returns when the worker is wanted: it polls for a while, then parks.
func (w *worker) await() {
	p := w.pool
	for start := p.now(); !w.wanted(); {
		now := p.now()
		if now-start > spinFor {
			w.park()
			start = p.now()
			continue
		}
		runtime.Gosched() // there may be more workers than cores
		for w.lane != 0 && p.now()-now < pollEvery {
			runtime.Gosched()
		}
	}
}

func (w *worker) park() {
	w.pool.sleepers.Add(1)
	w.parked.Store(true)
	// Work that came before the flag was up has woken nobody.
	if w.wanted() {
		w.unpark()
	}
	<-w.wake
}

// unpark wakes the worker, and reports whether it was parked.
func (w *worker) unpark() bool {
	if !w.parked.Load() || !w.parked.CompareAndSwap(true, false) {
		return false
	}
	w.pool.sleepers.Add(-1)
	w.wake <- struct{}{}
	return true
}
