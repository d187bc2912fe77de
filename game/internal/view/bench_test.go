package view_test

import (
	"fmt"
	"testing"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/game/internal/bot"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/super"
	"github.com/dandyscope/dandyscope/game/internal/view"
)

// busiest returns the world with the most objects in each stage of the bot's play-through.
func busiest() (worlds [rules.Stages + 1]rules.World) {
	g, pilot := rules.New(rules.Setup{Seed: 1}), bot.New(1)
	var driver super.Driver
	for !g.Over() {
		driver.Step(g, pilot.Next(&g.World))
		if most := &worlds[g.Stage]; g.ActorCount+g.ShotCount > most.ActorCount+most.ShotCount {
			*most = g.World
		}
	}
	return worlds
}

// BenchmarkDraw builds and draws the busiest frame of each stage at 1200×800.
func BenchmarkDraw(b *testing.B) {
	worlds := busiest()
	for stage := 1; stage <= rules.Stages; stage++ {
		for _, c := range []struct {
			name string
			r    renderer
		}{
			{"reference", reference(b, 1200, 800)},
			{"cell", tasks(b, cerium.Config{SPEs: 6}, 1200, 800)},
			{"threads", tasks(b, cerium.Config{Threads: 2}, 1200, 800)},
		} {
			b.Run(fmt.Sprintf("stage%d/%s", stage, c.name), func(b *testing.B) {
				var v view.View
				w := &worlds[stage]
				pixels(b, c.r, v.Build(w))
				for b.Loop() {
					pixels(b, c.r, v.Build(w))
				}
				b.ReportMetric(float64(w.ActorCount+w.ShotCount), "objects")
			})
		}
	}
}
