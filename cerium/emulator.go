package cerium

import (
	"math"
	"slices"

	"github.com/dandyscope/dandyscope/cerium/internal/journal"
	"github.com/dandyscope/dandyscope/spe"
)

// What the task manager's own work costs. These are estimates.
const (
	createCycles  spe.Cycles = 60  // the PPE fills in a task
	listCycles    spe.Cycles = 40  // the PPE sends a task list
	receiveCycles spe.Cycles = 60  // the PPE reads a mail and releases waiters
	postCycles    spe.Cycles = 100 // a post function, beyond what it spends
	stepCycles    spe.Cycles = 30  // one turn of a pipeline

	listEntrySize = 128 // bytes of a task in a task list
)

// copyCycles is the PPE's cost of copying what an SPE would move by DMA.
func copyCycles(bytes uint32) spe.Cycles { return spe.Cycles(bytes / 8) }

const (
	// refillAt is the load at which an SPE is sent more: a task in each stage.
	refillAt = 3
	// maxList bounds a task list, so that no SPE hoards work.
	maxList = 16
)

// progress is the emulator's state of a task.
type progress struct {
	next      *task
	at        spe.Cycles // when its transfers in, and later out, end
	path      spe.Cycles // the longest chain of work up to its start, and later its end
	base      uint32     // of its buffers in local store
	place     CPU
	linger    bool
	perturbed bool // otherwise its perturbation is left over from an earlier task
	named     bool // likewise for its object
}

type perturbation struct {
	priority int64
	slow     spe.Cycles
	exposed  bool
}

// extraLatency is what the schedule adds to t's transfers.
func (e *emulator) extraLatency(t *task) spe.Cycles {
	if t.perturbed {
		return e.m.plan.slowDMA + t.slow
	}
	return e.m.plan.slowDMA
}

// An event packs a time, a sort and an SPE, so that the least is the next, and
// ties fall the same way everywhere.
type event int64

const (
	speBits   = 3
	eventBits = 5

	landEvent event = 0 << speBits // outputs reach main memory
	stepEvent event = 1 << speBits // a pipeline turns
	ppeEvent  event = 2 << speBits
	never     event = math.MaxInt64
)

func eventAt(time spe.Cycles, sort event, number int) event {
	return event(time)<<eventBits | sort | event(number)
}

func (e event) time() spe.Cycles { return spe.Cycles(e >> eventBits) }
func (e event) spe() int         { return int(e & (1<<speBits - 1)) }

type events [spe.MaxSPEs]event

func (e *events) first() event {
	return min(min(e[0], e[1]), min(e[2], e[3]), min(min(e[4], e[5]), min(e[6], e[7])))
}

// emulator is the back end that runs tasks on a modelled Cell, one event at a
// time. This file is the PPE's side, and pipeline.go an SPE's.
type emulator struct {
	m     *Manager
	clock spe.Cycles // the PPE's
	idle  spe.Cycles // how much of that it has spent waiting
	ppe   Context
	spes  []*pipeline

	due       events // each SPE's next event
	mail      events // when each SPE's unread mail reaches the PPE
	firstMail event  // of those

	anySPE  readyQueue
	onPPE   readyQueue
	unsent  int // ready tasks for SPEs, placed or not
	turn    int // the SPE that wins a tie
	ended   int
	current *Context // whose body is running

	delayed heap    // by the time at which they become ready
	last    heap    // held until nothing else can run, by priority
	ordered []*task // held for a forced order
	unended heap    // run, with their post functions held back
	alone   *task   // the latest to start, when they run one at a time

	path    spe.Cycles // critical path so far
	lastRun spe.Cycles // when the previous Run ended
	dirty   bool       // the machine has been used in this frame
}

func newEmulator(m *Manager) *emulator {
	e := &emulator{m: m, dirty: true}
	log := new(journal.Log)
	m.journal.Modelled, m.journal.Logs = true, []*journal.Log{log}
	e.ppe = Context{store: spe.NewLocalStore(), clock: &e.clock, log: log}
	m.addLane(&e.ppe, "", 0)
	for i, s := range m.machine.SPEs {
		p := &pipeline{e: e, number: i, Context: Context{store: s.Store, clock: &s.Clock, spe: s, log: log}}
		m.addLane(&p.Context, "SPE", i)
		e.spes = append(e.spes, p)
	}
	e.abandon()
	return e
}

func (e *emulator) close() {}

func (e *emulator) beginFrame() {
	e.clock, e.idle, e.path, e.lastRun, e.turn = 0, 0, 0, 0, 0
	if e.dirty {
		e.m.machine.Restart()
		for _, p := range e.spes {
			p.busy = 0
		}
		e.dirty = false
	}
}

