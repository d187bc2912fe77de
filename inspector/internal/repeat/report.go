//go:build !js

package repeat

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/internal/diff"
)

// String returns the report for a person, without the warnings.
func (r *Report) String() string {
	var b strings.Builder
	b.WriteString(r.PeerReport.String())
	var kept []string
	for _, run := range r.Runs {
		if run.Stderr != "" {
			fmt.Fprintf(&b, "The standard error of %s ends:\n", run.Name)
			for line := range strings.Lines(run.Stderr) {
				fmt.Fprintf(&b, "  %s\n", diff.Printable(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")))
			}
		}
		if run.Log != "" {
			kept = append(kept, diff.Printable(run.Log))
		}
	}
	const shown = 8
	if len(kept) > shown {
		kept = append(kept[:shown], fmt.Sprintf("and %d more beside them", len(kept)-shown))
	}
	if len(kept) > 0 {
		fmt.Fprintf(&b, "\nKept a log of each different run:\n  %s\n", strings.Join(kept, "\n  "))
	}
	return b.String()
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Time     string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
}

type junitProblem struct {
	Type    diff.Verdict `xml:"type,attr"`
	Message string       `xml:"message,attr"`
	Text    string       `xml:",chardata"`
}

// WriteJUnit writes a test case for each run. One fails if it is outside the largest group that agrees.
func (r *Report) WriteJUnit(w io.Writer) error {
	against := map[string]*diff.Report{}
	for i, report := range r.Reports {
		for _, name := range r.Groups[i+1] {
			against[name] = report
		}
	}
	suite := junitSuite{Name: "dandy repeat " + strings.Join(r.command, " "), Tests: len(r.Runs)}
	seconds := 0.0
	for _, run := range r.Runs {
		c := junitCase{Name: run.Name, Class: "determinism", Time: fmt.Sprintf("%.3f", run.Seconds)}
		if report := against[run.Name]; report != nil {
			c.Failure = &junitProblem{report.Verdict, report.Summary, report.String()}
			suite.Failures++
		} else if run.Error != "" {
			c.Error = &junitProblem{Failed, run.Error, run.Stderr}
			suite.Errors++
		}
		suite.Cases, seconds = append(suite.Cases, c), seconds+run.Seconds
	}
	suite.Time = fmt.Sprintf("%.3f", seconds)
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}
