// Package cireport writes a verdict for a CI page and for a pull request.
package cireport

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
)

// A Case is one comparison or one run.
type Case struct {
	Name    string
	Seconds float64
	Failure *Problem // it differs
	Error   *Problem // it could not be compared
	Output  string   // what a passing case has to say, such as its gaps
}

// A Problem is why a case did not pass.
type Problem struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Body    string `xml:",chardata"`
}

type suite struct {
	Name     string     `xml:"name,attr"`
	Tests    int        `xml:"tests,attr"`
	Failures int        `xml:"failures,attr"`
	Errors   int        `xml:"errors,attr"`
	Time     string     `xml:"time,attr"`
	Cases    []testCase `xml:"testcase"`
}

type testCase struct {
	Name    string   `xml:"name,attr"`
	Class   string   `xml:"classname,attr"`
	Time    string   `xml:"time,attr"`
	Failure *Problem `xml:"failure"`
	Error   *Problem `xml:"error"`
	Output  string   `xml:"system-out,omitempty"`
}

// JUnit writes one suite. A problem's message also stands in its body, which is all that GitLab shows.
func JUnit(w io.Writer, name string, cases []Case) error {
	s, seconds := suite{Name: name, Tests: len(cases)}, 0.0
	counted := func(p *Problem, count *int) *Problem {
		if p == nil {
			return nil
		}
		whole := *p
		if *count++; !strings.Contains(p.Body, p.Message) {
			whole.Body = strings.TrimSpace(p.Message + "\n" + p.Body)
		}
		return &whole
	}
	for _, c := range cases {
		s.Cases = append(s.Cases, testCase{c.Name, "determinism", fmt.Sprintf("%.3f", c.Seconds), counted(c.Failure, &s.Failures), counted(c.Error, &s.Errors), c.Output})
		seconds += c.Seconds
	}
	s.Time = fmt.Sprintf("%.3f", seconds)
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   suite    `xml:"testsuite"`
	}{Suite: s}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

// Markdown writes a report under a headline of our own words. The report holds
// users' text, so it stands in a fence that nothing in it can close.
func Markdown(w io.Writer, headline, report string) error {
	fence := "```"
	for strings.Contains(report, fence) {
		fence += "`"
	}
	_, err := fmt.Fprintf(w, "### Dandyscope: %s\n\n%stext\n%s\n%s\n", headline, fence, strings.TrimRight(report, "\n"), fence)
	return err
}
