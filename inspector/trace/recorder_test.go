package trace_test

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

func spelled(r *trace.Record) string {
	words := []string{r.Name, r.Object}
	for i, f := range r.Fields() {
		words = append(words, map[bool]string{true: "@"}[f.Note]+f.Name+"="+r.Value(i).String())
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func ExampleRecorder() {
	type vector struct{ X, Y float32 }
	ship := struct {
		Pos vector `trace:"pos"`
		hp  int
	}{hp: 3}

	var file bytes.Buffer
	rec := trace.NewRecorder(&file, trace.Header{Title: "host"})
	for frame := range int64(3) {
		ship.Pos.X += 1.5
		rec.Set("input", 5)
		rec.Object("ship", &ship)
		rec.Event("thrust", "ship", "power", 0.5)
		_ = rec.EndFrame(frame) // Close returns the same error
	}
	if err := rec.Close(); err != nil {
		fmt.Println(err)
	}

	t, _ := trace.Open(file.Bytes())
	last, _ := t.Frame(t.Len() - 1)
	fmt.Println(spelled(last.Object("ship")))
	// Output: ship pos.X=4.5 pos.Y=0 hp=3
}

func TestTheRecorderFlattensGoValues(t *testing.T) {
	type base struct{ ID uint8 }
	type thing struct {
		base
		sync.Mutex
		Skip  int `trace:"-"`
		Wall  int `trace:",note"`
		Next  *thing
		path  []int
		none  []int
		sum   [2]byte
		stock map[string]any
	}
	recorded := new(trace.Trace)
	rec := trace.NewRecorder(recorded, trace.Header{})
	rec.Object("a", &thing{base: base{7}, Wall: 9, path: []int{4, 5}, none: []int{}, sum: [2]byte{0xab, 1}, stock: map[string]any{"z": true, "b": "x"}})
	rec.Object("a", "ID", "seven", "late", 1.5)
	if err := rec.EndFrame(0); err != nil || rec.Close() != nil {
		t.Fatal(err)
	}
	f, _ := recorded.Frame(0)
	if got, want := spelled(&f.Objects[0]), "a ID=seven @Wall=9 Next=nil path.0=4 path.1=5 none=[] nil(none)=false sum=ab01 "+
		"type(stock.b)=string stock.b=x type(stock.z)=bool stock.z=true late=1.5"; got != want || len(f.Objects) != 1 {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}

func recordFromGoroutines(t *testing.T, changed int) *trace.Trace {
	recorded := new(trace.Trace)
	rec := trace.NewRecorder(recorded, trace.Header{})
	for frame := range 100 {
		first := rec.Start("input", "", "main").Writes("pad")
		first.End()
		var group sync.WaitGroup
		for n := range 8 {
			i := (n + changed) % 8
			group.Go(func() {
				name := fmt.Sprint("rock_", i)
				defer rec.Start("move", name, fmt.Sprint("worker ", i%2)).After(first).Reads("pad").Writes(name).End()
				rec.Object(name, "x", frame*i, "odd", frame == changed && i == 3)
				rec.Event("moved", name)
			})
		}
		group.Wait()
		rec.Barrier()
		rec.Start("draw", "", "main").End()
		_ = rec.EndFrame(int64(frame))
	}
	if err := rec.Close(); err != nil {
		t.Fatal(err)
	}
	return recorded
}

func TestGoroutinesRecordSideBySideAndTheirOrderDoesNotCount(t *testing.T) {
	a, b := recordFromGoroutines(t, 200), recordFromGoroutines(t, 99)
	if got, want := a.Totals(), (trace.Totals{Frames: 100, Objects: 800, Events: 800, Tasks: 1000, Spans: 1000}); got != want {
		t.Errorf("%+v", got)
	}
	if w, _ := a.Work(50); len(w.Deps) != 8 || len(w.Accesses) != 17 || w.Tasks[9].Round != 1 || w.Tasks[w.Deps[0].Before].Kind != "input" {
		t.Errorf("%+v", w)
	}
	if same, changed := a.Shared(0, b, 0), a.Shared(64, b, 64); same != 64 || changed != 0 {
		t.Errorf("shared %d frames of the equal chunk, and %d of the other", same, changed)
	}
}

func TestTheRecorderReportsMistakes(t *testing.T) {
	for want, mistake := range map[string]func(*trace.Recorder){
		`ship: "x" has no value`:  func(r *trace.Recorder) { r.Object("ship", "x") },
		"needs a name":            func(r *trace.Recorder) { r.Set(1.5) },
		"follows frame 1":         func(r *trace.Recorder) { _, _ = r.EndFrame(1), r.EndFrame(1) },
		"after the last EndFrame": func(r *trace.Recorder) { r.Set("x", 1) },
	} {
		rec := trace.NewRecorder(new(trace.Trace), trace.Header{})
		mistake(rec)
		if err := rec.Close(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}

func TestALiveViewerSeesFramesBeforeAChunkIsFull(t *testing.T) {
	live := new(trace.Trace)
	rec := trace.NewRecorder(live, trace.Header{})
	rec.FlushEvery = time.Nanosecond
	time.Sleep(time.Millisecond)
	if err := rec.EndFrame(0); err != nil || live.Len() != 1 {
		t.Error(live.Len(), err)
	}
}

func TestANilRecorderDoesNothing(t *testing.T) {
	var rec *trace.Recorder
	rec.Set("x", 1)
	rec.Object("a")
	rec.Event("e", "")
	rec.Barrier()
	rec.Start("a", "", "").Reads("x").Writes("x").After(nil).End()
	if rec.EndFrame(0) != nil || rec.Flush() != nil || rec.Close() != nil {
		t.Error("it failed")
	}
}

func BenchmarkRecorder(b *testing.B) {
	type body struct {
		X, Y, VX, VY float32
		HP           int
	}
	bodies, names := make([]body, 1000), make([]string, 1000)
	for i := range names {
		names[i] = fmt.Sprint("body_", i)
	}
	rec := trace.NewRecorder(new(bytes.Buffer), trace.Header{})
	b.ReportAllocs()
	for frame := int64(0); b.Loop(); frame++ {
		for i := range bodies {
			bodies[i].X += float32(i)
			rec.Object(names[i], &bodies[i])
		}
		_ = rec.EndFrame(frame)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(bodies)), "ns/object")
}
