package cerium

import (
	"reflect"
	"unsafe"
)

// Local is a typed view of local store.
//
// Its accessors say what the body is about to do, which is what checking
// records: the narrower the accessor, the more exact a diagnosis. A pointer or
// slice taken before a transfer must be taken again after [Context.Wait].
type Local[T any] struct {
	c    *Context
	data []T
}

func view[T any](c *Context, local uint32, n int) Local[T] {
	header := sliceHeader{c.at(local), n, n}
	return Local[T]{c, *(*[]T)(unsafe.Pointer(&header))}
}

// sliceHeader spares view the checks of unsafe.Slice, which are a call in
// WebAssembly. Every view lies within a part of local store that was checked.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// Buffer returns the task's buffer i, or this call's share of it if it was
// declared with an Each method. T must be the element type of its array, unless
// the region came from [Region.Bytes].
func Buffer[T any](c *Context, i int) Local[T] {
	t := c.task
	if uint(i) >= uint(t.nBuffers) {
		c.noBuffer(i)
	}
	b := &t.buffers[uint(i)%MaxBuffers]
	if _, same := b.mem.element.(*T); !same {
		c.retype(i, (*T)(nil))
	}
	size := b.size
	if b.step != 0 {
		size = b.step
	}
	return view[T](c, c.base+b.local+c.index*b.step, int(size/uint32(unsafe.Sizeof(*(*T)(nil)))))
}

func (c *Context) noBuffer(i int) {
	panic(abort{misuse("it uses buffer %d, and has declared %d", i, c.task.nBuffers)})
}

// retype aborts the task unless buffer i can be viewed as the type pointed to.
func (c *Context) retype(i int, pointer any) {
	b, want := &c.task.buffers[i], reflect.TypeOf(pointer).Elem()
	if b.mem.element != nil {
		panic(abort{misuse("its buffer %d is from %s, which holds %v and not %v", i, b.mem.about.Name, b.mem.about.Element, want)})
	}
	c.requirePlain(pointer)
	if (b.local|b.step)%uint32(want.Align()) != 0 {
		panic(abort{misuse("its buffer %d is not aligned for %v", i, want)})
	}
}

// Scratch returns n elements of the space that Kind.Scratch set aside, aligned
// for DMA. They are not cleared: they hold whatever the local store held.
func Scratch[T any](c *Context, n int) Local[T] {
	c.requirePlain((*T)(nil))
	return view[T](c, c.takeScratch(n, unsafe.Sizeof(*(*T)(nil))), n)
}

// access is what an accessor is about to do.
type access uint8

const (
	reads access = 1 << iota
	writes
)

// Len returns the number of elements.
func (l Local[T]) Len() int { return len(l.data) }

// Slice returns the view of elements i to j-1.
func (l Local[T]) Slice(i, j int) Local[T] { return Local[T]{l.c, l.data[i:j:len(l.data)]} }

// Load returns element i.
func (l Local[T]) Load(i int) T { return *l.At(i) }

// At returns element i, to be read only.
func (l Local[T]) At(i int) *T {
	p := &l.data[i]
	if l.c.watch {
		l.c.touch(unsafe.Pointer(p), unsafe.Sizeof(*p), reads)
	}
	return p
}

// Edit returns element i, to be read and changed.
func (l Local[T]) Edit(i int) *T {
	p := &l.data[i]
	if l.c.watch {
		l.c.touch(unsafe.Pointer(p), unsafe.Sizeof(*p), reads|writes)
	}
	return p
}

// Store sets element i.
func (l Local[T]) Store(i int, v T) {
	p := &l.data[i]
	if l.c.watch {
		l.c.touch(unsafe.Pointer(p), unsafe.Sizeof(*p), writes)
	}
	*p = v
}

// Read returns all elements, to be read only.
func (l Local[T]) Read() []T { return l.all(reads) }

// Write returns all elements, to be set without regard to what they held.
func (l Local[T]) Write() []T { return l.all(writes) }

// Modify returns all elements, to be read and changed.
func (l Local[T]) Modify() []T { return l.all(reads | writes) }

func (l Local[T]) all(how access) []T {
	if l.c.watch && len(l.data) > 0 {
		l.c.touch(unsafe.Pointer(&l.data[0]), uintptr(len(l.data))*unsafe.Sizeof(l.data[0]), how)
	}
	return l.data[:len(l.data):len(l.data)]
}

// place returns the view's local address and size in bytes.
func (l Local[T]) place() (local, size uint32) {
	return l.c.localAddress(unsafe.Pointer(unsafe.SliceData(l.data))), uint32(len(l.data)) * uint32(unsafe.Sizeof(l.data[0]))
}

func (c *Context) localAddress(p unsafe.Pointer) uint32 {
	return uint32(uintptr(p) - uintptr(unsafe.Pointer(&c.store.Bytes)))
}

// touch lets transfers land that have had the time, and tells the checker.
func (c *Context) touch(p unsafe.Pointer, size uintptr, how access) {
	if c.issued && c.spe != nil {
		c.spe.Settle()
	}
	if c.check != nil {
		c.check.touch(c.localAddress(p), uint32(size), how)
	}
}
