//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The guide's three programs play one game, so each log must agree with the
// others, and part from them when its drag is changed.
func TestTheGuidesProgramsWriteLogsThatCompare(t *testing.T) {
	guide, err := os.ReadFile("../../docs/your-engine.md")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	var logs []string
	for _, c := range []struct{ language, file, tool, run string }{
		{"go", "main.go", "go", `go build -o "$0.bin" "$0" && game() { "$0.bin" "$@"; }`},
		{"c", "main.c", "cc", `cc -std=c99 -Wall -Werror -o "$0.bin" "$0" && game() { "$0.bin" "$@"; }`},
		{"python", "main.py", "python3", `game() { python3 "$0" "$@"; }`},
	} {
		t.Run(c.language, func(t *testing.T) {
			if _, err := exec.LookPath(c.tool); err != nil && os.Getenv("CI") == "" {
				t.Skipf("it needs %s", c.tool)
			}
			source := filepath.Join(dir, c.file)
			if err := os.WriteFile(source, regexp.MustCompile("(?s)```" + c.language + "\n(.*?)```").FindSubmatch(guide)[1], 0o600); err != nil {
				t.Fatal(err)
			}
			if out, err := exec.Command("sh", "-c", c.run+` && game > "$0.log" && game 0.9 > "$0.changed"`, source).CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			logs = append(logs, source+".log")
			if got := dandy(t, "diff", logs[0], source+".log", "--tolerance", "0.01%"); got.status != exitFine || !strings.Contains(got.stdout, "all 100 frames") || strings.Contains(got.stdout, "Not compared") {
				t.Errorf("%+v", got)
			}
			if got := dandy(t, "diff", logs[0], source+".changed", "--tolerance", "0.01%"); !strings.HasPrefix(got.stdout, "Diverged at frame 0: ship.x") {
				t.Errorf("%+v", got)
			}
		})
	}
}
