package run

import (
	"slices"
	"testing"

	"github.com/dandyscope/dandyscope/game/internal/recipe"
	"github.com/dandyscope/dandyscope/game/internal/rules"
)

func TestSessionsInOneStateStillDifferByTheirEvents(t *testing.T) {
	atTheKill := func() *Session {
		r := recipe.Default().Reference()
		r.Frames = 110
		s, err := Start(r)
		for err == nil && !s.Done() {
			err = s.Step()
		}
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	a, b := atTheKill(), atTheKill()
	logged := b.Journal().Events
	kill := logged[slices.IndexFunc(logged, func(e rules.Event) bool { return e.Type == rules.EventDelete })]
	miscounted, other := kill, rules.Event{Type: rules.EventScene}
	kill.Bullets[0], miscounted.Bullets[0] = 2, 3
	victim := kill.Object.ID.String()

	for name, c := range map[string]struct {
		a, b []rules.Event
		want Mismatch
	}{
		"another order": {[]rules.Event{kill, other}, []rules.Event{other, kill}, Mismatch{}},
		"another count": {[]rules.Event{other, kill}, []rules.Event{miscounted, other}, Mismatch{"DELETE", victim, "tlv1", "2", "3"}},
		"missing":       {[]rules.Event{kill}, nil, Mismatch{"DELETE", victim, "", "present", ""}},
		"told twice":    {[]rules.Event{kill}, []rules.Event{kill, kill}, Mismatch{"DELETE", victim, "", "", "present"}},
	} {
		a.Journal().Events, b.Journal().Events = c.a, c.b
		var got Mismatch
		if m := a.Mismatch(b); m != nil {
			got = *m
		}
		if got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
