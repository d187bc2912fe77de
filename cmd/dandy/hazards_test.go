//go:build !js

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestHazardsReadsOneRun(t *testing.T) {
	const (
		physics = `{"frame": 7, "task": "physics", "lane": "w1", "start": 0, "end": 5, "writes": ["ship"]}` + "\n"
		camera  = `{"frame": 7, "task": "camera", "lane": "w2", "start": 2, "end": 9, "reads": ["ship"]}` + "\n"
	)
	for name, c := range map[string]struct {
		file   string
		status int
		says   string
	}{
		"a race that came out right": {dandy(t, "run", "--fault", "missing-wait", "-o", "-").stdout, exitFound, "missing-dependency"},
		"a correct run":              {dandy(t, "run", "--schedule", "7", "-o", "-").stdout, exitFine, "No hazard"},
		"a run without tasks":        {dandy(t, "run", "--engine", "seq", "-o", "-").stdout, exitUnable, "nothing to check"},
		"another engine's log":       {physics + camera, exitFound, "physics on w1 changes ship, which camera on w2 reads"},
		"a log that may be in order": {physics + strings.Replace(camera, `"start": 2`, `"start": 6`, 1), exitFine, "No hazard in the 1 frame with"},
	} {
		if got := dandyReading(t, c.file, "hazards", "-"); got.status != c.status || !strings.Contains(got.stdout+got.stderr, c.says) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestTasksThatSwapPlacesExplainAnotherEnginesDivergence(t *testing.T) {
	log := func(physics, camera, x int) string {
		path := filepath.Join(t.TempDir(), "run.jsonl")
		text := fmt.Sprintf(`{"frame": 7, "task": "physics", "lane": "w1", "start": %d, "end": %d, "writes": ["ship"]}
{"frame": 7, "task": "follow", "lane": "w2", "start": %d, "end": %d, "reads": ["ship"], "writes": ["camera"]}
{"frame": 7, "object": "camera", "x": %d}
`, physics, physics+5, camera, camera+5, x)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	if got := dandy(t, "diff", log(0, 10, 1), log(10, 0, 2)); !strings.Contains(got.stdout, "missing-dependency (suspected). physics on w1 changes ship") {
		t.Errorf("swapped: %+v", got)
	}
	if got := dandy(t, "diff", log(0, 10, 1), log(0, 20, 2)); !strings.Contains(got.stdout, "unknown (suspected). The difference first shows in camera.x, from follow") {
		t.Errorf("in one order: %+v", got)
	}
}
