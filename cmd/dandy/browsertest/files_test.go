package browsertest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

// flight is a log of an object that moves right, and from frame 7 on is off by a drift.
func flight(name string, drift float64) string {
	var log strings.Builder
	quoted, _ := json.Marshal(name)
	for frame := range 20 {
		x := float64(frame)
		if frame >= 7 {
			x += drift
		}
		fmt.Fprintf(&log, `{"frame":%d,"object":%s,"x":%v,"y":2,%[2]s:%[2]s}`+"\n", frame, quoted, x)
		fmt.Fprintf(&log, `{"frame":%d,"object":"rock","x":30,"y":9}`+"\n", frame)
		fmt.Fprintf(&log, `{"frame":%d,"event":%s,"object":%[2]s}`+"\n", frame, quoted)
		fmt.Fprintf(&log, `{"frame":%d,"task":%s,"lane":%[2]s,"start":%d,"end":%d,"writes":[%[2]s]}`+"\n", frame, quoted, frame*100, frame*100+60)
	}
	return log.String()
}

func TestDroppedFilesAreComparedAndSurviveReloadAndBack(t *testing.T) {
	t.Parallel()
	a, c := writeFile(t, "first.jsonl", flight("ship", 0)), writeFile(t, "second.jsonl", flight("ship", 0.001))
	b := open(t, "")
	b.drop(a, c)
	b.waitText(sentence, "frame 7: ship.x is 7 in A and 7.001 in B")
	b.waitText("#fields .bits", "ULPs apart")
	b.press(input.ArrowRight)
	b.waitText("#fields tr.differs", "8.001")
	b.waitFrame(8)

	b.reload()
	b.waitText("#fields tr.differs", "8.001")
	b.press(input.End)
	b.waitFrame(19)
	b.click("#show-options")
	b.fill("#options [name=tolerance]", "0.01")
	b.audit()
	b.press(input.Enter)
	b.waitText("#verdict-kind", "Equal")
	b.back()
	b.waitText("#fields tr.differs", "19.001")
	b.back()
	b.waitText("#fields tr.differs", "8.001")

	b.click("#side-b")
	b.click("#side-close")
	b.waitText(sentence, "first.jsonl: 20 frames")
	b.check(b.page.MustElement("#file").SetFiles([]string{a}))
	b.waitText("#verdict-kind", "Equal")
}

func TestPastedTextAndAPatternOpen(t *testing.T) {
	t.Parallel()
	b := open(t, "inspect.html")
	b.auditBothSchemes()
	b.click("#empty-paste")
	b.fill("#paste [name=a]", "9007199254740992 aa11bb22\n9007199254740993 cc33dd44\n")
	b.fill("#paste [name=b]", "9007199254740992 aa11bb22\n9007199254740993 cc33dd45\n")
	b.click("#paste [type=submit]")
	b.waitText(sentence, "frame 9007199254740993")
	b.waitView("frame", "9007199254740993")

	b.drop(writeFile(t, "a.txt", "on tick one of 3, health fell to 9 points\n"), writeFile(t, "b.txt", "on tick one of 3, health fell to 8 points\n"))
	b.waitText("#side-a", "a.txt")
	b.click("#show-options")
	b.fill("#options [name=pattern]", `of (?P<frame>\d+), health fell to (?P<hp>\d+)`)
	b.press(input.Enter)
	b.waitText(sentence, "frame 3: hp is 9 in A and 8 in B")
}

func TestAHostileNameStaysText(t *testing.T) {
	t.Parallel()
	const name = "<img src=x onerror=alert(1)>"
	b := open(t, "inspect.html")
	b.drop(writeFile(t, name+".jsonl", flight(name, 0)), writeFile(t, "b.jsonl", flight(name, 1)))
	for _, place := range []string{sentence, "#side-a", chosenObject, "#fields th", "#fields td", "#history figcaption"} {
		b.waitText(place, name)
	}
	b.settle()
	b.pointAt("#screens", name)
	b.clickAt(b.pointAt("#lanes", name))
	b.waitText("#task h2", name)
	b.waitText("#task .names", name)
	for tab, place := range map[string]string{"log": "#log-rows b", "why": "#why", "files": "#files h3"} {
		b.click("#tab-" + tab)
		b.waitText(place, name)
	}
	b.drop(writeFile(t, name, ""))
	b.waitText("#notices", name)
	if b.eval(`document.images.length`).Int() != 0 {
		t.Error("a name became an element")
	}
}

