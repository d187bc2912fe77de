//go:build !js

package soak

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"testing"
	"time"
)

// TestMain lets the test binary be a pool's process.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "serve" {
		open := func(settings []string) (Program, error) { return toy(settings), nil }
		if err := Serve(context.Background(), os.Stdin, os.Stdout, open); err != nil {
			os.Exit(2)
		}
		os.Exit(0)
	}
	os.Exit(m.Run())
}

// A toy is a climb: about one frame in forty goes up a step. Its first setting
// says what goes wrong at the step that its second names.
type toy []string

const toySteps = 12

func (t toy) Subject() Subject {
	s := Subject{Settings: t, Rate: 10, Width: 16, Height: 16, Maps: []HeatMap{{Group: "Climb", Name: "steps"}}}
	for step := range toySteps + 1 {
		s.Features = append(s.Features, fmt.Sprint("step/", step))
	}
	return s
}

func (t toy) Start(_, _ uint64) (Run, error) {
	trap, err := strconv.Atoi(t[1])
	return &climb{toy: t, trap: trap}, err
}

type climb struct {
	toy         toy
	trap        int
	frame, step int
	dice        uint64
}

func (c *climb) Steer(seed uint64) { c.dice = seed }
func (c *climb) Snapshot() any     { return *c }
func (c *climb) Restore(s any)     { *c = s.(climb) }
func (c *climb) Close()            {}

func (c *climb) Skip() error {
	c.dice = c.dice*6364136223846793005 + 1442695040888963407
	if c.frame++; c.dice>>33%40 == 0 {
		c.step = min(c.step+1, toySteps)
	}
	return nil
}

// descend has a large frame, so that the stack which it leaves is quick to print.
func descend(load [500]int) int {
	if load[0] != 0 {
		return 0
	}
	return descend(load) + 1
}

func (c *climb) Step(n *Notes) (*Failure, error) {
	err := c.Skip()
	n.Reach(c.step)
	n.Mark(0, c.step, 9)
	if c.step < c.trap {
		return nil, err
	}
	switch c.toy[0] {
	case "overflow":
		descend([500]int{})
	case "spin":
		for c.step > 0 {
			c.dice++
		}
	case "panic":
		panic(fmt.Sprint("fell in frame ", c.frame))
	case "die once":
		if os.Remove(c.toy[2]) == nil {
			os.Exit(3)
		}
		return nil, nil
	case "race": // mostly comes out right
		if c.dice>>33%8 != 0 {
			return &Failure{Kind: hazard, Class: "loose-rung", Frame: c.frame - 1, Summary: "nearly slipped"}, nil
		}
		return &Failure{Kind: divergence, Class: "loose-rung", Frame: c.frame - 1, Summary: "slipped"}, nil
	}
	return &Failure{Kind: "invariant", Class: c.toy[0], Frame: c.frame - 1, Summary: "<!channel> & fell"}, nil
}

func (c *climb) Diagnose(_ context.Context, f Failure) (Failure, error) { return f, nil }

// Reproduce gives as its recipe where the next frame leads.
func (c *climb) Reproduce(_ context.Context, f Failure, shrink bool) (*Reproduction, error) {
	before := c.step
	err := c.Skip()
	return &Reproduction{
		Failure: f, Recipe: []string{fmt.Sprintf("%d-to-%d", before, c.step), "a.trace"}, Link: "a=toy&b=toy",
		Minimal: shrink, Files: map[string][]byte{"a.trace": []byte("trace")},
	}, err
}

func toyOptions(t *testing.T, runs int, settings ...string) Options {
	pool := NewPool(os.Args[0], "serve")
	t.Cleanup(pool.Close)
	return Options{
		Dir: t.TempDir(), Build: "toy", Subject: toy(settings).Subject(), Frames: 50, Runs: runs,
		Hang: time.Minute, Shrink: time.Second, Pool: pool, Parallel: 1, Site: "http://site.test/",
	}
}

func mustSoak(t *testing.T, o Options) *Report {
	t.Helper()
	r, err := Soak(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}
