package cerium

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/dandyscope/dandyscope/cerium/internal/journal"
	"github.com/dandyscope/dandyscope/spe"
)

// maxShared keeps every offset within an array in 31 bits.
const maxShared = 1<<31 - 1

// block is a piece of main memory.
type block struct {
	owner   *Manager // nil once released
	element any      // a nil *T, or nil in the twin that Region.Bytes uses
	data    []byte
	addr    spe.Address
	unit    uint32 // the size of an element
	untyped *block
	about   *journal.Block
}

// Array is a Go slice that tasks can reach as main memory.
//
// Between Runs the program uses the slice as it likes. During one, only post
// functions may, and they should go through Load, Store and Edit, which
// checking can see.
type Array[T any] struct {
	mem  *block
	data []T
}

// Share makes data main memory, without copying it. T must hold no pointers,
// strings, slices or the like, since DMA moves bare bytes. For single elements
// to be regions, its size must be 1, 2, 4, 8 or a multiple of 16 bytes. The
// name appears in errors and traces. Share may not be called during a Run.
func Share[T any](m *Manager, name string, data []T) Array[T] {
	element := reflect.TypeFor[T]()
	mem := &block{element: (*T)(nil)}
	mem.untyped = mem
	size := uint64(len(data)) * uint64(element.Size())
	err := checkPlain(element)
	switch {
	case err != nil:
	case m.running:
		err = misuse("Share was called during a Run")
	case size > maxShared:
		err = misuse("it has %d bytes, and an array must be under 2 GB", size)
	}
	if err != nil {
		m.fail(failure{err: fmt.Errorf("sharing %q: %w", name, err)})
		return Array[T]{mem, data}
	}

	mem.owner, mem.unit = m, uint32(element.Size())
	mem.data = unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), size)
	mem.addr = m.machine.Memory.Map(mem.data)
	mem.about = &journal.Block{Name: name, Element: element, Addr: uint32(mem.addr), Size: uint32(size), Data: mem.data}
	twin := *mem
	twin.element, twin.unit, twin.untyped, mem.untyped = nil, 1, &twin, &twin
	m.journal.Blocks = append(m.journal.Blocks, mem.about)
	return Array[T]{mem, data}
}

// checkPlain refuses types whose values cannot be copied as bytes.
func checkPlain(t reflect.Type) error {
	if t.Size() == 0 {
		return misuse("type %v has no size", t)
	}
	if !plain(t) {
		return misuse("type %v holds pointers, which DMA cannot move", t)
	}
	return nil
}

func plain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return plain(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if !plain(t.Field(i).Type) {
				return false
			}
		}
		return true
	default:
		return t.Kind() >= reflect.Bool && t.Kind() <= reflect.Complex128
	}
}

// Release takes the array out of main memory, so that its slice can be
// collected. It may not be called while tasks exist.
func (a Array[T]) Release() {
	if a.mem == nil || a.mem.owner == nil {
		return
	}
	m := a.mem.owner
	if m.created > 0 {
		m.fail(failure{err: misuse("%q was released while tasks existed", a.mem.about.Name)})
		return
	}
	m.journal.Settle()
	m.machine.Memory.Unmap(a.mem.addr)
	m.journal.Blocks = slices.DeleteFunc(m.journal.Blocks, func(b *journal.Block) bool { return b == a.mem.about })
	a.mem.owner, a.mem.untyped.owner = nil, nil
	a.mem.data, a.mem.untyped.data, a.mem.about.Data = nil, nil, nil
}

// Len returns the number of elements.
func (a Array[T]) Len() int { return len(a.data) }

// At returns the region of element i.
func (a Array[T]) At(i int) Region {
	_ = &a.data[i]
	size := uint32(unsafe.Sizeof(a.data[0]))
	return Region{a.mem, uint32(i) * size, size}
}

// Slice returns the region of elements i to j-1.
func (a Array[T]) Slice(i, j int) Region {
	_ = a.data[i:j:len(a.data)]
	size := uint32(unsafe.Sizeof(a.data[0]))
	return Region{a.mem, uint32(i) * size, uint32(j-i) * size}
}

// All returns the region of the whole array.
func (a Array[T]) All() Region { return a.Slice(0, len(a.data)) }

// Load returns element i, on the PPE.
func (a Array[T]) Load(i int) T {
	a.At(i).touchOnPPE(reads)
	return a.data[i]
}

// Store sets element i, on the PPE.
func (a Array[T]) Store(i int, v T) {
	a.At(i).touchOnPPE(writes)
	a.data[i] = v
}

// Edit returns element i to be read and changed, on the PPE.
func (a Array[T]) Edit(i int) *T {
	a.At(i).touchOnPPE(reads | writes)
	return &a.data[i]
}

// Region is a run of bytes in main memory: something to fetch or write back.
type Region struct {
	mem          *block
	offset, size uint32
}

// Size returns the region's length in bytes.
func (r Region) Size() int { return int(r.size) }

func (r Region) address() spe.Address { return r.mem.addr + spe.Address(r.offset) }

// Bytes returns size bytes of the region from offset on, such as one field of
// an element. A task may view them as any type. Like slicing, it panics if they
// do not lie within the region.
func (r Region) Bytes(offset, size int) Region {
	if offset < 0 || size < 0 || size > int(r.size)-offset {
		panic(fmt.Sprintf("cerium: %d bytes at offset %d are outside a region of %d", size, offset, r.size))
	}
	return Region{r.mem.untyped, r.offset + uint32(offset), uint32(size)}
}

func (r Region) bytes() []byte { return r.mem.data[r.offset : r.offset+r.size] }

func (r Region) host() unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(r.mem.data)), r.offset)
}

func (r Region) span() journal.Range { return journal.Range{Addr: uint32(r.address()), Size: r.size} }

func (r Region) sharedWith(m *Manager) bool { return r.mem != nil && r.mem.owner == m }

var errNotShared = misuse("a region is not in this manager's memory, or has been released")

// describe adds the array's name to a DMA error.
func (r Region) describe(err error) error {
	return fmt.Errorf("%s at byte %d: %w", r.mem.about.Name, r.offset, err)
}

func (r Region) touchOnPPE(how access) {
	if m := r.mem.owner; m != nil && m.checking && m.post.task != nil {
		m.postCheck.touch(m, r, how)
	}
}
