package spe_test

import (
	"testing"

	"github.com/dandyscope/dandyscope/spe"
)

func TestAddressesStayLowAndClearOfLiveMappings(t *testing.T) {
	var m spe.Memory
	passing, kept := make([]byte, 1<<20+5), map[spe.Address][]byte{}
	var previous spe.Address
	for i := range 13_000 { // three times round 4 GB
		addr := m.Map(passing)
		if got, ok := m.Bytes(addr, uint32(len(passing))); !ok || &got[0] != &passing[0] || addr == previous || addr >= 1<<32 {
			t.Fatalf("mapping %d is at %v, after %v; readable: %t", i, addr, previous, ok)
		}
		if i%1000 == 0 {
			data := make([]byte, 5000)
			kept[m.Map(data)] = data
		}
		for at, data := range kept {
			if got, ok := m.Bytes(at, uint32(len(data))); !ok || &got[0] != &data[0] || addr <= at && at <= addr+spe.Address(len(passing)) {
				t.Fatalf("mapping %d at %v disturbs the one at %v", i, addr, at)
			}
		}
		m.Unmap(addr)
		previous = addr
	}
}
