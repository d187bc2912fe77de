//go:build !js

package main

import (
	"errors"
	"io"
	"os"

	"golang.org/x/term"
)

var _ = register[exportCommand]("export", "Convert a trace or log to another format.")

type exportCommand struct {
	File   string `arg:"" help:"A trace or log in any supported format. - is standard input."`
	To     string `required:"" enum:"trace,log,jsonl,csv,chrome" placeholder:"FORMAT" help:"trace, log, jsonl, csv or chrome."`
	Output string `short:"o" default:"-" placeholder:"FILE" help:"Where to write. - is standard output."`
	readFlags
}

func (exportCommand) Help() string {
	return `Examples:
  dandy export run.trace --to chrome -o run.json
  dandy export game.log --pattern 'tick (?P<frame>\d+) hp=(?P<hp>\d+)' --to csv`
}

func (c *exportCommand) Run(con *console) error {
	if out, ok := con.stdout.(*os.File); ok && c.To == "trace" && c.Output == "-" && term.IsTerminal(int(out.Fd())) {
		return errors.New("a trace is binary; name a file for it with -o")
	}
	if err := con.checkOutputs(namedFile{"the input", c.File}, namedFile{"-o", c.Output}); err != nil {
		return err
	}
	f, err := con.openFile(c.openOptions(), c.File)
	if err != nil {
		return err
	}
	for _, w := range f.Warnings() {
		con.warnf("%s", w)
	}
	return con.writeFile(c.Output, func(w io.Writer) error { return f.Export(con.ctx, w, c.To) })
}
