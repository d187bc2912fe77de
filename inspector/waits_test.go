package inspector_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/inspector"
)

// twoStages is a frame in which n tasks each read what one of n others wrote, and all but the first few wait by name.
func twoStages(n, hasty int) string {
	var log strings.Builder
	log.WriteString(`{"frame":0,"task":"start"}` + "\n")
	for i := range n {
		fmt.Fprintf(&log, `{"frame":0,"task":"move","lane":"w%d","start":%d,"end":%d,"writes":["p%d"],"after":["start"]}`+"\n", i%4, i, i+1, i)
	}
	for i := range n {
		after := "move"
		if i < hasty {
			after = "start"
		}
		fmt.Fprintf(&log, `{"frame":0,"task":"draw","lane":"w%d","start":%d,"end":%d,"reads":["p%d"],"after":[%q]}`+"\n", i%4, n+i, n+i+1, i, after)
	}
	return log.String()
}

func hazardsOf(t *testing.T, f *inspector.File) []inspector.HazardClass {
	t.Helper()
	report, err := f.Hazards(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return report.Hazards
}

func TestManyTasksWaitForManyAtTheCostOfOneEach(t *testing.T) {
	const n = 2100
	for hasty := range 2 {
		f := openText(t, twoStages(n, hasty))
		for _, format := range []string{"", "jsonl", "csv", "chrome", "trace"} {
			again := f
			if format != "" {
				again = openText(t, exported(t, f, format))
			}
			recorded, err := again.Trace(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			if w, err := recorded.Work(0); err != nil || len(w.Tasks) != 2*n+1 || len(w.Deps) > 3*n {
				t.Errorf("as %q: %d tasks and %d dependencies, %v", format, len(w.Tasks), len(w.Deps), err)
			}
			if found := hazardsOf(t, again); len(found) != hasty {
				t.Errorf("as %q, with %d that do not wait: %+v", format, hasty, found)
			}
		}
	}
}

func TestManyTasksThatWaitForTheirOwnNameTakeTurns(t *testing.T) {
	f := openText(t, strings.Repeat(`{"frame":0,"task":"add","writes":["sum"],"after":["add"]}`+"\n", 3000))
	if found := hazardsOf(t, f); len(found) > 0 {
		t.Errorf("%+v", found)
	}
}
