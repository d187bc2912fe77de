package bot

import (
	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/rules"
)

// unit is a pixel in the bot's fixed-point numbers.
const unit = 16

type point struct{ x, y int32 }

// fixed converts pixels, and gives 0 for what a faulty engine may leave, whose conversion differs between machines.
func fixed(pixels float32) int32 {
	const limit = 1 << 12
	if pixels > -limit && pixels < limit {
		return int32(pixels * unit)
	}
	return 0
}

func at(x, y float32) point { return point{fixed(x), fixed(y)} }

func abs(n int32) int32 { return max(n, -n) }

// A threat is something that hurts, taken to keep its velocity.
type threat struct{ at, velocity, reach point }

const (
	maxThreats = 48       // more than ever come near at once
	horizon    = 22       // frames that it looks ahead
	elbowRoom  = 9 * unit // clearance that it tries to keep
	hitCost    = 1 << 14  // of a hit, for each frame short of the horizon
)

// glances are the frames ahead at which a plan is tested.
var glances = [...]int32{1, 2, 4, 6, 8, 11, 14, 17, 21}

// A plan holds a direction for some frames, and then stays put.
type plan struct {
	buttons  input.Buttons
	frames   int32
	velocity point
}

var plans = func() []plan {
	all := []plan{{}}
	for _, vertical := range []input.Buttons{0, input.Up, input.Down} {
		for _, sideways := range []input.Buttons{0, input.Left, input.Right} {
			if b := vertical | sideways; b != 0 {
				velocity := at(rules.Velocity(b))
				all = append(all, plan{b, thinkEvery, velocity}, plan{b, 4 * thinkEvery, velocity})
			}
		}
	}
	return all
}()

func (p *plan) after(from point, frames int32) point {
	const edge = 12 * unit // half the ship
	frames = min(frames, p.frames)
	return point{
		min(max(from.x+p.velocity.x*frames, edge), rules.Width*unit-edge),
		min(max(from.y+p.velocity.y*frames, edge), rules.Height*unit-edge),
	}
}

// danger weighs how near a plan comes to each threat, and how soon.
func (p *plan) danger(ship point, threats []threat) (cost int32) {
	for _, t := range glances {
		pos := p.after(ship, t)
		for i := range threats {
			o := &threats[i]
			clearance := max(abs(o.at.x+o.velocity.x*t-pos.x)-o.reach.x, abs(o.at.y+o.velocity.y*t-pos.y)-o.reach.y)
			if clearance >= elbowRoom {
				continue
			}
			if clearance <= 0 {
				cost += hitCost * (horizon - t)
			}
			near := (elbowRoom - max(clearance, 0)) / 8
			cost += near * near * (horizon - t)
		}
	}
	return cost
}

// fly picks the plan that best trades danger against getting to the goal.
func (b *Bot) fly(w *rules.World) input.Buttons {
	var store [maxThreats]threat
	ship := at(w.Ship.Centre())
	threats := threatsNear(w, ship, store[:0])
	goal, mark := b.goal(w, ship)

	best, bestCost, bestDanger := &plans[0], int32(1<<31-1), int32(0)
	for i := range plans {
		p := &plans[i]
		danger, next := p.danger(ship, threats), p.after(ship, thinkEvery)
		cost := danger + 4*abs(next.x-goal.x) + 2*abs(next.y-goal.y)
		if p.buttons != 0 {
			cost += 6 * unit // a small gain is not worth a twitch
		}
		if cost < bestCost {
			best, bestCost, bestDanger = p, cost, danger
		}
	}

	buttons := best.buttons | input.Fire
	switch {
	case bestDanger >= hitCost*(horizon-6) && w.Ship.Flash < thinkEvery && w.Shield == 0:
		buttons |= input.Bomb &^ b.held
	case bestDanger < hitCost/8 && mark != nil && mark.HP > 4 && abs(ship.x-goal.x) < fixed(mark.W)/2:
		buttons |= input.Laser
	}
	return buttons
}

func threatsNear(w *rules.World, ship point, threats []threat) []threat {
	const shipRange = 4*thinkEvery*rules.ShipSpeed*unit + elbowRoom
	if w.Ship.Flash > 2*horizon {
		return nil
	}
	for i := range w.Actors() {
		o := &w.ActorTable[i]
		if kind := o.Kind(); !kind.Collides() || kind.Class() == rules.ClassItem || !o.Visible() {
			continue
		}
		t := threat{at(o.Centre()), at(o.VX, o.VY), at(o.Reach())}
		halfway := point{t.velocity.x * horizon / 2, t.velocity.y * horizon / 2}
		if abs(t.at.x+halfway.x-ship.x) < abs(halfway.x)+t.reach.x+shipRange &&
			abs(t.at.y+halfway.y-ship.y) < abs(halfway.y)+t.reach.y+shipRange && len(threats) < cap(threats) {
			threats = append(threats, t)
		}
	}
	return threats
}

// goal returns where the ship should be: at an item, or else below the best mark, which it also returns.
func (b *Bot) goal(w *rules.World, ship point) (goal point, mark *rules.Object) {
	const (
		shotSpeed = 7 * unit
		fetchLine = 110 * unit // items above it are left to come down
	)
	goal = point{rules.Width/2*unit + 8*b.station.x, b.station.y}
	bestCost := int32(1<<31 - 1)
	for i := range w.Actors() {
		o := &w.ActorTable[i]
		kind := o.Kind()
		item := kind.Class() == rules.ClassItem && kind != rules.Gem
		if !item && !kind.Shootable() || !o.Solid() {
			continue
		}
		pos := at(o.Centre())
		if item {
			if pos.y > fetchLine {
				return pos, nil
			}
			continue
		}
		if o.Armoured() || o.Sheltered() || pos.y > ship.y-32*unit {
			continue
		}
		// Few things keep their course for long, so it leads by half.
		lead := pos.x + fixed(o.VX)*(ship.y-pos.y)/shotSpeed/2
		cost := abs(lead-ship.x) + (ship.y-pos.y)/4
		if kind == rules.Carrier || kind.Class() == rules.ClassBoss {
			cost -= 100 * unit
		}
		if cost < bestCost && lead > 0 && lead < rules.Width*unit {
			goal.x, mark, bestCost = lead+b.station.x, o, cost
		}
	}
	return goal, mark
}
