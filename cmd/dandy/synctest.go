//go:build !js

package main

import (
	"cmp"

	"github.com/dandyscope/dandyscope/inspector"
)

var _ = register[synctestCommand]("synctest", "Check that the frames which one log gives twice come out the same.")

type synctestCommand struct {
	File string `arg:"" name:"log" help:"The log of a game that rolls back and simulates frames again. - is standard input."`
	reportFlags
	compareFlags
	readFlags
}

func (synctestCommand) Help() string {
	return `A frame may come out differently once its input, or an earlier frame's, has been corrected.
Exits 0 if no other does, 1 if one does, and 2 if no frame is given twice with the same input.

Examples:
  dandy synctest rollback.log
  ./game --synctest 8 | dandy synctest - --junit report.xml`
}

func (c *synctestCommand) Run(con *console) error {
	if err := cmp.Or(c.compareOptions().Check(), c.checkOutputs(con, c.File)); err != nil {
		return err
	}
	sources, release, err := con.sources(c.File)
	if err != nil {
		return err
	}
	defer release()
	report, err := await(con.ctx, func() (*inspector.Report, error) {
		return inspector.SyncTest(con.ctx, sources[0], c.openOptions(), c.compareOptions())
	})
	if err != nil {
		return err
	}
	return cmp.Or(c.deliver(con, report, report.Warnings), verdictError(report.Verdict))
}