// abandon drops all work in progress.
func (e *emulator) abandon() {
	e.m.machine.Restart()
	for i := range e.due {
		e.due[i], e.mail[i] = never, never
	}
	e.firstMail = never
	for _, p := range e.spes {
		p.abandon()
	}
	e.anySPE.reset()
	e.onPPE.reset()
	e.delayed, e.last, e.ordered = e.delayed[:0], e.last[:0], e.ordered[:0]
	e.unended, e.alone = e.unended[:0], nil
	e.unsent, e.current, e.ppe.issued, e.ppe.order = 0, nil, false, spe.Unordered
}

func (e *emulator) times(s *Stats) {
	s.Elapsed = e.clock.Duration()
	s.CriticalPath = (e.path + e.clock - e.lastRun).Duration()
	s.Busy[0] = (e.clock - e.idle).Duration()
	for i, p := range e.spes {
		s.Busy[i+1] = (p.busy - p.stalled).Duration()
	}
}

func (e *emulator) run() (ended int) {
	m, finished := e.m, false
	defer func() {
		if !finished {
			t, inPost := m.post.task, m.post.task != nil
			if !inPost && e.current != nil {
				t = e.current.task
			}
			m.fail(recovered(t, inPost, recover()))
		}
		if m.err != nil {
			e.abandon()
		}
		e.lastRun, m.journal.Length = e.clock, int64(e.clock)
	}()

	e.dirty, e.ended = true, 0
	e.path += e.clock - e.lastRun
	e.admit(0, e.path)
	e.dispatch()
	for m.err == nil {
		next, ppe := e.due.first(), e.nextOnPPE()
		switch {
		case next < ppe:
			e.spes[next.spe()].handle(next)
		case ppe != never:
			e.serve(ppe.time())
		case !e.releaseHeld():
			finished = true
			return e.ended
		}
	}
	finished = true
	return 0
}

// admit charges for the tasks created from index first on, whose chains start
// at path, and takes in those that are ready.
func (e *emulator) admit(first int, path spe.Cycles) {
	m := e.m
	e.clock += spe.Cycles(m.created-first) * createCycles
	for _, t := range m.tasks[first:m.created] {
		t.path = path
	}
	if m.plan.active {
		m.identify()
	}
	for _, t := range m.ready {
		e.makeReady(t)
	}
}

// makeReady takes a task that waits for nothing.
func (e *emulator) makeReady(t *task) {
	t.perturbed, t.place, t.linger = false, t.cpu, false
	switch plan := &e.m.plan; {
	case !plan.active:
		e.enqueue(t)
	case plan.blocked(t):
		e.ordered = append(e.ordered, t)
	default:
		e.perturb(t)
	}
}

func (e *emulator) perturb(t *task) {
	c := e.m.plan.choose(t.hash, len(e.spes))
	t.perturbed, t.priority, t.slow, t.linger = true, c[Priority], spe.Cycles(c[Slow]), c[Linger] != 0
	if t.exposed = c[Expose] != 0; t.exposed && e.m.plan.cured[InstantDMA] {
		t.slow = exposedCycles
	}
	if t.cpu == AnySPE {
		t.place = CPU(c[Place])
	}
	if t.cpu != PPE && e.m.plan.cured[OneSPE] {
		t.place = SPE(0)
	}
	switch {
	case c[Last] != 0 || e.m.plan.cured[OneAtATime]:
		e.last.push(-t.priority, t)
	case c[Delay] != 0:
		e.delayed.push(int64(e.clock)+c[Delay], t)
	default:
		e.enqueue(t)
	}
}

func (e *emulator) enqueue(t *task) {
	switch {
	case t.place == PPE || len(e.spes) == 0:
		e.onPPE.push(t)
	case t.place == AnySPE:
		e.anySPE.push(t)
		e.unsent++
	default:
		e.spes[uint32(t.place-1)%uint32(len(e.spes))].placed.push(t)
		e.unsent++
	}
}

// releaseHeld lets go of one thing that the schedule held back, when nothing
// else can happen. So no schedule can turn a sound program into a deadlock.
func (e *emulator) releaseHeld() bool {
	var lingering *pipeline
	for _, p := range e.spes {
		if t := p.lingering; t != nil && (lingering == nil || t.priority > lingering.lingering.priority) {
			lingering = p
		}
	}
	switch alone := e.m.plan.cured[OneAtATime]; {
	case lingering != nil && (alone || len(e.last) == 0 || lingering.lingering.priority >= e.last[0].task.priority):
		lingering.stopLingering(e.clock)
	case len(e.last) > 0:
		t := e.last.pop()
		e.handOver(t)
		e.enqueue(t)
	case len(e.unended) > 0:
		e.end(e.unended.pop())
	case len(e.ordered) > 0:
		t := e.ordered[0]
		e.ordered = slices.Delete(e.ordered, 0, 1)
		e.perturb(t)
	default:
		e.handOver(nil)
		return false
	}
	e.dispatch()
	return true
}

