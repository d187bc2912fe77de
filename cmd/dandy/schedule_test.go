//go:build !js

package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestDiffKnowsASequentialRunsSchedule(t *testing.T) {
	record := func(flags string) string {
		path := filepath.Join(t.TempDir(), "run.trace")
		dandy(t, append([]string{"run", "--frames", "90", "-o", path}, strings.Fields(flags)...)...)
		return path
	}
	sequential := record("--engine seq")
	for flags, want := range map[string]string{"--engine seq": "same", "--engine task": "differs", "--no-spans": "unknown"} {
		if got := dandy(t, "diff", sequential, record(flags), "--json"); !strings.Contains(got.stdout, `"schedule": "`+want+`"`) {
			t.Errorf("against %s: %+v", flags, got)
		}
	}
}
