package browsertest

import (
	"encoding/json"
	"net/url"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

// waitFailure returns once the headline is a red one with this title, and fails if anything in sight is green.
func (b *tab) waitFailure(title string) {
	b.t.Helper()
	b.waitText("#verdict-kind.bad", title)
	b.settle()
	if green := b.eval(`[...document.querySelectorAll(".good")].some((e) => e.checkVisibility())`); green.Bool() {
		b.t.Errorf("%s is shown with something green", title)
	}
}

func TestAFailureInALinkIsTheHeadlineThoughTheRunsAgree(t *testing.T) {
	t.Parallel()
	b := open(t, "inspect.html")
	log := flight("ship", 0)
	b.drop(writeFile(t, "a.jsonl", log), writeFile(t, "b.jsonl", log))
	b.waitText("#verdict-kind.good", "Equal")
	files, _, _ := strings.Cut(b.eval("location.hash").Str(), "&frame")
	for kind, title := range map[string]string{
		"divergence": "Diverged", "rollback": "Rollback failed", "invariant": "Invariant broken", "crash": "Crashed",
		"hang": "Hung", "hazard": "Hazard", "soft-lock": "Soft lock", "of-a-later-release": "Failed",
	} {
		failure, _ := json.Marshal(map[string]any{
			"kind": kind, "frame": 12, "summary": "<b>" + kind + " at frame 12.", "details": []string{"It wrote: oh dear."}, "stack": "at <land>",
			"cause": map[string]any{"class": "stale-copy", "proof": "suspected", "summary": "Two copies.", "frame": 12, "task_indexes": []int{0, -1, 7}},
		})
		b.eval(`location.hash = args[0]`, files+"&failure="+url.QueryEscape(string(failure)))
		b.waitText(sentence, "<b>"+kind)
		b.waitFailure(title)
		b.waitFrame(12)
		b.waitText("#why", "oh dear")
		b.waitText("#why .stack", "at <land>")
		b.waitText("#why .tasks", "ship")
	}
	b.auditBothSchemes()
	b.shot("failure")

	b.dropAt(1000, 300, writeFile(t, "c.jsonl", log))
	b.waitText("#verdict-kind.good", "Equal")
}

func TestOneTraceAloneShowsItsHazards(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "racy.trace")
	dandy(t, "run", "--fault", "stale-bullets", "--frames", "240", "-o", path)
	var report struct {
		Hazards []struct {
			Class string
			Frame int
		}
	}
	b := open(t, "inspect.html")
	b.check(json.Unmarshal([]byte(dandy(t, "hazards", "--json", path)), &report))
	b.drop(path)
	b.waitFailure("Hazard")
	b.waitText("#why h2", report.Hazards[0].Class)
	b.waitFrame(report.Hazards[0].Frame)
	b.waitText("#why .tasks", "Collision")
	b.shot("hazard")
	b.wait(`document.querySelector("#why .buttons").textContent === "Shrink it"`)
	if long {
		b.clickText("#why button", "Shrink it")
		b.waitText("#why .shrunk", "SPEs")
	}
}

func TestAProofIsKeptAfterBack(t *testing.T) {
	t.Parallel()
	b := inspecting(t, paperBug+"&tab=why", paperVerdict)
	b.clickText("#why button", "Prove it")
	b.waitText("#why h2", "confirmed")
	b.press('x')
	b.waitText(sentence, "is 0 in A and 1 in B")
	b.waitText("#why h2", "suspected")
	b.back()
	b.waitText(sentence, paperVerdict)
	b.waitText("#why h2", "confirmed")
}

// faultyGame speaks the protocol, and from its tenth frame on makes the mistake that its argument names.
const faultyGame = `while read -r verb n rest; do
	case $verb in
	hello) echo '{"dandy":1,"snapshots":true}' ;;
	start) frame=0 x=0 unsaved=0 ;;
	save) eval "slot$n='frame=$frame x=$x'" ;;
	load) eval "eval \$slot$n" ;;
	state) echo "{\"object\":\"ship\",\"x\":$x,\"y\":1}" ;;
	step)
		frame=$((frame + 1)) x=$((x + 1))
		[ $frame -lt 10 ] || case $1 in
		divergence) x=$$ ;;
		rollback) unsaved=$((unsaved + 1)) x=$unsaved ;;
		invariant) echo '{"fail":"the hull is below zero"}' ;;
		crash) echo 'the hull gave way' >&2 && exit 3 ;;
		hang) exec sleep 60 ;;
		esac ;;
	esac
	echo ok
done`

