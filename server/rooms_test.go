//go:build !js

package server_test

import (
	"fmt"
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/server"
)

func (h *host) newRoom(view string) string {
	return "ws/rooms/" + h.create("api/rooms", fmt.Appendf(nil, `{"view":%q}`, view))
}

func atSeq(seq int64) func(message) bool { return func(m message) bool { return m.Seq == seq } }

func notes(n int) func(message) bool { return func(m message) bool { return len(m.Notes) == n } }

func TestTwoPeopleScrubbingAtOnceEndOnOneView(t *testing.T) {
	t.Parallel()
	h := start(t, server.Config{})
	room := h.newRoom("frame=0")
	people := []*socket{h.dial(room, object{}), h.dial(room, object{})}
	const changes = 60
	for n := 1; n <= changes; n++ {
		for who, s := range people {
			s.send(object{"type": "view", "view": fmt.Sprintf("frame=%d&object=%d", n, who), "n": n})
		}
	}
	var last [2]message
	for who, s := range people {
		for last[who].Seq < 2*changes {
			m := s.until("view")
			if m.Seq < last[who].Seq || m.Ack < last[who].Ack {
				t.Fatalf("%+v came after %+v", m, last[who])
			}
			last[who] = m
		}
	}
	late := h.dial(room, object{}).until("view")
	if last[0].View != last[1].View || late.View != last[0].View || !strings.HasPrefix(late.View, "frame=60&") ||
		last[0].Ack != changes || last[1].Ack != changes || late.Ack != 0 {
		t.Errorf("%+v\n%+v", last, late)
	}
}

func TestEveryoneSeesWhoIsPresentAndWhoFollows(t *testing.T) {
	t.Parallel()
	h := start(t, server.Config{})
	room := h.newRoom("")
	first := h.dial(room, object{"name": "first\n", "following": true})
	first.until("welcome")
	present := func(want string) {
		t.Helper()
		first.until("people", func(m message) bool { return fmt.Sprint(m.People) == want })
	}
	second := h.dial(room, object{"following": true})
	h.dial(h.newRoom(""), object{"name": "elsewhere"})
	present("[{first true} {Guest 2 true}]")
	second.send(object{"type": "me", "name": "<b>", "following": false})
	present("[{first true} {<b> false}]")
	must(t, second.Close())
	present("[{first true}]")
}

func TestTheViewAndTheNotesOutliveTheServer(t *testing.T) {
	t.Parallel()
	h := start(t, server.Config{})
	room := h.newRoom("frame=0")
	s := h.dial(room, object{"name": "writer"})
	s.send(object{"type": "view", "view": "frame=109", "n": 1})
	far := object{"type": "pin", "id": "far", "frame": "9007199254740993", "text": "far '; DROP TABLE notes"}
	for _, request := range []object{
		far, far, {"type": "pin", "id": "gone", "frame": "1", "text": "x"}, {"type": "unpin", "id": "gone"},
		{"type": "pin", "id": "near", "frame": "109", "text": "two kills"},
	} {
		s.send(request)
	}
	s.until("notes", func(m message) bool { return len(m.Notes) == 2 && m.Notes[0].ID == "near" })
	go h.stop()
	s.closedWith(http.StatusServiceUnavailable, "stopping")
	h.stop()

	s = h.again().dial(room, object{})
	want := "[{near 109 writer two kills} {far 9007199254740993 writer far '; DROP TABLE notes}]"
	if got := fmt.Sprint(s.until("notes").Notes); got != want {
		t.Errorf("notes %s", got)
	}
	if m := s.until("view"); m.View != "frame=109" || m.Seq != 1 {
		t.Errorf("%+v", m)
	}
}

