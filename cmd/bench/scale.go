package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/game"
)

const (
	scaleUp    = 10
	scaleLimit = 12
)

func compareScale(r *report, s settings) error {
	for _, backEnd := range []struct {
		name   string
		config cerium.Config
	}{{"emulated", cerium.Config{SPEs: ps3SPEs}}, {"two threads", cerium.Config{Threads: 2}}} {
		sized := func(tasks, frames int) *side {
			perTask := ceriumSide(fmt.Sprint(tasks, " tasks"), frame, backEnd.config, tasks, frames)
			return &side{name: perTask.name, run: func() (float64, error) {
				cost, err := perTask.run()
				return cost * float64(tasks), err
			}}
		}
		usual, large := sized(graphTasks, s.graphFrames), sized(scaleUp*graphTasks, s.graphFrames/scaleUp+1)
		if err := alternate(s.rounds, usual, large); err != nil {
			return err
		}
		r.compare("a frame of ten times the tasks, "+backEnd.name, large, usual, atMost(scaleLimit))
	}
	return compareCrowds(r, s)
}

// compareCrowds sets the play-through's most crowded frames against those that
// have a tenth as much to move and collide.
func compareCrowds(r *report, s settings) error {
	p, err := recordPlayThrough(s)
	if err != nil {
		return err
	}
	most := slices.Max(p.callsByFrame)
	framesNear := func(calls int) *side {
		chosen := func(frame int) bool { return p.callsByFrame[frame] <= calls && 5*p.callsByFrame[frame] >= 4*calls }
		return &side{name: fmt.Sprint("up to ", calls, " calls"), run: func() (float64, error) {
			var costs []float64
			last := time.Now()
			_, err := game.Run(context.Background(), p.recipe, game.Options{AfterFrame: func(session *game.Session) error {
				if chosen(session.Frame() - 1) {
					costs = append(costs, float64(time.Since(last)))
				}
				last = time.Now()
				return nil
			}})
			if len(costs) == 0 {
				return 0, err
			}
			return median(costs), err
		}}
	}
	usual, crowded := framesNear(most/scaleUp), framesNear(most)
	if err := alternate(s.rounds, usual, crowded); err != nil {
		return err
	}
	if usual.costs[0] == 0 {
		r.note("No frame of the play-through has a tenth of the most objects.")
		return nil
	}
	r.compare("a game frame of ten times the objects", crowded, usual, atMost(scaleLimit))
	return nil
}
