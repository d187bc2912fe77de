package browsertest

import (
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
)

// quickFaults are one that reads what drawing could leave in local store, and one in the menus.
var quickFaults = []string{"ls-leftover", "dead-target"}

func TestEveryFaultStopsAtOneFrameAndHashOnThePageInTheInspectorAndOnTheCommandLine(t *testing.T) {
	t.Parallel()
	for _, example := range regexp.MustCompile(`dandy verify (.*--fault (\S+))`).FindAllStringSubmatch(dandy(t, "faults"), -1) {
		flags, fault := strings.Fields(example[1]), example[2]
		if !long && !slices.Contains(quickFaults, fault) {
			continue
		}
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			pad := filepath.Join(t.TempDir(), "example.pad")
			dandy(t, append([]string{"run", "--capture", pad}, flags...)...)
			var verified struct{ Verdict, Failure, Summary string }
			if err := json.Unmarshal([]byte(dandy(t, append([]string{"verify", "--json"}, flags...)...)), &verified); err != nil {
				t.Fatal(err)
			}
			frame := regexp.MustCompile(`frame (\d+)`).FindStringSubmatch(verified.Summary)[1]
			title, known := map[string]string{"divergence": "Diverged", "invariant": "Invariant broken", "soft-lock": "Soft lock"}[verified.Failure]
			if verified.Verdict == "renumbered" {
				title = "Renumbered"
			} else if !known {
				t.Fatalf("the example's failure is %q", verified.Failure)
			}
			settings := url.Values{"fault": {fault}, "shadow": {"on"}}
			if i := slices.Index(flags, "--schedule"); i >= 0 {
				settings.Set("schedule", flags[i+1])
			}

			b := openGame(t, small+"&"+settings.Encode())
			b.drop(pad)
			b.waitText("#replay", "example.pad")
			b.choose("#speed", "16")
			b.wait(`["parted", "broken", "ended"].includes(document.querySelector("#screen").dataset.state)`)
			hash := b.text("#hash")
			if says := b.text("#curtain-title"); !strings.HasSuffix(says, " frame "+frame) {
				t.Fatalf("the page says %q, and the command line frame %s", says, frame)
			}
			saved := b.download(func() { b.click("#download") })
			command := strings.Fields(b.text("#message code"))
			command[slices.Index(command, filepath.Base(saved))] = saved
			if got := dandy(t, command[1:]...); !strings.Contains(got, hash) {
				t.Errorf("the page stops at %s, and its command gives %s", hash, got)
			}

			b.followNewTab(func() { b.clickText("#curtain button", "Inspect") })
			b.waitText(sentence, "frame "+frame)
			b.waitFailure(title)
			b.waitView("frame", frame)
			b.shot("played-" + fault)
			b.visit(b.eval(`((keys) => (keys.set("frame", args[0]), keys.set("object", ""), keys.set("field", "hash"), keys.set("tab", "object"),
				location.href.split("#")[0] + "#" + keys))(new URLSearchParams(location.hash.slice(1)))`, frame).Str())
			b.waitText("#fields", hash)
			if long && verified.Failure != "divergence" {
				b.click("#tab-why")
				b.clickText("#why button", "Shrink it")
				b.clickText("#why a", "Open it")
				b.wait(`document.querySelector("#progress").hidden && !document.querySelector("#why .shrunk")`)
				b.waitFailure(title)
			}
		})
	}
}

func TestTheFormShowsWhatPlays(t *testing.T) {
	t.Parallel()
	b := openGame(t, small)
	for _, step := range [][2]string{{"dma-no-wait", "slow-dma"}, {"missing-wait", "1"}, {"stale-bullets", ""}} {
		b.choose("[name=fault]", step[0])
		b.waitView("fault", step[0])
		b.waitView("schedule", step[1])
	}

	b.choose("[name=player]", "paper")
	b.choose("#speed", "16")
	b.waitState("ended")
	b.click("[name=shadow]")
	b.waitText("#curtain", "The engines parted in frame 109")

	pad := filepath.Join(t.TempDir(), "other.pad")
	dandy(t, "run", "--input", "none", "--stage", "4", "--seed", "77", "--frames", "50", "--capture", pad)
	b.drop(pad)
	b.waitView("stage", "4")
	b.waitView("seed", "77")
	b.wait(`document.querySelector("[name=seed]").value === "77"`)
}

