package cerium

import (
	"fmt"
	"math"
	"reflect"
	"unsafe"

	"github.com/dandyscope/dandyscope/cerium/internal/journal"
	"github.com/dandyscope/dandyscope/spe"
)

// maxCycles bounds one charge or delay, at about 20 s, so that no clock overflows.
const maxCycles spe.Cycles = 1 << 36

// Context is what a body sees of the processor that runs it. It and all that
// it hands out are valid until the body returns.
type Context struct {
	task    *task
	store   *spe.LocalStore
	base    uint32 // where the task's buffers start
	index   uint32 // within a task array
	scratch uint32 // bytes handed out in this call
	watch   bool   // accessors must call touch
	special bool   // checking or a cure must see each task
	issued  bool   // the body has issued transfers of its own
	lane    uint8
	order   spe.Order // of its next transfer
	counts

	m     *Manager
	clock *spe.Cycles
	spe   *spe.SPE // nil where transfers take no time: on the PPE and on threads
	log   *journal.Log
	check *checker // nil unless checking

	spare      *checker
	asFetched  *spe.LocalStore // for the WriteAll cure
	list       []spe.ListElement
	plainTypes []any // nil pointers to the types that have passed checkPlain
}

type counts struct {
	tasks, calls      int
	bytesIn, bytesOut int64
	stalled           spe.Cycles
}

func (c *Context) beginRun() {
	m := c.m
	special := m.checking || m.plan.cured[ZeroStore] || m.plan.cured[WriteAll]
	if !special && !c.special && !c.watch {
		return // without a store, which would take the line from another core
	}
	c.special, c.watch, c.check = special, m.checking, nil
	if m.checking {
		if c.spare == nil {
			c.spare = checkers.Get().(*checker)
			c.spare.c = c
		}
		c.check = c.spare
	}
}

// Param returns parameter i, counted in the order of [Task.Param].
func (c *Context) Param(i int) uint32 { return c.task.param(i) }

// Index returns which call of a task array this is, from 0.
func (c *Context) Index() int { return int(c.index) }

// Len returns the number of calls in the task array, or 1 for a single task.
func (c *Context) Len() int { return int(c.task.elements) }

// Lane returns where the task is running, as an index into [Manager.Lanes].
func (c *Context) Lane() int { return int(c.lane) }

// Spend advances the modelled clock by work that Kind.Cycles does not cover,
// such as a loop's. Transfers go on meanwhile. Threads ignore it.
func (c *Context) Spend(cycles spe.Cycles) { *c.clock += min(max(cycles, 0), maxCycles) }

// at returns the host address of a local one.
func (c *Context) at(local uint32) unsafe.Pointer { return unsafe.Add(unsafe.Pointer(c.store), local) }

// smallMove is the size up to which a loop beats the call to copy.
const smallMove = 128

// move copies between main memory and local store. Both ranges were checked
// when the task was spawned.
func move(to, from unsafe.Pointer, size uint32) {
	if size > smallMove || size%spe.Quadword != 0 {
		copy((*[spe.LocalStoreSize]byte)(to)[:size:size], (*[spe.LocalStoreSize]byte)(from)[:size:size])
		return
	}
	for size != 0 {
		size -= spe.Quadword
		*(*[2]uint64)(unsafe.Add(to, size)) = *(*[2]uint64)(unsafe.Add(from, size))
	}
}

// fetch copies t's inputs to base in the local store.
func (c *Context) fetch(t *task, base uint32) {
	for i := range t.nBuffers {
		if b := &t.buffers[i%MaxBuffers]; t.fetched(i) && b.size != 0 {
			move(c.at(base+b.local), b.host(), b.size)
			c.bytesIn += int64(b.size)
		}
	}
}

// writeBack copies t's outputs from base in the local store.
func (c *Context) writeBack(t *task, base uint32) {
	for i := range t.nBuffers {
		if b := &t.buffers[i%MaxBuffers]; b.backSize != 0 {
			move(unsafe.Add(b.host(), b.backSkip), c.at(base+b.local+b.backSkip), b.backSize)
			c.bytesOut += int64(b.backSize)
		}
	}
}

// execute runs t's body on the buffers at base.
func (c *Context) execute(t *task, base uint32) {
	c.task, c.base, t.lane = t, base, c.lane
	if c.special {
		c.cureBefore(t)
		if c.check != nil {
			c.check.begin(t)
		}
	}
	body, cycles := t.kind.Run, t.kind.Cycles
	for i := range uint32(t.elements) {
		c.index, c.scratch = i, 0
		body(c)
		*c.clock += cycles
	}
	if c.issued {
		c.drain()
	}
	if c.special {
		c.cureAfter(t)
		if c.check != nil {
			c.check.end(t)
		}
	}
	c.tasks++
	c.calls += int(t.elements)
}

// record notes a span of t on this lane. Only a checking context may call it.
func (c *Context) record(kind journal.SpanKind, t *task, start, end int64, bytes uint32) {
	s := add(&c.log.Spans)
	s.Start, s.End, s.Task, s.Bytes, s.Lane, s.Kind = start, end, c.m.serial(t), bytes, uint16(c.lane), kind
}

// add appends a zero element to be filled in. A literal would be built on the
// stack by narrow stores and copied by wide loads, which stalls the processor.
func add[T any](list *[]T) *T {
	var zero T
	*list = append(*list, zero)
	return &(*list)[len(*list)-1]
}

// requirePlain aborts the task unless the type that pointer points to is plain.
func (c *Context) requirePlain(pointer any) {
	for _, known := range c.plainTypes {
		if known == pointer {
			return
		}
	}
	if err := checkPlain(reflect.TypeOf(pointer).Elem()); err != nil {
		panic(abort{err})
	}
	c.plainTypes = append(c.plainTypes, pointer)
}

func (c *Context) takeScratch(n int, size uintptr) uint32 {
	t := c.task
	free := t.kind.scratch - c.scratch
	if n < 0 || n > int(free) || uint64(n)*uint64(size) > uint64(free) {
		panic(abort{fmt.Errorf("%w: it asks for %d elements of %d bytes of scratch space, and %d of its kind's %d bytes are left",
			ErrTooLarge, n, size, free, t.kind.scratch)})
	}
	local := c.base + t.size + c.scratch
	c.scratch += roundUp(uint32(n) * uint32(size))
	return local
}

// Add returns a+b as the task's processor computes it: by [spe.Add] on an SPE
// or a thread, and by IEEE 754 on the PPE or under the [Exact] cure.
func (c *Context) Add(a, b float32) float32 { return c.choose(a+b, spe.Add(a, b)) }

// Sub returns a-b, computed as for Add.
func (c *Context) Sub(a, b float32) float32 { return c.choose(a-b, spe.Sub(a, b)) }

// Mul returns a*b, computed as for Add.
func (c *Context) Mul(a, b float32) float32 { return c.choose(a*b, spe.Mul(a, b)) }

// MulAdd returns a*b+addend, computed as for Add. An SPE rounds once, and the
// PPE after each operation.
func (c *Context) MulAdd(a, b, addend float32) float32 {
	return c.choose(float32(a*b)+addend, spe.MulAdd(a, b, addend))
}

func (c *Context) choose(ieee, spu float32) float32 {
	if c.cured(Exact) || c.task.cpu == PPE || c.spe == nil && c.m.journal.Modelled {
		return ieee
	}
	if math.Float32bits(ieee) != math.Float32bits(spu) {
		c.task.rounded = true
	}
	return spu
}
