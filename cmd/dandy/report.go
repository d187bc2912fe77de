//go:build !js

package main

import (
	"errors"
	"fmt"
	"io"
)

// reportFlags say where the verdict of a comparison goes.
type reportFlags struct {
	JSON     bool   `help:"Print the report as JSON."`
	JUnit    string `name:"junit" placeholder:"FILE" help:"Also write a JUnit XML report."`
	Markdown string `placeholder:"FILE" help:"Also write the report for a pull request."`
}

type ciReport interface {
	fmt.Stringer
	WriteJUnit(io.Writer) error
	WriteMarkdown(io.Writer) error
}

func (f reportFlags) checkOutputs(con *console, inputs ...string) error {
	if f.JSON && (f.JUnit == "-" || f.Markdown == "-") {
		return errors.New("--json and a report to - both want standard output")
	}
	for _, input := range inputs {
		if err := con.checkOutputs(namedFile{"an input", input}, namedFile{"--junit", f.JUnit}, namedFile{"--markdown", f.Markdown}); err != nil {
			return err
		}
	}
	return nil
}

func (f reportFlags) deliver(con *console, report ciReport, warnings []string) error {
	summary := *con
	if f.JUnit == "-" || f.Markdown == "-" {
		summary.stdout = con.stderr
	}
	err := summary.printReport(f.JSON, report, warnings)
	if f.JUnit != "" && err == nil {
		err = con.writeFile(f.JUnit, report.WriteJUnit)
	}
	if f.Markdown != "" && err == nil {
		err = con.writeFile(f.Markdown, report.WriteMarkdown)
	}
	return err
}
