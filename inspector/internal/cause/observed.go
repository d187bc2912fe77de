package cause

import (
	"slices"

	"github.com/dandyscope/dandyscope/inspector/internal/hazard"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// declaresOrder reports whether a frame's work says what orders its tasks. A log
// of reads and writes alone does not, and then a missing dependency proves
// nothing. Work with transfers comes from a runtime that knows them all.
func declaresOrder(w *trace.Work) bool {
	return len(w.Deps) > 0 || slices.ContainsFunc(w.Accesses, func(a trace.Access) bool {
		return a.Op != trace.Read && a.Op != trace.Change || a.Space != trace.MainMemory
	})
}

type identity struct {
	kind, object string
	ordinal      int32
}

func identify(t trace.Task) identity { return identity{t.Kind, t.Object, t.Ordinal} }

// A timetable says when each task of a frame ran.
type timetable map[identity][2]int64

func newTimetable(w *trace.Work) timetable {
	times := timetable{}
	for i := range w.Spans.Len() {
		if s := w.Spans.At(i); s.Kind == trace.Run && s.Task != trace.NoTask {
			times[identify(w.Tasks[s.Task])] = [2]int64{s.Start, s.End}
		}
	}
	return times
}

// order is -1 if a ended before b began, 1 for the reverse, and 0 if they overlap or it is not known.
func (times timetable) order(a, b identity) int {
	first, okA := times[a]
	second, okB := times[b]
	switch {
	case okA && okB && first[1] <= second[0]:
		return -1
	case okA && okB && second[1] <= first[0]:
		return 1
	default:
		return 0
	}
}

// findHazards returns a frame's hazards. Where the work does not declare its
// order, it keeps only the pairs that were seen to race: they ran at the same
// time, or the other way round in the other run, if there is one.
func findHazards(w, other *trace.Work) []hazard.Hazard {
	found := hazard.Find(w)
	if len(found) == 0 || declaresOrder(w) {
		return found
	}
	here, there := newTimetable(w), timetable{}
	if other != nil {
		there = newTimetable(other)
	}
	return slices.DeleteFunc(found, func(h hazard.Hazard) bool {
		if len(h.Tasks) < 2 {
			return false
		}
		a, b := identify(w.Tasks[h.Tasks[0]]), identify(w.Tasks[h.Tasks[1]])
		order := here.order(a, b)
		return order != 0 && there.order(a, b) != -order
	})
}
