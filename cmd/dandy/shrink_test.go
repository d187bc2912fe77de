//go:build !js

package main

import (
	"encoding/json"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/game"
)

func TestShrinkWritesAFolderThatShowsTheFailure(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "small")
	got := dandy(t, "shrink", "--fault", "stale-bullets", "-o", dir, "--json")
	var result shrinkResult
	if err := json.Unmarshal([]byte(got.stdout), &result); err != nil || got.status != exitFine {
		t.Fatalf("%+v, %v", got, err)
	}
	if result.Frames > 110 || result.Class != "stale-copy" || !result.Minimal || !strings.Contains(result.Link, "#a=run:engine.seq") {
		t.Errorf("%+v", result)
	}
	again := filepath.Join(dir, "again.trace")
	dandy(t, append([]string{"run", "-o", again}, result.Recipe...)...)
	for _, b := range []string{filepath.Join(dir, "b.trace"), again} {
		if got := dandy(t, "diff", filepath.Join(dir, "a.trace"), b); got.status != exitFound || !strings.Contains(got.stdout, "stale-copy") {
			t.Errorf("%s: %+v", b, got)
		}
	}

	source, _ := os.ReadFile(filepath.Join(dir, "shrunk_test.go"))
	if _, err := parser.ParseFile(token.NewFileSet(), "", source, 0); err != nil {
		t.Fatal(err)
	}
	pasted, err := game.ParseRecipe(string(regexp.MustCompile(`ParseRecipe\("(.*)"\)`).FindSubmatch(source)[1]))
	if err != nil || game.Check(t.Context(), pasted) == nil {
		t.Errorf("the pasted test would pass: %v", err)
	}
	if pasted.Fault = ""; game.Check(t.Context(), pasted) != nil {
		t.Error("the pasted test would fail after the fix")
	}
}

func TestShrinkingACorrectRecipeExitsTwo(t *testing.T) {
	if got := dandy(t, "shrink", "-o", t.TempDir()); got.status != exitUnable || !strings.Contains(got.stderr, "does not fail") {
		t.Errorf("%+v", got)
	}
}