// dispatch sends task lists to the SPEs that have room, the least loaded first.
func (e *emulator) dispatch() {
	for e.unsent > 0 {
		var best *pipeline
		least, i := refillAt+1, e.turn
		for range e.spes {
			p := e.spes[i]
			if p.load < least && p.placed.len+e.anySPE.len > 0 {
				if best, least = p, p.load; least == 0 {
					break
				}
			}
			if i++; i == len(e.spes) {
				i = 0
			}
		}
		if best == nil {
			return
		}
		e.send(best)
	}
}

func (e *emulator) send(p *pipeline) {
	from, n := &p.placed, min(p.placed.len, maxList)
	if n == 0 {
		// Lists shrink with the queue, so that all SPEs finish together.
		from, n = &e.anySPE, 1
		if from.len >= 4*len(e.spes) {
			n = min(int(uint32(from.len)/uint32(2*len(e.spes))), maxList)
		}
		if e.turn = p.number + 1; e.turn == len(e.spes) {
			e.turn = 0
		}
	}
	for range n {
		p.sent.push(from.pop())
	}
	e.unsent -= n
	p.load += n
	e.clock += listCycles
	// An SPE with a load of refillAt has at most that many lists unread, so this loses none.
	p.spe.Inbound.Overwrite(e.clock, uint32(n))
	p.notify()
}

// nextOnPPE returns when the PPE next has something to do.
func (e *emulator) nextOnPPE() event {
	now := eventAt(e.clock, ppeEvent, 0)
	if e.onPPE.len > 0 {
		return now
	}
	next := e.firstMail
	if len(e.delayed) > 0 {
		next = min(next, eventAt(spe.Cycles(e.delayed[0].key), ppeEvent, 0))
	}
	return max(next, now)
}

// serve does one piece of the PPE's work: mail before tasks of its own.
func (e *emulator) serve(now spe.Cycles) {
	e.idle += now - e.clock
	e.clock = now
	for len(e.delayed) > 0 && e.delayed[0].key <= int64(now) {
		e.enqueue(e.delayed.pop())
	}
	if mail := e.firstMail; mail.time() <= now {
		p := e.spes[mail.spe()]
		index, _, _ := p.spe.Outbound.Read(now)
		e.mail[p.number] = never
		e.firstMail = e.mail.first()
		p.load--
		if p.blocked {
			p.resume()
		}
		t := e.m.tasks[index]
		e.clock += receiveCycles
		if e.ppe.check != nil {
			e.ppe.record(journal.Mail, t, int64(now), int64(e.clock), 0)
		}
		e.finish(t)
	} else if e.onPPE.len > 0 {
		e.dispatch()
		e.runOnPPE(e.onPPE.pop())
	}
	e.dispatch()
}

func (e *emulator) runOnPPE(t *task) {
	c, base, start := &e.ppe, e.m.areasEnd, e.clock
	e.current = c
	c.fetch(t, base)
	c.execute(t, base)
	c.writeBack(t, base)
	t.path += e.clock - start
	e.clock += stepCycles + copyCycles(t.size)
	if c.check != nil {
		c.record(journal.Run, t, int64(start), int64(e.clock), 0)
	}
	e.finish(t)
}

// finish ends a task whose outputs are in main memory, unless the schedule holds its post function back.
func (e *emulator) finish(t *task) {
	switch plan := &e.m.plan; {
	case !plan.active:
		e.end(t)
	case plan.postLags(t, true) || t.post != nil && plan.cured[PostsInOrder] && !plan.cured[OneAtATime]:
		e.unended.push(0, t)
	default:
		e.end(t)
		if plan.postLags(t, false) && len(e.unended) > 0 {
			e.end(e.unended.pop())
		}
	}
}

// end runs t's post function and releases the tasks that wait for it.
func (e *emulator) end(t *task) {
	m := e.m
	if t.post != nil {
		start, first := e.clock, m.created
		m.runPost(t)
		e.clock += postCycles
		t.path += e.clock - start
		if e.ppe.check != nil {
			e.ppe.record(journal.Post, t, int64(start), int64(e.clock), 0)
		}
		e.admit(first, t.path)
	}
	e.path = max(e.path, t.path)
	e.ended++

	var oldest *edge
	for w := (*edge)(t.waiters); w != nil; {
		oldest, w, w.next = w, w.next, oldest
	}
	t.waiters, t.ended = closed, true
	for w := oldest; w != nil; w = w.next {
		u := w.to
		u.path = max(u.path, t.path)
		if u.waiting--; u.waiting == 0 && u.open == 0 {
			e.makeReady(u)
		}
	}
	if m.plan.active && m.plan.ended(t) {
		e.ordered = slices.DeleteFunc(e.ordered, func(u *task) bool {
			if m.plan.blocked(u) {
				return false
			}
			e.perturb(u)
			return true
		})
	}
}