func TestWrongDropsAndMangledLinksLeaveWhatWasOpen(t *testing.T) {
	t.Parallel()
	good := writeFile(t, "good.jsonl", flight("ship", 0))
	b := open(t, "inspect.html")
	b.drop(good, writeFile(t, "other.jsonl", flight("ship", 1)))
	b.waitFrame(7)
	address := b.eval("location.href").Str()
	follow := func(fragment string) func() { return func() { b.eval(`location.hash = args[0]`, fragment) } }
	for _, wrong := range []struct {
		do      func()
		message string
	}{
		{func() { b.drop(filepath.Join(repo, "static", "start", "paper-a.png")) }, "paper-a.png"},
		{func() { b.drop(t.TempDir()) }, "holds no files"},
		{func() { b.drop(good, good, good) }, "3 files"},
		{func() { b.drop(writeFile(t, "nothing.log", "")) }, "nothing.log is empty"},
		{func() { b.drop(writeFile(t, "broken.pad", "DANDYPAD and no more")) }, "capture"},
		{follow("a=run:engine.seq&b=run:fault.stale-bul"), "stale-bul"},
		{follow("a=run:engine.seq&pad=%%%"), "input in this link is damaged"},
		{follow("a=9f3a11&b=c2"), "link is damaged"},
		{follow("a=local:elsewhere"), "not in this browser"},
		{follow("%E0%A4%A"), "does not say what to open"},
		{follow(strings.Replace(strings.SplitN(address, "#", 2)[1], "frame=7", "frame=7x", 1)), "frame=7x"},
	} {
		wrong.do()
		b.waitText("#notices .bad", wrong.message)
		b.wait(`location.href === args[0]`, address)
		b.press(input.Escape, input.ArrowRight)
		b.waitText("#fields tr.differs", "89")
		b.press(input.ArrowLeft)
		b.waitFrame(7)
	}
}

func TestCancellingALongRunLeavesWhatWasOpen(t *testing.T) {
	t.Parallel()
	b := open(t, "inspect.html")
	b.drop(writeFile(t, "short.jsonl", flight("ship", 0)))
	b.waitText(sentence, "20 frames")
	b.eval(`location.hash = "a=run:input.monkey~frames.900000"`)
	b.waitText("#progress", "Running the game")
	b.click("#cancel")
	b.wait(`document.querySelector("#progress").hidden && location.hash.includes("local:")`)
	b.press(input.End)
	b.waitFrame(19)
}

func TestALongLogScrollsAndSearchesToItsEnd(t *testing.T) {
	t.Parallel()
	var log strings.Builder
	log.WriteString("frame,object,n\n")
	for i := range 30_000 {
		fmt.Fprintf(&log, "%d,unit_%d,%d\n", i/10, i%10, i)
	}
	b := open(t, "inspect.html")
	b.drop(writeFile(t, "long.csv", log.String()))
	b.wait(`document.querySelector("#log-status").textContent === "30,000 records"`)
	b.check(b.page.Mouse.MoveTo(proto.Point{X: 400, Y: 400}))
	b.check(b.page.Mouse.Scroll(0, 1e6, 1))
	b.waitText("#log-rows", "n 29999")
	if rows := b.eval(`document.querySelectorAll("#log-rows > *").length`).Int(); rows > 40 {
		t.Errorf("%d rows exist, and fewer than 40 are in view", rows)
	}
	b.fill("#search", "n=12345")
	b.wait(`document.querySelector("#log-status").textContent.startsWith("1 record with") && !document.querySelector("#log-status").textContent.includes("so far")`)
	b.press(input.Enter)
	b.waitFrame(1234)
	b.waitText(chosenObject, "unit_5")
}

func grouped(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

func TestFilesOfOtherProgramsOpen(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(repo, "..", "shared", "traces")
	files, _ := filepath.Glob(filepath.Join(folder, "*.json*"))
	if _, err := os.Stat(folder); err != nil {
		t.Skip("there is no folder of other programs' files beside the checkout")
	}
	b := open(t, "inspect.html")
	for _, file := range files {
		var info struct{ Frames, Spans int }
		b.check(json.Unmarshal([]byte(dandy(t, "info", "--json", file)), &info))
		b.eval(`location.hash = ""`)
		b.waitText("#empty", "Drop two runs")
		b.drop(file)
		b.waitText(sentence, fmt.Sprintf("%s: %d frame", filepath.Base(file), info.Frames))
		if info.Spans > 0 {
			b.waitText(sentence, fmt.Sprintf(" %s span", grouped(info.Spans)))
			b.press(']')
			b.waitText("#task", "Runs for")
		}
		b.settle()
		b.shot(filepath.Base(file))
		if problem := b.text("#notices"); problem != "" {
			t.Errorf("%s: %s", file, problem)
		}
	}
	b.drop(filepath.Join(folder, "tank-checksums-a.jsonl"), filepath.Join(folder, "tank-checksums-b.jsonl"))
	b.waitFrame(13)
	b.settle()
	b.shot("checksums")
	b.drop(filepath.Join(folder, "bazel-jobs-4.json.gz"), filepath.Join(folder, "bazel-jobs-100.json.gz"))
	b.waitText("#side-b", "bazel-jobs-100")
	b.settle()
	b.shot("profiles")
}
