package cerium

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dandyscope/dandyscope/cerium/internal/journal"
	"github.com/dandyscope/dandyscope/spe"
)

// worker is one goroutine of the threads back end, with its own local store.
type worker struct {
	_ cacheLine
	Context
	pool       *threads
	cycles     spe.Cycles // what bodies spend; never read
	batch      []*task    // taken from a queue, and no longer to be stolen
	released   []*task
	ended      int
	busy, idle time.Duration
	backOff    time.Duration // how long this helper leaves others' queues alone after a visit
	failure    failure

	_      cacheLine
	deque  deque // tasks for any worker
	_      cacheLine
	inbox  deque // tasks placed here and, for worker 0, tasks whose post function is due
	parked atomic.Bool
	wake   chan struct{}
	_      cacheLine
}

// maxBatch bounds the tasks that a worker takes out of others' reach.
const maxBatch = 32

// work runs tasks until it finds none, or one fails.
func (w *worker) work() {
	finished := false
	defer func() {
		if finished {
			return
		}
		t, inPost := w.task, w.lane == 0 && w.m.post.task != nil
		if inPost {
			t, w.m.post.task = w.m.post.task, nil
		}
		w.failure = recovered(t, inPost, recover())
		w.issued, w.order = false, spe.Unordered
		w.pool.failed.Store(true)
	}()
	for w.refill() {
		for _, t := range w.batch {
			for t != nil && !w.pool.failed.Load() {
				t = w.step(t)
			}
		}
	}
	finished = true
}

// refill takes the next batch: from the inbox, the worker's own deque, or by
// stealing half of another's.
func (w *worker) refill() bool {
	workers := w.pool.workers
	if w.batch = w.inbox.take(w.batch[:0], 1); len(w.batch) > 0 {
		w.pool.passOnWake()
		return true
	}
	// Batches shrink with the queue, so that all workers finish together.
	share := 4*len(workers) - 3
	if w.batch = w.deque.take(w.batch, share); len(w.batch) > 0 {
		return true
	}
	for i := 1; i < len(workers); i++ {
		victim := workers[(int(w.lane)+i)%len(workers)]
		if w.batch = victim.deque.steal(w.batch); len(w.batch) > 0 {
			if len(w.batch) > 1 {
				w.deque.push(w.batch[1:]...)
			}
			w.batch = w.batch[:1]
			w.pool.passOnWake()
			return true
		}
	}
	return false
}

// step takes t as far as this worker can. It returns a task that this made
// ready and that the worker should run next, while its inputs are in the cache.
func (w *worker) step(t *task) (next *task) {
	if !t.ran {
		switch base := w.m.areasEnd; {
		case t.nBuffers == 1 && t.elements == 1 && !w.special:
			w.runSimple(t, base)
		case w.check == nil:
			w.fetch(t, base)
			w.execute(t, base)
			w.writeBack(t, base)
		default:
			w.runTimed(t, base)
		}
	}
	if t.post != nil && !w.runPost(t) {
		return nil
	}
	w.ended++
	t.ended = true

	var waiters *edge
	if w.pool.dynamic { // a post function may be adding to them
		waiters = (*edge)(atomic.SwapPointer(&t.waiters, closed))
	} else {
		waiters = (*edge)(t.waiters)
	}
	for e := waiters; e != nil; e = e.next {
		// The last of the tasks waited for has the counter to itself.
		u := e.to
		if atomic.LoadInt32(&u.waiting) != 1 && atomic.AddInt32(&u.waiting, -1) != 0 || u.open != 0 {
			continue
		}
		if u.cpu != AnySPE && w.pool.home(u) != w {
			w.pool.home(u).send(u)
			continue
		}
		if next != nil {
			w.released = append(w.released, next)
		}
		next = u
	}
	if len(w.released) > 0 {
		slices.Reverse(w.released) // into order of creation
		w.share(w.released)
		w.released = w.released[:0]
	}
	return next
}

