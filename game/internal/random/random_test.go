package random

import (
	"slices"
	"testing"
)

func TestSequencesAreTheCLibrarys(t *testing.T) {
	// The first three and the thousandth result of random() after srandom(seed), from glibc.
	for seed, want := range map[uint32][]int32{
		0:          {1804289383, 846930886, 1681692777, 1143565421},
		1:          {1804289383, 846930886, 1681692777, 1143565421},
		42:         {71876166, 708592740, 1483128881, 896784309},
		2147483647: {1065668062, 2142264300, 1066566375, 1698607095},
		2147483648: {1336741213, 1210407648, 1447044896, 193932953},
		4294967295: {254925627, 1205188300, 366127624, 1892540048},
	} {
		s := New(seed)
		var all []int32
		for range 1000 {
			all = append(all, s.Next())
		}
		if got := append(all[:3:3], all[999]); !slices.Equal(got, want) {
			t.Errorf("seed %d gives %d, want %d", seed, got, want)
		}
		if s.Drawn != 1000 {
			t.Errorf("seed %d counts %d draws, want 1000", seed, s.Drawn)
		}
	}
}
