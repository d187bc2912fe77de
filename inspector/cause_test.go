package inspector_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/inspector"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

func TestTheCasesOfCausesHold(t *testing.T) {
	folders, _ := filepath.Glob("testdata/causes/*")
	if len(folders) == 0 {
		t.Fatal("no cases")
	}
	for _, folder := range folders {
		var want struct {
			Verdict, Cause string
			Tasks          []string
		}
		a, errA := os.ReadFile(filepath.Join(folder, "a.jsonl"))
		b, errB := os.ReadFile(filepath.Join(folder, "b.jsonl"))
		answer, err := os.ReadFile(filepath.Join(folder, "want.json"))
		if err := errors.Join(errA, errB, err, json.Unmarshal(answer, &want)); err != nil {
			t.Fatal(err)
		}
		r := compareFiles(t, openText(t, string(a)), openText(t, string(b)), inspector.CompareOptions{})
		if string(r.Verdict) != want.Verdict || r.Cause == nil || r.Cause.Class != want.Cause || !slices.Equal(r.Cause.Tasks, want.Tasks) {
			t.Errorf("%s:\n%s", folder, r)
		}
	}
}

// taskLog spells out lines such as "2 plan 40 50 navmesh>route": a frame, a task, its times, and what it
// reads and writes. Other lines are "2 npc.x=5". In "40|10", A has the first and B the second.
func taskLog(side int, script string) string {
	var log strings.Builder
	for line := range strings.SplitSeq(script, ";") {
		words := strings.Fields(regexp.MustCompile(`(-?[\d.]+)\|(-?[\d.]+)`).ReplaceAllString(line, fmt.Sprintf("${%d}", side+1)))
		if place, value, isState := strings.Cut(words[1], "="); isState {
			object, field, _ := strings.Cut(place, ".")
			fmt.Fprintf(&log, `{"frame":%s,"object":%q,%q:%s}`+"\n", words[0], object, field, value)
			continue
		}
		reads, writes, _ := strings.Cut(words[4], ">")
		list := func(names string) []byte {
			text, _ := json.Marshal(strings.FieldsFunc(names, func(r rune) bool { return r == ',' }))
			return text
		}
		fmt.Fprintf(&log, `{"frame":%s,"task":%q,"lane":%[2]q,"start":%s,"end":%s,"reads":%s,"writes":%s}`+"\n",
			words[0], words[1], words[2], words[3], list(reads), list(writes))
	}
	return log.String()
}

func TestOnlyARaceThatCanReachTheDifferenceIsItsCause(t *testing.T) {
	const race = "1 carve 10|60 20|70 >mesh; 1 plan 30 40 mesh>route;"
	var idle string
	for frame := 2; frame < 900; frame++ {
		idle += fmt.Sprintf("%d fxA 0 5 >stats; %[1]d fxB 0 5 >stats; %[1]d npc.x=0;", frame)
	}
	for name, c := range map[string]struct{ script, want string }{
		"many frames earlier, behind a harmless race": {
			race + idle + "900 walk 0 5 route>npc; 900 npc.x=1|2", `missing-dependency.* carve.*plan.*\n.*\nWhen: in frame 1 of ., which is 899 frames before`,
		},
		"through two steps that are not logged": {
			race + "2 smooth 0 5 route>path.next; 2 npc.x=0; 3 walk 0 5 path>npc.x; 3 npc.x=1|2", `missing-dependency.* carve.*plan`,
		},
		"through state that is logged and equal": {
			"1 carve 10|60 20|70 >mesh; 1 plan 30 40 mesh>npc.goal; 1 npc.goal=4; 1 npc.x=0; 2 walk 0 5 npc.goal>npc.x; 2 npc.goal=4; 2 npc.x=1|2", `unknown.*walk`,
		},
		"where only the writer leads on": {
			"1 carve 10|60 20|70 >mesh,npc.x; 1 plan 30 40 mesh>route; 1 npc.x=1|2", `unknown.*\nAlso: missing-dependency`,
		},
		"whose result is read before it is written": {
			"1 walk 0 5 route>npc.x;" + race + "1 npc.x=1|2", `unknown.*walk`,
		},
		"between a whole and its part": {"1 push 10|60 20|70 >npc; 1 aim 30 40 npc.x>gun.angle; 1 gun.angle=1|2", `missing-dependency.* push.*npc\.x.*aim`},
		"beside a counter that the same tasks share": {
			race + "1 walk 80 90 route,stats.n>npc.x,stats.n; 1 fx 80 90 stats.n>stats.n; 1 stats.n=2; 1 npc.x=1|2", `(?s)missing-dependency.* carve.*Also: .*stats\.n`,
		},
		"after the frames have restarted": {
			"1 npc.x=0;" + idle + "1 carve 10|60 20|70 >mesh; 1 plan 30 40 mesh>route; 1 npc.x=0; 2 walk 0 5 route>npc; 2 npc.x=1|2",
			`missing-dependency.*\n.*\nWhen: in frame 1 of section 2`,
		},
		"when the value is far off after a large one": {"0 npc.x=1000000000; 1 walk 0 5 >npc.x; 1 npc.x=0.5|300", `unknown`},
	} {
		r := compareFiles(t, openText(t, taskLog(0, c.script)), openText(t, taskLog(1, c.script)), inspector.CompareOptions{})
		if r.Cause == nil || !regexp.MustCompile(`^Cause: `+c.want).MatchString(r.Cause.String()) {
			t.Errorf("%s:\n%s", name, r)
		}
	}
}

