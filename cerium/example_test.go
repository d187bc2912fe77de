package cerium_test

import (
	"fmt"
	"log"

	"github.com/dandyscope/dandyscope/cerium"
)

func Example() {
	m, err := cerium.New(cerium.Config{SPEs: 6}) // or Threads: 4
	if err != nil {
		log.Fatal(err)
	}
	defer m.Close()

	type body struct{ X, Y, VX, VY float32 } // 16 bytes, as DMA requires
	world := []body{{VX: 1}, {VX: 2}, {VX: 3}}
	bodies := cerium.Share(m, "bodies", world)
	move := m.Define(cerium.Kind{Name: "Move", Cycles: 200, Run: func(c *cerium.Context) {
		b := cerium.Buffer[body](c, 0).Edit(0)
		b.X += b.VX
	}})

	for i := range world {
		first := m.Create(move).For("body", i).InOut(bodies.At(i)).Spawn()
		m.Create(move).For("body", i).InOut(bodies.At(i)).WaitFor(first).Spawn()
	}
	err = m.Run()
	fmt.Println(world[0].X, world[1].X, world[2].X, err)
	// Output: 2 4 6 <nil>
}

// Two tasks that nothing orders each get their own copy of one bullet, and both
// use it. As elements of a task array they share a copy.
func ExampleManager_CreateArray() {
	m, err := cerium.New(cerium.Config{SPEs: 6})
	if err != nil {
		log.Fatal(err)
	}
	defer m.Close()

	hp, live := []int32{1, 1}, []int32{1}
	enemies, bullets := cerium.Share(m, "enemies", hp), cerium.Share(m, "bullets", live)
	collide := m.Define(cerium.Kind{Name: "Collision", Cycles: 500, Run: func(c *cerium.Context) {
		if bullet := cerium.Buffer[int32](c, 1).Edit(0); *bullet > 0 {
			*bullet = 0
			cerium.Buffer[int32](c, 0).Store(0, 0)
		}
	}})

	for i := range hp {
		m.Create(collide).InOut(enemies.At(i)).InOut(bullets.All()).Spawn()
	}
	err = m.Run()
	fmt.Println("a task each:", hp, err)

	hp[0], hp[1], live[0] = 1, 1, 1
	m.CreateArray(collide, len(hp)).EachInOut(enemies.All()).InOut(bullets.All()).Spawn()
	err = m.Run()
	fmt.Println("a task array:", hp, err)
	// Output:
	// a task each: [0 0] <nil>
	// a task array: [0 1] <nil>
}

func ExampleParseSchedule() {
	s, err := cerium.ParseSchedule("seed=7 frames=100:120 order=109/Collision/enemy_1:109/Collision/enemy_2")
	fmt.Println(s, err)
	fmt.Println(s.Orders[0].Before, "ends before", s.Orders[0].After, "starts")
	// Output:
	// 7,frames=100:120,order=109/Collision/enemy_1:109/Collision/enemy_2 <nil>
	// Collision(enemy_1) ends before Collision(enemy_2) starts
}
