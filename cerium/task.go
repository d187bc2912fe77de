package cerium

import (
	"fmt"
	"math"
	"strconv"
	"sync/atomic"
	"unsafe"

	"github.com/dandyscope/dandyscope/cerium/internal/journal"
	"github.com/dandyscope/dandyscope/spe"
)

// A task's description has a fixed size, so that it can travel in a task list.
const (
	// MaxBuffers is the most regions that a task can declare.
	MaxBuffers = 8
	// MaxParams is the most parameters that a task can have.
	MaxParams = 8
)

// CPU is where a task may run.
type CPU int8

const (
	// AnySPE leaves the choice to the task manager. It is the default.
	AnySPE CPU = 0
	// PPE is the goroutine that calls [Manager.Run].
	PPE CPU = -1

	noSuchCPU CPU = -2
)

// SPE returns SPE number n, from 0. Where there are fewer SPEs or threads,
// numbers wrap around, and with no SPE the PPE stands in.
func SPE(n int) CPU {
	if n < 0 || n >= MaxThreads {
		return noSuchCPU
	}
	return CPU(n + 1)
}

// String returns "PPE", "any SPE", or a name such as "SPE0".
func (c CPU) String() string {
	switch {
	case c == PPE:
		return "PPE"
	case c == AnySPE:
		return "any SPE"
	case c < 0:
		return "no such CPU"
	}
	return "SPE" + strconv.Itoa(int(c)-1)
}

// Kind is a sort of task: a body, and what it needs to run.
type Kind struct {
	// Name appears in errors, traces and schedules.
	Name string
	// Run is the body. It should keep to what its Context gives it and to
	// constants: the emulator cannot see other memory, and threads race on it.
	Run func(*Context)
	// Cycles is the modelled cost of one call of Run, charged as it returns.
	// [Context.Spend] adds to it.
	Cycles spe.Cycles
	// Scratch is how many bytes [Scratch] can hand out in one call of Run.
	Scratch int

	owner   *Manager
	hash    uint64
	scratch uint32
}

// task is the record behind a Task. Records are reused by the next Run. A task
// with one buffer, under the plain schedule, touches only the first 128 bytes.
type task struct {
	m       *Manager
	kind    *Kind
	open    uint64 // the Run that it is being built for; 0 once spawned
	post    func(*Post)
	waiters unsafe.Pointer // a list of *edge, newest first; closed once the task has ended
	taskCounts
	index    int32 // in m.tasks
	elements int32

	progress
	buffers [MaxBuffers]buffer
	params  [MaxParams]uint32

	object          string
	number, ordinal int32
	hash            uint64
	perturbation
	_ [8]byte // makes a record whole cache lines
}

// taskCounts is what Create zeroes.
type taskCounts struct {
	waiting  int32  // tasks that it waits for, plus one while a post function builds it
	size     uint32 // of its buffers in local store, saturating
	nBuffers uint8
	nParams  uint8
	fetches  uint8 // a bit per buffer
	cpu      CPU
	lane     uint8
	ran      bool
	ended    bool
	rounded  bool
}

// buffer is a declared region and its place in the task's part of local store.
type buffer struct {
	Region
	local              uint32
	step               uint32 // bytes per element of a task array; 0 if all see the whole
	backSkip, backSize uint32 // the part that is written back
}

func (b *buffer) back() Region { return Region{b.mem, b.offset + b.backSkip, b.backSize} }

type edge struct {
	to   *task
	next *edge
}

// closed ends the waiters of a task that has released them.
var closed = unsafe.Pointer(new(edge))

// Task is a handle to a task. Its methods describe the task and return the
// handle, so that calls chain; Spawn comes last. After that the handle serves
// only for others to wait for, which stays safe for ever.
//
// Regions become the task's buffers, numbered from 0 in the order declared.
type Task struct {
	t   *task
	run uint64
}

// In declares a region to fetch before the body runs.
func (h Task) In(r Region) Task { h.t.declare(h.run, r, 1, 0); return h }

