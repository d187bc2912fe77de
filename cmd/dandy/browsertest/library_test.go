package browsertest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

// post sends a body to the page's server, and returns the id in the answer.
func (b *tab) post(route, body string) string {
	b.t.Helper()
	return b.eval(`(await (await fetch(args[0], {method: "POST", body: args[1]})).json()).id`, route, body).Str()
}

func TestEqualRunsKeepTheirNamesAndADeletionSaysWhatItStrands(t *testing.T) {
	t.Parallel()
	h := startHosting(t)
	log := shipLog(0, 60, 99)
	link := strings.TrimSpace(dandy(t, "push", writeFile(t, "monday.jsonl", log), writeFile(t, "tuesday.jsonl", log), "--server", h.url))
	b := open(t, link)
	b.waitText("#side-b", "tuesday.jsonl")
	b.goToFrame("7")
	b.waitView("frame", "7")
	b.reload()
	b.waitText("#side-b", "tuesday.jsonl")
	b.waitText("#side-a", "monday.jsonl")
	b.shareBy("Start a room")
	b.clickText("[role=tab]", "Room")
	b.fill(".room-pin textarea", "look")
	b.press(input.Enter)
	b.waitText(".room-notes bdi", "Guest")
	b.post("api/reports?name=nightly", fmt.Sprintf(`{"link":%q}`, link))

	b.visit(h.url + "library")
	b.waitText("#rooms", "monday.jsonl and tuesday.jsonl")
	b.click(`[aria-label="Delete monday.jsonl"]`)
	b.waitText("dialog[open]", "go on working")
	b.clickText("dialog[open] button", "Delete")
	b.waitText("#usage", "1 trace ")
	b.click(`[aria-label="Delete tuesday.jsonl"]`)
	b.waitText("dialog[open]", "with 1 note")
	b.waitText("dialog[open]", "the report nightly")
	b.audit()
	b.shot("library-deletion")
}

func TestTheLibraryShowsRoomsFirstKeepsItsSearchAndDeletesStreamsThatHaveEnded(t *testing.T) {
	t.Parallel()
	h := startHosting(t)
	b := open(t, h.url+"library")
	for i := range 55 {
		id := b.post(fmt.Sprintf("api/traces?name=run-%d.jsonl", i), shipLog(0, 2+i, 99))
		if i%11 == 0 {
			b.post("api/rooms", fmt.Sprintf(`{"view":"a=%s"}`, id))
			b.post(fmt.Sprint("api/reports?name=soak-", i), "{}")
		}
	}
	garbled, peer := startFeed(t, "--server", h.url, "--name", "garbled"), startFeed(t, "--server", h.url, "--name", "peer")
	fmt.Fprint(garbled, "\x89DTRACE\nnot a trace at all")
	b.check(garbled.Close())
	fmt.Fprint(peer, shipLog(0, 5, 3))
	b.waitText("#traces", "Unreadable")
	b.waitText("#reports", "Show all 5")
	b.wait(`["#rooms", "#reports", "#traces tbody tr"].every((s) => document.querySelector(s).getBoundingClientRect().bottom < innerHeight)`)
	b.audit()
	b.shot("library-full")

	b.fill("#search", "run-44")
	b.wait(`document.querySelectorAll("#rooms tbody tr").length === 1`)
	b.click("#rooms tbody a")
	b.waitText("#side-a", "run-44.jsonl")
	b.back()
	b.wait(`document.querySelector("#search")?.value === "run-44" && document.querySelectorAll("#traces tbody tr").length === 1`)

	b.fill("#search", "peer")
	b.click(`[aria-label="Choose peer"]`)
	b.check(peer.Close())
	b.waitText("#traces", "Download")
	b.click("#delete-chosen")
	b.clickText("dialog[open] button", "Delete")
	b.waitText("#no-match", "peer")
}

// twoInARoom returns two people on frame 21 of the ship's logs, each on the Room tab.
func twoInARoom(t *testing.T, h *hosting) (first, second *tab) {
	steady, hurt := shipFiles(t)
	first = open(t, strings.TrimSpace(dandy(t, "push", steady, hurt, "--server", h.url)))
	first.waitText("#side-b", "hurt.jsonl")
	second = open(t, first.shareBy("Start a room"))
	for _, b := range []*tab{first, second} {
		b.waitText(".room-follow", "2 here")
		b.waitView("frame", "21")
		b.clickText("[role=tab]", "Room")
	}
	return first, second
}