func TestARoomTakesBackALostViewOnlyUntilSomeoneMoves(t *testing.T) {
	t.Parallel()
	h := start(t, server.Config{Token: "secret"})
	room := h.newRoom("frame=0")
	arrive := func(why string, hello object, want string) *socket {
		t.Helper()
		s := h.dial(room, hello)
		if m := s.until("view"); fmt.Sprint(m.View, " ", m.Seq) != want {
			t.Fatalf("%s: the room has %q at %d, want %s", why, m.View, m.Seq, want)
		}
		return s
	}
	heard := func(view string, seq int64) object { return object{"token": "secret", "view": view, "seq": seq} }
	guest := arrive("no token", object{"token": "wrong", "view": "frame=1", "seq": 5}, "frame=0 0")
	arrive("no view", heard("", 5), "frame=0 0")
	arrive("a view past the limit", heard(strings.Repeat("x", 16<<10+1), 5), "frame=0 0")
	arrive("a number that would overflow", heard("frame=1", math.MaxInt64), "frame=0 0")
	arrive("a lost view", heard("frame=5", 5), "frame=5 5")
	guest.until("view", atSeq(5))
	arrive("an older one", heard("frame=4", 4), "frame=5 5")
	mover := arrive("a newer one", heard("frame=7", 7), "frame=7 7")
	mover.send(object{"type": "view", "view": "frame=50", "n": 1})
	mover.until("view", atSeq(8))
	arrive("a newer one, after a move", heard("frame=9", 9), "frame=50 8")
}

func TestANoteKeepsItsViewAndAuthorThroughAnEditAndAnUndo(t *testing.T) {
	t.Parallel()
	h := start(t, server.Config{})
	s := h.dial(h.newRoom(""), object{"name": "editor"})
	s.send(object{"type": "pin", "id": "n", "frame": "7", "view": "a=x&frame=7", "author": "writer", "text": "typo"})
	s.send(object{"type": "edit", "id": "n", "text": "mended"})
	for {
		var m struct {
			Notes []struct{ Frame, View, Author, Text string }
		}
		if must(t, s.ReadJSON(&m)); len(m.Notes) == 1 && m.Notes[0].Text == "mended" {
			if got := fmt.Sprint(m.Notes[0]); got != "{7 a=x&frame=7 writer mended}" {
				t.Error(got)
			}
			break
		}
	}
	s.send(object{"type": "edit", "id": "gone", "text": "x"})
	if m := s.until("refused"); m.Status != http.StatusNotFound {
		t.Errorf("%+v", m)
	}
}

func TestSomeoneWhoStopsReadingHoldsNobodyUp(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("moves megabytes of JSON")
	}
	h := start(t, server.Config{})
	room := h.newRoom("")
	slow := h.dial(room, object{})
	slow.until("view")
	// Each change is awaited, so the 10 MB that the slow one is due are more than its socket holds.
	const people, each = 6, 110
	view, seq := strings.Repeat("x", 16<<10), int64(0)
	for range people {
		s := h.dial(room, object{})
		for n := range each {
			s.send(object{"type": "view", "view": view, "n": n})
			seq++
			s.until("view", atSeq(seq))
		}
		must(t, s.Close())
	}
	received := 0
	slow.until("view", func(m message) bool { received++; return m.Seq == seq })
	if received >= people*each {
		t.Errorf("the slow one was sent all %d views, so they were queued for it", received)
	}
}

func TestARoomHoldsOnlySoManyNotesAndPeople(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("moves megabytes of JSON")
	}
	h := start(t, server.Config{})
	room := h.newRoom("")
	s := h.dial(room, object{})
	for i := range 201 {
		s.send(object{"type": "pin", "id": fmt.Sprint(i), "text": "x"})
	}
	if m := s.until("refused"); m.ID != "200" || !strings.Contains(m.Error, "at most 200") {
		t.Errorf("%+v", m)
	}
	h.dial(room, object{}).until("notes", notes(200))

	room = h.newRoom("")
	for range 250 {
		h.dial(room, object{}).until("welcome")
	}
	h.dial(room, object{}).closedWith(http.StatusServiceUnavailable, "full")
}

func TestDeletingARoomSendsItsPeopleAway(t *testing.T) {
	t.Parallel()
	h := start(t, server.Config{})
	a, b := h.create("api/traces?name=one", hashLog(1, 1)), h.create("api/traces?name=two", hashLog(2, 1))
	room := h.newRoom("a=" + b + "&b=" + a)
	s := h.dial(room, object{})
	s.until("view")
	rooms := decode[struct{ Rooms []struct{ Names []string } }](t, h.get("api/rooms")).Rooms
	if fmt.Sprint(rooms) != "[{[two one]}]" {
		t.Errorf("%v", rooms)
	}
	h.do("DELETE", "api"+strings.TrimPrefix(room, "ws"), nil)
	s.closedWith(http.StatusNotFound, "deleted")
	h.dial(room, object{}).closedWith(http.StatusNotFound, "no such room")
}
