package inspector

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// loopProfile is a game loop of 16 ms a frame within one long span. Physics takes extra µs in frame 7.
func loopProfile(extra int) string {
	var events []string
	span := func(name string, start, length int) {
		events = append(events, fmt.Sprintf(`{"name":%q,"ph":"X","pid":1,"tid":1,"ts":%d,"dur":%d}`, name, start, length))
	}
	now := 0
	for frame := range 30 {
		late := map[int]int{7: extra}[frame]
		span("Frame", now, 16_000+late)
		span("Physics", now+100, 4000+late)
		span("Draw", now+5000+late, 9000)
		events = append(events, fmt.Sprintf(`{"name":"heap","ph":"C","pid":1,"ts":%d,"args":{"mb":%d}}`, now, frame+late/1000))
		now += 16_000 + late
	}
	span("Run", 0, now)
	return "[" + strings.Join(events, ",\n") + "]"
}

func TestAHitchIsMentionedThoughTheWorkIsEqual(t *testing.T) {
	for extra, want := range map[int]string{
		200_000: "A hitch at frame 7: Frame takes 16 ms in A and 216 ms in B, most of it in Physics.",
		3000:    "",
	} {
		u, _ := openDesk(t, nil, loopProfile(0), loopProfile(extra))
		var summary struct {
			Verdict struct {
				Kind  string
				Notes []Note
			}
		}
		u.ask("summary", nil, &summary)
		var hitches []string
		for _, note := range summary.Verdict.Notes {
			if strings.Contains(note.Text, "hitch") {
				hitches = append(hitches, note.Text)
			}
		}
		if got := strings.Join(hitches, "\n"); got != want || summary.Verdict.Kind != "equal" {
			t.Errorf("with %d µs more the verdict is %s and says %q, want %q", extra, summary.Verdict.Kind, got, want)
		}
	}
}

func TestTheReportOfTwoProfilesHasTheirSpansByChange(t *testing.T) {
	var files [2]*File
	for i, text := range []string{loopProfile(0), strings.Replace(loopProfile(200_000), "Draw", "Blit", 1)} {
		var err error
		if files[i], err = Open(t.Context(), "profile", strings.NewReader(text), OpenOptions{}); err != nil {
			t.Fatal(err)
		}
	}
	report, err := Compare(t.Context(), files[0], files[1], CompareOptions{Ignore: []string{"Run", "Frame"}})
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Join(strings.Fields(report.String()), " ")
	for _, want := range []string{
		"A hitch at frame 7: Physics takes 4 ms in A and 204 ms in B.",
		"span +200 ms 30 / 30 120 ms / 320 ms 4 ms / 204 ms Physics ",
		"-9 ms 30 / 29 270 ms / 261 ms 9 ms / 9 ms Draw",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the report lacks %q:\n%s", want, report)
		}
	}
}

func TestASpanRoundTheWholeLoopIsNoPartOfItsFirstFrame(t *testing.T) {
	u, _ := openDesk(t, nil, loopProfile(0))
	var work struct {
		Sides []*struct{ Facts [][2]string }
	}
	u.ask("work", params{"at": 0}, &work)
	for _, want := range [][2]string{{"Took", "16 ms"}, {"Critical path", "1 task running for 16 ms"}} {
		if !slices.Contains(work.Sides[0].Facts, want) {
			t.Errorf("frame 0 has %v, want %v", work.Sides[0].Facts, want)
		}
	}
}

func TestTwinsHaveTwinsForParents(t *testing.T) {
	jobs := func(first, second string) string {
		const job = `{"name":%q,"ph":"X","pid":1,"tid":%d,"ts":%d,"dur":100},{"name":"exec","ph":"X","pid":1,"tid":%[2]d,"ts":%[4]d,"dur":%d}`
		return "[" + fmt.Sprintf(job, first, 1, 0, 10, len(first)) + "," + fmt.Sprintf(job, second, 2, 50, 60, len(second)) + "]"
	}
	u, _ := openDesk(t, nil, jobs("link", "compile"), jobs("compile", "link"))
	var twin struct{ Key, Note string }
	if u.ask("neighbour", params{"task": "a:exec"}, &twin); twin.Key != "b:exec#1" || !strings.HasSuffix(twin.Note, " 4 µs") {
		t.Errorf("the twin of link's exec is %+v", twin)
	}
}

func TestACounterIsSampledOnTheTimelinesAxis(t *testing.T) {
	u, _ := openDesk(t, nil, loopProfile(0), loopProfile(200_000))
	var summary struct{ Counters []string }
	if u.ask("summary", nil, &summary); len(summary.Counters) != 1 {
		t.Fatalf("the counters are %q", summary.Counters)
	}
	got := arrayOf[float64](u.ask("counter", params{"name": summary.Counters[0], "from": 6, "to": 10, "columns": 2}, new(any))[0])
	if want := []float64{6, 7, 6, 207, 8, 9, 8, 9}; !slices.Equal(got, want) {
		t.Errorf("the columns are %v, want %v", got, want)
	}

	u, _ = openDesk(t, nil, `[{"name":"heap","ph":"C","pid":1,"ts":5,"args":{"mb":1}},{"name":"heap","ph":"C","pid":1,"ts":9,"args":{"mb":4}}]`)
	got = arrayOf[float64](u.ask("counter", params{"name": summary.Counters[0], "from": 0, "to": 1, "columns": 1}, new(any))[0])
	if want := []float64{1, 4, math.Inf(1), math.Inf(-1)}; !slices.Equal(got, want) {
		t.Errorf("without spans the column is %v, want %v", got, want)
	}
}