// runSimple is fetch, execute and writeBack without their loops, for a single
// task with one buffer. For the smallest tasks it saves a quarter of the time.
func (w *worker) runSimple(t *task, base uint32) {
	b := &t.buffers[0]
	if t.fetches != 0 && b.size != 0 {
		move(w.at(base+b.local), b.host(), b.size)
		w.bytesIn += int64(b.size)
	}
	w.task, w.base, w.index, w.scratch, t.lane = t, base, 0, 0, w.lane
	t.kind.Run(&w.Context)
	if w.issued {
		w.drain()
	}
	w.tasks++
	w.calls++
	if b.backSize != 0 {
		move(b.back().host(), w.at(base+b.local+b.backSkip), b.backSize)
		w.bytesOut += int64(b.backSize)
	}
}

func (w *worker) runTimed(t *task, base uint32) {
	p, in := w.pool, w.bytesIn
	start := p.stamp()
	w.fetch(t, base)
	fetched := p.stamp()
	if w.bytesIn > in {
		w.record(journal.DMAIn, t, start, fetched, uint32(w.bytesIn-in))
	}
	w.execute(t, base)
	ran := p.stamp()
	w.record(journal.Run, t, fetched, ran, 0)
	out := w.bytesOut
	w.writeBack(t, base)
	if w.bytesOut > out {
		w.record(journal.DMAOut, t, ran, p.stamp(), uint32(w.bytesOut-out))
	}
}

// runPost runs t's post function, or hands t to worker 0 and returns false.
func (w *worker) runPost(t *task) bool {
	p, m := w.pool, w.m
	if w.lane != 0 {
		t.ran = true
		p.workers[0].send(t)
		return false
	}
	if w.check == nil {
		m.runPost(t)
	} else {
		start := p.stamp()
		m.runPost(t)
		w.record(journal.Post, t, start, p.stamp(), 0)
	}
	if m.err != nil {
		p.failed.Store(true)
	}
	w.share(m.ready)
	return true
}

// home returns the worker of a placed task.
func (p *threads) home(t *task) *worker {
	if t.cpu == PPE {
		return p.workers[0]
	}
	return p.workers[int(t.cpu-1)%len(p.workers)]
}

func (w *worker) send(t *task) {
	w.inbox.push(t)
	w.unpark()
}

// share queues ready tasks, and may reorder the slice.
func (w *worker) share(tasks []*task) {
	free := tasks[:0]
	for _, t := range tasks {
		if t.cpu == AnySPE {
			free = append(free, t)
		} else {
			w.pool.home(t).send(t)
		}
	}
	if len(free) > 0 {
		w.deque.push(free...)
		w.pool.wakeOne()
	}
}

// deque is a queue of ready tasks: its owner takes from the front and thieves
// from the back. Tasks move in batches, so a lock costs less per task than the
// fences of a lock-free deque would.
type deque struct {
	size  atomic.Int32
	mu    sync.Mutex
	head  int
	tasks []*task
}

// adopt makes tasks the contents of an empty deque, and returns a spare slice.
func (d *deque) adopt(tasks []*task) (spare []*task) {
	d.mu.Lock()
	spare, d.tasks, d.head = d.tasks[:0], tasks, 0
	d.size.Store(int32(len(tasks)))
	d.mu.Unlock()
	return spare
}

func (d *deque) push(tasks ...*task) {
	d.mu.Lock()
	if d.head > len(d.tasks)/2 {
		d.tasks, d.head = d.tasks[:copy(d.tasks, d.tasks[d.head:])], 0
	}
	d.tasks = append(d.tasks, tasks...)
	d.size.Store(int32(len(d.tasks) - d.head))
	d.mu.Unlock()
}

// take appends to batch about one in share of the tasks, from the front.
func (d *deque) take(batch []*task, share int) []*task {
	if d.size.Load() == 0 {
		return batch
	}
	d.mu.Lock()
	size := len(d.tasks) - d.head
	n := min((size+share-1)/share, maxBatch)
	batch = append(batch, d.tasks[d.head:d.head+n]...)
	d.head += n
	d.size.Store(int32(size - n))
	d.mu.Unlock()
	return batch
}

// steal appends to batch the back half of the tasks.
func (d *deque) steal(batch []*task) []*task {
	if d.size.Load() == 0 {
		return batch
	}
	d.mu.Lock()
	keep := (len(d.tasks) - d.head) / 2
	batch = append(batch, d.tasks[d.head+keep:]...)
	d.tasks = d.tasks[:d.head+keep]
	d.size.Store(int32(keep))
	d.mu.Unlock()
	return batch
}
