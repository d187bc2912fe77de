//go:build !js

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/dandyscope/dandyscope/inspector"
	"github.com/dandyscope/dandyscope/inspector/harness"
)

// gameSummary is what "dandy run --json" prints for the user's game.
type gameSummary struct {
	Frames  int              `json:"frames"`
	Outcome string           `json:"outcome"`
	Hash    string           `json:"hash"`
	Failure *harness.Failure `json:"failure,omitempty"`
}

func (c *runCommand) runGame(con *console) error {
	outputs := []namedFile{{"-o", c.Output}, {"--log", c.Log}, {"--capture", c.Capture}}
	err := cmp.Or(refuseWithGame(c.dandyRunFlags), con.checkOutputs(namedFile{"--input", *cmp.Or(c.Input, new(string))}, outputs...))
	if err != nil {
		return err
	}
	run, _, err := c.gameCase(con, harness.Command{Args: c.Command, Hang: c.Hang})
	if err != nil {
		return err
	}
	played, err := c.playGame(con, run)
	if err != nil {
		return err
	}
	summary := gameSummary{played.Frames, "stopped", fmt.Sprintf("%016x", played.Hash), played.Failure}
	if played.Over {
		summary.Outcome = "game-over"
	}
	text := ""
	if played.Failure != nil {
		summary.Outcome, text = played.Failure.Kind, played.Failure.String()
	}
	report := *con
	if slices.ContainsFunc(outputs, func(f namedFile) bool { return f.path == "-" }) {
		report.stdout = con.stderr
	}
	if c.JSON {
		err = report.printJSON(summary)
	} else {
		_, err = fmt.Fprintf(report.stdout, "frames %d, outcome %s, hash %s\n%s", summary.Frames, summary.Outcome, summary.Hash, text)
	}
	if err == nil && played.Failure != nil {
		return errFound
	}
	return err
}

// playGame plays and writes the files. The input of a frame that failed is part of the capture.
func (c *runCommand) playGame(con *console, run harness.Case) (played *harness.Played, err error) {
	command := run.Setup.(harness.Command)
	var log bytes.Buffer
	play := func(w io.Writer) (err error) {
		if c.Output != "" {
			w = io.MultiWriter(w, &log)
		}
		played, err = command.Play(con.ctx, run.Input, w)
		return err
	}
	if c.Log == "" {
		err = play(io.Discard)
	} else {
		err = con.writeFile(c.Log, play)
	}
	if err == nil && c.Capture != "" {
		pad := harness.Capture{Seed: command.Seed, Frames: run.Input[:played.Frames]}
		if played.Failure != nil {
			pad.Frames = run.Input[:played.Failure.Frame+1]
		}
		err = con.writeFile(c.Capture, func(w io.Writer) error {
			_, err := w.Write(pad.Encode())
			return err
		})
	}
	if err != nil || c.Output == "" || played.Frames == 0 {
		return played, err
	}
	f, err := inspector.Open(con.ctx, "the game's state", &log, inspector.OpenOptions{Key: "object", FrameKey: "frame"})
	if err != nil {
		return nil, err
	}
	return played, con.writeFile(c.Output, func(w io.Writer) error { return f.Export(con.ctx, w, "trace") })
}