func TestATaskIsNotBlamedForHavingRun(t *testing.T) {
	a, b := openText(t, taskLog(0, "0 npc.x=0; 1 npc.x=1")), openText(t, taskLog(0, "0 npc.x=0; 1 walk 0 5 npc>npc; 1 npc.x=2"))
	if r := compareFiles(t, a, b, inspector.CompareOptions{}); r.Cause.Class != "unknown" {
		t.Error(r)
	}
}

func TestARangeThatBeginsAfterTheRunsPartBlamesNothing(t *testing.T) {
	const script = "0 npc.x=0; 1 npc.x=1|2; 2 push 0 5 >npc; 2 walk 0 5 >npc; 2 npc.x=3|4"
	r := compareFiles(t, openText(t, taskLog(0, script)), openText(t, taskLog(1, script)), inspector.CompareOptions{Range: "2:"})
	if r.Cause.Class != "unknown" || len(r.Cause.Tasks) > 0 || !strings.Contains(r.Cause.Summary, "already differ in frame 1") {
		t.Error(r)
	}
}

func TestEveryDistinctHazardIsListedUnlessIgnored(t *testing.T) {
	f := openText(t, taskLog(0, "1 fxA 0 5 >stats,door; 1 fxB 0 5 >stats,door; 2 fxA 0 5 >stats; 2 fxB 0 5 >stats;"+
		"3 move 0 5 >rock_1.x,rock_2.x; 3 hit 0 5 rock_1.x,rock_2.x>"))
	for ignore, want := range map[string]string{
		"": "stats 2,door 1,rock_1.x 1", "stats": "door 1,rock_1.x 1", "fx?": "rock_1.x 1", "rock_1": "stats 2,door 1,rock_2.x 1", "missing-*": "",
	} {
		report, err := f.FindHazards(t.Context(), inspector.HazardOptions{Ignore: strings.Fields(ignore)})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, h := range report.Hazards {
			got = append(got, fmt.Sprint(h.Bytes[0], " ", h.Frames))
		}
		if strings.Join(got, ",") != want {
			t.Errorf("ignoring %q: %v", ignore, got)
		}
	}
}

func TestAtomicWritesNeedNoOrderAmongThemselves(t *testing.T) {
	const adders = `{"frame":0,"task":"fxA","start":0,"end":5,"atomic":["stats"]}
{"frame":0,"task":"fxB","start":0,"end":5,"reads":["stats"],"writes":["stats"],"atomic":["stats"]}
`
	for log, want := range map[string]int{adders: 0, adders + `{"frame":0,"task":"hud","start":0,"end":5,"reads":["stats"]}` + "\n": 2} {
		f := openText(t, log)
		for _, format := range []string{"jsonl", "csv", "chrome", "trace"} {
			if found := hazardsOf(t, openText(t, exported(t, f, format))); len(found) != want {
				t.Errorf("as %s: %+v", format, found)
			}
		}
	}
}

func TestTheRecorderMarksAtomicWrites(t *testing.T) {
	recorded := new(trace.Trace)
	r := trace.NewRecorder(recorded, trace.Header{})
	start := r.Start("start", "", "main")
	start.End()
	for _, lane := range []string{"one", "two"} {
		r.Start("count", "", lane).After(start).Atomic("stats").Writes("door").End()
	}
	if err := errors.Join(r.EndFrame(0), r.Close()); err != nil {
		t.Fatal(err)
	}
	if found := hazardsOf(t, inspector.FromTrace("run", recorded)); len(found) != 1 || found[0].Bytes[0] != "door" {
		t.Errorf("%+v", found)
	}
}
