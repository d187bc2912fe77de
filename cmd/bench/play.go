package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strconv"

	"github.com/dandyscope/dandyscope/game"
)

// playThrough is the bot's game, captured so that timings leave the bot out.
type playThrough struct {
	recipe       game.Recipe
	result       game.Result
	tasks, calls int
	callsByFrame []int
}

func recordPlayThrough(s settings) (*playThrough, error) {
	r := game.DefaultRecipe()
	r.Input, r.Frames = "bot", s.gameFrames
	session, err := game.Start(r, game.Options{})
	if err != nil {
		return nil, err
	}
	defer session.Close()
	p := new(playThrough)
	err = session.Finish(context.Background(), func(*game.Session) error {
		stats := session.Stats()
		p.tasks, p.calls, p.callsByFrame = p.tasks+stats.Tasks, p.calls+stats.Calls, append(p.callsByFrame, stats.Calls)
		return nil
	})
	p.recipe = r.WithCapture(session.Capture())
	p.result = game.Result{Frames: session.Frame(), Hash: session.Hash(), Outcome: session.Outcome()}
	return p, err
}

// replay is a side whose cost is that of the whole play-through.
func (p *playThrough) replay(name, engine string, spes int, options game.Options) *side {
	r := p.recipe
	r.Engine, r.SPEs = engine, spes
	return &side{name: name, run: func() (float64, error) {
		return timed(func() error {
			got, err := game.Run(context.Background(), r, options)
			if err == nil && got != p.result {
				err = fmt.Errorf("the replay ended as %+v rather than %+v", got, p.result)
			}
			return err
		})
	}}
}

const ps3SPEs = 6

func comparePlay(r *report, s settings) error {
	p, err := recordPlayThrough(s)
	if err != nil {
		return err
	}
	seq, task := p.replay("Super Dandy", "seq", ps3SPEs, game.Options{}), p.replay("not recording", "task", ps3SPEs, game.Options{})
	traced := p.replay("recording", "task", ps3SPEs, game.Options{Trace: io.Discard})
	stateOnly := p.replay("recording state", "task", ps3SPEs, game.Options{Trace: io.Discard, NoSpans: true})
	threads := p.replay("threads", "threads", 2, game.Options{})
	if err := alternate(s.rounds, seq, task, traced, stateOnly, threads); err != nil {
		return err
	}

	r.compare("a play-through on the emulated Cell", task, seq, atMost(3))
	perTask, extra := make([]float64, s.rounds), make([]float64, s.rounds)
	for i := range perTask {
		perTask[i] = task.costs[i] / float64(max(p.calls, 1))
		extra[i] = (task.costs[i] - seq.costs[i]) / float64(max(p.tasks, 1))
	}
	r.absolute("its time per move or collision", perTask, emulatedTaskLimit)
	r.absolute("its excess per scheduled task or task array", extra, emulatedTaskLimit)
	r.compare("the same, recording a full trace", traced, task, atMost(3))
	r.compare("the same, recording state alone", stateOnly, task, target{})
	r.compare("a play-through on two threads", threads, seq, target{})

	rate := func(s *side) float64 { return float64(p.result.Frames) / median(s.costs) * 1e9 }
	r.note("The play-through has %d frames, and %d calls of a task body in %d tasks and task arrays.\n"+
		"Frames a second: Super Dandy %.0f, Task Dandy %.0f, recording %.0f, on threads %.0f.",
		p.result.Frames, p.calls, p.tasks, rate(seq), rate(task), rate(traced), rate(threads))
	return nil
}

// playAsChild prints the cost of a play-through. A first replay lets the
// JavaScript engine compile the code.
func playAsChild(out io.Writer, engine string, s settings) error {
	p, err := recordPlayThrough(s)
	if err != nil {
		return err
	}
	replay := p.replay(engine, engine, ps3SPEs, game.Options{})
	if err := alternate(2, replay); err != nil {
		return err
	}
	_, err = fmt.Fprintln(out, replay.costs[1])
	return err
}

func compareWasm(r *report, s settings) error {
	if _, err := command(nil, "node", "--version"); err != nil {
		r.note("WebAssembly was not measured; install Node.js. %v", err)
		return nil
	}
	root, err := command(nil, "go", "env", "GOROOT")
	if err != nil {
		return err
	}
	program := filepath.Join(s.temp, "bench.wasm")
	_, err = command([]string{"GOOS=js", "GOARCH=wasm"}, "go", "build", "-o", program, "github.com/dandyscope/dandyscope/cmd/bench")
	if err != nil {
		return err
	}
	p, err := recordPlayThrough(s)
	if err != nil {
		return err
	}
	for _, row := range []struct {
		work, engine string
		want         target
	}{{"the emulated Cell in WebAssembly", "task", atMost(2)}, {"Super Dandy in WebAssembly", "seq", target{}}} {
		native := p.replay("native", row.engine, ps3SPEs, game.Options{})
		wasm := &side{name: "WebAssembly", run: func() (float64, error) {
			loader := filepath.Join(root, "lib", "wasm", "wasm_exec_node.js")
			return costFrom("node", loader, program, "-child", row.engine, "-frames", strconv.Itoa(s.gameFrames))
		}}
		if err := alternate(s.rounds, wasm, native); err != nil {
			return err
		}
		r.compare(row.work, wasm, native, row.want)
	}
	return nil
}
