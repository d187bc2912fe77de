package inspector_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/inspector"
)

// A growth is a shape of log that once cost more than its size. Side 1 differs from side 0.
type growth struct {
	name      string
	size      int
	write     func(log *strings.Builder, size, side int)
	tolerance string
	want      inspector.Verdict
}

func bit(is bool) int {
	if is {
		return 1
	}
	return 0
}

func growingList(owner string) func(*strings.Builder, int, int) {
	return func(log *strings.Builder, size, side int) {
		for frame := 1; frame <= size; frame++ {
			fmt.Fprintf(log, `{"frame":%d,%s"list":[`, frame, owner)
			for i := range frame {
				fmt.Fprintf(log, `{"a":%d,"b":1,"c":2,"d":3,"e":4,"f":5,"g":6,"h":%d},`, i, side*bit(frame == size-2))
			}
			log.WriteString("]}\n")
		}
	}
}

var growths = []growth{
	{name: "other names", size: 40_000, want: inspector.Diverged, write: func(log *strings.Builder, size, side int) {
		for i := range 2 * size {
			fmt.Fprintf(log, `{"frame":%d,"object":"%c%dq","x":%d}`+"\n", i/size, 'a'+side, i%size, i+side*3*size)
		}
	}},
	{name: "other addresses", size: 40_000, want: inspector.Renumbered, write: func(log *strings.Builder, size, side int) {
		for i := range 2 * size {
			fmt.Fprintf(log, `{"frame":%d,"object":"0x%x","x":%d}`+"\n", i/size, i%size*16+side<<24, i)
		}
	}},
	{name: "one frame", size: 1_000_000, want: inspector.Diverged, write: func(log *strings.Builder, size, side int) {
		for i := range size {
			fmt.Fprintf(log, `{"frame":1,"object":"o_%d","x":%d,"y":2}`+"\n", i, i+side*bit(i == size-9))
		}
	}},
	{name: "a growing list", size: 1024, want: inspector.Diverged, write: growingList("")},
	{name: "an object's growing list", size: 1024, want: inspector.Diverged, write: growingList(`"object":"world",`)},
	{name: "a list of numbers", size: 1_000_000, want: inspector.Diverged, write: func(log *strings.Builder, size, side int) {
		log.WriteString(`{"frame":1,"tiles":[` + strings.Repeat("1,", size) + fmt.Sprint(side) + "]}\n")
	}},
	{name: "events alike", size: 3000, tolerance: "0.1", want: inspector.Equal, write: func(log *strings.Builder, size, side int) {
		r := rand.New(rand.NewPCG(uint64(side), 0))
		for i := range size {
			fmt.Fprintf(log, `{"frame":1,"event":"hit","a":%v,"b":%v}`+"\n", 1+r.Float64()/100, float64(i)/20+r.Float64()*0.09)
		}
	}},
}

func (g growth) logs(size int) (logs [2]string) {
	for side := range logs {
		var log strings.Builder
		g.write(&log, size, side)
		logs[side] = log.String()
	}
	return logs
}

func (g growth) compare(t tester, logs [2]string) {
	if r, err := compareTexts(logs[0], logs[1], inspector.OpenOptions{}, inspector.CompareOptions{Tolerance: g.tolerance}); err != nil || r.Verdict != g.want {
		t.Fatalf("%s: %v\n%v", g.name, err, r)
	}
}

func TestLargeShapesGetTheirVerdicts(t *testing.T) {
	for _, g := range growths {
		g.compare(t, g.logs(max(g.size/40, min(g.size/4, 750))))
	}
}

// BenchmarkGrowth compares each shape at half its size and at its size.
func BenchmarkGrowth(b *testing.B) {
	for _, g := range growths {
		for _, size := range []int{g.size / 2, g.size} {
			b.Run(fmt.Sprint(g.name, "/", size), func(b *testing.B) {
				logs := g.logs(size)
				b.SetBytes(int64(len(logs[0])))
				for b.Loop() {
					g.compare(b, logs)
				}
			})
		}
	}
}
