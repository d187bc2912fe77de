package run

import (
	"slices"
	"testing"

	"github.com/dandyscope/dandyscope/game/internal/recipe"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/inspector/harness"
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
		want string
	}{
		"another order": {[]rules.Event{kill, other}, []rules.Event{other, kill}, ""},
		"another count": {[]rules.Event{other, kill}, []rules.Event{miscounted, other}, "DELETE " + victim + " tlv1"},
		"missing":       {[]rules.Event{kill}, nil, "DELETE " + victim + " event"},
		"told twice":    {[]rules.Event{kill}, []rules.Event{kill, kill}, "DELETE " + victim + " event"},
	} {
		a.Journal().Events, b.Journal().Events = c.a, c.b
		got := ""
		d, err := harness.Difference(&Game{Session: a}, &Game{Session: b})
		if d != nil {
			got = d.Event + " " + d.Object + " " + d.Field
		}
		if err != nil || got != c.want || (a.Fingerprint() == b.Fingerprint()) != (c.want == "") {
			t.Errorf("%s: got %q, %v, want %q", name, got, err, c.want)
		}
	}
}
