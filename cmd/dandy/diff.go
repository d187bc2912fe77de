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
	Strict    bool     `group:"Comparing" help:"Fail if anything but noise was left uncompared."`
}

func (f compareFlags) compareOptions() inspector.CompareOptions {
	return inspector.CompareOptions{Ignore: f.Ignore, Only: f.Only, Tolerance: f.Tolerance, Range: f.Range, Strict: f.Strict}
}

type diffCommand struct {
	Files []string `arg:"" name:"file" help:"Two or more traces, logs of any kind, or folders with a file for each frame. - is standard input."`
	reportFlags
	compareFlags
	Offset int64 `group:"Comparing" placeholder:"N" help:"Add this to B's frame numbers."`
	readFlags
}

func (diffCommand) Help() string {
	return `Reads any text, JSON, tables, traces and binary snapshots, also in gzip or zstd, and says how it read them.
Exits 0 if the runs are equal where compared, 1 if they are not, and 2 if nothing could be compared.

Examples:
  dandy diff host.jsonl guest.jsonl
  dandy diff a.csv b.csv --key id --tolerance 4ulp --ignore 'particle*'
  dandy diff saves-a saves-b --layout skip:8,x:f32,hp:i16
  dandy diff golden.log run.log --strict --junit report.xml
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
	if err := cmp.Or(opts.Check(), c.checkOutputs(con, c.Files...)); err != nil {
		return err
	}
	sources, release, err := con.sources(c.Files...)
	if err != nil {
		return err
	}
	defer release()
	line := con.progress()
	read := c.anyText(line)
	if len(sources) > 2 {
		report, err := await(con.ctx, func() (*inspector.PeerReport, error) {
			return inspector.ComparePeerSources(con.ctx, sources, read, opts)
		})
		if line.clear(); err != nil {
			return err
		}
		return cmp.Or(c.deliver(con, report, report.Warnings), verdictError(report.Verdict))
	}
	report, err := await(con.ctx, func() (*inspector.Report, error) {
		return inspector.CompareSources(con.ctx, sources[0], sources[1], read, opts)
	})
	if line.clear(); err != nil {
		return err
	}
	return cmp.Or(c.deliver(con, report, report.Warnings), verdictError(report.Verdict))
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
