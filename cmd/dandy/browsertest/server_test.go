package browsertest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
)

// A hosting is a server of a test's own, which the test may kill and start again.
type hosting struct {
	*process
	t     *testing.T
	data  string
	flags []string
}

func startHosting(t *testing.T, flags ...string) *hosting {
	needServer(t)
	data := t.TempDir()
	flags = append([]string{"serve", "--data", data}, flags...)
	return &hosting{start(t, append(flags, "--addr", "127.0.0.1:0")...), t, data, flags}
}

func (h *hosting) startAgain() {
	h.process = start(h.t, append(h.flags, "--addr", strings.Trim(strings.TrimPrefix(h.url, "http://"), "/"))...)
}

// shipLog is the frames from and up to to of a ship, which is hurt from frame hurt on.
func shipLog(from, to, hurt int) string {
	var log strings.Builder
	for frame := from; frame < to; frame++ {
		hp := 3
		if frame >= hurt {
			hp = 2
		}
		fmt.Fprintf(&log, `{"frame":%d,"object":"ship","x":%d,"y":%d,"hp":%d}`+"\n", frame, 3*frame, frame%9, hp)
		fmt.Fprintf(&log, `{"frame":%d,"object":"rock","x":90,"y":%d}`+"\n", frame, frame)
	}
	return log.String()
}

func shipFiles(t *testing.T) (a, b string) {
	return writeFile(t, "steady.jsonl", shipLog(0, 60, 99)), writeFile(t, "hurt.jsonl", shipLog(0, 60, 21))
}

func (b *tab) goToFrame(frame string) {
	b.t.Helper()
	b.fill("#frame", frame)
	b.press(input.Enter)
	b.eval("document.activeElement.blur()")
}

func (b *tab) shareBy(choice string) string {
	b.t.Helper()
	b.click("#share")
	b.clickText("dialog[open] button", choice)
	b.waitText(".share-status", "Link copied")
	link := b.clipboard()
	b.clickText("dialog[open] button", "Done")
	return link
}

func TestTwoPeopleShareALinkFollowEachOtherAndOutliveTheServer(t *testing.T) {
	t.Parallel()
	h := startHosting(t)
	first := open(t, h.url+"inspect")
	first.drop(shipFiles(t))
	first.waitView("frame", "21")
	first.goToFrame("30")
	first.click("#share")
	first.waitText("dialog[open]", "This uploads these runs")
	first.audit()
	first.shot("share")
	first.press(input.Escape)
	if got := first.eval(`(await (await fetch("api/traces")).json()).total`).Int(); got != 0 {
		t.Errorf("%d files were uploaded before the user agreed", got)
	}

	second := open(t, first.shareBy("Upload and copy link"))
	second.waitText("#side-b", "hurt.jsonl")
	second.waitView("frame", "30")
	second.waitView("object", "ship")

	second.visit(first.shareBy("Start a room"))
	for _, b := range []*tab{first, second} {
		b.tolerate("ERR_CONNECTION_") // while the server is down
		b.tolerate("WebSocket connection")
		b.waitText(".room-follow", "2 here")
	}
	first.goToFrame("40")
	second.waitView("frame", "40")
	second.press(input.ArrowRight)
	first.waitView("frame", "41")

	first.clickText("[role=tab]", "Room")
	first.fill(".room-pin textarea", "<img src=x onerror=alert(1)> hp is wrong here")
	first.press(input.Enter)
	if tab := second.text("#detail-tabs [aria-selected=true]"); tab == "Room" {
		t.Error("one person's Room tab opened for the other")
	}
	second.clickText("[role=tab]", "Room")
	second.waitText(".room-notes", "<img src=x onerror=alert(1)>")
	second.clickText(".room-controls button", "Look around alone")
	second.goToFrame("5")
	first.waitText(".room-people", "alone")
	first.waitView("frame", "41")
	first.audit()
	first.shot("room")
	second.clickText(".room-controls button", "Follow the room")
	second.waitView("frame", "41")

	h.kill()
	second.waitText(".room-follow", "Reconnecting")
	first.waitText(".room-follow", "Reconnecting")
	first.goToFrame("50")
	first.fill(".room-pin textarea", "written while the server was down")
	first.press(input.Enter)
	h.startAgain()
	second.waitView("frame", "50")
	second.waitText(".room-notes", "written while the server was down")
	second.clickText(".room-notes button", "Frame 41")
	first.waitView("frame", "41")

	// Both scrub at once, in opposite directions.
	const scrub = `void (async () => { for (let i = 0; i < 15; i++) {
		document.body.dispatchEvent(new KeyboardEvent("keydown", {key: args[0], bubbles: true}));
		await new Promise((next) => setTimeout(next, 20)); } window.scrubbed = true; })()`
	first.eval(scrub, "ArrowLeft")
	second.eval(scrub, "ArrowRight")
	first.wait("window.scrubbed")
	second.wait("window.scrubbed")
	const frame = `document.querySelector("#frame").value`
	for tries := 0; first.eval(frame).Str() != second.eval(frame).Str(); tries++ {
		if first.eval("new Promise((next) => setTimeout(next, 100))"); tries == 600 {
			t.Fatalf("one is at frame %s and the other at %s", first.eval(frame).Str(), second.eval(frame).Str())
		}
	}
}

