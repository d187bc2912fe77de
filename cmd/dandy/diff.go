//go:build !js

package main

import (
	"cmp"
	"errors"

	"github.com/dandyscope/dandyscope/inspector"
)

var _ = register[diffCommand]("diff", "Compare traces or logs, and find the first frame where they part.")

// compareFlags say what counts as a difference.
type compareFlags struct {
	Ignore    []string `group:"Comparing" sep:"none" placeholder:"GLOB" help:"Leave out fields, objects, events or object.field. May be repeated."`
	Only      []string `group:"Comparing" sep:"none" placeholder:"GLOB" help:"Compare nothing else. May be repeated."`
	Tolerance string   `group:"Comparing" placeholder:"1e-6|0.1%|4ulp" help:"How far apart numbers may be."`
	Range     string   `group:"Comparing" placeholder:"A:B" help:"The first and last frame to compare. Either may be left out."`
}

func (f compareFlags) compareOptions() inspector.CompareOptions {
	return inspector.CompareOptions{Ignore: f.Ignore, Only: f.Only, Tolerance: f.Tolerance, Range: f.Range}
}

type diffCommand struct {
	Files []string `arg:"" name:"file" help:"Two or more traces or logs, in any supported formats. - is standard input."`
	JSON  bool     `help:"Print the report as JSON."`
	compareFlags
	Offset int64 `group:"Comparing" placeholder:"N" help:"Add this to B's frame numbers."`
	readFlags
}

func (diffCommand) Help() string {
	return `Reads traces, JSON Lines, CSV, hash lines, the paper's log and Chrome traces, also in gzip or zstd.
Exits 0 if the runs are equal, 1 if they are not, and 2 if nothing could be compared.

Examples:
  dandy diff host.jsonl guest.jsonl
  dandy diff a.csv b.csv --key id --tolerance 4ulp --ignore 'particle*'
  dandy diff peer1.log peer2.log peer3.log`
}

func (c *diffCommand) Run(con *console) error {
	opts := c.compareOptions()
	opts.Offset = c.Offset
	switch {
	case len(c.Files) < 2:
		return errors.New("diff needs two files; dandy info describes one")
	case len(c.Files) > 2 && c.Offset != 0:
		return errors.New("--offset needs exactly two files")
	}
	if err := opts.Check(); err != nil {
		return err
	}
	files, err := con.openFiles(c.openOptions(), c.Files...)
	if err != nil {
		return err
	}
	if len(files) > 2 {
		report, err := inspector.ComparePeers(con.ctx, files, opts)
		if err != nil {
			return err
		}
		return cmp.Or(con.printReport(c.JSON, report, report.Warnings), verdictError(report.Verdict))
	}
	report, err := inspector.Compare(con.ctx, files[0], files[1], opts)
	if err != nil {
		return err
	}
	return cmp.Or(con.printReport(c.JSON, report, report.Warnings), verdictError(report.Verdict))
}

// verdictError gives a verdict its exit status.
func verdictError(v inspector.Verdict) error {
	switch v {
	case inspector.Equal:
		return nil
	case inspector.NothingCompared:
		return errors.New("nothing was compared")
	default:
		return errFound
	}
}
