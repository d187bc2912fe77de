package cerium

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/dandyscope/dandyscope/cerium/internal/journal"
)

// HazardClass is a sort of mistake that one task can make alone.
type HazardClass string

// The classes of hazard.
const (
	// DMARace is the use of a buffer whose transfer has not been waited for.
	DMARace HazardClass = "dma-race"
	// Uninitialised is the use of local store that the task has not filled.
	Uninitialised HazardClass = "uninitialised"
	// TaskDefinition is a change to an input that is not written back.
	TaskDefinition HazardClass = "task-definition"
)

// Hazard is a mistake that checking saw, whether or not it changed the result.
type Hazard struct {
	Class  HazardClass // the sort of mistake
	Task   TaskID      // who made it
	Where  string      // the bytes, as in "enemies[3]+16"
	Detail string      // what the task did
}

// String puts the hazard in a sentence.
func (h Hazard) String() string {
	return fmt.Sprintf("%s: %v in frame %d %s (%s)", h.Class, h.Task, h.Task.Frame, h.Detail, h.Where)
}

// maxHazards bounds what is kept of one task, since a loop repeats its mistake.
const maxHazards = 16

func (k *checker) hazard(class HazardClass, where journal.Range, detail string) {
	log := k.c.log
	h := journal.Hazard{Range: where, Class: string(class), Detail: detail, Task: k.serial}
	if own := log.Hazards[k.hazards:]; len(own) < maxHazards && !slices.Contains(own, h) {
		log.Hazards = append(log.Hazards, h)
	}
}

// Hazards returns the mistakes within single tasks that checking has seen in
// the current frame, in order of task creation. Mistakes between tasks take an
// analysis of the whole frame: see packages tracing and ceriumtest. It may not
// be called during a Run.
func (m *Manager) Hazards() []Hazard {
	var all []journal.Hazard
	for _, log := range m.journal.Logs {
		all = append(all, log.Hazards...)
	}
	slices.SortStableFunc(all, func(a, b journal.Hazard) int { return cmp.Compare(a.Task, b.Task) })

	var hazards []Hazard
	for _, h := range all {
		t := m.journal.Tasks[h.Task]
		id := TaskID{m.frame, t.Kind, t.Object, int(t.Ordinal)}
		if t.Object != "" && t.Number >= 0 {
			id.Object += "_" + strconv.Itoa(int(t.Number))
		}
		hazards = append(hazards, Hazard{HazardClass(h.Class), id, m.where(h.Range), h.Detail})
	}
	return hazards
}

func (m *Manager) where(r journal.Range) string {
	for _, b := range m.journal.Blocks {
		if offset := r.Addr - b.Addr; r.Space == 0 && offset < b.Size {
			unit := uint32(b.Element.Size())
			if offset%unit == 0 {
				return fmt.Sprintf("%s[%d]", b.Name, offset/unit)
			}
			return fmt.Sprintf("%s[%d]+%d", b.Name, offset/unit, offset%unit)
		}
	}
	return "scratch space on " + m.lanes[r.Space]
}