func TestANoteBelongsToItsFrameAndItsPairAndCanBeMendedAndPutBack(t *testing.T) {
	t.Parallel()
	h := startHosting(t)
	first, second := twoInARoom(t, h)
	first.fill(".room-pin textarea", "hp is wrnog")
	second.goToFrame("40")
	first.waitView("frame", "40")
	first.waitText(".room-pin", "Pin to frame 21")
	first.press(input.Enter)
	second.waitText(".room-notes", "Frame 21")
	first.fill(".room-pin textarea", "a second note")
	first.press(input.Enter)

	second.clickText(".room-notes button", "Edit")
	second.fill(".note-editor textarea", "hp is wrong")
	second.press(input.Enter)
	first.waitText(".room-notes", "hp is wrong")

	second.waitText(".room-notes", "a second note")
	second.clickText(".room-notes button", "Remove")
	first.wait(`document.querySelectorAll(".room-notes li").length === 1`)
	second.check(second.page.Mouse.Click(proto.InputMouseButtonLeft, 2))
	second.audit()
	second.shot("room-notes")
	second.clickText(".room-notes button", "Undo")
	first.waitText(".room-notes li:first-child", "hp is wrong")
	first.waitText(".room-notes li:first-child bdi", "Guest 1")
	first.waitText(".room-notes", "a second note")

	first.drop(writeFile(t, "x.jsonl", shipLog(0, 9, 99)), writeFile(t, "y.jsonl", shipLog(0, 9, 4)))
	first.waitView("frame", "4")
	first.shareBy("Upload and show the room")
	second.waitText("#side-a", "x.jsonl")
	second.clickText(".room-notes button", "Frame 21 of other runs")
	first.waitText("#side-a", "steady.jsonl")
	first.waitView("frame", "21")
}

func TestANoteRefusedAtTheLimitSaysSoAndCanBeSentAgain(t *testing.T) {
	t.Parallel()
	h := startHosting(t)
	b := open(t, h.url+"library")
	room := b.post("api/rooms", fmt.Sprintf(`{"view":"a=%s"}`, b.post("api/traces?name=run.jsonl", shipLog(0, 60, 99))))
	b.eval(`await new Promise((full) => {
		const socket = new WebSocket("ws/rooms/" + args[0]);
		const pins = Array.from({length: 200}, (_, id) => ({type: "pin", id: "" + id, frame: "50", text: "x"}));
		socket.onopen = () => [{}, ...pins].forEach((message) => socket.send(JSON.stringify(message)));
		socket.onmessage = ({data}) => data.includes('"id":"199"') && full(socket.close());
	})`, room)
	b.visit(h.url + "inspect#room=" + room)
	b.clickText("[role=tab]", "Room")
	b.wait(`document.querySelectorAll(".room-notes li").length === 200`)
	b.fill(".room-pin textarea", "one too many")
	b.press(input.Enter)
	b.waitText(".note-refused", "at most 200")
	b.clickText(".room-notes li:not(:has(.note-refused)) button", "Remove")
	b.clickText(".room-notes button", "Try again")
	b.wait(`[...document.querySelectorAll(".room-notes li")].some((note) => /Guest.*one too many/.test(note.textContent))`)
}

func TestLookingAroundAloneLeavesTheRoomAsItIs(t *testing.T) {
	t.Parallel()
	h := startHosting(t)
	first, second := twoInARoom(t, h)
	second.clickText(".room-controls button", "Look around alone")
	second.goToFrame("5")
	second.waitView("frame", "5")
	second.clickText("button", "Copy link")
	second.wait(`/frame=5/.test(await navigator.clipboard.readText())`)
	if link := second.clipboard(); strings.Contains(link, "room=") {
		t.Errorf("%s lets its receiver into the room", link)
	}
	roomLink := second.shareBy("Copy room link")
	second.reload()
	second.waitText(".room-follow", "Alone · 2 here")
	second.waitView("frame", "5")
	open(t, roomLink).waitView("frame", "21")
	first.waitView("frame", "21")
}

func TestAKilledSoaksReportStopsSayingRunning(t *testing.T) {
	t.Parallel()
	h := startHosting(t)
	target, _ := url.Parse(h.url)
	var ahead atomic.Int64 // the server's clock, in seconds
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = func(r *http.Response) error {
		if stored, err := http.ParseTime(r.Header.Get("Last-Modified")); err == nil {
			r.Header.Set("Date", stored.Add(time.Duration(ahead.Load())*time.Second).Format(http.TimeFormat))
		}
		return nil
	}
	front := httptest.NewServer(proxy)
	defer front.Close()
	dandy(t, "soak", "--runs", "1", "--out", t.TempDir(), "--server", h.url)
	b := open(t, front.URL+"/library")
	id := b.eval(`(await (await fetch("api/reports")).json()).reports[0].id`).Str()
	id = b.post("api/reports?name=killed", b.eval(`JSON.stringify({...await (await fetch("api/reports/" + args[0])).json(), running: true})`, id).Str())
	ahead.Store(59)
	b.visit(front.URL + "/report#id=" + id)
	b.waitText(".heading", "Running")
	ahead.Store(61)
	b.waitText(".heading", "Stopped")
}
