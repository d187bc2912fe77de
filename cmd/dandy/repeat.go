//go:build !js

package main

import (
	"errors"

	"github.com/dandyscope/dandyscope/inspector"
)

var _ = register[repeatCommand]("repeat", "Run your own program several times and compare its logs.")

type repeatCommand struct {
	commandFlags
	Runs     int      `default:"5" placeholder:"5" help:"How many times to run it."`
	Out      string   `short:"o" placeholder:"DIR" help:"Where to keep the logs that differ, in place of the temporary folder."`
	Golden   string   `placeholder:"FILE" help:"A log or trace that each run must also equal, strictly."`
	Pin      []string `placeholder:"CLASS" help:"Hold these classes of dandy why still, such as wall-clock,os-random, or all."`
	Vary     bool     `xor:"vary" help:"Pin every class in run 1, and in later runs vary all that --pin does not name."`
	VaryOnly []string `xor:"vary" placeholder:"CLASS" help:"The same, but vary only these."`
	reportFlags
	compareFlags
	readFlags
}

func (repeatCommand) Help() string {
	return `In the arguments, {run} becomes the run's number, from 1, and {out} the path to write the log to.
Without {out}, standard output is the log.
Exits 0 if all runs agree, 1 if one differs or fails after others have not, and 2 if there is nothing to compare.

Examples:
  dandy repeat -- ./game --replay demo.rec
  dandy repeat --golden demo.log -- ./game --replay demo.rec
  dandy repeat --vary -- ./game --replay demo.rec
  dandy repeat --runs 8 --junit report.xml -- ./game --threads {run} --log {out}`
}

func (c *repeatCommand) Run(con *console) error {
	if err := c.checkOutputs(con, c.Golden); err != nil {
		return err
	}
	input, err := c.input()
	if err != nil {
		return err
	}
	if c.Vary {
		c.VaryOnly = []string{"all"}
	}
	flags := spellFlags(c.compareFlags, c.readFlags)
	if c.Stdin != "" {
		flags = append(flags, "--stdin", c.Stdin)
	}
	line := con.progress()
	report, err := inspector.Repeat(con.ctx, inspector.RepeatOptions{
		Command: c.Command, Runs: c.Runs, Timeout: c.Timeout, Dir: c.Out, Golden: c.Golden, Compare: c.compareOptions(),
		Stdin: input, Pin: c.Pin, Vary: c.VaryOnly, Flags: flags,
		Progress: func(run int) { line.showf("run %d of %d", run, c.Runs) },
	}, c.openOptions())
	line.clear()
	if err != nil {
		return err
	}
	if err := c.deliver(con, report, report.Warnings); err != nil {
		return err
	}
	if report.Verdict == inspector.Failed && len(report.Runs) == 1 {
		return errors.New("the first run " + report.Runs[0].Error)
	}
	return verdictError(report.Verdict)
}
