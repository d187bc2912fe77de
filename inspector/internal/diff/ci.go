package diff

import (
	"fmt"
	"io"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/internal/cireport"
)

// Case returns a report as a test case.
func Case(name string, r *Report) cireport.Case {
	c := cireport.Case{Name: name}
	switch problem := (&cireport.Problem{Type: string(r.Verdict), Message: r.Summary, Body: r.String()}); {
	case r.Verdict == NothingCompared:
		c.Error = problem
	case r.Verdict != Equal:
		c.Failure = problem
	case len(r.Gaps) > 0:
		c.Output = r.String()
	}
	return c
}

// WriteJUnit writes the report as a suite of one test.
func (r *Report) WriteJUnit(w io.Writer) error {
	return cireport.JUnit(w, "dandy", []cireport.Case{Case(r.title, r)})
}

// WriteMarkdown writes the report for a pull request.
func (r *Report) WriteMarkdown(w io.Writer) error {
	return cireport.Markdown(w, Headline(r.Verdict, r.Gaps, r.First), r.String())
}

// Headline gives a verdict in a few words, none of which is the user's.
func Headline(v Verdict, gaps []Gap, first *Difference) string {
	words := strings.ReplaceAll(string(v), "-", " ")
	switch {
	case v == Equal && len(gaps) > 0:
		words += " where compared"
	case first != nil && first.at != "":
		words += " at " + first.at
	}
	return strings.ToUpper(words[:1]) + words[1:]
}

// Cases returns a test case for each run, by its name. One fails if it is outside the largest group that agrees.
func Cases(r *PeerReport) map[string]cireport.Case {
	cases := map[string]cireport.Case{}
	for i, names := range r.Groups {
		for _, name := range names {
			switch c := (cireport.Case{Name: name}); {
			case i > 0:
				cases[name] = Case(name, r.Reports[i-1])
			case r.Verdict == Incomplete:
				c.Failure = &cireport.Problem{Type: string(r.Verdict), Message: r.Summary, Body: r.String()}
				cases[name] = c
			case len(r.Gaps) > 0:
				c.Output = r.String()
				fallthrough
			default:
				cases[name] = c
			}
		}
	}
	return cases
}

// WriteJUnit writes a test case for each run.
func (r *PeerReport) WriteJUnit(w io.Writer) error {
	var ordered []cireport.Case
	cases := Cases(r)
	for _, names := range r.Groups {
		for _, name := range names {
			ordered = append(ordered, cases[name])
		}
	}
	return cireport.JUnit(w, fmt.Sprintf("dandy diff of %d runs", len(ordered)), ordered)
}

// WriteMarkdown writes the report for a pull request.
func (r *PeerReport) WriteMarkdown(w io.Writer) error {
	return cireport.Markdown(w, Headline(r.Verdict, r.Gaps, r.First), r.String())
}