// Out declares a region to write back after the body has run. Its buffer is not
// cleared: it starts with whatever the local store held.
func (h Task) Out(r Region) Task { h.t.declare(h.run, r, 0, r.size); return h }

// InOut declares a region to fetch, and to write back from the same buffer.
func (h Task) InOut(r Region) Task { h.t.declare(h.run, r, 1, r.size); return h }

// InOutPart declares a region to fetch, of which only part is written back.
func (h Task) InOutPart(whole, part Region) Task {
	b := h.t.declare(h.run, whole, 1, 0)
	if b == nil {
		return h
	}
	if part.mem == nil || part.mem.untyped != whole.mem.untyped ||
		part.offset < whole.offset || part.offset+part.size > whole.offset+whole.size {
		h.t.fail(misuse("the part to write back lies outside the region fetched"))
		return h
	}
	b.backSkip, b.backSize = part.offset-whole.offset, part.size
	h.t.legal(part, spe.Put)
	return h
}

// EachIn is like In, but divides the region evenly among a task array's elements.
func (h Task) EachIn(r Region) Task { h.t.divide(h.t.declare(h.run, r, 1, 0)); return h }

// EachOut is like Out, but divides the region evenly among a task array's elements.
func (h Task) EachOut(r Region) Task { h.t.divide(h.t.declare(h.run, r, 0, r.size)); return h }

// EachInOut is like InOut, but divides the region evenly among a task array's elements.
func (h Task) EachInOut(r Region) Task { h.t.divide(h.t.declare(h.run, r, 1, r.size)); return h }

// declare adds a buffer, or fails and returns nil.
func (t *task) declare(run uint64, r Region, fetch uint8, backSize uint32) *buffer {
	n := t.nBuffers
	if t.open != run || n >= MaxBuffers || !r.sharedWith(t.m) || (r.offset|r.size)%spe.Quadword != 0 {
		return t.declareOdd(run, r, fetch, backSize)
	}
	if n == 0 { // without an address that depends on the count just stored
		b := &t.buffers[0]
		b.Region, b.local, b.step, b.backSkip, b.backSize = r, 0, 0, 0, backSize
		t.size, t.fetches, t.nBuffers = r.size, fetch, 1
		return b
	}
	b := &t.buffers[n]
	b.Region, b.local, b.step, b.backSkip, b.backSize = r, t.size, 0, 0, backSize
	t.size = min(t.size+r.size, maxShared)
	t.fetches |= fetch << (n % MaxBuffers)
	t.nBuffers = n + 1
	return b
}

// declareOdd handles mistakes, and transfers smaller than a quadword.
func (t *task) declareOdd(run uint64, r Region, fetch uint8, backSize uint32) *buffer {
	direction := spe.Get
	if fetch == 0 {
		direction = spe.Put
	}
	switch {
	case t.open != run:
		t.failSpawned(run)
	case t.nBuffers >= MaxBuffers:
		t.fail(misuse("it declares more than %d regions", MaxBuffers))
	case !r.sharedWith(t.m):
		t.fail(errNotShared)
	case t.legal(r, direction):
		b := t.declare(run, Region{r.mem, 0, roundUp(r.size)}, fetch, backSize)
		b.Region = r
		if r.size != 0 {
			b.local += r.offset % spe.Quadword
		}
		return b
	}
	return nil
}

// legal holds a declared region to the rules of DMA. One above 16 KB travels as
// a list, whose last element decides.
func (t *task) legal(r Region, d spe.Direction) bool {
	if r.size == 0 {
		return true
	}
	whole := (r.size - 1) / spe.MaxTransfer * spe.MaxTransfer
	last := spe.Command{Main: r.address() + spe.Address(whole), Local: r.offset % spe.Quadword, Size: r.size - whole, Direction: d}
	err := last.Check()
	if err == nil && whole > 0 {
		last.Main, last.Size = r.address(), spe.MaxTransfer
		err = last.Check()
	}
	if err != nil {
		t.fail(r.describe(err))
	}
	return err == nil
}

