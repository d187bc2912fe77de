//go:build !js

package room

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/dandyscope/dandyscope/server/internal/refusal"
	"github.com/dandyscope/dandyscope/server/internal/store"
)

const (
	// maxView is twice the longest link that the inspector makes.
	maxView = 16 << 10
	// maxPeople bounds the list of those present, which each of them is sent.
	maxPeople = 250
	// maxSeq leaves a restored room space to count on within JavaScript's exact integers.
	maxSeq = 1 << 52
)

// The parts of a room that a member has yet to be sent.
const (
	staleView = 1 << iota
	stalePeople
	staleNotes
)

type room struct {
	id    string
	store *store.Store
	saved int64 // the seq of the stored view; only Hub.save uses it

	// editing orders changes to the notes, which wait for the disk and so cannot hold mu.
	editing sync.Mutex

	mu      sync.Mutex
	view    string
	seq     int64
	by      int // who changed the view last; 0 if nobody has since the room was loaded
	members []*member
	joined  int
	// Each message is encoded once for all members. The first two are nil until needed.
	viewText, peopleText, notesText []byte
}

func checkView(view string) error {
	if len(view) > maxView {
		return refusal.New(http.StatusRequestEntityTooLarge, "a room's view is at most %d KiB", maxView>>10)
	}
	return nil
}

// changed needs mu.
func (r *room) changed(part int) {
	for _, m := range r.members {
		m.stale |= part
		m.wake.Raise()
	}
}

func (r *room) changePeople(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
	r.peopleText = nil
	r.changed(stalePeople)
}

// add needs the hub's lock, which keeps the count true between its two steps.
func (r *room) add(m *member) error {
	r.mu.Lock()
	full := len(r.members) >= maxPeople
	r.mu.Unlock()
	if full {
		return refusal.New(http.StatusServiceUnavailable, "the room is full, at %d people", maxPeople)
	}
	r.changePeople(func() {
		r.joined++
		m.ID, m.stale = r.joined, staleView|staleNotes
		m.introduce(m.conn.Hello.Name, m.conn.Hello.Following)
		r.members = append(r.members, m)
	})
	return nil
}

func (r *room) remove(m *member) {
	r.changePeople(func() {
		r.members = slices.DeleteFunc(r.members, func(other *member) bool { return other == m })
	})
}

// setView takes a member's change number n as the room's next.
func (r *room) setView(m *member, view string, n int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.view, r.by, r.viewText = view, m.ID, nil
	r.seq++
	m.acked = n
	r.changed(staleView)
}

// restore takes back a view that the server told before a crash and had not stored.
// Any change made since is newer, whatever its number, so it stays.
func (r *room) restore(view string, seq int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.by != 0 || seq <= r.seq || seq > maxSeq || checkView(view) != nil {
		return
	}
	r.view, r.seq, r.viewText = view, seq, nil
	r.changed(staleView)
}

func (r *room) changeNotes(change func() error) error {
	r.editing.Lock()
	defer r.editing.Unlock()
	if err := change(); err != nil {
		return err
	}
	notes, err := r.store.Notes(r.id)
	if err != nil {
		return err
	}
	text := encode(map[string]any{"type": "notes", "notes": notes})
	r.mu.Lock()
	defer r.mu.Unlock()
	r.notesText = text
	r.changed(staleNotes)
	return nil
}

// due returns the messages that m lacks; nil stands for one it has. The view's
// is built in buffer, since it ends with the number of m's own last change:
// until that arrives, m knows the views it is sent to be older than its own.
func (r *room) due(m *member, buffer []byte) (people, notes, view []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if m.stale&stalePeople != 0 {
		if r.peopleText == nil {
			r.peopleText = encode(map[string]any{"type": "people", "people": r.members})
		}
		people = r.peopleText
	}
	if m.stale&staleNotes != 0 {
		notes = r.notesText
	}
	if m.stale&staleView != 0 {
		if r.viewText == nil {
			r.viewText = encode(map[string]any{"type": "view", "view": r.view, "seq": r.seq, "by": r.by})
		}
		view = append(append(buffer[:0], r.viewText[:len(r.viewText)-1]...), `,"ack":`...)
		view = append(strconv.AppendInt(view, m.acked, 10), '}')
	}
	m.stale = 0
	return people, notes, view
}

func encode(v any) []byte {
	text, _ := json.Marshal(v) // strings, integers and times of our own making
	return text
}
