package game

import (
	"bytes"
	"errors"
	"image"
	"io"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

func smallViewer(t *testing.T) *Viewer {
	t.Helper()
	v, err := NewViewer(320, 240)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// eachFrame plays a recipe to its end.
func eachFrame(tb testing.TB, r Recipe, o Options, after func(*Session)) {
	tb.Helper()
	s, err := Start(r, o)
	if err != nil {
		tb.Fatal(err)
	}
	for err = s.Step(); err == nil; err = s.Step() {
		after(s)
	}
	if !errors.Is(err, io.EOF) {
		tb.Fatal(err)
	}
	if err := s.Close(); err != nil {
		tb.Fatal(err)
	}
}

func TestARecordedFrameIsDrawnAsTheGameShowedIt(t *testing.T) {
	for input, every := range map[string]int{"bot": 997, "monkey": 149} {
		r := DefaultRecipe()
		r.Engine, r.Input = "seq", input
		recorded, shown := new(trace.Trace), map[int][]byte{}
		eachFrame(t, r, Options{Trace: recorded}, func(s *Session) {
			if s.Frame()%every == 1 {
				picture, err := s.Image()
				if err != nil {
					t.Fatal(err)
				}
				shown[s.Frame()-1] = bytes.Clone(picture.Pix)
			}
		})
		v, err := NewViewer(640, 480)
		if err != nil || len(shown) < 10 {
			t.Fatal(err, len(shown))
		}
		for number, want := range shown {
			f, err := recorded.Frame(number)
			if err != nil {
				t.Fatal(err)
			}
			if got, err := v.Draw(f); err != nil || !bytes.Equal(got.Pix, want) {
				t.Fatalf("frame %d of the %s's run differs (error %v)", number, input, err)
			}
		}
	}
}

func opaqueBounds(picture *image.RGBA) (bounds image.Rectangle) {
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if picture.RGBAAt(x, y).A != 0 {
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return bounds
}

func TestObjectsAreDrawnFromPositionsAloneAndStrangersSkipped(t *testing.T) {
	shape := trace.NewShape(trace.Field{Name: "y", Kind: trace.Int}, trace.Field{Name: "x", Kind: trace.Float64})
	var f trace.Frame
	for i, name := range []string{"enemy_greenclab_2", "enemy_dragon_0", "", "_"} {
		o := f.AddObject(name, shape)
		o.Set(0, trace.IntValue(40))
		o.Set(1, trace.Float64Value(float64(184-50*i)))
	}
	picture, err := smallViewer(t).DrawObjects(&f)
	if err != nil {
		t.Fatal(err)
	}
	box := image.Rect(184, 40, 184+128, 40+128)
	if got := opaqueBounds(picture); !got.In(box.Inset(-2)) || !box.Inset(4).In(got) {
		t.Errorf("the crab covers %v, and its box is %v", got, box)
	}
}

func TestAFrameOfNonsenseStillDraws(t *testing.T) {
	v := smallViewer(t)
	for _, value := range []trace.Value{
		trace.IntValue(-1), trace.IntValue(99), trace.IntValue(math.MinInt64), trace.UintValue(math.MaxUint64),
		trace.Float64Value(math.NaN()), trace.Float32Value(2e9), trace.TextValue("x"), trace.BoolValue(true),
	} {
		var fields []trace.Field
		for _, name := range []string{"scene", "stage", "phase", "lives", "stage_frames", "x", "state", "timer"} {
			fields = append(fields, trace.Field{Name: name, Kind: value.Kind})
		}
		f := trace.Frame{Number: -5}
		f.Own.Reset(trace.NewShape(fields...))
		for range 600 {
			f.AddObject("part_claw_0", f.Own.Shape)
		}
		for i := range fields {
			f.Own.Set(i, value)
			f.Objects[0].Set(i, value)
		}
		if picture, err := v.Draw(&f); err != nil || opaqueBounds(picture) != picture.Rect {
			t.Errorf("with %v in every field: error %v, or a hole in the picture", value, err)
		}
	}
}

// BenchmarkBusyFrame simulates and draws frames on the emulated Cell at
// 1200×800. It takes every 25th frame of the bot's play-through, and calls busy
// those with 200 objects or more. A frame's time is the best of the passes,
// since the first also makes the art.
func BenchmarkBusyFrame(b *testing.B) {
	const every, busyObjects = 25, 200
	r := DefaultRecipe()
	r.Input = "bot"
	var inputs []Input
	eachFrame(b, r, Options{}, func(s *Session) { inputs = append(inputs, s.Input()) })
	r.Input, r.Width, r.Height = "none", 1200, 800

	all, objects := slices.Repeat([]float64{math.Inf(1)}, (len(inputs)+every-1)/every), map[int]int32{}
	s, err := Start(r, Options{})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = s.Close() })
	beginning := s.Snapshot()
	pass := func() {
		s.Restore(beginning)
		for i := 0; err == nil && i < len(inputs); i++ {
			start := time.Now()
			if err = s.Play(inputs[i]); err == nil && i%every == 0 {
				_, err = s.Image()
				all[i/every] = min(all[i/every], time.Since(start).Seconds()*1000)
				objects[i/every] = s.run.World().ActorCount + s.run.World().ShotCount
			}
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	pass()
	for b.Loop() {
		pass()
	}
	var busy []float64
	for i, n := range objects {
		if n >= busyObjects {
			busy = append(busy, all[i])
		}
	}
	slices.Sort(all)
	slices.Sort(busy)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(busy[len(busy)/2], "ms/busy-median")
	b.ReportMetric(busy[len(busy)-1], "ms/busy-worst")
	b.ReportMetric(all[len(all)/2], "ms/any-median")
	b.ReportMetric(all[len(all)-1], "ms/any-worst")
}
