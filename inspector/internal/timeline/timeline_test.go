package timeline

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// record makes a run of frames in which each span is the body of a task of its own.
func record(t testing.TB, header trace.Header, frames ...[]trace.Span) Run {
	t.Helper()
	run := Run{Trace: new(trace.Trace)}
	w := trace.NewWriter(run.Trace, header)
	w.Uncompressed = true
	w.Lane("first")
	w.Lane("second")
	for n, spans := range frames {
		var work trace.Work
		for i, span := range spans {
			span.Task = int32(i)
			work.Tasks = append(work.Tasks, trace.Task{Kind: "step", Ordinal: int32(i), Lane: span.Lane})
			work.Spans.Add(span)
		}
		if err := w.Write(&trace.Frame{Number: int64(n)}, &work); err != nil {
			t.Fatal(err)
		}
		run.Index = append(run.Index, int32(n))
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return run
}

func timelineOf(t testing.TB, runs ...Run) *Timeline {
	t.Helper()
	var pair [2]Run
	copy(pair[:], runs)
	timeline, err := New(pair)
	if err != nil {
		t.Fatal(err)
	}
	return timeline
}

func boxesOf(t testing.TB, timeline *Timeline, side int, v Window) (boxes []Box, rough bool) {
	t.Helper()
	rough, err := timeline.Draw(side, v, func(b Box) { boxes = append(boxes, b) })
	if err != nil {
		t.Fatal(err)
	}
	return boxes, rough
}

func wantColumns(t *testing.T, boxes []Box, want ...[3]int) {
	t.Helper()
	var got [][3]int
	for _, b := range boxes {
		got = append(got, [3]int{b.From, b.To, int(b.Depth)})
	}
	if !slices.Equal(got, want) {
		t.Errorf("from, to and depth are %v, want %v", got, want)
	}
}

func randomRow(random *rand.Rand, spans int) *row {
	r, time := new(row), 0.0
	for i := range spans {
		time += float64(random.IntN(3) * random.IntN(20))
		length := float64(random.IntN(4) * random.IntN(1<<random.IntN(9)))
		r.add(time, time+length, int32(i))
		time += length
	}
	return r
}

func TestBucketsAgreeWithAPlainSum(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		r := randomRow(random, 1+random.IntN(70))
		from := random.IntN(len(r.start))
		to := from + 1 + random.IntN(len(r.start)-from)
		wantBusy, wantLongest := 0.0, from
		for i := from; i < to; i++ {
			wantBusy += r.end[i] - r.start[i]
			if r.end[i]-r.start[i] > r.end[wantLongest]-r.start[wantLongest] {
				wantLongest = i
			}
		}
		if busy, longest := r.sum(from, to); busy != wantBusy || longest != wantLongest {
			t.Fatalf("spans %d to %d sum to %v with longest %d, want %v and %d", from, to, busy, longest, wantBusy, wantLongest)
		}
	}
}

func TestPiecesCoverExactlyTheColumnsThatSpansTouch(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		r := randomRow(random, 1+random.IntN(300))
		// No edge falls on a whole number, where a span would belong to either column.
		left, step, columns := float64(random.IntN(2000))+0.25, float64(1+random.IntN(200)), 1+random.IntN(40)
		edges := make([]float64, columns+1)
		want, got := make([]bool, columns), make([]bool, columns)
		for x := range edges {
			edges[x] = left + float64(x)*step
		}
		for x := range want {
			for i := range r.start {
				want[x] = want[x] || r.start[i] < edges[x+1] && r.end[i] > edges[x]
			}
		}
		pieces := 0
		r.draw(edges, func(p piece) {
			for pieces++; p.from < p.to; p.from++ {
				got[p.from] = true
			}
		})
		if !slices.Equal(got, want) || pieces > 2*columns+1 {
			t.Fatalf("%d pieces cover %v, want at most %d that cover %v", pieces, got, 2*columns+1, want)
		}
	}
}

func TestNestedSpansGoDeeperInAnyOrder(t *testing.T) {
	timeline := timelineOf(t, record(t, trace.Header{}, []trace.Span{{Start: 20, End: 30}, {Start: 0, End: 50}, {Start: 50, End: 100}, {Start: 0, End: 100}}))
	boxes, _ := boxesOf(t, timeline, 0, Window{0, 1, 100})
	wantColumns(t, boxes, [3]int{0, 100, 0}, [3]int{0, 50, 1}, [3]int{50, 100, 1}, [3]int{20, 30, 2})
	if depths := timeline.Depths(0); depths[0][0] != 3 {
		t.Errorf("the lane has %d tracks, want 3", depths[0][0])
	}
}

