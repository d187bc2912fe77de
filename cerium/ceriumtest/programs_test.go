package ceriumtest_test

import (
	"testing"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/cerium/ceriumtest"
)

func twice(kind string) []string { return []string{kind, kind} }

// written is ten programs, each correct and with two bugs.
var written = map[string]struct {
	run  func(m *cerium.Manager, bug string) error
	bugs map[string]answer
}{
	"prefix sum": {prefixSum, map[string]answer{
		"waits for its own block only": {"missing-dependency", []string{"Offsets", "Shift"}, "sums"},
		"offsets only fetched":         {"task-definition", []string{"Offsets"}, "sums"},
	}},
	"matrix product": {matrixProduct, map[string]answer{
		"waits for tag 0": {"dma-race", []string{"Row"}, "right"},
		"never cleared":   {"uninitialised", []string{"Row"}, "product"},
	}},
	"cheapest path": {cheapestPath, map[string]answer{
		"waits for the diagonal": {"missing-dependency", twice("Fill"), "table"},
		"the last tie wins":      {"completion-order", twice("Fill"), "dearest"},
	}},
	"k-means": {kMeans, map[string]answer{
		"sums floats":       {"missing-dependency", twice("Assign"), "tallies"},
		"collects anywhere": {"placement", []string{"Collect"}, "tallies"},
	}},
	"darts": {darts, map[string]answer{
		"one generator":   {"shared-variable", twice("Throw"), ""},
		"adds on the SPE": {"lost-update", twice("Throw"), "board.Hits"},
	}},
	"flood": {flood, map[string]answer{
		"remembers the way":       {"missing-dependency", twice("Enter"), "rooms"},
		"trusts the last created": {"missing-dependency", twice("Enter"), "rooms"},
	}},
	"run lengths": {runLengths, map[string]answer{
		"leaves the tail":     {"uninitialised", []string{"Pack"}, "packets"},
		"streams as they end": {"completion-order", twice("Pack"), ""},
	}},
	"lifts": {lifts, map[string]answer{
		"writes the whole car back":  {"missing-dependency", []string{"Climate", "Motor"}, "lifts"},
		"answers calls in map order": {"unrepeatable", []string{}, ""},
	}},
	"mixer": {mixer, map[string]answer{
		"trusts the SPE's order": {"missing-dependency", twice("Smooth"), "filter"},
		"trusts one SPE to add":  {"stale-copy", twice("Add"), "output"},
	}},
	"invoices": {invoices, map[string]answer{
		"never refreshes":  {"placement", []string{"Bill"}, ""},
		"reuses the sheet": {"dma-race", []string{"Bill"}, "invoices"},
	}},
}

func TestWrittenProgramsGetTheirAnswers(t *testing.T) {
	for name, p := range written {
		check := func(bug string, want answer) {
			t.Run(name+"/"+bug, func(t *testing.T) {
				f, err := ceriumtest.Find(t.Context(), ceriumtest.Options{}, func(m *cerium.Manager) error { return p.run(m, bug) })
				if t.Log(f); err != nil || !want.isMetBy(f) {
					t.Errorf("want %+v (%v)", want, err)
				}
			})
		}
		check("correct", answer{})
		for bug, want := range p.bugs {
			check(bug, want)
		}
	}
}