// A feed is "dandy stream" with its input in the test's hands.
type feed struct {
	io.WriteCloser
	link string
	cmd  *exec.Cmd
}

func startFeed(t *testing.T, args ...string) *feed {
	f := &feed{cmd: exec.Command(dandyBin, append([]string{"stream"}, args...)...)}
	f.cmd.SysProcAttr = endsWithTests
	f.WriteCloser, _ = f.cmd.StdinPipe()
	out, _ := f.cmd.StdoutPipe()
	if err := f.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = f.cmd.Process.Kill(), f.cmd.Wait() })
	if _, err := fmt.Fscanln(out, &f.link); err != nil {
		t.Fatal(err)
	}
	return f
}

func TestTheInspectorFollowsTwoStreamsAndStopsWhereTheyPart(t *testing.T) {
	t.Parallel()
	h := startHosting(t)
	one := startFeed(t, "--server", h.url, "--name", "peer 1")
	two := startFeed(t, "--server", h.url, "--name", "peer 2", "--against", one.link)
	send := func(from, to int) {
		fmt.Fprint(one, shipLog(from, to, 99))
		fmt.Fprint(two, shipLog(from, to, 33))
	}
	b := open(t, two.link)
	b.tolerate("ERR_CONNECTION_")
	b.tolerate("WebSocket connection")
	send(0, 10)
	b.waitText(".live-badge", "Live")
	send(10, 20)
	b.wait(`Number(document.querySelector("#frame").value) >= 18`)

	h.kill()
	b.waitText(".live-badge", "Reconnecting")
	send(20, 30)
	h.startAgain()
	b.wait(`Number(document.querySelector("#frame").value) >= 28`)
	send(30, 50)
	b.waitView("frame", "33")
	b.waitText("#verdict", "hp")
	b.shot("live")

	_, _ = one.Close(), two.Close()
	b.wait(`document.querySelector(".live-badge").hidden`)
	later := open(t, two.link)
	later.waitView("frame", "33")
}

func TestAPageStreamsAcrossARestart(t *testing.T) {
	t.Parallel()
	h := startHosting(t)
	b := open(t, h.url+"library")
	b.tolerate("ERR_CONNECTION_")
	b.tolerate("WebSocket connection")
	b.eval(`void (window.s = await (await import("./host/stream.js")).LiveStream.start("from a page"))`)
	write := func(text string) { b.eval(`s.write(new TextEncoder().encode(args[0]))`, text) }
	write(shipLog(0, 10, 99))
	b.waitText("#traces", "Live")
	h.kill()
	write(shipLog(10, 4000, 99))
	h.startAgain()
	_, id, _ := strings.Cut(b.eval("s.end()").Str(), "#a=")
	if got := b.eval(`(await fetch("api/traces/" + args[0])).text()`, id).Str(); got != shipLog(0, 4000, 99) {
		t.Errorf("the hosted trace has %d bytes that are not those written", len(got))
	}
	b.waitText("#traces", "4,000")
}

