package rules

import "github.com/dandyscope/dandyscope/game/internal/ui"

// menus is a Game in its part as the host of the widgets.
type menus Game

func (m *menus) Widget(id ui.ID) *ui.Widget { return &menu.widgets[id] }

func (m *menus) Observe(e ui.Event, handler ui.ID) {
	if e.Type == ui.Drag && handler == ui.None {
		return // eight idle fingers would fill the journal
	}
	m.Journal.log(Event{Type: EventWidget, Widget: e, Handler: handler})
	switch e.Type {
	case ui.Press:
		m.Journal.reach(features.widgets[e.Target][pressed])
	case ui.Click:
		m.Journal.reach(features.widgets[e.Target][clicked])
	default:
	}
}

func (m *menus) Handle(at ui.ID, e ui.Event) bool {
	g, c := (*Game)(m), &menu.controls[at]
	g.assert(g.Screen().Has(at), EventForDeadWidget)
	switch {
	case c.action == adjusts:
		return g.adjust(at, e)
	case c.action == leavesOnBack || c.action == erasesOnBack:
		if e.Type != ui.Back {
			return false
		}
		g.Journal.Sounds |= SoundBack
	case c.action == ignores || e.Type != ui.Click:
		return false
	default:
		g.Journal.Sounds |= SoundChoose
	}
	g.act(c)
	return true
}

func (g *Game) act(c *control) {
	switch c.action {
	case movesOn, leavesOnBack:
		g.moveOn()
	case opens:
		g.handOver(Scene(c.arg), 0)
	case starts:
		g.handOver(ScenePlay, c.arg)
	case pauses:
		g.enter(ScenePause)
	case resumes:
		g.resume()
	case types:
		if !g.Name.Full() {
			g.Name = g.Name<<8 | Name(c.arg)
		}
		if screen := g.Screen(); g.Name.Full() {
			g.UI.Focus = screen[len(screen)-1].ID
		}
	case erases, erasesOnBack:
		g.Name >>= 8
	case ignores, adjusts:
	}
}

// adjust handles an event on a setting's row or on one of its children.
func (g *Game) adjust(row ui.ID, e ui.Event) bool {
	s, target := menu.controls[row].setting, &menu.widgets[e.Target]
	slider := menu.widgets[row].Role == ui.Slider
	before := *s.value(&g.Options)
	step := menu.controls[e.Target].arg
	switch {
	case target.Role == ui.Track && (e.Type == ui.Press || e.Type == ui.Drag):
		s.set(&g.Options, int32(((e.X-target.X)*MaxVolume+target.W/2)/target.W))
	case e.Type == ui.Less:
		step = -1
	case e.Type == ui.More, e.Type == ui.Click && step == 0 && !slider:
		step = 1
	case e.Type != ui.Click:
		return false
	}
	if slider {
		s.set(&g.Options, *s.value(&g.Options)+step)
	} else {
		s.cycle(&g.Options, step)
	}
	if *s.value(&g.Options) != before {
		g.Journal.Sounds |= SoundCursor
	}
	return true
}
