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
	end      Address
}

type mapping struct {
	base Address
	data []byte
}

// Map makes data reachable by DMA, without copying it, and returns its
// page-aligned address. Addresses are never reused.
func (m *Memory) Map(data []byte) Address {
	base := m.end + pageSize
	m.end = (base + Address(len(data)) + pageSize - 1) &^ (pageSize - 1)
	m.mappings = append(m.mappings, mapping{base, data})
	return base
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