func TestTheLinkOfEveryKindOfFailureNamesIt(t *testing.T) {
	t.Parallel()
	protocol := func(mistake string) []string {
		return []string{"--frames", "30", "--hang", "2s", "--", "sh", writeFile(t, "game.sh", faultyGame), mistake}
	}
	monkey := func(fault, seed string) []string {
		return []string{"--input", "monkey", "--seed", seed, "--frames", "600", "--schedules", "1", "--fault", fault}
	}
	b := open(t, "inspect.html")
	for _, c := range []struct {
		title string
		args  []string
	}{
		{"Diverged", protocol("divergence")}, {"Rollback failed", protocol("rollback")}, {"Invariant broken", protocol("invariant")},
		{"Crashed", protocol("crash")}, {"Hung", protocol("hang")},
		{"Diverged", []string{"--frames", "120", "--fault", "stale-bullets"}},
		{"Hazard", []string{"--frames", "120", "--schedule", "0", "--fault", "missing-wait"}},
		{"Invariant broken", monkey("tap-in-transition", "3")}, {"Soft lock", monkey("stuck-blocker", "1")},
		{"Rollback failed", []string{"--input", "none", "--stage", "2", "--frames", "60", "--spes", "1", "--schedules", "1", "--fault", "spe-random"}},
		{"Crashed", []string{"--fault", "endless-split"}}, {"Hung", []string{"--hang", "500ms", "--fault", "stuck-commit"}},
	} {
		var found struct {
			Link  string
			Frame int
		}
		b.check(json.Unmarshal([]byte(dandy(t, append([]string{"verify", "--json"}, c.args...)...)), &found))
		_, fragment, ok := strings.Cut(found.Link, "#")
		if !ok {
			t.Fatalf("%v gives no link", c.args)
		}
		b.eval(`location.hash = ""`)
		b.waitText("#empty", "Drop two runs")
		b.eval(`location.hash = args[0]`, fragment)
		b.waitFailure(c.title)
		b.shot("failure-" + c.args[len(c.args)-1])
		// A game that crashed or hung has not logged the frame in which it did.
		b.wait(`[args[0], args[0] - 1].includes(Number(document.querySelector("#frame").value))`, found.Frame)
		if c.title == "Crashed" || c.title == "Hung" {
			b.waitText("#verdict-more", "never ended, so the last to show is "+strconv.Itoa(found.Frame-1))
		}
		if c.title == "Rollback failed" {
			b.waitText(sentence, " in A and ")
			if more := b.text("#verdict-more"); strings.Contains(more, "The two runs, compared") {
				t.Errorf("%v shows runs that were never rolled back: %s", c.args, more)
			}
		}
		if problem := b.text("#notices"); problem != "" {
			t.Errorf("%v: %s", c.args, problem)
		}
	}
}

// openPrinted runs the first "dandy open" in a command's output, and visits its link.
func (b *tab) openPrinted(output string) {
	b.t.Helper()
	printed := regexp.MustCompile(`dandy open (.*)`).FindStringSubmatch(output)
	if printed == nil {
		b.t.Fatalf("nothing to open in %s", output)
		return
	}
	b.visit(start(b.t, append([]string{"open", "--no-browser"}, strings.Fields(printed[1])...)...).url)
}

func TestWhatASoakAndWhyPrintOpensOnTheFailure(t *testing.T) {
	t.Parallel()
	needServer(t)
	b := newTab(t)
	b.openPrinted(dandy(t, "soak", "--frames", "30", "--out", t.TempDir(), "--", "sh", writeFile(t, "game.sh", faultyGame), "invariant"))
	b.waitFailure("Invariant broken")
	b.waitText(sentence, "the hull is below zero")
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return // "dandy why" cannot pin a process id here
	}
	const game = `for frame in 0 1 2 3; do echo "{\"frame\":$frame,\"gold\":$((frame < 2 ? 0 : $$))}"; done`
	b.openPrinted(dandy(t, "why", "--out", t.TempDir(), "--", "sh", writeFile(t, "gold.sh", game)))
	b.waitText("#why h2", "process-idconfirmed")
	b.waitFailure("Diverged")
	b.waitShown(2)
	b.shot("failure-why")
}
