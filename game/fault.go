package game

import (
	"strings"

	"github.com/dandyscope/dandyscope/game/internal/fault"
)

// A Fault is a mistake that a recipe can plant.
type Fault struct {
	Name    string
	Summary string // one sentence
	// Interface is true of a mistake in the menus. It touches every engine alike,
	// so it breaks an invariant where a mistake in the tasks makes the engines part.
	Interface bool
	Example   Recipe // a short run that shows it
}

// Faults returns the catalogue.
func Faults() []Fault {
	var faults []Fault
	for _, f := range fault.All() {
		example, err := ParseRecipe(strings.TrimPrefix(f.Example+"~fault."+f.Name, "~"))
		if err != nil {
			panic(err) // the catalogue is constant, and a test reads it
		}
		faults = append(faults, Fault{f.Name, f.Summary, f.Interface != nil, example})
	}
	return faults
}
