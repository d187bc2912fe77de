package tracing

import (
	"slices"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/inspector"
)

// Amend returns a schedule with the change that a proof asks for.
func Amend(s cerium.Schedule, change inspector.Change) cerium.Schedule {
	s.Orders, s.Remedies = slices.Clip(s.Orders), slices.Clip(s.Remedies)
	for i := 1; i < len(change.Order); i++ {
		s.Orders = append(s.Orders, cerium.Order{
			Before: TaskID(change.Frame, change.Order[i-1]), After: TaskID(change.Frame, change.Order[i]),
		})
	}
	for cure, wanted := range [...]bool{
		cerium.Exact: change.Exact, cerium.OneSPE: change.OneLane, cerium.InstantDMA: change.InstantDMA,
		cerium.ZeroStore: change.CleanStore, cerium.WriteAll: change.WriteAll,
	} {
		if wanted {
			s.Remedies = append(s.Remedies, cerium.Remedy{Cure: cerium.Cure(cure)})
		}
	}
	return s
}
