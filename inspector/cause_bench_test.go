package inspector_test

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/dandyscope/dandyscope/inspector"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// crowd is one frame of n tasks that each change an element, and a last that reads them. The
// first two race, and the second also reads what the first writes.
func crowd(b *testing.B, shape string, n int, result int64) *inspector.File {
	element := func(i int) trace.Range { return trace.Range{Addr: uint32(16 * i), Size: 16} }
	all, last := trace.Range{Size: uint32(16 * n)}, int32(n-1)
	w := &trace.Work{Regions: []trace.Region{{Range: all, Name: "cells", Layout: &trace.Layout{Size: 16}}}}
	does := func(task int32, r trace.Range, ops ...trace.Op) {
		for _, op := range ops {
			w.Accesses = append(w.Accesses, trace.Access{Range: r, Task: task, Op: op})
		}
	}
	for t := range int32(n) {
		w.Tasks = append(w.Tasks, trace.Task{Kind: "step", Ordinal: t})
		w.Spans.Add(trace.Span{Start: int64(t), End: int64(t + 2), Task: t})
		does(t, element(int(t)), trace.Change, trace.WriteBack)
		switch {
		case t == 0:
		case t == 1 || shape != "fan-in":
			if does(t, element(int(t-1)), trace.Fetch, trace.Read); t > 1 && shape == "chain" {
				w.Deps = append(w.Deps, trace.Dep{Before: t - 1, After: t})
			}
		case t == last:
			does(t, all, trace.Fetch, trace.Read)
			for before := range last {
				w.Deps = append(w.Deps, trace.Dep{Before: before, After: t})
			}
		}
	}
	recorded := new(trace.Trace)
	writer := trace.NewWriter(recorded, trace.Header{})
	writer.Lane("one")
	var f trace.Frame
	f.AddObject(fmt.Sprintf("cells[%d]", last), trace.NewShape(trace.Field{Name: "n", Kind: trace.Int})).Set(0, trace.IntValue(result))
	if err := cmp.Or(writer.Write(&f, w), writer.Close()); err != nil {
		b.Fatal(err)
	}
	return inspector.FromTrace("crowd", recorded)
}

func BenchmarkCause(b *testing.B) {
	for _, shape := range []string{"chain", "fan-in", "all-racing"} {
		for _, n := range []int{1000, 10_000} {
			b.Run(fmt.Sprint(shape, "/", n), func(b *testing.B) {
				one, other := crowd(b, shape, n, 1), crowd(b, shape, n, 2)
				for b.Loop() {
					if r := compareFiles(b, one, other, inspector.CompareOptions{}); r.Cause.Class != "missing-dependency" {
						b.Fatal(r)
					}
				}
			})
		}
	}
}
