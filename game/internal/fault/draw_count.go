package fault

import (
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/task"
)

// drawCount draws random numbers on the PPE, as the paper advises, but keeps its
// own idea of how many a move can need. A meteor has since come to take four.
func drawCount(d *task.Driver) {
	const mostDraws = 3
	d.Draw = func(s *rules.Sight, n int) { s.Draw(&d.Game.Random, min(n, mostDraws)) }
}
