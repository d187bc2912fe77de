package inspector_test

import (
	"io"
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/inspector"
)

// FuzzCompare takes whatever opens through comparison and every export.
func FuzzCompare(f *testing.F) {
	for _, a := range samples {
		f.Add(a, a+a, uint8(0))
	}
	f.Add(short(`1 r1 x:1 by:"r2"|1 r2 x:2|2 r1 x:3|2 !hit r2|3 input:1 hash:"a"`), short(`1 r2 x:1 by:"r1"|1 r1 x:2|2 r2 x:3|2 !hit r1|3 input:1`), uint8(1))
	f.Add(short(`1 r x:1|1 @a reads:["r"] writes:["r"]`), short(`1 r x:2|1 @a writes:["r"]|1 @b lane:2 writes:["r"]`), uint8(2))
	f.Add("[ID]1 [COORD]x= 1\n", samples["log"], uint8(3))
	f.Fuzz(func(t *testing.T, a, b string, choice uint8) {
		var files [2]*inspector.File
		for i, text := range []string{a, b} {
			var err error
			if files[i], err = inspector.Open(t.Context(), "log", strings.NewReader(text), inspector.OpenOptions{MaxUnpacked: 1 << 16}); err != nil {
				return
			}
		}
		opts := []inspector.CompareOptions{{}, {Tolerance: "4ulp"}, {Ignore: []string{"x"}}, {Offset: -1, Range: "0:"}}[choice%4]
		if r, err := inspector.Compare(t.Context(), files[0], files[1], opts); err == nil && r.Summary == "" {
			t.Fatalf("%+v", r)
		}
		if r, err := inspector.Compare(t.Context(), files[0], files[0], inspector.CompareOptions{}); err == nil && r.Verdict != inspector.Equal && r.Verdict != inspector.NothingCompared {
			t.Fatalf("a log differs from itself:\n%s", r)
		}
		_ = files[0].Export(t.Context(), io.Discard, []string{"trace", "log", "jsonl", "csv", "chrome"}[choice/4%5])
	})
}
