package rules_test

import (
	"slices"
	"testing"

	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/super"
	"github.com/dandyscope/dandyscope/game/internal/ui"
)

// A player drives a game for a test, and checks its invariants after every frame.
type player struct {
	*rules.Game
	t      *testing.T
	driver super.Driver
}

func start(t *testing.T, setup rules.Setup) *player { return &player{Game: rules.New(setup), t: t} }

func (p *player) step(in input.Frame) {
	p.t.Helper()
	p.driver.Step(p.Game, in)
	if err := p.Check(); err != nil {
		p.t.Fatalf("frame %d: %v", p.Frames-1, err)
	}
}

func (p *player) hold(b input.Buttons, frames int) {
	p.t.Helper()
	for range frames {
		p.step(input.Frame{Buttons: b})
	}
}

// settle outlasts a hand-over.
func (p *player) settle() { p.hold(0, 2*rules.FadeLength+1) }

func (p *player) press(buttons ...input.Buttons) {
	for _, b := range buttons {
		p.hold(b, 1)
		p.settle()
	}
}

func widget(name string) ui.Widget {
	return rules.Widgets()[slices.IndexFunc(rules.Widgets(), func(w ui.Widget) bool { return w.Name == name })]
}

// fingers puts a pointer on each named widget.
func fingers(names ...string) (in input.Frame) {
	for i, name := range names {
		x, y := widget(name).Centre()
		in.Pointers[i] = input.Pointer{X: int16(x), Y: int16(y), Down: true}
	}
	return in
}

func (p *player) tap(names ...string) {
	for _, name := range names {
		p.step(fingers(name))
		p.settle()
	}
}

func (p *player) wantScene(s rules.Scene) {
	p.t.Helper()
	if p.Scene != s {
		p.t.Fatalf("the scene is %s, want %s", p.Scene, s)
	}
}

// put places a still object with its centre at an offset from the ship's.
func (p *player) put(kind rules.Kind, dx, dy float32) *rules.Object {
	x, y := p.Ship.Centre()
	spec := kind.Spec()
	p.Add(rules.Object{X: x + dx - spec.W/2, Y: y + dy - spec.H/2, W: spec.W, H: spec.H, HP: spec.HP, ID: rules.MakeID(kind, p.Created[kind])})
	p.Created[kind]++
	return &p.ActorTable[p.ActorCount-1]
}

// hit lands a bullet on a ship that has lost its safety.
func (p *player) hit() {
	p.Ship.Flash = 0
	p.put(rules.Pellet, 0, 0)
	p.hold(0, 1)
}

func (p *player) count(kind rules.Kind) (n int) {
	for _, o := range slices.Concat(p.Actors(), p.Shots()) {
		if o.Kind() == kind && o.Alive() {
			n++
		}
	}
	return n
}

func TestOnlyTheShipsCentreIsHit(t *testing.T) {
	p := start(t, rules.Setup{Stage: 1})
	p.Ship.Flash = 0
	p.put(rules.Pellet, 5, 0)
	if p.hold(0, 1); p.Lives != 3 {
		t.Fatal("a bullet on the wing cost a ship")
	}
	if p.hit(); p.Lives != 2 || p.Ship.Alive() {
		t.Fatalf("after a hit there are %d ships", p.Lives)
	}
	p.hold(0, 80)
	p.put(rules.Pellet, 0, 0)
	if p.hold(0, 1); !p.Ship.Alive() {
		t.Error("the next ship is not there, or is not safe at first")
	}
}

func TestLostWeaponLevelCanBeWonBack(t *testing.T) {
	p := start(t, rules.Setup{Stage: 3})
	if p.hit(); p.Weapon != 2 {
		t.Fatalf("the weapon is at level %d after a miss, want 2", p.Weapon)
	}
	if p.hold(0, 200); p.Weapon != 3 {
		t.Errorf("the weapon is at level %d after the item has come down, want 3", p.Weapon)
	}
}

