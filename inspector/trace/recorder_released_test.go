package trace_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/dandyscope/dandyscope/inspector"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

type suit int

func (s suit) String() string { return [...]string{"clubs", "hearts"}[s%2] }

// recordSkirmish is what made testdata/recorder-1.trace, with the first release.
func recordSkirmish(rec *trace.Recorder) error {
	type enemy struct{ HP int }
	type base struct{ ID, Team int }
	type camera struct {
		Zoom    float32
		Follows *enemy
	}
	world := struct {
		base
		ID      string
		Enemies []*enemy
		Camera  camera
		Path    []int
		Bag     []any
		Mode    any
		Stock   map[string]int
		Cards   map[suit]bool
		Tiles   map[[2]int]uint8
		Sum     []byte
		Began   time.Time
	}{base: base{1, 2}, ID: "w", Stock: map[string]int{}, Cards: map[suit]bool{1: true}, Tiles: map[[2]int]uint8{{1, 2}: 3}, Began: time.Unix(9, 0)}
	for frame := range 4 {
		rec.Set("input", frame, "nothing", nil)
		rec.Object("world", &world)
		_ = rec.EndFrame(int64(frame)) // Close returns the same error
		world.Enemies = append(world.Enemies, &enemy{frame})
		world.Camera.Follows, world.Mode = world.Enemies[frame], frame
		world.Path, world.Bag, world.Sum = append(world.Path, frame), append(world.Bag, "gem", enemy{frame}), append(world.Sum, 7)
		world.Stock[strings.Repeat("a.", frame+1)] = frame
	}
	return rec.Close()
}

func TestEveryFieldOfTheReleasedRecorderKeepsItsNameAndValue(t *testing.T) {
	file, err := os.ReadFile("testdata/recorder-1.trace")
	if err != nil {
		t.Fatal(err)
	}
	released, err := trace.Open(file)
	today := new(trace.Trace)
	if err != nil || released.Len() != 4 || recordSkirmish(trace.NewRecorder(today, trace.Header{})) != nil {
		t.Fatal(err)
	}
	report, err := inspector.Compare(t.Context(), inspector.FromTrace("released", released), inspector.FromTrace("today", today), inspector.CompareOptions{})
	if err != nil || report.Verdict != inspector.Equal || len(report.Gaps) == 0 {
		t.Error(report, err)
	}
	for i := range released.Len() {
		a, _ := released.Frame(i)
		b, _ := today.Frame(i)
		for _, pair := range [][2]*trace.Record{{&a.Own, &b.Own}, {&a.Objects[0], &b.Objects[0]}} {
			for j, field := range pair[0].Fields() {
				if was, is := pair[0].Value(j), pair[1].Get(field.Name); was != is {
					t.Errorf("frame %d: %s was %v, and is %v", i, field.Name, was, is)
				}
			}
		}
	}
}