func (t *task) divide(b *buffer) {
	if b == nil || t.elements == 0 {
		return
	}
	unit := b.mem.unit
	if b.step = unit; uint64(unit)*uint64(t.elements) == uint64(b.size) {
		return // an element each, as is usual, needs no division
	}
	b.step = b.size / uint32(t.elements)
	if b.step*uint32(t.elements) != b.size || b.step%unit != 0 {
		t.fail(misuse("%d elements cannot share %d of %s evenly", t.elements, b.size/unit, b.mem.about.Name))
	}
}

// For names the object that the task works on, for errors, traces and
// schedules: For("enemy", 2) is "enemy_2". A negative number is left out.
func (h Task) For(name string, number int) Task {
	if h.t.open != h.run {
		h.t.failSpawned(h.run)
		return h
	}
	h.t.named, h.t.object, h.t.number = true, name, int32(number)
	return h
}

// Param adds a value that the body and the post function can read.
func (h Task) Param(value uint32) Task {
	switch t := h.t; {
	case t.open != h.run:
		t.failSpawned(h.run)
	case t.nParams >= MaxParams:
		t.fail(misuse("it has more than %d parameters", MaxParams))
	default:
		t.params[t.nParams] = value
		t.nParams++
	}
	return h
}

// On places the task. Placement orders nothing: tasks on one processor run one
// at a time, but in any order, and their transfers overlap.
func (h Task) On(cpu CPU) Task {
	switch t := h.t; {
	case t.open != h.run:
		t.failSpawned(h.run)
	case cpu < PPE:
		t.fail(misuse("it is placed on an SPE outside 0 to %d", MaxThreads-1))
	default:
		t.cpu = cpu
	}
	return h
}

// Post sets a function for the PPE to run once the task's outputs are in main
// memory. It may create tasks. Tasks that wait for this one start after it.
func (h Task) Post(f func(*Post)) Task {
	if h.t.open != h.run {
		h.t.failSpawned(h.run)
		return h
	}
	h.t.post = f
	h.t.m.posts = true
	return h
}

// WaitFor makes the task start, its fetches included, only after other has
// ended. It does nothing if other has ended already or is the zero Task.
func (h Task) WaitFor(other Task) Task {
	t, m := h.t, h.t.m
	if t.open != h.run || other.run != h.run || m.running || m.checking || other.t.m != m {
		t.waitForOdd(h.run, other)
		return h
	}
	e := m.newEdge(t)
	e.next, other.t.waiters = (*edge)(other.t.waiters), unsafe.Pointer(e)
	t.waiting++
	return h
}

// waitForOdd is WaitFor for every case, other's ending on another thread included.
func (t *task) waitForOdd(run uint64, other Task) {
	m := t.m
	switch {
	case t.open != run:
		t.failSpawned(run)
		return
	case other.t != nil && other.t.m != m:
		t.fail(misuse("it waits for a task of another manager"))
		return
	case other.run != run:
		return
	}
	if m.checking {
		m.journal.Deps = append(m.journal.Deps, journal.Dep{Before: m.serial(other.t), After: m.serial(t)})
	}
	e := m.newEdge(t)
	atomic.AddInt32(&t.waiting, 1)
	for {
		head := atomic.LoadPointer(&other.t.waiters)
		if head == closed {
			atomic.AddInt32(&t.waiting, -1)
			return
		}
		e.next = (*edge)(head)
		if atomic.CompareAndSwapPointer(&other.t.waiters, head, unsafe.Pointer(e)) {
			return
		}
	}
}

// Spawn queues the task. It runs during the next [Manager.Run], or during this
// one if a post function spawns it.
func (h Task) Spawn() Task {
	t, m := h.t, h.t.m
	if t.open != h.run || t.need() > m.room() || m.running {
		t.spawnOdd(h.run)
		return h
	}
	t.open = 0
	if t.waiting == 0 {
		m.ready = append(m.ready, t)
		m.pinned = m.pinned || t.cpu != AnySPE
	}
	return h
}