func TestBothSidesBeginAFrameTogetherAndShareItsScale(t *testing.T) {
	for _, header := range []trace.Header{{}, {Modelled: true}} {
		// The second run's clock is far past what a float64 holds exactly.
		const late = 1 << 60
		timeline := timelineOf(t,
			record(t, header, []trace.Span{{Start: 0, End: 100}}, []trace.Span{{Start: 100, End: 110}}),
			record(t, header, []trace.Span{{Start: late, End: late + 25}}, []trace.Span{{Start: late + 25, End: late + 45}}))
		a, _ := boxesOf(t, timeline, 0, Window{0, 2, 200})
		b, _ := boxesOf(t, timeline, 1, Window{0, 2, 200})
		wantColumns(t, a, [3]int{0, 100, 0}, [3]int{100, 150, 0})
		wantColumns(t, b, [3]int{0, 25, 0}, [3]int{100, 200, 0})
	}
}

func TestAMeasuredSpanShowsInEveryFrameThatItCrosses(t *testing.T) {
	timeline := timelineOf(t, record(t, trace.Header{},
		[]trace.Span{{Start: 0, End: 100}, {Start: 50, End: 250, Lane: 1}}, []trace.Span{{Start: 100, End: 200}}, []trace.Span{{Start: 200, End: 300}}))
	boxes, _ := boxesOf(t, timeline, 0, Window{2, 3, 100})
	wantColumns(t, boxes, [3]int{0, 100, 0}, [3]int{0, 50, 0})
	if _, from, to, _ := timeline.Place(0, 0, 1); from != 0.5 || math.Abs(to-2.5) > 1e-9 || boxes[1].At != 0 {
		t.Errorf("it lies from %v to %v and belongs to frame %d, want 0.5, 2.5 and 0", from, to, boxes[1].At)
	}
}

func TestAWideWindowIsSketchedFromLoadsAndThenRefined(t *testing.T) {
	frames := make([][]trace.Span, 100)
	for n := range frames {
		start := int64(n) * 1000
		frames[n] = []trace.Span{{Start: start, End: start + 1000}, {Start: start + 500, End: start + 1000, Lane: 1}}
	}
	timeline := timelineOf(t, record(t, trace.Header{Modelled: true}, frames...))
	v := Window{0, 100, 1600}
	boxes, rough := boxesOf(t, timeline, 0, v)
	if !rough || len(boxes) != 2 || boxes[0].Busy != 1 || math.Abs(boxes[1].Busy-0.5) > 1.0/bodyShades || boxes[1].Colour != Plain {
		t.Fatalf("the sketch is %+v, want one lane full and one half busy", boxes)
	}
	for more := true; more; {
		var err error
		if more, err = timeline.Refine(v); err != nil {
			t.Fatal(err)
		}
	}
	boxes, rough = boxesOf(t, timeline, 0, v)
	if last := boxes[len(boxes)-1]; rough || len(boxes) != 101 || last.From != 1592 || last.Busy != 1 || last.Colour != Colour("step") {
		t.Errorf("refined, it has %d boxes and ends with %+v; want 101, and the second half of the last frame", len(boxes), last)
	}
}

func TestTheCriticalPathFollowsWhatHeldEachTaskUp(t *testing.T) {
	var w trace.Work
	for i, task := range []struct {
		start, end int64
		lane       uint16
		round      int32
	}{{0, 10, 0, 0}, {0, 40, 1, 0}, {40, 50, 0, 0}, {50, 70, 0, 0}, {40, 60, 1, 0}, {70, 90, 1, 1}, {70, 80, 0, 1}} {
		w.Tasks = append(w.Tasks, trace.Task{Lane: task.lane, Round: task.round})
		w.Spans.Add(trace.Span{Start: task.start, End: task.end, Task: int32(i), Lane: task.lane})
	}
	w.Deps = []trace.Dep{{Before: 1, After: 2}}
	// 5 waits for the round, which 3 ends; 3 for its lane; 2 for its dependency.
	if got, want := CriticalPath(&w, Extents(&w)), []int32{1, 2, 3, 5}; !slices.Equal(got, want) {
		t.Errorf("the path is %v, want %v", got, want)
	}
}

func BenchmarkDrawAMillionSpans(b *testing.B) {
	spans := make([]trace.Span, 1_000_000)
	for i := range spans {
		spans[i] = trace.Span{Start: int64(i) * 10, End: int64(i)*10 + int64(i%9), Lane: uint16(i % 2)}
	}
	timeline := timelineOf(b, record(b, trace.Header{}, spans))
	boxesOf(b, timeline, 0, Window{0, 1, 1200})
	for b.Loop() {
		boxesOf(b, timeline, 0, Window{0, 1, 1200})
	}
}
