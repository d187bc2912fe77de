package inspector_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/inspector"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// chrome expands "B a 1|X b 2 dur:5 tid:2" into events: phase, name, time and other keys.
func chrome(text string) string {
	var events []string
	for event := range strings.SplitSeq(text, "|") {
		words := strings.Fields(event)
		text := fmt.Sprintf(`{"ph":%q,"name":%q,"ts":%s`, words[0], strings.Trim(words[1], "-"), words[2])
		for _, key := range []string{"pid", "tid"} {
			if !strings.Contains(event, key+":") {
				text += fmt.Sprintf(",%q:1", key)
			}
		}
		for _, word := range words[3:] {
			key, value, _ := strings.Cut(word, ":")
			text += fmt.Sprintf(",%q:%s", key, value)
		}
		events = append(events, text+"}")
	}
	return "[" + strings.Join(events, ",\n") + "]"
}

// workOf lists a file's frames with their spans, dependencies and counters.
func workOf(t *testing.T, f *inspector.File) string {
	tr, err := f.Trace(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var words []string
	for i, number := range tr.Numbers() {
		w, err := tr.Work(i)
		if err != nil {
			t.Fatal(err)
		}
		words = append(words, fmt.Sprintf("#%d", number))
		for j := range w.Spans.Len() {
			s := w.Spans.At(j)
			mark := map[trace.SpanKind]string{trace.Instant: "!", trace.Async: "~", trace.Unfinished: "…"}[s.Kind]
			words = append(words, fmt.Sprintf("%s%s/%d:%v-%v", mark, w.Tasks[s.Task].Kind, s.Lane, float64(s.Start)/1000, float64(s.End)/1000))
		}
		for _, d := range w.Deps {
			words = append(words, w.Tasks[d.Before].Kind+">"+w.Tasks[d.After].Kind)
		}
		for _, c := range w.Counters {
			words = append(words, fmt.Sprintf("%s=%v", c.Name, c.Value))
		}
	}
	return strings.Join(words, " ")
}

func TestChromeEventsBecomeSpans(t *testing.T) {
	one := strings.Trim(chrome("X a 1 dur:2"), "[]")
	for _, c := range []struct{ name, log, marker, want string }{
		{name: "pairs out of order", log: chrome("E - 9|B a 1|B b 2|E - 3.5"), want: "#0 a/0:1-9 b/0:2-3.5"},
		{name: "overlapping pairs", log: chrome("B a 1|B b 2|E a 3|E b 4"), want: "#0 a/0:1-3 b/0:2-4"},
		{name: "unmatched", log: chrome("E x 0|B a 1|X b 2 dur:5 tid:2"), want: "#0 …a/0:1-7 b/1:2-7"},
		{name: "a stray end", log: chrome("B a 1|B b 2|E x 3|E - 4|E b 5|E a 6"), want: "#0 a/0:1-6 b/0:2-5"},
		{name: "a stray end in recursion", log: chrome("B a 1|B a 2|E x 3|E a 4|E a 5"), want: "#0 a/0:1-5 a/0:2-4"},
		{name: "an end under another name", log: chrome("B a 1|B b 2|E x 3|E a 4"), want: "#0 a/0:1-4 b/0:2-3"},
		{name: "recursion with one end named", log: chrome("B a 1|B a 2|E - 3|E a 4"), want: "#0 a/0:1-4 a/0:2-3"},
		{name: "a frame's number on its end", log: chrome(`B frame 1|E - 2 args:{"frame":7}|B frame 3|E - 4 args:{"frame":8}`), want: "#7 frame/0:1-2 #8 frame/0:3-4"},
		{name: "ids of one process", log: chrome(`b a 1 id2:{"local":1}|b a 2 id2:{"local":1} pid:2|e a 3 id2:{"local":1}|e a 4 id2:{"local":1} pid:2`), want: "#0 ~a/0:1-3 ~a/1:2-4"},
		{name: "ids of all processes", log: chrome(`b a 1 id2:{"global":1}|e a 3 id2:{"global":1} pid:2`), want: "#0 ~a/0:1-3"},
		{name: "flows that share an id", log: chrome(`X a 0 dur:2|s f 1 id:1|X b 3 dur:2|s g 4 id:1|X c 6 dur:2|f f 7 id:1 bp:"e"|X d 9 dur:2|f g 10 id:1 bp:"e"`), want: "#0 a/0:0-2 b/0:3-5 c/0:6-8 d/0:9-11 a>c b>d"},
		{name: "counters apart", log: chrome(`C n 1 args:{"a":1}|C n 2 args:{"b":2}|C n 3 id:7 args:{"value":3}`), want: "#0 n.a=1 n.b=2 n[7]=3"},
		{name: "counters of two processes", log: chrome(`M process_name 0 args:{"name":"host"}|C n 1 args:{"value":1}|C n 2 pid:2 args:{"value":2}`), want: "#0 host: n=1 process 2: n=2"},
		{name: "async", log: chrome(`b a 1 id:"0x10" cat:"c"|b a 2 id:2 cat:"c"|e a 5 id:16 cat:"c" tid:2|e a 6 id:2 cat:"c"`), want: "#0 ~a/0:1-5 ~a/0:2-6"},
		{name: "instants and counters", log: chrome(`i a 1|C n 2 args:{"v":"1.5"}|C m 3 args:{"a":1,"b":2}`), want: "#0 !a/0:1-1 n.v=1.5 m.a=1 m.b=2"},
		{name: "flows", log: chrome(`X a 0 dur:5|s f 1 id:1|X b 6 dur:2 tid:2|t f 7 id:1 tid:2|f f 9 id:1|X c 10 dur:1`), want: "#0 a/0:0-5 b/1:6-8 c/0:10-11 a>b b>c"},
		{name: "bound flows", log: chrome(`X b 6 dur:2 bind_id:7 flow_in:true|X a 0 dur:5 bind_id:7 flow_out:true`), want: "#0 a/0:0-5 b/0:6-8 a>b"},
		{name: "frames guessed", log: chrome("X init 0 dur:1|X Game::Frame() 2 dur:3|X a 3 dur:1 tid:2|X Game::Frame() 6 dur:3"), want: "#0 init/0:0-1 Game::Frame()/0:2-5 a/1:3-4 #1 Game::Frame()/0:6-9"},
		{name: "frames that carry numbers", log: chrome(`X frame 2 dur:3 args:{"frame":70}|X frame 6 dur:3 args:{"frame":71}`), want: "#70 frame/0:2-5 #71 frame/0:6-9"},
		{name: "--frame-marker", marker: "vsync", log: chrome("i vsync 0|X frame 1 dur:1|X frame 3 dur:1|i vsync 5"), want: "#0 !vsync/0:0-0 frame/0:1-2 frame/0:3-4 #1 !vsync/0:5-5"},
		{name: "trailing comma, empty events, no bracket", log: "[{}," + one + ",{},\n", want: "#0 a/0:1-3"},
		{name: "cut", log: `{"traceEvents":[` + one + `,{"ph":"X","na`, want: "#0 a/0:1-3"},
		{name: "events among other keys", log: `{"x":{"a":["]}\""]},"n":1,"traceEvents" : [` + one + `],"y":"z"}`, want: "#0 a/0:1-3"},
		{name: "an event a line", log: one + "\n" + one, want: "#0 a/0:1-3 a/0:1-3"},
	} {
		if got := workOf(t, openWith(t, c.log, inspector.OpenOptions{FrameMarker: c.marker})); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
	if _, err := inspector.Open(t.Context(), "log", strings.NewReader(one), inspector.OpenOptions{FrameMarker: "vsync"}); err == nil {
		t.Error("a marker that is not there was accepted")
	}
}

func TestAChromeTraceWithoutItsBracketIsWhole(t *testing.T) {
	unclosed := func(events string) *inspector.File {
		return openText(t, strings.TrimSuffix(chrome(events), "]")+",\n")
	}
	r := compareFiles(t, unclosed("X physics 0 dur:5|X draw 10 dur:5"), unclosed("X audio 0 dur:5|X draw 10 dur:5"), inspector.CompareOptions{})
	if r.Verdict != inspector.Diverged || len(r.Warnings) > 0 {
		t.Error(r)
	}
}

func TestTheArgumentsOfAnEndJoinThoseOfItsBeginning(t *testing.T) {
	tr, err := openText(t, chrome(`B a 1 args:{"x":1,"y":2,"z":3}|E - 2 args:{"y":4,"writes":"hp"}|B b 3|E b 4 args:{"n":5}`)).Trace(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if w, _ := tr.Work(0); w.Tasks[0].Detail != "x=1, z=3, y=4, writes=hp" || w.Tasks[1].Detail != "n=5" || len(w.Accesses) != 1 {
		t.Errorf("%+v", w)
	}
}

func TestASpanAroundAllFramesDoesNotLengthenTheFirst(t *testing.T) {
	firstFrame := func(f *inspector.File) int64 {
		tr, err := f.Trace(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		load, _ := tr.Load(0)
		return load.End - load.Start
	}
	f := openText(t, chrome("X main 1 dur:900|X frame 1 dur:9|X frame 11 dur:9|X frame 21 dur:9"))
	if got := firstFrame(f); got != 10_000 {
		t.Error(got)
	}
	if text := exported(t, f, "chrome"); !strings.Contains(text, `"ts":11,"cat":"dandy.frame","name":"frame","dur":9,`) {
		t.Error(text)
	}
	if got := firstFrame(realFile(t, "hazel-runtime.json")); got != 28_808_000 {
		t.Error(got)
	}
}

func TestChromeThreadsAreNamedAndTimesSince1970KeepTheirNanoseconds(t *testing.T) {
	f := openText(t, chrome(`X a 1714564801250000.001 dur:0.002|X a 1 dur:1 tid:2|M thread_name 0 args:{"name":"io"}|M thread_name 0 args:{"name":"io"} tid:2`))
	got := exported(t, f, "jsonl")
	if !strings.Contains(got, `"lane":"io","start":1714564801250000.001,"end":1714564801250000.003`) || !strings.Contains(got, `"lane":"io (2)"`) {
		t.Error(got)
	}
}

func TestAChromeExportIsStrictAndKeepsTheWork(t *testing.T) {
	f := openText(t, chrome(`X frame 0 dur:9|X a 1 dur:3|X overlaps 2 dur:4|s f 1 id:1|X b 5 dur:1 tid:2|f f 5 id:1 bp:"e" tid:2|i mark 7|X frame 10 dur:5|C n 11 args:{"v":2}|B open 12`))
	text := exported(t, f, "chrome")
	var file struct {
		TraceEvents []struct {
			Ph, Name string
			Tid      int
			Ts, Dur  float64
		}
	}
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		t.Fatal(err)
	}
	for _, a := range file.TraceEvents {
		if a.Tid == 0 {
			t.Errorf("%s is on the idle task's thread", a.Name)
		}
		for _, b := range file.TraceEvents {
			if a.Ph == "X" && b.Ph == "X" && a.Tid == b.Tid && a.Ts < b.Ts && b.Ts < a.Ts+a.Dur && a.Ts+a.Dur < b.Ts+b.Dur {
				t.Errorf("%s and %s overlap without nesting", a.Name, b.Name)
			}
		}
	}
	if got, want := workOf(t, openText(t, text)), workOf(t, f); got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}

// realFile opens a file that another program wrote. They are not part of the project.
func realFile(t *testing.T, name string) *inspector.File {
	text, err := os.ReadFile(filepath.Join("..", "..", "shared", "traces", name))
	if err != nil {
		t.Skip("no real traces beside the project")
	}
	return openText(t, string(text))
}

func TestRealFilesGiveTheirCountsAndEqualThemselvesInEveryFormat(t *testing.T) {
	for name, want := range map[string]struct{ lanes, complete, unfinished, frames int }{
		"hazel-runtime.json":     {1, 4442, 0, 132},
		"hazel-startup.json":     {1, 32, 0, 1},
		"bazel-jobs-4.json.gz":   {41, 1315, 0, 1},
		"bazel-jobs-100.json.gz": {88, 1314, 0, 1},
		"catapult-simple.json":   {2, 12, 0, 1},
		// One of its threads has only a span that never ends.
		"catapult-unclosed-slices.json": {21 + 1, 1680, 4, 1},
		"speedscope-partial.json":       {1, 3, 0, 1},
		"speedscope-too-few-ends.json":  {1, 1, 2, 1},
		"perfetto-flow-v2.json":         {5, 6, 0, 1},
		"tank-checksums-a.jsonl":        {0, 0, 0, 19},
		"tank-checksums-b.jsonl":        {0, 0, 0, 19},
	} {
		f := realFile(t, name)
		for _, format := range []string{"", "trace", "chrome", "jsonl", "csv"} {
			again := f
			if format != "" {
				again = openText(t, exported(t, f, format))
			}
			if r := compareFiles(t, f, again, inspector.CompareOptions{}); r.Verdict != inspector.Equal {
				t.Errorf("%s as %q:\n%s", name, format, r)
			}
			info, err := again.Info(t.Context())
			if format == "jsonl" || format == "csv" {
				continue // they have no word for an instant, or a span without an end
			}
			if err != nil || info.Lanes != want.lanes || int(info.Spans) != want.complete+want.unfinished || int(info.Unfinished) != want.unfinished || info.Frames != want.frames {
				t.Errorf("%s as %q: %+v, %v; want %+v", name, format, info, err, want)
			}
		}
	}
}

func TestRealPairs(t *testing.T) {
	r := compareFiles(t, realFile(t, "tank-checksums-a.jsonl"), realFile(t, "tank-checksums-b.jsonl"), inspector.CompareOptions{})
	if r.Verdict != inspector.Diverged || r.First.Frame != 13 || r.First.Field != "fingerprint" {
		t.Error(r)
	}
	few, many := realFile(t, "bazel-jobs-4.json.gz"), realFile(t, "bazel-jobs-100.json.gz")
	r = compareFiles(t, few, many, inspector.CompareOptions{})
	if !slices.Contains(r.Details, "  Worker #* working: 23 in A, 23 in B, under other numbers") || strings.Count(strings.Join(r.Details, "\n"), " in A, ") > 10 {
		t.Error(r)
	}
	r = compareFiles(t, few, many, inspector.CompareOptions{Ignore: []string{"Worker #*", "minor GC"}})
	if r.Verdict != inspector.Equal || r.Schedule != "differs" {
		t.Error(r)
	}
}