func TestARunOutlivesAReloadANewGameAndAVisitElsewhere(t *testing.T) {
	t.Parallel()
	b := openGame(t, small+"&stage=1")
	b.tolerate("Back-Forward Cache")
	play := func() (frames int, hash string) {
		b.waitState("running")
		b.press(input.KeyZ)
		b.playFor(20)
		b.press(input.KeyP)
		b.waitState("held")
		return b.frameCount(), b.text("#hash")
	}
	frames, hash := play()
	b.reload()
	b.waitText("#run-list", "Continue")
	play()
	b.click("#restart")
	play()
	b.clickText("nav a", "Inspect")
	b.wait(`location.pathname.includes("inspect")`)
	b.visit(small)
	b.wait(`document.querySelectorAll("#run-list li").length === 3`)
	b.audit()
	b.shot("play-runs")

	b.clickText("#run-list li:last-child button", "Continue")
	b.waitState("held")
	if b.frameCount() != frames || b.text("#hash") != hash {
		t.Errorf("it goes on from %s after %d frames, and stopped at %s after %d", b.text("#hash"), b.frameCount(), hash, frames)
	}
	b.press(input.KeyC)
	b.playFor(10)
	if played := b.saveAndReplay(); presses(played, buttonFire) != 1 || presses(played, buttonBomb) != 1 {
		t.Errorf("%v", slices.Compact(played))
	}
}

func TestArrowsGoToTheGameOnceAClickedListHasClosed(t *testing.T) {
	t.Parallel()
	b := openGame(t, small+"&stage=1")
	b.click("[name=fault]")
	b.wait(`document.querySelector("[name=fault]").matches(":open")`)
	b.press(input.Escape)
	b.wait(`!document.querySelector("[name=fault]").matches(":open")`)
	b.press(input.ArrowDown)
	b.playFor(10)
	if b.waitView("fault", ""); presses(b.saveAndReplay(), buttonDown) != 1 {
		t.Error("the game never got the key")
	}
}

func TestOnAPhoneResultsComeIntoSightAndToolsFitAThumb(t *testing.T) {
	t.Parallel()
	b := newTab(t)
	b.asPhone(390, 664)
	b.visit(small + "&player=paper&shadow=on")
	b.waitState("running")
	b.wait(`["#hold", "#mute"].every((s) => (({width, height}) => width >= 44 && height >= 44)(document.querySelector(s).getBoundingClientRect()))`)
	b.shot("play-phone")
	inSight := func(selector string) {
		b.wait(fmt.Sprintf(`(({top, bottom, height}) => height > 0 && top > -1 && bottom < innerHeight + 1)(document.querySelector(%q).getBoundingClientRect())`, selector))
	}
	b.choose("#speed", "4")
	b.eval(`scrollTo(0, 9999)`)
	b.choose("[name=fault]", "stale-bullets")
	b.waitState("parted")
	inSight("#curtain > div")
	b.shot("play-phone-parted")
	b.eval(`(document.querySelector("#settings details").open = true, scrollTo(0, 9999))`)
	b.choose("[name=schedule]", "nonsense")
	inSight("#message .notice")
}

func TestOptionsOutliveAReloadAndTheCaptureStillReplays(t *testing.T) {
	t.Parallel()
	b := openGame(t, small)
	b.playFor(5)
	b.press(input.ArrowDown, input.ArrowDown, input.Enter)
	b.playFor(40)
	b.press(input.ArrowDown, input.ArrowRight, input.ArrowRight) // two more ships
	b.playFor(10)
	b.reload()
	b.waitState("running")
	b.choose("[name=stage]", "1")
	b.playFor(10)
	b.saveAndReplay()
	traced := filepath.Join(t.TempDir(), "run.trace")
	dandy(t, "run", "--input", b.download(func() { b.click("#download") }), "-o", traced)
	if state := dandy(t, "export", traced, "--to", "jsonl"); !strings.Contains(state, `"lives":5`) {
		t.Errorf("%.900s", state)
	}
}
