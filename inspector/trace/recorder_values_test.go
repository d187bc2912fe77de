package trace_test

import (
	"fmt"
	"math"
	"math/rand"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// recorded returns the record of a field v that holds a value, and the trace's gaps.
func recorded[T any](t *testing.T, v T) (*trace.Record, []string) {
	t.Helper()
	out := new(trace.Trace)
	rec := trace.NewRecorder(out, trace.Header{})
	rec.Set(&struct{ v T }{v})
	if err := rec.EndFrame(0); err != nil || rec.Close() != nil {
		t.Fatal(err)
	}
	f, err := out.Frame(0)
	if err != nil {
		t.Fatal(err)
	}
	return &f.Own, out.Gaps()
}

type node struct {
	HP   int
	Next *node
}

func chain(length, last int) *node {
	head := &node{HP: last}
	for range length - 1 {
		head = &node{Next: head}
	}
	return head
}

func ring(length int) *node {
	head := chain(length, 0)
	tail := head
	for tail.Next != nil {
		tail = tail.Next
	}
	tail.Next = head
	return head
}

func nested(depth int, inner any) any {
	for range depth {
		inner = []any{inner}
	}
	return inner
}

func walk() {}
func run()  {}

// allDiffer checks that no two of some values record alike, and that each records alike when made again.
func allDiffer[T any](t *testing.T, values func() []T) {
	t.Helper()
	compared := func(v T) string {
		r, gaps := recorded(t, v)
		var fields []string
		for i, f := range r.Fields() {
			if !f.Note && r.Value(i).Kind != trace.Absent {
				fields = append(fields, f.Name+"="+r.Value(i).String())
			}
		}
		if slices.Sort(fields); gaps != nil {
			t.Errorf("%T has gaps: %q", v, gaps)
		}
		return strings.Join(fields, "\n")
	}
	seen, again := map[string]int{}, values()
	for i, v := range values() {
		text := compared(v)
		if j, ok := seen[text]; ok {
			t.Errorf("%T: values %d and %d both record as %.200q", v, j, i, text)
		}
		if seen[text] = i; compared(again[i]) != text {
			t.Errorf("%T: value %d records differently each time: %.200q", v, i, text)
		}
	}
}

func TestDifferentValuesNeverRecordAlike(t *testing.T) {
	type other node
	type base struct{ ID int }
	type hiding struct {
		base
		ID int
	}
	type noted struct {
		Seen *node `trace:",note"`
		Is   *node
	}
	type onlyNote struct {
		At int `trace:",note"`
	}
	allDiffer(t, func() [][]*node {
		twice := &node{}
		return [][]*node{nil, {}, {nil}, {nil, nil}, {{}}, {{HP: 1}}, {{}, {}}, {twice, twice}}
	})
	allDiffer(t, func() []*node {
		return []*node{ring(1), ring(2), ring(900), chain(900, 0), chain(900, 1), chain(20_000, 0), chain(20_000, 1)}
	})
	allDiffer(t, func() []*string { return []*string{nil, new(""), new("nil"), new("&v")} })
	allDiffer(t, func() []**int { return []**int{nil, new(*int), new(new(0))} })
	allDiffer(t, func() []*map[int]int { return []*map[int]int{nil, new(map[int]int), {}} })
	allDiffer(t, func() []*struct{} { return []*struct{}{nil, {}} })
	allDiffer(t, func() [][]byte { return [][]byte{nil, {}, {0}} })
	allDiffer(t, func() [][]struct{} { return [][]struct{}{nil, {}, {{}}, {{}, {}}} })
	allDiffer(t, func() [][]onlyNote { return [][]onlyNote{{{}}, {{}, {}}} })
	allDiffer(t, func() []map[string]struct{} { return []map[string]struct{}{nil, {}, {"": {}}, {"a": {}}, {"b": {}}} })
	allDiffer(t, func() []map[string]map[string]int {
		return []map[string]map[string]int{{"a.b": {"c": 1}}, {"a": {"b.c": 1}}}
	})
	allDiffer(t, func() []map[any]int {
		return []map[any]int{{1: 1}, {"1": 1}, {1: 1, "1": 2}, {1: 2, "1": 1}, {1: 3, "1": 2}, {nil: 1}, {math.NaN(): 1, math.NaN(): 2, math.NaN(): 3}}
	})
	allDiffer(t, func() []map[[2]string]int { return []map[[2]string]int{{{"a b", "c"}: 1}, {{"a", "b c"}: 1}} })
	allDiffer(t, func() []map[*node]int {
		return []map[*node]int{{{HP: 1}: 1, {HP: 2}: 2}, {{HP: 1}: 2, {HP: 2}: 1}, {{}: 1, {}: 2, {}: 3, {}: 4}}
	})
	allDiffer(t, func() []any {
		holdsItself, listsItself := map[string]any{}, make([]any, 2)
		holdsItself["a"], holdsItself["b"], listsItself[0], listsItself[1] = holdsItself, holdsItself, listsItself, listsItself
		keyed := map[*node]any{}
		keyed[&node{}] = keyed
		return []any{
			nil, "nil", 1, int8(1), 1.0, "1", node{}, other{}, &node{}, (*node)(nil), struct{}{}, holdsItself, listsItself, keyed,
			nested(100, 1), nested(100, 2), nested(101, 1), struct{ M map[suit]int }{map[suit]int{0: 1}}, struct{ M map[suit]int }{map[suit]int{2: 1}},
			reflect.TypeFor[int](), reflect.TypeFor[uint](), time.Unix(0, 0), time.Unix(0, 0).UTC(), rand.New(rand.NewSource(1)), rand.New(rand.NewSource(2)),
		}
	})
	allDiffer(t, func() [][]int {
		long, longer := make([]int, 2*trace.MaxFields), make([]int, 2*trace.MaxFields+1)
		return [][]int{long, longer, append(slices.Clone(long), 1)}
	})
	allDiffer(t, func() []hiding { return []hiding{{}, {base: base{1}}, {ID: 1}} })
	allDiffer(t, func() []func() { return []func(){nil, walk, run} })
	allDiffer(t, func() []noted {
		a, b := &node{HP: 1}, &node{HP: 2}
		return []noted{{a, a}, {b, b}}
	})
}

func TestWhatIsSharedIsRecordedOnceUnderItsShortestName(t *testing.T) {
	type world struct {
		Threat  map[*node]int
		Enemies []*node
		Self    *world
	}
	second := &node{HP: 2}
	w := &world{Threat: map[*node]int{second: 9}, Enemies: []*node{{HP: 1, Next: second}, second}}
	w.Self = w
	r, _ := recorded(t, w)
	want := "v.Self=&v v.Enemies.0.HP=1 v.Enemies.0.Next=&v.Enemies.1 v.Enemies.1.HP=2 v.Enemies.1.Next=nil v.Threat.0.key=&v.Enemies.1 v.Threat.0.value=9"
	if got := spelled(r); got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}

func TestWhatCannotBeRecordedIsAGap(t *testing.T) {
	type game struct {
		events  chan int
		onHit   func()
		cache   sync.Map
		log     *os.File
		lock    *sync.Mutex
		unset   chan int
		skipped chan int `trace:"-"`
		noted   chan int `trace:",note"`
	}
	hits, c := 0, make(chan int)
	g := func() *game {
		return &game{cache: sync.Map{}, unset: nil, events: c, onHit: func() { hits++ }, log: os.Stdin, lock: new(sync.Mutex), skipped: c, noted: c}
	}
	_, gaps := recorded(t, []*game{g(), g()})
	want := []string{
		"the content of the channel in trace_test.game.events was not recorded",
		"the state of the function in trace_test.game.onHit was not recorded",
		"the sync.Map in trace_test.game.cache was not recorded",
		"the *os.File in trace_test.game.log was not recorded",
	}
	if !slices.Equal(gaps, want) {
		t.Errorf("%q", gaps)
	}
}

func TestGapsAreBoundedAndPrecedeTheirFrames(t *testing.T) {
	out := new(trace.Trace)
	w := trace.NewWriter(out, trace.Header{})
	for i := range 1000 {
		w.Gap(fmt.Sprint(i/2, strings.Repeat("é", i)))
		w.Gap("0")
	}
	if err := w.Write(new(trace.Frame), nil); err != nil || w.Flush() != nil {
		t.Fatal(err)
	}
	if gaps := out.Gaps(); len(gaps) != 64 || gaps[0] != "0" || gaps[1] != "0é" || !strings.HasPrefix(gaps[63], "more") {
		t.Errorf("%q", gaps)
	}
}

func BenchmarkRecorderOfPointers(b *testing.B) {
	world := struct{ Enemies []*node }{}
	for range 1000 {
		world.Enemies = append(world.Enemies, new(node))
	}
	rec := trace.NewRecorder(new(trace.Trace), trace.Header{})
	for frame := int64(0); b.Loop(); frame++ {
		rec.Set(&world)
		_ = rec.EndFrame(frame)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(world.Enemies)), "ns/object")
}
