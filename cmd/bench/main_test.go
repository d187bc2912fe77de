//go:build !js

package main

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestSuitesRunAndCheckTheirResults(t *testing.T) {
	t.Setenv("PATH", "") // no compiler and no Node.js: their rows must be reported as absent
	var out strings.Builder
	if err := bench(strings.Fields("-rounds 1 -graphs 4 -bytes 200000 -frames 400"), &out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"a task: frame, two threads", "word count of 0.2 MB", "sort of 0.2 MB", "recording a full trace", "1200×800",
		"ten times the tasks", "Frames a second", "oneTBB was not measured", "WebAssembly was not measured",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}

func TestRowsGiveTheMedianRatioAndSayWhenATargetIsMissed(t *testing.T) {
	ours, peer := &side{costs: []float64{10, 30, 4000}}, &side{name: "peer", costs: []float64{40, 50, 4000}}
	for want, target := range map[string]target{
		"| x | 30 ns | peer 50 ns | 0.60× (0.25 to 1.00) | ≤ 0.5×: MISSED |":         atMost(0.5),
		"| x | 30 ns | peer 50 ns | 0.60× (0.25 to 1.00) | ≤ 2×: met |":              atMost(2),
		"| x | 30 ns | peer 50 ns | 1.67× as fast (1.00 to 4.00) | ≥ 1.7×: MISSED |": faster(1.7),
	} {
		var out strings.Builder
		(&report{out: &out}).compare("x", ours, peer, target)
		if got := strings.Join(strings.Fields(out.String()), " "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestSidesTakeTurnsUntilOneFails(t *testing.T) {
	var order []string
	broken := errors.New("wrong result")
	noting := func(name string) *side {
		return &side{run: func() (float64, error) {
			if order = append(order, name); len(order) == 5 {
				return 0, broken
			}
			return 1, nil
		}}
	}
	err := alternate(9, noting("a"), noting("b"))
	if want := []string{"a", "b", "b", "a", "a"}; !errors.Is(err, broken) || !slices.Equal(order, want) {
		t.Errorf("ran %v, want %v; %v", order, want, err)
	}
}
