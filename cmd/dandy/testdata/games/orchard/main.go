// Orchard is a game of picking fruit before the frost, season after season.
// Its argument plants a mistake: unordered, outside, crash, hang or deep.
package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"slices"

	"github.com/dandyscope/dandyscope/inspector/harness"
)

const left, right, pick, whistle = 0, 1, 2, 3

var (
	mistake string
	gusts   int
)

type tree struct{ X, Fruit int }

type world struct {
	Dice                                   uint64
	X, Basket, Season, Frost, Gusts, Seeds int
	Trees                                  map[int]tree
	Held                                   uint32
}

type orchard struct {
	world
	reached []string
}

func open(seed uint64) *orchard {
	gusts = 0
	o := &orchard{world: world{Dice: seed, Seeds: 5}}
	o.plant()
	return o
}

func (o *orchard) plant() {
	o.Season, o.Frost, o.Basket, o.X, o.Trees = o.Season+1, 300, 0, 40, map[int]tree{}
	for i := range 4 {
		o.Dice = o.Dice*6364136223846793005 + 1442695040888963407
		o.Trees[i] = tree{X: int(o.Dice >> 33 % 80), Fruit: 2}
	}
	if o.Seeds > 0 || mistake == "deep" {
		o.Seeds--
	}
	o.reached = append(o.reached, fmt.Sprint("season/", o.Season))
}

func (o *orchard) Step(in harness.Input) error {
	pressed := harness.Input{Buttons: in.Buttons &^ o.Held}
	o.Held, o.Frost, o.reached = in.Buttons, o.Frost-1, nil
	if in.Held(left) {
		o.X = max(0, o.X-1)
	}
	if in.Held(right) {
		o.X = min(79, o.X+1)
	}
	if pressed.Held(pick) {
		o.pick()
	}
	if pressed.Held(whistle) {
		o.whistle(pressed)
	}
	if o.Basket >= 4 {
		o.plant()
	}
	if o.Seeds < 0 {
		return fmt.Errorf("%d seeds are left", o.Seeds)
	}
	return nil
}

// pick takes from the first tree within reach.
func (o *orchard) pick() {
	ids := slices.Collect(maps.Keys(o.Trees))
	if mistake != "unordered" {
		slices.Sort(ids)
	}
	for _, id := range ids {
		if t := o.Trees[id]; t.Fruit > 0 && max(t.X-o.X, o.X-t.X) < 6 {
			t.Fruit--
			o.Trees[id] = t
			o.Basket++
			return
		}
	}
}

func (o *orchard) whistle(pressed harness.Input) {
	if gusts++; mistake == "outside" {
		o.Gusts = gusts
	} else {
		o.Gusts++
	}
	if tunes := []int{1, 2, 3}; mistake == "crash" && pressed.Held(left) && o.Basket > 1 {
		o.Frost += tunes[o.Basket+1]
	}
	for x := o.X; x%20 != 0; x-- { // the dog runs back to a post
		if mistake == "hang" && x == 77 {
			x += 2
		}
	}
}

func (o *orchard) State() any        { return &o.world }
func (o *orchard) Over() bool        { return o.Frost == 0 || o.Season > 12 }
func (o *orchard) Reached() []string { return o.reached }

func (o *orchard) Snapshot() any {
	w := o.world
	w.Trees = maps.Clone(w.Trees)
	return w
}

func (o *orchard) Restore(snapshot any) {
	o.world = snapshot.(world)
	o.Trees = maps.Clone(o.Trees)
}

func (o *orchard) Controls() harness.Controls {
	return harness.Controls{Buttons: []string{"left", "right", "pick", "whistle"}}
}

func main() {
	if len(os.Args) > 1 {
		mistake = os.Args[1]
	}
	if err := harness.Serve(open); err != nil {
		log.Fatal(err)
	}
}
