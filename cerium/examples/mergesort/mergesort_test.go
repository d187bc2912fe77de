package mergesort_test

import (
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/cerium/examples/mergesort"
)

func Example() {
	m, err := cerium.New(cerium.Config{Threads: 2})
	if err != nil {
		log.Fatal(err)
	}
	defer m.Close()

	keys := make([]uint32, 100_003)
	for i := range keys {
		keys[i] = uint32(i * 7919 % len(keys))
	}
	err = mergesort.Sort(m, keys)
	fmt.Println(keys[:4], keys[len(keys)-1], err)
	// Output: [0 1 2 3] 100002 <nil>
}

func TestSortAgreesWithTheStandardLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, config := range []cerium.Config{{SPEs: 6, Check: true, Schedule: cerium.Schedule{Seed: 4}}, {Threads: 2}} {
		m, err := cerium.New(config)
		if err != nil {
			t.Fatal(err)
		}
		for _, size := range []int{0, 3, 4, 1 << 14, 1<<14 + 4, 40_001, 70_003} {
			for name, key := range map[string]func(int) uint32{
				"random":   func(int) uint32 { return r.Uint32() },
				"repeated": func(i int) uint32 { return uint32(i % 3) },
				"falling":  func(i int) uint32 { return ^uint32(i) },
			} {
				keys := make([]uint32, size)
				for i := range keys {
					keys[i] = key(i)
				}
				plain, want := slices.Clone(keys), slices.Sorted(slices.Values(keys))
				mergesort.Plain(plain)
				if err := mergesort.Sort(m, keys); err != nil || !slices.Equal(keys, want) || !slices.Equal(plain, want) {
					t.Errorf("%+v: %d %s keys are not sorted; %v", config, size, name, err)
				}
			}
		}
		if hazards := m.Hazards(); len(hazards) > 0 {
			t.Error(hazards)
		}
		m.Close()
	}
}
