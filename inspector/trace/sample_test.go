package trace

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
)

var (
	ownShape  = NewShape(Field{"hash", Uint, false}, Field{"clock", Float64, true}, Field{"stage", Text, false})
	bodyShape = NewShape(
		Field{"x", Float32, false}, Field{"y", Float32, false}, Field{"w", Int, false}, Field{"h", Int, false},
		Field{"hp", Int, false}, Field{"age", Uint, false}, Field{"alive", Bool, false}, Field{"mass", Float64, false},
		Field{"state", Text, false},
	)
	hitShape   = NewShape(Field{"by", Text, false})
	bodyLayout = &Layout{32, []Member{{"x", 0, 4, Plain}, {"score", 4, 4, Accumulator}, {"seed", 8, 8, Generator}}}
)

// sample makes step n of a run that uses every part of the model. The stored
// version 1 file holds these frames, so they must not change.
func sample(n, bodies int) (*Frame, *Work) {
	rng := rand.New(rand.NewPCG(1, uint64(n)))
	f, w := &Frame{Number: int64(n*n) - 3}, new(Work)
	f.Own.Reset(ownShape)
	f.Own.Set(0, UintValue(rng.Uint64()))
	f.Own.Set(1, Float64Value(float64(n)/60))
	f.Own.Set(2, TextValue(fmt.Sprint("stage ", n/50)))
	region := Region{Range{Addr: 4096, Size: uint32(32 * bodies)}, "bodies", bodyLayout, nil}
	for i := range bodies {
		name := fmt.Sprint("body_", n/9+i)
		r := f.AddObject(name, bodyShape)
		r.Set(0, Float32Value(float32(3*n+i)/2))
		r.Set(1, Float32Value([]float32{-0.1, float32(math.Inf(1)), math.Float32frombits(0x7fc00123)}[(i+n/20)%3]))
		r.Set(4, IntValue([]int64{math.MinInt64, math.MaxInt64, -1}[rng.IntN(40)/19]))
		r.Set(5, UintValue(uint64(n)))
		r.Set(6, BoolValue(i%2 == 0))
		r.Set(8, TextValue([]string{"", "idle", "<b>\xff"}[(i+n/7)%3]))
		if rng.IntN(8) == 0 {
			f.AddEvent("hit", name, hitShape).Set(0, TextValue("ship"))
			f.AddEvent("hit", name, nil)
		}
		task, lane, at := int32(i), uint16(i%3), int64(n*100_000+i*400-500)
		w.Tasks = append(w.Tasks, Task{"move", name, "", task, task / 4, 2048, lane})
		w.Spans.Add(Span{at, at + 290, task, 32, lane, DMAIn})
		w.Spans.Add(Span{at + 290, at + 300 + int64(rng.IntN(90)), task, 0, lane, Run})
		body := Range{Addr: uint32(4096 + 32*i), Size: 32}
		w.Accesses = append(w.Accesses, Access{body, task, Fetch}, Access{Range{16, 4, lane}, task, PostChange})
		region.Objects = append(region.Objects, name)
		if i > 0 {
			w.Deps = append(w.Deps, Dep{int32(rng.IntN(i)), task, DepKind(i % 3)})
		}
	}
	w.Spans.Add(Span{int64(n * 100_000), int64(n * 100_000), NoTask, 0, 0, Instant})
	w.Regions = []Region{region, {Range: Range{math.MaxUint32, math.MaxUint32, 2}, Name: "kept"}}
	if n%10 == 0 {
		w.Hazards = []Hazard{{Range{4096, 4, 0}, "dma-race", "read too early", 0}}
		w.Counters = []Counter{{"memory", int64(n), -1.5, 1}}
	}
	return f, w
}

const sampleBodies = 4

var sampleHeader = Header{"Sample", []string{"--seed", "1"}, "plain", 3_200_000_000, true, map[string]string{"k": "v"}, true}

func sampleFile(t testing.TB, frames int, uncompressed bool) []byte {
	var file bytes.Buffer
	w := NewWriter(&file, sampleHeader)
	w.Uncompressed, w.Outcome = uncompressed, "stopped"
	for _, lane := range []string{"PPE", "SPE0", "SPE1"} {
		w.Lane(lane)
	}
	for n := range frames {
		if err := w.Write(sample(n, sampleBodies)); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func mustOpen(t testing.TB, file []byte) *Trace {
	t.Helper()
	tr, err := Open(file)
	if err != nil {
		t.Fatal(err)
	}
	return tr
}

// spell gives every part of a frame as text.
func spell(f *Frame) string {
	out := fmt.Sprint(f.Number, len(f.Objects))
	for _, r := range append(append([]Record{f.Own}, f.Objects...), f.Events...) {
		out += fmt.Sprintf("\n%q %q", r.Name, r.Object)
		for i, field := range r.Fields() {
			out += fmt.Sprintf(" %v=%#v", field, r.Value(i))
		}
	}
	return out
}

// holdsSample checks that tr is the first frames of the sample run.
func holdsSample(t *testing.T, tr *Trace, frames int) {
	t.Helper()
	if tr.Len() != frames {
		t.Fatalf("%d frames, want %d", tr.Len(), frames)
	}
	scanner := tr.Scan()
	for _, n := range rand.New(rand.NewPCG(2, 2)).Perm(frames) {
		want, wantWork := sample(n, sampleBodies)
		for _, read := range []func(int) (*Frame, error){tr.Frame, scanner.Frame} {
			if got, err := read(n); err != nil || spell(got) != spell(want) {
				t.Fatalf("position %d: %v\ngot  %v\nwant %s", n, err, got, spell(want))
			}
		}
		if got, err := tr.Work(n); err != nil || !reflect.DeepEqual(got, wantWork) {
			t.Fatalf("work %d: %v\ngot  %+v\nwant %+v", n, err, got, wantWork)
		}
	}
}
