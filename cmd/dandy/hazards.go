//go:build !js

package main

import (
	"fmt"

	"github.com/dandyscope/dandyscope/inspector"
)

var _ = register[hazardsCommand]("hazards", "Find races in one run, even one that came out right.")

type hazardsCommand struct {
	File   string   `arg:"" help:"A trace with tasks, or a log whose tasks have reads and writes. - is standard input."`
	JSON   bool     `name:"json" help:"Print the report as JSON."`
	Ignore []string `placeholder:"GLOB" sep:"none" help:"Pass over the hazards of this class, task, array, object or field. It may be given again."`
	readFlags
}

func (*hazardsCommand) Help() string {
	return `Example:
  dandy run --fault missing-wait -o - | dandy hazards -
  dandy hazards run.jsonl --ignore stats`
}

func (c *hazardsCommand) Run(con *console) error {
	f, err := con.openFile(c.openOptions(), c.File)
	if err != nil {
		return err
	}
	report, err := f.FindHazards(con.ctx, inspector.HazardOptions{Ignore: c.Ignore})
	if err != nil {
		return err
	}
	if report.Frames == 0 {
		return fmt.Errorf("%s does not say what any task read or wrote, so there is nothing to check", f.Name())
	}
	if err := con.printReport(c.JSON, report, f.Warnings()); err != nil || len(report.Hazards) == 0 {
		return err
	}
	return errFound
}
