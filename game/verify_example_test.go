package game_test

import (
	"context"
	"fmt"
	"log"

	"github.com/dandyscope/dandyscope/game"
)

// The paper's experiment: one bullet kills two enemies.
func ExampleVerify() {
	r := game.DefaultRecipe()
	r.Fault = "stale-bullets"
	v, err := game.Verify(context.Background(), r, game.VerifyOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(v.First.Frame, v.First.Object, v.First.Field)
	fmt.Println(v.Cause.Class, v.Cause.Proof)
	// Output:
	// 109 enemy_greenclab_2 hp
	// stale-copy confirmed
}
