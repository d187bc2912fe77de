//go:build !js

package main

var _ = register[infoCommand]("info", "Say what a trace or log holds.")

type infoCommand struct {
	File string `arg:"" help:"A trace or log in any supported format. - is standard input."`
	JSON bool   `help:"Print it as JSON."`
	readFlags
}

func (infoCommand) Help() string {
	return `Examples:
  dandy info run.trace
  dandy info profile.json.gz --frame-marker RunLoop --json`
}

func (c *infoCommand) Run(con *console) error {
	f, err := con.openFile(c.openOptions(), c.File)
	if err != nil {
		return err
	}
	info, err := f.Info(con.ctx)
	if err != nil {
		return err
	}
	return con.printReport(c.JSON, info, info.Warnings)
}