func TestShieldAndEasyBombsEachSaveAShip(t *testing.T) {
	p := start(t, rules.Setup{Stage: 1})
	p.Options.Difficulty = 0
	p.put(rules.ShieldItem, 0, 0)
	p.hold(0, 1)
	for _, want := range [][2]int32{{3, 2}, {3, 1}, {3, 0}, {2, 2}} {
		p.BombFrames = 0
		if p.hit(); [2]int32{p.Lives, p.Bombs} != want {
			t.Fatalf("%d ships and %d bombs are left, want %v", p.Lives, p.Bombs, want)
		}
	}
}

func TestBombTurnsBulletsToGemsAndDestroysEnemies(t *testing.T) {
	p := start(t, rules.Setup{Stage: 1})
	p.put(rules.Orb, -100, -150)
	p.put(rules.Tank, 100, -150)
	if p.hold(input.Bomb, 1); p.count(rules.Orb) != 0 || p.count(rules.Gem) != 1 {
		t.Error("the bullet did not become a gem")
	}
	if p.hold(input.Bomb, 55); p.count(rules.Tank) != 0 || p.Bombs != 1 {
		t.Errorf("%d tanks and %d bombs are left; want none, and one bomb spent however long the button is held", p.count(rules.Tank), p.Bombs)
	}
}

func TestLaserPiercesWhereTheGunStops(t *testing.T) {
	for button, want := range map[input.Buttons]int{input.Fire: 1, input.Laser: 0} {
		p := start(t, rules.Setup{Stage: 1})
		p.put(rules.Carrier, 0, -60)
		p.put(rules.Carrier, 0, -60)
		p.hold(button, 3)
		if p.hold(0, 12); p.count(rules.Carrier) != want {
			t.Errorf("one shot of %s leaves %d of two enemies, want %d", button, p.count(rules.Carrier), want)
		}
	}
}

func TestDrainedLaserRestsUntilHalfCharged(t *testing.T) {
	p := start(t, rules.Setup{Stage: 2})
	p.Options.Invincible = 1
	p.Energy = 4
	if p.hold(input.Laser, 100); p.count(rules.ShotLaser) != 0 {
		t.Error("a drained laser fires")
	}
	if p.hold(input.Laser, rules.MaxEnergy/2-90); p.count(rules.ShotLaser) == 0 {
		t.Error("a recharged laser does not fire")
	}
}

func TestEnemyIsSafeUntilItIsInView(t *testing.T) {
	p := start(t, rules.Setup{Stage: 1})
	crab := p.put(rules.Greenclab, 0, -250)
	p.hold(input.Fire, 1)
	if p.hold(0, 55); !crab.Alive() || p.Score != 0 {
		t.Error("an enemy was shot under the status bar")
	}
}

func TestArmourStopsShotsUnhurt(t *testing.T) {
	p := start(t, rules.Setup{Stage: 1})
	bulwark := p.put(rules.Bulwark, 0, -100)
	if p.hold(input.Fire, 60); bulwark.HP != rules.Bulwark.Spec().HP {
		t.Errorf("a shut bulwark is down to %d hp", bulwark.HP)
	}
	if p.hold(input.Fire, 20); bulwark.HP == rules.Bulwark.Spec().HP {
		t.Error("an open bulwark takes no damage")
	}
}

func TestChildrenKeepUpWithTheirParentAndEndWithIt(t *testing.T) {
	p := start(t, rules.Setup{Stage: 1})
	cruiser := p.put(rules.Cruiser, -100, -150)
	cruiser.VX = 1.5
	p.hold(0, 10)
	x, _ := cruiser.Centre()
	if turretX, _ := p.Actors()[1].Centre(); p.count(rules.Turret) != 3 || turretX != x-24 {
		t.Fatalf("%d turrets, the first at %g on a cruiser at %g", p.count(rules.Turret), turretX, x)
	}
	cruiser.HP = 0
	if p.hold(0, 1); p.count(rules.Turret) != 0 {
		t.Error("turrets outlive their cruiser")
	}
}

func TestFullFieldDropsSpawnsWithoutNumberingThem(t *testing.T) {
	p := start(t, rules.Setup{Stage: 1})
	for range rules.MaxActors {
		p.put(rules.Pellet, 0, -100)
	}
	if p.hold(0, 70); p.ActorCount != rules.MaxActors || p.Created[rules.Greenclab] != 0 {
		t.Errorf("%d actors and %d crabs", p.ActorCount, p.Created[rules.Greenclab])
	}
}
