//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func manualPages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob(filepath.Join(repoRoot, "docs", "*.md"))
	pages := map[string]string{}
	for _, path := range append(paths, filepath.Join(repoRoot, "README.md")) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

var (
	shellBlock = regexp.MustCompile("(?ms)^```sh\n(.*?)^```$")
	exitMark   = regexp.MustCompile(`(?m)\s+# exits (\d)\b.*$`)
	anyBlock   = regexp.MustCompile("(?ms)^```.*?^```$|`[^`\n]*`")
	link       = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInSlug  = regexp.MustCompile(`[^\pL\pN _-]`)
)

// TestTheManualsCommandsRun runs each page's sh blocks in order, in an empty
// folder. A command must succeed unless its line ends in "# exits N".
func TestTheManualsCommandsRun(t *testing.T) {
	bin := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", bin, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for path, text := range manualPages(t) {
		script := ""
		for _, block := range shellBlock.FindAllStringSubmatch(text, -1) {
			script += exitMark.ReplaceAllString(block[1], ` && status=0 || status=$$?; test $$status = $1`)
		}
		if script == "" {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			for _, tool := range []string{"bash", "cc", "python3"} {
				if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") == "" && strings.Contains("\nbash "+script, "\n"+tool+" ") {
					t.Skipf("this page needs %s", tool)
				}
			}
			shell := exec.CommandContext(t.Context(), "bash", "-exc", script)
			shell.Dir = t.TempDir()
			shell.Env = append(os.Environ(), fmt.Sprintf("PATH=%s:%s", bin, os.Getenv("PATH")))
			if out, err := shell.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out[max(0, len(out)-4000):])
			}
		})
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := manualPages(t)
	for path, text := range pages {
		for _, m := range link.FindAllStringSubmatch(anyBlock.ReplaceAllString(text, ""), -1) {
			target := path
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(path), m[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			}
			found := m[2] == ""
			for _, h := range heading.FindAllStringSubmatch(pages[target], -1) {
				found = found || m[2] == strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-")
			}
			if !found {
				t.Errorf("%s: %s has no heading #%s", path, target, m[2])
			}
		}
	}
}
