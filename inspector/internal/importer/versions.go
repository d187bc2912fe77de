package importer

import (
	"iter"
	"slices"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A Version is one of the times that a log gives a frame.
type Version struct {
	Position int
	Line     int // where it begins
	from, to int // among the frame's entries
}

// RollsBack says whether any frame is given in more than one version.
func (l *Log) RollsBack() bool { return len(l.retold) > 0 }

// Versions lists each time that each frame is given, in the order of the file.
func (l *Log) Versions() (versions []Version) {
	starts := map[int][]int{}
	for _, r := range l.retold {
		starts[r.position] = r.starts
	}
	var entries []entry
	for i := range l.Len() {
		entries = slices.AppendSeq(entries[:0], l.store.entries(i))
		edges := slices.Concat([]int{0}, starts[i], []int{len(entries)})
		for n := range len(edges) - 1 {
			versions = append(versions, Version{i, entries[edges[n]].line, edges[n], edges[n+1]})
		}
	}
	slices.SortStableFunc(versions, func(a, b Version) int { return a.Line - b.Line })
	return versions
}

// ScanVersions returns a function that gives a version's state. What it returns holds until its next call.
func (l *Log) ScanVersions() func(Version) *trace.Frame {
	d := l.decoder()
	return func(v Version) *trace.Frame { return d.decode(l.Number(v.Position), l.recordsOf(v)) }
}

func (l *Log) recordsOf(v Version) iter.Seq2[int, packed] {
	return func(yield func(int, packed) bool) {
		at := 0
		for e := range l.store.entries(v.Position) {
			if at++; at > v.to || at > v.from && !yield(e.line, e.packed) {
				return
			}
		}
	}
}
