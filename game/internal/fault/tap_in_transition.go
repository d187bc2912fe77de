package fault

import "github.com/dandyscope/dandyscope/game/internal/ui"

// unguardedFade starts a scene's fade and leaves its buttons live. A second tap
// before the fade has ended asks for another change of scene.
type unguardedFade struct{ ui.Standard }

// Leave has nothing to do: the fade draws itself.
func (unguardedFade) Leave(*ui.State) {}
