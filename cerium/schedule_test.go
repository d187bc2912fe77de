package cerium_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/cerium"
)

// race runs unordered tasks that all update cell 0, and returns all that shows
// of the schedule: the order of ends, the lanes, the result and the time.
func race(t testing.TB, m *cerium.Manager, frame int64, tasks int) (order []int, story string) {
	m.BeginFrame(frame)
	cells := cerium.Share(m, "cells", make([]cell, 1))
	defer cells.Release()
	add := define(m, "Add", increment)
	var lanes []int
	for i := range tasks {
		m.Create(add).For("n", i).InOut(cells.All()).Post(func(p *cerium.Post) {
			order, lanes = append(order, i), append(lanes, p.Lane())
		}).Spawn()
	}
	run(t, m)
	return order, fmt.Sprint(order, lanes, cells.Load(0).N, m.Stats().Elapsed)
}

func under(t testing.TB, text string, tasks int) ([]int, string) {
	return race(t, newManager(t, cerium.Config{SPEs: 4, Schedule: schedule(t, text)}), 5, tasks)
}

// Saved recipes name schedules by seed, so these stories may never change.
func TestSchedulesArePinned(t *testing.T) {
	for text, want := range map[string]string{
		"0":        "[0 1 2 3 4 5 6 7] [1 2 3 4 1 2 3 4] 1 1.039µs",
		"1":        "[5 4 6 7 3 2 1 0] [2 3 4 2 1 1 1 3] 3 1.781µs",
		"pct=1:8":  "[6 7 3 2 0 4 1 5] [2 3 4 2 3 1 4 1] 1 1.891µs",
		"starve=0": "[1 2 3 5 6 7 0 4] [2 3 4 2 3 4 1 1] 2 13.389µs",
		"slow-dma": "[0 1 2 3 4 5 6 7] [1 2 3 4 1 2 3 4] 1 5.57µs",
		"one-spe":  "[0 1 2 3 4 5 6 7] [1 1 1 1 1 1 1 1] 3 1.433µs",
	} {
		if _, got := under(t, text, 8); got != want {
			t.Errorf("schedule %s: got %q, want %q", text, got, want)
		}
	}
}

func TestFrameRunsAlikeWhateverCameBeforeAndWhetherChecked(t *testing.T) {
	for n := range 16 {
		s := cerium.NthSchedule(n, 5)
		used := newManager(t, cerium.Config{SPEs: 5, Schedule: s, Check: true})
		race(t, used, 1, 77)
		_, got := race(t, used, 2, 30)
		if _, want := race(t, newManager(t, cerium.Config{SPEs: 5, Schedule: s}), 2, 30); got != want {
			t.Errorf("schedule %v:\n got %s\nwant %s", s, got, want)
		}
	}
}

func TestSearchReachesEveryOrderOfFourTasks(t *testing.T) {
	for _, form := range []string{"%d", "pct=%d"} {
		m, seen := newManager(t, cerium.Config{SPEs: 4}), map[string]bool{}
		for seed := 1; seed <= 1000; seed++ {
			if err := m.SetSchedule(schedule(t, fmt.Sprintf(form, seed))); err != nil {
				t.Fatal(err)
			}
			order, _ := race(t, m, 0, 4)
			seen[fmt.Sprint(order)] = true
		}
		if len(seen) != 24 {
			t.Errorf("%s reached %d orders of 24", form, len(seen))
		}
	}
}

func TestExpandedSeedRunsAlikeThroughText(t *testing.T) {
	var ids []cerium.TaskID
	for i := range 30 {
		ids = append(ids, cerium.TaskID{Frame: 5, Kind: "Add", Object: fmt.Sprint("n_", i)})
	}
	for n := 1; n < 20; n++ {
		s := cerium.NthSchedule(n, 4)
		expanded := s.Expand(ids, 4)
		_, want := under(t, s.String(), len(ids))
		if _, got := under(t, expanded.String(), len(ids)); got != want || expanded.Seed != 0 {
			t.Errorf("schedule %v as %v:\n got %s\nwant %s", s, expanded, got, want)
		}
	}
}

func TestSingleChangesDoWhatTheySay(t *testing.T) {
	for text, want := range map[string][]int{
		"0":                            {0, 1, 2},
		"9,frames=6:9":                 {0, 1, 2},
		"last=4/Add/n_0":               {0, 1, 2},
		"last=5/Add/n_0":               {1, 2, 0},
		"linger=any/Add/n_1":           {0, 2, 1},
		"delay=5/Add/n_0:9000":         {1, 2, 0},
		"slow=5/Add/n_1:9000":          {0, 2, 1},
		"priority=5/Add/n_2:1":         {2, 0, 1},
		"starve=0":                     {1, 2, 0},
		"order=5/Add/n_2:5/Add/n_0":    {1, 2, 0},
		"order=5/Add/absent:5/Add/n_1": {0, 2, 1},
		"last=5/Add/n_1,order=5/Add/n_1:5/Add/n_0": {2, 1, 0},
		// A forced cycle gives way rather than hang.
		"order=5/Add/n_0:5/Add/n_1,order=5/Add/n_1:5/Add/n_0": {2, 0, 1},
	} {
		if got, _ := under(t, text, 3); !slices.Equal(got, want) {
			t.Errorf("schedule %s: tasks ended in order %v, want %v", text, got, want)
		}
	}
	if _, story := under(t, "place=5/Add/n_0:3", 1); !strings.HasPrefix(story, "[0] [4] ") {
		t.Errorf("a task placed on SPE3 gave %s", story)
	}
}

func TestForcedOrderRestoresALostUpdate(t *testing.T) {
	_, lost := under(t, "0", 2)
	_, kept := under(t, "order=5/Add/n_0:5/Add/n_1", 2)
	if !strings.Contains(lost, "] 1 ") || !strings.Contains(kept, "] 2 ") {
		t.Errorf("unordered gave %s and ordered %s, want counts of 1 and 2", lost, kept)
	}
}

func TestBadScheduleTextNamesItsTerm(t *testing.T) {
	for _, term := range []string{
		"fast", "=", "-1", "7x", "99999999999999999999", "seed", "pct=1:0", "pct=1:33", "starve=8", "slow-dma=-1", "frames=3",
		"exact=", "place=5/Add:8", "delay=5/Add", "last=5/Add:1", "last=x/Add", "last=5//a", "last=5/Add/%zz", "last=5/Add/a/-1",
		"order=5/Add", "order=5/Add:6/Add",
	} {
		if _, err := cerium.ParseSchedule("exact, " + term); err == nil || !strings.Contains(err.Error(), `"`+term+`"`) {
			t.Errorf("%s: got %v", term, err)
		}
	}
	for _, text := range []string{"1,2", "1,pct=2", "pct=0", "frames=9:8", "exact=9:8"} {
		if _, err := cerium.ParseSchedule(text); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}

func FuzzScheduleText(f *testing.F) {
	f.Add("")
	f.Add(" seed=7\tstarve=2\r\nslow-dma=5 frames=-1:9 exact write-all=1:2")
	f.Add("pct=3:9,slow-dma,place=any/Draw+tiles//4:0,linger=1/a%2Cb/%3A%2F,order=2/A:2/B/c/1")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := cerium.ParseSchedule(text)
		if err != nil {
			return
		}
		if again, err := cerium.ParseSchedule(s.String()); err != nil || !reflect.DeepEqual(s, again) {
			t.Errorf("%q prints as %q, which reads as %v; %v", text, s, again, err)
		}
	})
}
