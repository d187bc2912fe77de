//go:build !js

package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const (
	module   = "github.com/dandyscope/dandyscope"
	repoRoot = "../.."
)

// mayImport says which folders each folder may import, beside itself. The longest match counts.
var mayImport = map[string][]string{
	"spe":               {},
	"cerium":            {"spe"},
	"cerium/tracing":    {"spe", "cerium", "inspector"},
	"cerium/ceriumtest": {"spe", "cerium", "inspector"},
	"game":              {"spe", "cerium", "inspector"},
	"inspector":         {},
	"inspector/trace":   {},
	"server":            {"inspector", "static"},
	"wasm":              {"game", "inspector"},
	"static":            {},
	"cmd":               {"spe", "cerium", "game", "inspector", "server", "static"},
}

// mustNotReach lists what a package may not depend on, however indirectly.
var mustNotReach = map[string][]string{
	"game/internal/super": {module + "/cerium"},                             // the reference has no task manager
	"wasm/inspect":        {"net/http", "github.com/hajimehoshi/ebiten/v2"}, // megabytes, and a panic in a worker
	"wasm/play":           {"net/http"},
	"wasm/replay":         {"net/http", "github.com/hajimehoshi/ebiten/v2"},
}

// goList returns a line of fields for each package of the module, as built for a target.
func goList(t *testing.T, format string, env ...string) [][]string {
	t.Helper()
	cmd := exec.Command("go", "list", "-f", format, "./...")
	cmd.Dir, cmd.Env, cmd.Stderr = repoRoot, append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	var lines [][]string
	for line := range strings.Lines(string(out)) {
		lines = append(lines, strings.Fields(line))
	}
	return lines
}

func within(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

func TestImportsRunOneWay(t *testing.T) {
	const format = `{{.ImportPath}} {{join .Imports " "}}`
	for _, line := range append(goList(t, format), goList(t, format, "GOOS=js", "GOARCH=wasm")...) {
		pkg, home := strings.TrimPrefix(line[0], module+"/"), ""
		for folder := range mayImport {
			if within(pkg, folder) && len(folder) > len(home) {
				home = folder
			}
		}
		if home == "" {
			t.Errorf("%s is in no folder of the design", pkg)
		}
		for _, imported := range line[1:] {
			target, ours := strings.CutPrefix(imported, module+"/")
			if ours && !within(target, home) && !slices.ContainsFunc(mayImport[home], func(f string) bool { return within(target, f) }) {
				t.Errorf("%s imports %s", pkg, target)
			}
		}
	}
}

func TestHeavyPackagesStayWhereTheyBelong(t *testing.T) {
	checked := 0
	for _, line := range goList(t, `{{.ImportPath}} {{join .Deps " "}}`, "GOOS=js", "GOARCH=wasm") {
		if banned, ok := mustNotReach[strings.TrimPrefix(line[0], module+"/")]; ok {
			checked++
			for _, dep := range banned {
				if slices.Contains(line[1:], dep) {
					t.Errorf("%s depends on %s", line[0], dep)
				}
			}
		}
	}
	if checked != len(mustNotReach) {
		t.Errorf("found %d of the %d packages", checked, len(mustNotReach))
	}
}
