package fault

import "github.com/dandyscope/dandyscope/game/internal/ui"

// trustingDelivery takes it for granted that what a finger pressed is still
// there when the finger lifts. Another finger may have closed that menu since.
type trustingDelivery struct{ ui.Standard }

// Deliver sends the event to its target and on to the target's parents.
func (trustingDelivery) Deliver(host ui.Host, e ui.Event) { ui.Bubble(host, e) }
