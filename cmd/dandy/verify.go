//go:build !js

package main

import (
	"fmt"

	"github.com/dandyscope/dandyscope/game"
)

var _ = register[verifyCommand]("verify", "Compare the task engine with the sequential one under many schedules, and explain.")

// defaultSchedules meets every strategy and every number of SPEs of the mixed search.
const defaultSchedules = 12

type verifyCommand struct {
	Schedules *int   `placeholder:"N" help:"How many schedules to try (default: 12, or only the one that --schedule gives)."`
	Strategy  string `default:"mixed" help:"random seeds, priority search, or mixed: both, with a starved SPE, slow DMA and, unless --spes is given, other numbers of SPEs."`
	JSON      bool   `name:"json" help:"Print the report as JSON."`
	recipeFlags
}

func (*verifyCommand) Help() string {
	return `Plays the recipe on the sequential engine (A) and replays its input on the task
engine (B). If they never part, it also rolls the run back every few frames and
checks it for hazards. Exits 1 if it finds anything.

Examples:
  dandy verify --fault stale-bullets
  dandy verify --input bot --schedules 50 --json`
}

func (c *verifyCommand) Run(con *console) error {
	r, err := c.recipe(con)
	if err != nil {
		return err
	}
	options := game.VerifyOptions{Schedules: defaultSchedules, Strategy: c.Strategy, KeepSPEs: c.SPEs != nil}
	switch {
	case c.Schedules != nil && *c.Schedules < 1:
		return fmt.Errorf("--schedules %d would compare nothing: give 1 or more", *c.Schedules)
	case c.Schedules != nil:
		options.Schedules = *c.Schedules
	case c.Schedule != nil:
		options.Schedules = 1
	}
	progress := con.progress()
	options.Progress = func(done int) { progress.showf("schedule %d of %d", done, options.Schedules) }
	v, err := game.Verify(con.ctx, r, options)
	progress.clear()
	if err != nil {
		return err
	}
	if c.JSON {
		err = con.printJSON(v)
	} else {
		_, err = fmt.Fprint(con.stdout, v.String(), whatNext(v, options.Schedules))
	}
	if err == nil && v.Failure != "" {
		return errFound
	}
	return err
}

func whatNext(v *game.Verification, schedules int) string {
	switch v.Failure {
	case "":
		return ""
	case "divergence":
		return fmt.Sprintf("\nA is Super Dandy. B is Task Dandy under schedule %d of %d:\n  %s\nTo reduce it:\n  %s\n",
			v.Schedules, schedules, commandLine("run", v.Flags), commandLine("shrink", append(v.Flags, "-o", "shrunk")))
	case "rollback":
		return "\nA is Super Dandy. B is Task Dandy after a snapshot was restored, so some state lives outside it:\n  " +
			commandLine("verify", append(v.Flags, "--schedules", "1")) + "\n"
	default:
		return "\nThe run:\n  " + commandLine("run", v.Flags) + "\n"
	}
}
