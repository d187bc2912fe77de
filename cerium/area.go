package cerium

import (
	"fmt"
	"reflect"

	"github.com/dandyscope/dandyscope/cerium/internal/journal"
	"github.com/dandyscope/dandyscope/spe"
)

// A local store holds, from the bottom: the task manager's own code, kept
// areas, the buffers of up to three tasks, and the stack.
const (
	kernelSize = 8 << 10
	stackSize  = 8 << 10
	storeLimit = spe.LocalStoreSize - stackSize

	// StoreCapacity is the room in a local store for all kept areas and any one
	// task's buffers and scratch space together.
	StoreCapacity = storeLimit - kernelSize
)

func roundUp(size uint32) uint32 { return (size + spe.Quadword - 1) &^ (spe.Quadword - 1) }

type area struct {
	owner       *Manager
	local, size uint32
	cache       bool
}

// Area is a part of local store that keeps its contents from task to task and
// from frame to frame. Every processor has its own, zero at first.
//
// With fewer processors than a program names, several names mean the same one,
// so a program must not rely on two processors' areas being distinct.
type Area[T any] struct {
	area *area
	n    int
}

// Keep reserves n elements in every local store, for state that tasks pinned
// to one processor hand on. Checking records their use. Keep may not be called
// while tasks exist.
func Keep[T any](m *Manager, name string, n int) Area[T] {
	return Area[T]{m.reserve(name, reflect.TypeFor[T](), n, false), n}
}

// Cache is like [Keep], for contents that cannot change a result, such as
// copies of constant data. Tasks may use a cache in any order without that
// counting as a hazard.
func Cache[T any](m *Manager, name string, n int) Area[T] {
	return Area[T]{m.reserve(name, reflect.TypeFor[T](), n, true), n}
}

func (m *Manager) reserve(name string, element reflect.Type, n int, cache bool) *area {
	err := checkPlain(element)
	switch {
	case err != nil:
	case m.created > 0:
		err = misuse("tasks exist")
	case n < 0:
		err = misuse("it has %d elements", n)
	case uint64(n) > uint64(m.room())/uint64(element.Size()):
		err = fmt.Errorf("%w: it needs %d elements of %d bytes, and %d bytes are free", ErrTooLarge, n, element.Size(), m.room())
	}
	if err != nil {
		m.fail(failure{err: fmt.Errorf("reserving area %q: %w", name, err)})
		return &area{}
	}
	a := &area{m, m.areasEnd, uint32(n) * uint32(element.Size()), cache}
	m.areasEnd += roundUp(a.size)
	m.areas = append(m.areas, a)
	m.journal.Areas = append(m.journal.Areas, &journal.Block{Name: name, Element: element, Addr: a.local, Size: a.size})
	a.clear()
	return a
}

// room is the local store left for tasks.
func (m *Manager) room() uint32 { return storeLimit - m.areasEnd }

// Of returns the area of the processor on which the task is running.
func (a Area[T]) Of(c *Context) Local[T] {
	if a.area == nil || a.area.owner != c.m {
		panic(abort{misuse("an area was not reserved in this manager")})
	}
	return view[T](c, a.area.local, a.n)
}

// Clear zeroes the area on every processor. It may not be called during a Run.
func (a Area[T]) Clear() {
	if a.area != nil && a.area.owner != nil {
		a.area.clear()
	}
}

func (a *area) clear() {
	if a.owner.running {
		a.owner.fail(failure{err: misuse("an area was cleared during a Run")})
		return
	}
	for _, c := range a.owner.contexts {
		clear(c.store.Bytes[a.local:][:a.size])
	}
}
