package browsertest

import (
	"archive/tar"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
)

func rewrite(t testing.TB, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// runCopied runs the command line on the clipboard in a folder, and returns the first line that it prints.
func (b *tab) runCopied(folder string) string {
	b.t.Helper()
	b.waitText("#notices", "command is copied")
	cmd := exec.Command("sh", "-c", `dandy() { "$0" "$@"; }; `+b.clipboard(), dandyBin)
	cmd.Dir = folder
	out, _ := cmd.Output() // a difference exits 1
	first, _, _ := strings.Cut(string(out), "\n")
	return first
}

func TestOptionsParseAsTheFlagsDoAndGiveTheSameCommand(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	table := func(name string, late int) string {
		log := "frame,\"Time, ms\",ms,hp\n"
		for frame := range 9 {
			log += fmt.Sprintf("%d,%d,%d,5\n", frame, 16+late*min(frame/2, 1), late*(frame/6))
		}
		rewrite(t, filepath.Join(folder, name), log)
		return filepath.Join(folder, name)
	}
	b := open(t, "inspect.html")
	b.drop(table("it's a.csv", 0), table("b.csv", 1))
	b.waitText("#verdict-kind", "Diverged")
	b.click("#tab-files")
	b.click("#show-options")
	b.fill("#options [name=ignore]", "Time, ms\nhp")
	b.click("#options-copy")
	printed := b.runCopied(folder)
	b.shot("options")
	b.click("#options [type=submit]")
	b.waitText(sentence, "frame 6: ms is 0 in A and 1 in B")
	if shown := b.text(sentence); shown != printed {
		t.Errorf("the page says %q, and %s says %q", shown, b.clipboard(), printed)
	}
	b.waitFrame(6)
	b.waitView("tab", "files")
	b.reload()
	b.waitText(sentence, "frame 6")
	b.click("#show-options")
	b.wait(`document.querySelector("#options [name=ignore]").value === "Time, ms\nhp"`)
}

func TestOptionsBelongToTheFilesThatFailedToOpen(t *testing.T) {
	t.Parallel()
	b := open(t, "inspect.html")
	b.drop(shipFiles(t))
	b.waitFrame(21)
	b.click("#show-options")
	b.fill("#options [name=tolerance]", "much")
	b.press(input.Enter)
	b.clickText("#notices button", "Tolerance")
	b.wait(`document.activeElement.value === "much"`)
	b.waitText("#options-problem", "give a distance")
	b.press(input.Escape)

	b.drop(writeFile(t, "one.json", `[{"ph":"X","name":"Pass","ts":0,"dur":5}]`), writeFile(t, "two.png", "\x89PNG\r\n\x1a\n\x00\x00"))
	b.waitText("#notices .bad", "two.png")
	b.click("#show-options")
	b.waitText("#options-files", "one.json and two.png")
	b.wait(`document.querySelector("#options [name=tolerance]").value === ""`)
	b.press(input.Escape, input.Escape)
	b.wait(`!document.querySelector("#notices .bad")`)
	b.click("#show-options")
	b.waitText("#options-files", "steady.jsonl and hurt.jsonl")
}

func TestAdviceIsAButton(t *testing.T) {
	t.Parallel()
	b := open(t, "inspect.html")
	b.drop(writeFile(t, "a.jsonl", flight("ship", 0)), writeFile(t, "b.jsonl", strings.Replace(flight("ship", 0), `"x":7,`, `"x":7.0000005,`, 1)))
	b.waitFrame(7)
	b.resize(390, 700)
	b.click("#verdict-why")
	b.wait(`document.querySelector("#why").getBoundingClientRect().top < innerHeight / 2`)
	b.waitText("#why button", "Tolerance 1ulp")
	b.resize(1280, 720)
	b.shot("advice")
	b.clickText("#advice button", "Tolerance 1ulp")
	b.waitText("#verdict-kind", "Equal")
	b.waitView("tolerance", "1ulp")
}

func TestThePageWorksFromWhatWasLoaded(t *testing.T) {
	t.Parallel()
	steady, hurt := shipFiles(t)
	b := open(t, "inspect.html")
	b.drop(steady, hurt)
	b.waitFrame(21)
	rewrite(t, hurt, shipLog(0, 70, 40))
	b.press('x')
	b.waitText(sentence, "frame 21: ship.hp is 2 in A and 3 in B")
	b.goToFrame("30")
	b.waitFrame(30)
	link := b.eval("location.href").Str()
	b.reload()
	b.waitText(sentence, "frame 21")
	if os.Getenv("DANDY_SITE") == "" {
		b.shareBy("Upload and copy link")
	}

	other := open(t, link)
	other.waitText("#notices", "Drop the file here")
	other.drop(steady)
	other.waitText(sentence, "60 frames")
	other.waitShown(30)
	other.drop(hurt)
	other.waitText(sentence, "frame 40")
	other.waitFrame(30)
}

func TestWatchComparesAgainAndKeepsTheView(t *testing.T) {
	t.Parallel()
	needServer(t)
	steady, hurt := shipFiles(t)
	b := open(t, start(t, "open", "--no-browser", "--watch", "--ignore", "rock", steady, hurt).url)
	b.waitFrame(21)
	b.goToFrame("50")
	b.click("#tab-files")
	for _, frame := range []int{30, 35, 21} {
		rewrite(t, hurt, shipLog(0, 60, frame))
		b.waitText(sentence, fmt.Sprint("frame ", frame))
	}
	b.check(os.Remove(hurt))
	b.waitText("#notices .bad", "cannot read")
	rewrite(t, hurt, shipLog(0, 60, 44))
	b.waitText(sentence, "frame 44")
	b.reload()
	b.waitText(sentence, "frame 44")
	for key, want := range map[string]string{"frame": "50", "tab": "files", "ignore": "rock"} {
		b.waitView(key, want)
	}
}

func TestAFailedDownloadSaysWhatToDo(t *testing.T) {
	t.Parallel()
	h := startHosting(t)
	steady, hurt := shipFiles(t)
	_, fragment, _ := strings.Cut(strings.TrimSpace(dandy(t, "push", steady, hurt, "--server", h.url)), "#")
	b := open(t, h.url+"inspect")
	b.tolerate("ERR_CONNECTION_")
	b.drop(steady)
	b.waitText(sentence, "60 frames")
	h.kill()
	b.eval(`location.hash = args[0]`, fragment)
	b.waitText("#notices .bad", "could not be downloaded")
	h.startAgain()
	b.clickText("#notices button", "Try again")
	b.waitText(sentence, "frame 21")
}

func TestADroppedFolderIsOneTarStream(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(t.TempDir(), "run")
	want := map[string]string{"empty": "", "deep/" + strings.Repeat("é", 44) + "/ü.bin": strings.Repeat("\x00\xff", 256)}
	for i := range 120 {
		want[fmt.Sprintf("%03d.txt", i)] = fmt.Sprint("hp=", i)
	}
	for name, content := range want {
		rewrite(t, filepath.Join(folder, name), content)
	}
	b := open(t, "report.html")
	b.eval(`void (await import("./dropped.js")).acceptDrops({hover() {}, refuse: alert, drop: ([file]) => window.dropped = file})`)
	b.drop(folder)
	b.wait(`window.dropped?.name === "run"`)
	packed, err := base64.StdEncoding.DecodeString(b.eval(`btoa(Array.from(await dropped.bytes(), (n) => String.fromCharCode(n)).join(""))`).Str())
	b.check(err)
	got := map[string]string{}
	for entries := tar.NewReader(bytes.NewReader(packed)); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		b.check(err)
		content, err := io.ReadAll(entries)
		b.check(err)
		got[header.Name] = string(content)
	}
	if !maps.Equal(got, want) {
		text, _ := json.Marshal(got)
		t.Errorf("the stream holds %s", text)
	}
}
