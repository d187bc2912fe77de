package fault

import "github.com/dandyscope/dandyscope/game/internal/ui"

// patientBlocker will not pull the blocker from under a finger, lest the release
// fall through to the new scene. Nothing lifts it when that finger leaves.
type patientBlocker struct{ ui.Standard }

// Arrive lifts the blocker unless it is being pressed.
func (p patientBlocker) Arrive(s *ui.State) {
	if s.Holds(ui.Blocker) {
		return
	}
	p.Standard.Arrive(s)
}
