// Scaling works out the modelled speed-up of a play-through on 1 to 8 SPEs. It
// prints the table of docs/experiment.md and draws its plot:
//
//	go run ./game/internal/scaling docs/speed-up.svg
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/recipe"
	"github.com/dandyscope/dandyscope/game/internal/run"
	"github.com/dandyscope/dandyscope/spe"
)

// One frame in so many is measured. Drawing takes hundreds of times as long to emulate.
const (
	simulatedStride = 10
	drawnStride     = 200
)

// A series is one wiring's mean frame time by the number of SPEs, from 0.
type series struct {
	name, flags string
	drawn       bool
	times       [spe.MaxSPEs + 1]time.Duration
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: go run ./game/internal/scaling PLOT.svg")
		os.Exit(2)
	}
	if err := write(os.Stdout, os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "scaling:", err)
		os.Exit(2)
	}
}

func write(table io.Writer, plotPath string) error {
	samples, err := playThrough()
	if err != nil {
		return err
	}
	all := []series{
		{name: "one SPE for collisions (the paper's fix)"},
		{name: "parallel collisions", flags: "--collisions parallel"},
		{name: "no fix (wrong results)", flags: "--fault stale-bullets"},
		{name: "the paper's fix, drawing at 1200×800", flags: "--video 1200x800", drawn: true},
	}
	for i := range all {
		for spes := range all[i].times {
			if all[i].times[spes], err = all[i].measure(samples, spes); err != nil {
				return err
			}
		}
	}
	_, err = io.WriteString(table, markdown(all))
	return cmp.Or(err, os.WriteFile(plotPath, []byte(plot(all[:3], all[3:])), 0o666))
}

// A sample is a frame of the reference. Every wiring starts from the same
// samples, so one that goes wrong is still given the same work.
type sample struct {
	before *run.Snapshot
	input  input.Frame
}

func playThrough() ([]sample, error) {
	r := recipe.Default().Reference()
	r.Input = recipe.Bot
	s, err := run.Start(r)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	var samples []sample
	for !s.Done() {
		var before *run.Snapshot
		if s.Frame()%simulatedStride == 0 {
			before = s.Snapshot()
		}
		if err := s.Step(); err != nil {
			return nil, err
		}
		if before != nil {
			samples = append(samples, sample{before, s.World().Input})
		}
	}
	return samples, nil
}

func (line *series) measure(samples []sample, spes int) (time.Duration, error) {
	r, errFlags := recipe.ParseFlags(strings.Fields(line.flags), nil)
	r.SPEs = spes
	s, errStart := run.Start(r)
	if err := errors.Join(errFlags, errStart); err != nil {
		return 0, err
	}
	defer s.Close()
	step := 1
	if line.drawn {
		step = drawnStride / simulatedStride
	}
	var total, frames time.Duration
	for i := 0; i < len(samples); i += step {
		s.Restore(samples[i].before)
		err := s.Play(samples[i].input)
		if err == nil && line.drawn {
			_, err = s.Image()
		}
		if err != nil {
			return 0, err
		}
		total += s.Manager().Stats().Elapsed
		frames++
	}
	return total / frames, nil
}

func markdown(all []series) string {
	var b strings.Builder
	b.WriteString("| SPEs |")
	for spes := range all[0].times {
		fmt.Fprintf(&b, " %d |", spes)
	}
	b.WriteString("\n| --- |" + strings.Repeat(" ---: |", len(all[0].times)) + "\n")
	for _, line := range all {
		decimals := 1
		if line.drawn {
			decimals = 0
		}
		fmt.Fprintf(&b, "| %s |", line.name)
		for _, t := range line.times {
			fmt.Fprintf(&b, " %.*f |", decimals, float64(t)/float64(time.Microsecond))
		}
		b.WriteString("\n")
	}
	return b.String()
}
