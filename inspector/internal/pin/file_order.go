//go:build !js

package pin

import (
	"bytes"
	"encoding/binary"
	"maps"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/dandyscope/dandyscope/inspector/internal/tracer"
)

// FileOrder is the order in which a folder is listed.
var FileOrder = &Class{
	Name:        "file-order",
	Cure:        "Sort a folder's names before using them.",
	when:        func(Level) string { return "a folder is listed in another order" },
	unavailable: tracer.Available,
	apply:       applyFileOrder,
}

// Places in a record of getdents64.
const nextAt, nameAt = 8, 19

// A listing is an open folder. The tracer reads it whole, since the program takes it a part at a time.
type listing struct {
	folder  os.FileInfo
	records [][]byte
	next    int
}

func applyFileOrder(w *World, level Level) {
	type descriptor struct{ process, number int }
	open := map[descriptor]*listing{}
	key := func(c tracer.Call) descriptor { return descriptor{c.Process(), int(int32(c.Arg(0)))} }
	plan := w.plan()
	plan.OnExec = append(plan.OnExec, func(img tracer.Image) {
		maps.DeleteFunc(open, func(d descriptor, _ *listing) bool { return d.process == img.Process() })
	})
	plan.Handle(func(c tracer.Call) { delete(open, key(c)) }, tracer.Close)
	plan.Handle(func(c tracer.Call) {
		const fromStart = 0
		if l := open[key(c)]; l != nil && c.Arg(2) == fromStart {
			if l.next = int(min(c.Arg(1), uint64(len(l.records)))); l.next == 0 {
				delete(open, key(c))
			}
			c.Return(int64(c.Arg(1)))
		}
	}, tracer.Lseek)
	plan.Handle(func(c tracer.Call) {
		folder, err := os.Stat(c.Descriptor(0))
		if err != nil {
			return
		}
		if l := open[key(c)]; l == nil || !os.SameFile(l.folder, folder) {
			open[key(c)] = &listing{folder: folder, records: arrange(c.Entries(0), level)}
		}
		if l := open[key(c)]; l.records != nil {
			l.answer(c)
		}
	}, tracer.Getdents64)
}

func arrange(records [][]byte, level Level) [][]byte {
	name := func(record []byte) []byte {
		name, _, _ := bytes.Cut(record[nameAt:], []byte{0})
		return name
	}
	slices.SortFunc(records, func(a, b []byte) int { return bytes.Compare(name(a), name(b)) })
	// "." and ".." stay in front, where nearly every file system has them.
	var dots, rest [][]byte
	for _, record := range records {
		if n := string(name(record)); n == "." || n == ".." {
			dots = append(dots, record)
		} else {
			rest = append(rest, record)
		}
	}
	if level == 1 {
		slices.Reverse(rest)
	} else if level > 1 {
		rand.New(rand.NewPCG(uint64(level), 0)).Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	}
	records = append(dots, rest...)
	for i, record := range records {
		binary.LittleEndian.PutUint64(record[nextAt:], uint64(i+1))
	}
	return records
}

func (l *listing) answer(c tracer.Call) {
	var part []byte
	for ; l.next < len(l.records) && len(part)+len(l.records[l.next]) <= int(uint32(c.Arg(2))); l.next++ {
		part = append(part, l.records[l.next]...)
	}
	switch {
	case part == nil && l.next < len(l.records):
		c.Return(tracer.Invalid)
	case !c.Write(c.Arg(1), part):
		c.Return(tracer.BadAddress)
	default:
		c.Return(int64(len(part)))
	}
}
