package game

import (
	"encoding/json"
	"testing"

	"github.com/dandyscope/dandyscope/inspector"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

func TestAShadowNamesTheDifferenceThatDiffDoes(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, fault := range Faults() {
		if fault.Interface {
			continue
		}
		var traceA, traceB trace.Trace
		a, err := Start(fault.Example.Reference(), Options{Trace: &traceA})
		must(err)
		b, err := Start(fault.Example, Options{Trace: &traceB, NoSpans: true})
		must(err)
		for a.Mismatch(b) == nil {
			must(a.Step())
			must(b.Play(a.Input()))
		}
		must(a.Close())
		must(b.Close())

		report, err := inspector.Compare(t.Context(), inspector.FromTrace("a", &traceA), inspector.FromTrace("b", &traceB), inspector.CompareOptions{})
		must(err)
		text, err := json.Marshal(report.First)
		must(err)
		var want struct {
			Frame int
			Mismatch
		}
		must(json.Unmarshal(text, &want))
		if got := *a.Mismatch(b); got != want.Mismatch || a.Frame()-1 != want.Frame {
			t.Errorf("%s: %+v in frame %d, where diff has %s", fault.Name, got, a.Frame()-1, text)
		}
	}
}
