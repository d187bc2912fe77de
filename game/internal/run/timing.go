package run

import (
	"time"

	"github.com/dandyscope/dandyscope/game/internal/ui"
	"github.com/dandyscope/dandyscope/inspector/harness/monkey"
)

// TimeHandlers times the delivery of every menu event from here on, by target
// and type, as in "title.start click".
func (s *Session) TimeHandlers(timings *monkey.Timings) {
	s.game.Wiring = timedWiring{s.game.Wiring, s, timings}
}

type timedWiring struct {
	ui.Wiring
	session *Session
	timings *monkey.Timings
}

func (w timedWiring) Deliver(host ui.Host, e ui.Event) {
	start := time.Now()
	w.Wiring.Deliver(host, e)
	took := time.Since(start)
	w.timings.Add(host.Widget(e.Target).Name+" "+e.Type.String(), w.session.Frame()-1, took)
}
