package ceriumtest

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/dandyscope/dandyscope/spe"
)

// A share is how much a number that one processor keeps differs between two runs.
type share struct {
	leaf
	lane int
	gain uint64 // in the top bits, so that sums wrap as the number's type does
}

func (a *array) whole(l leaf) (n uint64, ok bool) {
	switch v := a.value(l); {
	case v.CanInt():
		return uint64(v.Int()), true
	case v.CanUint():
		return v.Uint(), true
	default:
		return 0, false
	}
}

// sharesOf returns nil unless each leaf is a whole number that one lane changed in both runs.
func sharesOf(leaves []leaf, arrays [2]*array, writers [2][]uint8) []share {
	shares := make([]share, len(leaves))
	for i, l := range leaves {
		s := share{leaf: l}
		for side, a := range arrays {
			n, ok := a.whole(l)
			if !ok {
				return nil
			}
			if s.gain = n<<(64-8*l.typ.Size()) - s.gain; n == 0 || len(writers[side]) < l.end() {
				continue // anyone may have cleared it
			}
			lane := int(slices.Max(writers[side][l.offset:l.end()]))
			if lane != 0 && s.lane != 0 && lane != s.lane {
				return nil
			}
			s.lane = max(s.lane, lane)
		}
		if shares[i] = s; s.lane == 0 {
			return nil
		}
	}
	return shares
}

// balance reports whether the shares are subtotals, in a slot for each lane, whose sums are equal in both runs.
func balance(shares []share) bool {
	// The first share is made up for in the same place of another lane's slot, which gives the slots' size.
	return slices.ContainsFunc(shares, func(other share) bool {
		lanes, span := other.lane-shares[0].lane, other.offset-shares[0].offset
		return lanes != 0 && span%lanes == 0 && unbalanced(shares, span/lanes) < 0
	})
}

// unbalanced returns a share whose place sums to another total over the slots, or -1.
func unbalanced(shares []share, slot int) int {
	sums := map[int]uint64{}
	for _, s := range shares {
		sums[s.offset-s.lane*slot] += s.gain
	}
	return slices.IndexFunc(shares, func(s share) bool { return sums[s.offset-s.lane*slot] != 0 })
}

// slotOf returns the size of a slot, if the shares lie as in an array of one for each lane, or else 0.
func slotOf(shares []share, a *array, spes int) int {
	for slots := max(spes, 2); slots <= spe.MaxSPEs+1 && len(shares) > 0; slots++ {
		slot := len(a.data) / slots
		if slot*slots != len(a.data) || slot%int(a.element.Size()) != 0 {
			continue
		}
		// Lanes count from 1 here, and the first is the PPE, which an array may leave out.
		skipped := shares[0].lane - shares[0].offset/slot
		if (skipped == 1 || skipped == 2) && !slices.ContainsFunc(shares, func(s share) bool { return s.lane-s.offset/slot != skipped }) {
			return slot
		}
	}
	return 0
}

// total sums a leaf's place over all slots.
func (a *array) total(l leaf, slot int) string {
	var sum uint64
	for l.offset %= slot; l.end() <= len(a.data); l.offset += slot {
		n, _ := a.whole(l)
		sum += n
	}
	return fmt.Sprint(reflect.ValueOf(sum).Convert(l.typ))
}
