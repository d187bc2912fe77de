// Package mergesort sorts with Cerium tasks, none of which sees more than its
// local store holds. Tasks first sort blocks; then each pass merges pairs of
// runs, cut into pieces that can be merged independently.
package mergesort

import (
	"math/bits"
	"slices"
	"sort"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/spe"
)

const (
	// blockKeys and pieceKeys let three tasks share a local store: 64 KB sorted
	// in place, or 32 KB in and 32 KB out.
	blockKeys = 16 << 10
	pieceKeys = 8 << 10
	// quad is the number of keys in the 16 bytes to which DMA is aligned.
	quad = spe.Quadword / 4

	// Estimates of an SPE's speed.
	sortCyclesPerKey  = 200
	mergeCyclesPerKey = 14
)

// piece is one task of a pass: two sorted ranges, and where their merge goes.
type piece struct{ aFrom, aTo, bFrom, bTo, out int }

func (p piece) outEnd() int { return p.out + p.aTo - p.aFrom + p.bTo - p.bFrom }

// cut calls visit for the pieces of the pass that merges runs of the given length.
func cut(keys []uint32, run int, visit func(piece)) {
	for start := 0; start < len(keys); start += 2 * run {
		middle, end := min(start+run, len(keys)), min(start+2*run, len(keys))
		for a, b, out := start, middle, start; out < end; {
			// Of the next n keys, take from a all that are not above their rival in b.
			n := min(pieceKeys, end-out)
			least := max(0, n-(end-b))
			fromA := least + sort.Search(min(n, middle-a)-least, func(i int) bool {
				return keys[a+least+i] > keys[b+n-1-least-i]
			})
			visit(piece{a, a + fromA, b, b + n - fromA, out})
			a, b, out = a+fromA, b+n-fromA, out+n
		}
	}
}

func merge(out, a, b []uint32) {
	i, j := 0, 0
	for i < len(a) && j < len(b) {
		x, y, step := a[i], b[j], 0
		if y < x {
			step = 1
		}
		out[i+j] = min(x, y)
		i, j = i+1-step, j+step
	}
	copy(out[i+j:], a[i:])
	copy(out[len(a)+j:], b[j:])
}

// passes returns how many merging passes n keys need.
func passes(n int) int { return bits.Len(uint(max(n-1, 0) / blockKeys)) }

// Plain sorts by the same steps as Sort, in plain loops.
func Plain(keys []uint32) {
	from, to := keys, make([]uint32, len(keys))
	for block := range slices.Chunk(keys, blockKeys) {
		slices.Sort(block)
	}
	for pass := range passes(len(keys)) {
		cut(from, blockKeys<<pass, func(p piece) {
			merge(to[p.out:p.outEnd()], from[p.aFrom:p.aTo], from[p.bFrom:p.bTo])
		})
		from, to = to, from
	}
	if passes(len(keys))%2 == 1 {
		copy(keys, from)
	}
}

func sortBlock(c *cerium.Context) {
	block := cerium.Buffer[uint32](c, 0).Modify()
	slices.Sort(block)
	c.Spend(sortCyclesPerKey * spe.Cycles(len(block)))
}

// mergePiece finds its ranges by parameters, since its inputs are widened to
// aligned ones.
func mergePiece(c *cerium.Context) {
	a := cerium.Buffer[uint32](c, 0).Read()[c.Param(0):][:c.Param(1)]
	b := cerium.Buffer[uint32](c, 1).Read()[c.Param(2):][:c.Param(3)]
	merge(cerium.Buffer[uint32](c, 2).Write(), a, b)
	c.Spend(mergeCyclesPerKey * spe.Cycles(len(a)+len(b)))
}

// Sort sorts up to 2 GB of keys in rising order. After an error their values
// are undefined.
func Sort(m *cerium.Manager, keys []uint32) error {
	aligned := len(keys) / quad * quad
	if err := sortAligned(m, keys[:aligned]); err != nil {
		return err
	}
	for n := aligned; n < len(keys); n++ {
		key := keys[n]
		at, _ := slices.BinarySearch(keys[:n], key)
		copy(keys[at+1:n+1], keys[at:n])
		keys[at] = key
	}
	return nil
}

func sortAligned(m *cerium.Manager, keys []uint32) error {
	data := [2][]uint32{keys, make([]uint32, len(keys))}
	arrays := [2]cerium.Array[uint32]{cerium.Share(m, "keys", data[0]), cerium.Share(m, "spare", data[1])}
	defer arrays[0].Release()
	defer arrays[1].Release()
	sorter := m.Define(cerium.Kind{Name: "Sort", Run: sortBlock})
	merger := m.Define(cerium.Kind{Name: "Merge", Run: mergePiece})
	copier := m.Define(cerium.Kind{Name: "Copy", Run: func(c *cerium.Context) {
		cerium.Buffer[uint32](c, 0).Put(arrays[0].Slice(int(c.Param(0)), int(c.Param(1))), 0)
	}})

	for i := 0; i < len(keys); i += blockKeys {
		m.Create(sorter).For("block", i/blockKeys).InOut(arrays[0].Slice(i, min(i+blockKeys, len(keys)))).Spawn()
	}
	// Where to cut depends on the last pass's results, so each pass is a Run.
	for pass := range passes(len(keys)) {
		if err := m.Run(); err != nil {
			return err
		}
		from, to := arrays[pass%2], arrays[1-pass%2]
		cut(data[pass%2], blockKeys<<pass, func(p piece) {
			t := m.Create(merger).For("piece", p.out/pieceKeys)
			for _, r := range [...][2]int{{p.aFrom, p.aTo}, {p.bFrom, p.bTo}} {
				t.In(from.Slice(r[0]/quad*quad, (r[1]+quad-1)/quad*quad)).Param(uint32(r[0] % quad)).Param(uint32(r[1] - r[0]))
			}
			t.Out(to.Slice(p.out, p.outEnd())).Spawn()
		})
	}
	if err := m.Run(); err != nil || passes(len(keys))%2 == 0 {
		return err
	}
	for i := 0; i < len(keys); i += blockKeys {
		end := min(i+blockKeys, len(keys))
		m.Create(copier).For("block", i/blockKeys).In(arrays[1].Slice(i, end)).Param(uint32(i)).Param(uint32(end)).Spawn()
	}
	return m.Run()
}
