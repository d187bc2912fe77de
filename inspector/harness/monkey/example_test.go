package monkey_test

import (
	"fmt"
	"image"
	"log"

	"github.com/dandyscope/dandyscope/inspector/harness/monkey"
)

// A minute of random fingers that keep off a debug button.
func Example() {
	m, err := monkey.New(monkey.Config{Seed: 1, Width: 640, Height: 480})
	if err != nil {
		log.Fatal(err)
	}
	debug := image.Rect(0, 0, 100, 40)
	onDebug := func(x, y int) bool { return image.Pt(x, y).In(debug) }

	touches := 0
	for range 3600 {
		for _, p := range m.Next(onDebug).Pointers {
			if p.Down && onDebug(p.X, p.Y) {
				touches++
			}
		}
	}
	fmt.Println("touches of the debug button:", touches)
	// Output: touches of the debug button: 0
}

// A scripted scenario: a drag, with a button pressed in the middle of it.
func ExampleCue() {
	const fire = 1
	drag := monkey.Gesture{From: monkey.Point{X: 10, Y: 20}, To: monkey.Point{X: 30, Y: 20}, Seconds: 3.0 / 60}
	m, err := monkey.New(monkey.Config{
		Width: 640, Height: 480,
		Policy: monkey.Idle,
		Script: []monkey.Cue{{Frame: 1, Gesture: drag}, {Frame: 2, Buttons: fire}},
	})
	if err != nil {
		log.Fatal(err)
	}
	for range 5 {
		f := m.Next(nil)
		fmt.Println(f.Buttons, f.Pointers[0])
	}
	// Output:
	// 0 {0 0 false}
	// 0 {10 20 true}
	// 1 {20 20 true}
	// 0 {30 20 true}
	// 0 {0 0 false}
}

// A custom policy: one finger hammers a button while the others roam.
func ExamplePolicy() {
	hammer := func(t monkey.Turn) (monkey.Gesture, bool) {
		if t.Pointer == 0 {
			return monkey.Tap(monkey.Point{X: 320, Y: 400}), true
		}
		return monkey.Random(t)
	}
	m, err := monkey.New(monkey.Config{Width: 640, Height: 480, Policy: hammer})
	if err != nil {
		log.Fatal(err)
	}
	for range 3 {
		fmt.Println(m.Next(nil).Pointers[0])
	}
	// Output:
	// {320 400 true}
	// {0 0 false}
	// {320 400 true}
}
