package browsertest

import (
	"os"
	"testing"
)

// crashedRoom is two people who reached frame 32 in a room whose server then crashed with frame 21 stored.
// The server runs again, and each stays away from it until comeBack.
func crashedRoom(t *testing.T) (first, second *tab, link string) {
	h := startHosting(t)
	first = open(t, h.url+"inspect")
	first.drop(shipFiles(t))
	first.waitView("frame", "21")
	first.shareBy("Upload and copy link")
	link = first.shareBy("Start a room")
	second = open(t, link)
	second.waitView("frame", "21")
	both := []*tab{first, second}
	for _, b := range both {
		b.tolerate("ERR_CONNECTION_")
		b.tolerate("WebSocket connection")
		b.waitText(".room-follow", "2 here")
		b.eval(`void (window.WebSocket = class extends WebSocket {
			constructor(url) { super(window.away ? url + "/nowhere" : url); } })`)
	}
	crash := func(away bool) {
		for _, b := range both {
			b.eval("window.away = args[0]", away)
		}
		h.kill()
		for _, b := range both {
			b.waitText(".room-follow", "Reconnecting")
		}
	}

	// An older copy of the folder loses moves for certain; a kill loses those of the last second.
	crash(false)
	older := t.TempDir()
	first.check(os.CopyFS(older, os.DirFS(h.data)))
	h.startAgain()
	for _, frame := range []string{"30", "31", "32"} {
		first.goToFrame(frame)
		second.waitView("frame", frame)
	}
	crash(true)
	first.check(os.RemoveAll(h.data))
	first.check(os.Rename(older, h.data))
	h.startAgain()
	return first, second, link
}

// comeBack returns once the page is in the room again, and the server has read all that it said on arrival.
func (b *tab) comeBack(name string) {
	b.t.Helper()
	b.eval("window.away = false")
	b.waitText(".room-follow", "here")
	b.clickText("[role=tab]", "Room")
	b.fill(".room-me input", name)
	b.eval("document.activeElement.blur()")
	b.waitText(".room-people", name)
}

func TestAMoveMadeWhileTheServerWasDownOutlastsThoseWhoComeBackLater(t *testing.T) {
	t.Parallel()
	first, second, _ := crashedRoom(t)
	first.goToFrame("50")
	first.comeBack("mover")
	second.comeBack("latecomer")
	second.waitView("frame", "50")
	first.waitView("frame", "50")
}

func TestAPageBringsBackTheViewThatACrashLost(t *testing.T) {
	t.Parallel()
	_, second, link := crashedRoom(t)
	second.comeBack("witness")
	open(t, link).waitView("frame", "32")
}
