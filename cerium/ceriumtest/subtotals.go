package ceriumtest

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/dandyscope/dandyscope/cerium/internal/journal"
	"github.com/dandyscope/dandyscope/inspector/trace"
	"github.com/dandyscope/dandyscope/spe"
)

// A writer is how a byte was last changed, if that is as subtotals are: by a
// post function, in place, or by a task that hands in what it has kept.
type writer struct {
	lane uint8 // from 1 for the PPE; 0 for any other writer
	kept bool
}

func (r *run) writers(j *journal.Journal, work *trace.Work) map[string][]writer {
	keeps, fetched := make([]bool, len(work.Tasks)), make([][]trace.Range, len(work.Tasks))
	for _, a := range work.Accesses {
		if keeps[a.Task] = keeps[a.Task] || a.Space != trace.MainMemory; a.Op == trace.Fetch {
			fetched[a.Task] = append(fetched[a.Task], a.Range)
		}
	}
	writers := map[string][]writer{}
	for _, b := range j.Blocks {
		if b.Size > smallArray {
			continue
		}
		var bytes []writer
		if len(r.steps) > 0 {
			bytes = r.steps[len(r.steps)-1].writers[b.Name]
		}
		own := false
		for _, a := range work.Accesses {
			shared, ok := a.Intersect(trace.Range{Addr: b.Addr, Size: b.Size})
			if !ok || a.Op != trace.Change && a.Op != trace.PostChange {
				continue
			}
			if !own {
				bytes, own = append(slices.Clone(bytes), make([]writer, max(int(b.Size)-len(bytes), 0))...), true
			}
			w := writer{kept: keeps[a.Task] && a.Op == trace.Change}
			if w.kept || a.Op == trace.PostChange || slices.ContainsFunc(fetched[a.Task], func(r trace.Range) bool { return shared.Addr-r.Addr < r.Size }) {
				w.lane = uint8(work.Tasks[a.Task].Lane) + 1
			}
			for i := range shared.Size {
				bytes[shared.Addr-b.Addr+i] = w
			}
		}
		writers[b.Name] = bytes
	}
	return writers
}

// A share is a number that differs between two runs, and may be one processor's subtotal.
type share struct {
	leaf
	lane int  // that changed it in both runs, or 0
	kept bool // it was handed in from a kept area
}

func sharesOf(leaves []leaf, arrays [2]*array, writers [2][]writer) []share {
	shares := make([]share, len(leaves))
	for i, l := range leaves {
		var by []writer
		for side, a := range arrays {
			if !a.value(l).IsZero() && len(writers[side]) >= l.end() { // anyone may have cleared it
				by = append(by, slices.MaxFunc(writers[side][l.offset:l.end()], func(a, b writer) int { return int(a.lane) - int(b.lane) }))
			}
		}
		if len(by) == 0 || l.typ.Kind() == reflect.Bool || l.typ.Kind() > reflect.Float64 {
			return nil
		}
		if shares[i] = (share{leaf: l, kept: by[0].kept && by[len(by)-1].kept}); by[0].lane == by[len(by)-1].lane {
			shares[i].lane = int(by[0].lane)
		}
	}
	return shares
}

// slotOf returns the size of a slot, if the shares lie in an array of one for each lane, or else 0.
func slotOf(shares []share, a *array, spes int) int {
	for slots := max(spes, 2); slots <= spe.MaxSPEs+1 && len(shares) > 0; slots++ {
		slot := len(a.data) / slots
		if slot*slots != len(a.data) || slot%int(a.element.Size()) != 0 {
			continue
		}
		// An array may leave out the PPE.
		skipped := shares[0].lane - shares[0].offset/slot
		if (skipped == 1 || skipped == 2) && !slices.ContainsFunc(shares, func(s share) bool { return s.lane-s.offset/slot != skipped }) ||
			slots == spes && !slices.ContainsFunc(shares, func(s share) bool { return !s.kept }) {
			return slot
		}
	}
	return 0
}

// total adds up a leaf's place in all slots, in its own type.
func (a *array) total(l leaf, slot int) string {
	sum := reflect.New(l.typ).Elem()
	for l.offset %= slot; l.end() <= len(a.data); l.offset += slot {
		switch v := a.value(l); {
		case v.CanInt():
			sum.SetInt(sum.Int() + v.Int())
		case v.CanUint():
			sum.SetUint(sum.Uint() + v.Uint())
		default:
			sum.SetFloat(sum.Float() + v.Float())
		}
	}
	return fmt.Sprint(sum)
}

// balance reports whether the shares are whole numbers, in a slot of any size for
// each lane, whose sums over the lanes are equal in both runs.
func balance(shares []share, a, b *array) bool {
	gains := make([]uint64, len(shares))
	for i, s := range shares {
		switch x, y := a.value(s.leaf), b.value(s.leaf); {
		case s.lane != 0 && x.CanInt():
			gains[i] = uint64(y.Int() - x.Int())
		case s.lane != 0 && x.CanUint():
			gains[i] = y.Uint() - x.Uint()
		default:
			return false
		}
		gains[i] <<= 64 - s.typ.Bits() // so that sums wrap as the type does
	}
	// The first share is made up for in the same place of another lane's slot, which gives the slots' size.
	return slices.ContainsFunc(shares, func(other share) bool {
		lanes, span := other.lane-shares[0].lane, other.offset-shares[0].offset
		if lanes == 0 || span%lanes != 0 {
			return false
		}
		sums := map[int]uint64{}
		for i, s := range shares {
			place := s.offset - s.lane*span/lanes
			if sums[place] += gains[i]; sums[place] == 0 {
				delete(sums, place)
			}
		}
		return len(sums) == 0
	})
}