func (t *task) spawnOdd(run uint64) {
	switch m := t.m; {
	case t.open != run:
		t.failSpawned(run)
	case t.need() > m.room():
		t.fail(fmt.Errorf("%w: its buffers take %d bytes and its scratch space %d, and kept areas leave %d",
			ErrTooLarge, t.size, t.kind.scratch, m.room()))
	default:
		t.open = 0
		m.ready = append(m.ready, t)
		if m.checking && m.post.task != nil {
			m.journal.Deps = append(m.journal.Deps, journal.Dep{Before: m.serial(m.post.task), After: m.serial(t), Created: true})
		}
	}
}

func (t *task) fetched(buffer uint8) bool { return t.fetches&(1<<(buffer%MaxBuffers)) != 0 }

// need is the task's share of a local store.
func (t *task) need() uint32 { return t.size + t.kind.scratch }

func (t *task) fail(err error) { t.m.fail(failure{task: t, err: err}) }

func (t *task) failSpawned(run uint64) {
	if run != t.m.run {
		t.m.fail(failure{err: misuse("a task of an earlier Run was changed or spawned again")})
		return
	}
	t.fail(misuse("it was changed or spawned again after Spawn"))
}

// Create starts to describe a task of the given kind. Only the PPE may call it:
// the program itself, or a post function.
func (m *Manager) Create(kind *Kind) Task {
	if m.created == len(m.tasks) || kind == nil || kind.owner != m || m.running || m.checking {
		return m.createOdd(kind)
	}
	return Task{m.newTask(kind), m.run}
}

func (m *Manager) newTask(kind *Kind) *task {
	t := m.tasks[m.created]
	m.created++
	t.kind, t.open, t.post, t.waiters, t.named = kind, m.run, nil, nil, false
	t.taskCounts, t.elements = taskCounts{}, 1
	return t
}

func (m *Manager) createOdd(kind *Kind) Task {
	if m.running && m.post.task == nil {
		panic(abort{misuse("its body called Create, which only the PPE may do; use a post function")})
	}
	if kind == nil || kind.owner != m {
		m.fail(failure{err: misuse("Create needs a kind that this manager's Define returned")})
		kind = &Kind{Name: "undefined"}
	}
	if m.created == len(m.tasks) {
		fresh := make([]task, max(len(m.tasks)/2, firstRecords))
		for i := range fresh {
			fresh[i].m, fresh[i].index = m, int32(len(m.tasks))
			m.tasks = append(m.tasks, &fresh[i])
		}
	}
	t := m.newTask(kind)
	if m.running {
		t.waiting = 1 // until the post function returns
	}
	if m.checking && m.journal.Sources {
		m.noteSource(t)
	}
	return Task{t, m.run}
}

// CreateArray starts to describe a task array: n calls of the kind's body, in
// order on one processor, that are scheduled as one task and move each region
// by one transfer. It is the cheap way to run many small tasks. Regions
// declared with the Each methods are divided among the calls; all calls share
// the others, and each sees what the earlier ones did to them.
func (m *Manager) CreateArray(kind *Kind, n int) Task {
	h := m.Create(kind)
	if n < 0 || n > math.MaxInt32 {
		h.t.fail(misuse("a task array cannot have %d elements", n))
		return h
	}
	h.t.elements = int32(n)
	return h
}

// firstRecords is how many tasks and edges are allocated at first. Later
// batches grow with the total, and no record ever moves.
const firstRecords = 128

func (m *Manager) newEdge(to *task) *edge {
	if m.edgesUsed == len(m.edges) {
		m.growEdges()
	}
	e := &m.edges[m.edgesUsed]
	m.edgesUsed++
	e.to = to
	return e
}

// growEdges leaves the edges in use where they are. The next Run has the whole
// new batch, which is large enough for both.
func (m *Manager) growEdges() { m.edges = make([]edge, max(2*len(m.edges), firstRecords)) }
