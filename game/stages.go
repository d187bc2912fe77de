package game

import "github.com/dandyscope/dandyscope/game/internal/rules"

// Stages returns the names of the stages, from stage 1 on.
func Stages() []string {
	names := make([]string, rules.Stages)
	for i := range names {
		names[i] = rules.StageName(i + 1)
	}
	return names
}