func TestTheLibraryListsSearchesComparesAndDeletesBehindAProxy(t *testing.T) {
	t.Parallel()
	h := startHosting(t, "--token", "secret")
	target, _ := url.Parse(h.url)
	proxy := httptest.NewServer(http.StripPrefix("/tools/dandy", httputil.NewSingleHostReverseProxy(target)))
	defer proxy.Close()
	base := proxy.URL + "/tools/dandy/"

	b := open(t, base+"library")
	b.fill("#locked input", "wrong")
	b.press(input.Enter)
	b.waitText("#locked", "not this server’s token")
	b.shot("library-locked")
	b.fill("#locked input", "secret")
	b.press(input.Enter)
	b.waitText("#empty", "dandy push a.log b.log --server "+strings.TrimSuffix(base, "/"))
	b.shot("library-empty")

	steady, hurt := shipFiles(t)
	link := strings.TrimSpace(dandy(t, "push", steady, hurt, "--server", base, "--token", "secret"))
	b.waitText("#traces", "hurt.jsonl")
	b.tolerate("422")
	b.drop(writeFile(t, "<img src=x onerror=alert(1)>.log", "1 9f3a11c2\n2 07be44d0\n"), writeFile(t, "notes.txt", "hello\n"))
	b.waitText("#traces", "<img src=x onerror=alert(1)>.log")
	b.waitText("#failure", "notes.txt")
	b.audit()

	b.fill("#search", "IMG")
	b.wait(`document.querySelectorAll("#traces tbody tr").length === 1`)
	b.clickText("#traces button", "Delete")
	b.clickText("dialog[open] button", "Delete")
	b.waitText("#no-match", "IMG")
	b.fill("#search", "jsonl")
	b.click(`[aria-label="Choose steady.jsonl"]`)
	b.click(`[aria-label="Choose hurt.jsonl"]`)
	b.scheme("dark")
	b.audit()
	b.shot("library-dark")
	b.click("#compare")
	b.waitView("frame", "21")

	// Someone with a link and no token reads, and follows a room without steering it.
	guest := open(t, link)
	guest.waitText("#side-a", "steady.jsonl")
	guest.waitView("frame", "21")
	guest.visit(b.shareBy("Start a room"))
	b.waitText(".room-follow", "2 here")
	b.goToFrame("7")
	guest.waitView("frame", "7")
	guest.goToFrame("9")
	guest.waitText(".room-follow", "Alone")
	b.waitView("frame", "7")

	// Another link in the same tab leaves the room, and does not take it along.
	b.visit(link)
	b.waitView("frame", "21")
	guest.waitText(".room-follow", "1 here")
	guest.reload()
	guest.waitView("frame", "9")
	guest.clickText(".room-follow", "Alone")
	guest.waitView("frame", "7")
}

func TestDandyOpenShowsLocalFilesAtTheirDivergence(t *testing.T) {
	t.Parallel()
	needServer(t)
	steady, hurt := shipFiles(t)
	b := open(t, start(t, "open", "--no-browser", steady, hurt).url)
	b.waitText("#side-b", "hurt.jsonl")
	b.waitView("frame", "21")
}

func TestOnAFileHostWhatNeedsTheServerSaysSo(t *testing.T) {
	t.Parallel()
	site := t.TempDir()
	dandy(t, "serve", "--export", site)
	files := httptest.NewServer(http.StripPrefix(sitePath, http.FileServer(http.Dir(site))))
	defer files.Close()
	b := open(t, files.URL+sitePath+"library.html")
	b.waitText("#no-server", "needs the server")
	b.visit(files.URL + sitePath + "inspect.html#a=" + strings.Repeat("0", 64))
	b.waitText("#notices", "plain file host")
	b.drop(shipFiles(t))
	b.waitView("frame", "21")
	b.click("#share")
	b.waitText("dialog[open]", "Sharing needs the server")
}
