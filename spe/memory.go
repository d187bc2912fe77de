package spe

import (
	"fmt"
	"slices"
)

// Address is an effective address: a place in main memory as DMA names it.
type Address uint64

// String formats the address in hexadecimal.
func (a Address) String() string { return fmt.Sprintf("%#x", uint64(a)) }

// pageSize is the granule of mapping. An unmapped page lies before every
// mapping, so that address zero and overruns fault rather than hit a neighbour.
const pageSize = 4096

// Memory is main memory: an address space into which Go memory is mapped.
// Addresses depend only on the order and sizes of mappings, never on where the
// host put the bytes. The zero value is an empty address space.
type Memory struct {
	mappings []mapping // sorted by address
	end      Address   // of the latest mapping
}

type mapping struct {
	base Address
	data []byte
}

// lowMemory is where addresses stay if they can, since traces keep 32 bits of them.
const lowMemory Address = 1 << 32

// Map makes data reachable by DMA, without copying it, and returns its
// page-aligned address. Addresses rise from one mapping to the next, and go
// back to unmapped ones only rather than pass 4 GB.
func (m *Memory) Map(data []byte) Address {
	size := Address(len(data))
	i, base := m.gap(m.end, size)
	if base+size > lowMemory {
		i, base = m.gap(0, size)
	}
	m.mappings = slices.Insert(m.mappings, i, mapping{base, data})
	m.end = m.mappings[i].end()
	return base
}

// gap finds the first room for size bytes after from, and its place among the mappings.
func (m *Memory) gap(from, size Address) (int, Address) {
	for i, next := range m.mappings {
		if from+pageSize+size+pageSize <= next.base {
			return i, from + pageSize
		}
		from = max(from, next.end())
	}
	return len(m.mappings), from + pageSize
}

func (x mapping) end() Address {
	return (x.base + Address(len(x.data)) + pageSize - 1) &^ (pageSize - 1)
}

// Unmap removes the mapping that starts at base, if there is one.
func (m *Memory) Unmap(base Address) {
	m.mappings = slices.DeleteFunc(m.mappings, func(x mapping) bool { return x.base == base })
}

// Bytes returns the size bytes at addr, or false unless one mapping holds them all.
func (m *Memory) Bytes(addr Address, size uint32) ([]byte, bool) {
	low, high := 0, len(m.mappings)
	for low < high {
		if mid := (low + high) / 2; m.mappings[mid].base <= addr {
			low = mid + 1
		} else {
			high = mid
		}
	}
	if low == 0 {
		return nil, false
	}
	found := &m.mappings[low-1]
	return within(found.data, uint64(addr-found.base), size)
}

func within(data []byte, offset uint64, size uint32) ([]byte, bool) {
	if offset > uint64(len(data)) || uint64(size) > uint64(len(data))-offset {
		return nil, false
	}
	return data[offset : offset+uint64(size)], true
}
