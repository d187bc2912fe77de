package trace_test

import (
	"slices"
	"testing"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

func TestSourcesComeBackWithTheirTasks(t *testing.T) {
	frames := [][]string{nil, {"", "a.go:1", "", "b.go:2"}, nil, {"a.go:1"}, nil}
	recorded := new(trace.Trace)
	w := trace.NewWriter(recorded, trace.Header{})
	w.Lane("one")
	for n := range 100 {
		_ = w.Write(&trace.Frame{Number: int64(n)}, &trace.Work{Tasks: make([]trace.Task, 5), Sources: frames[n%len(frames)]})
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	for n := 99; n >= 0; n-- {
		if work, err := recorded.Work(n); err != nil || !slices.Equal(work.Sources, frames[n%len(frames)]) {
			t.Fatalf("frame %d: %+v, %v", n, work, err)
		}
	}
}
