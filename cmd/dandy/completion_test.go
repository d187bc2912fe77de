//go:build !js

package main

import "testing"

func TestCompletionOffersCommandsFlagsAndValues(t *testing.T) {
	for line, want := range map[string]string{
		"dandy com":               "completion\n",
		"dandy serve --ad":        "--addr\n",
		"dandy completion ":       "bash\nzsh\nfish\n",
		"dandy run --fault=stale": "stale-bullets\n",
		"dandy serve --data ":     "",
		"dandy nothing --addr":    "",
	} {
		if got := dandy(t, "completion", "bash", "--line="+line); got.stdout != want || got.status != exitFine {
			t.Errorf("%q: %+v, want %q", line, got, want)
		}
	}
}
