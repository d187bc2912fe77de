//go:build !js

package repeat

import (
	"fmt"
	"io"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/internal/cireport"
	"github.com/dandyscope/dandyscope/inspector/internal/diff"
	"github.com/dandyscope/dandyscope/inspector/internal/launch"
)

// String returns the report for a person, without the warnings.
func (r *Report) String() string {
	var b strings.Builder
	if r.Golden != nil && len(r.Reports) == 0 {
		b.WriteString(r.Summary + "\n")
	} else {
		b.WriteString(r.PeerReport.String())
	}
	if r.Golden != nil {
		fmt.Fprintf(&b, "\nThe golden file (A) against a run (B)\n%s", r.Golden)
	}
	var kept []string
	for _, run := range r.Runs {
		if run.Stderr != "" {
			fmt.Fprintf(&b, "The standard error of %s ends:%s\n", run.Name, launch.Quote(run.Stderr))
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
	if r.Why != "" {
		fmt.Fprintf(&b, "\nTo find the cause:\n  %s\n", r.Why)
	}
	return b.String()
}

// WriteJUnit writes a test case for each run. One fails if it is outside the largest group that agrees, or is not the golden file.
func (r *Report) WriteJUnit(w io.Writer) error {
	among, cases := diff.Cases(&r.PeerReport), make([]cireport.Case, len(r.Runs))
	for i, run := range r.Runs {
		switch cases[i] = among[run.Name]; {
		case run.Error != "":
			cases[i].Error = &cireport.Problem{Type: string(Failed), Message: run.Error, Body: run.Stderr}
		case run.golden != nil && (cases[i].Failure == nil || len(r.Reports) == 0):
			cases[i] = diff.Case(run.Name, run.golden)
		}
		cases[i].Name, cases[i].Seconds = run.Name, run.Seconds
	}
	return cireport.JUnit(w, "dandy repeat "+strings.Join(r.command, " "), cases)
}

// WriteMarkdown writes the report for a pull request.
func (r *Report) WriteMarkdown(w io.Writer) error {
	return cireport.Markdown(w, diff.Headline(r.Verdict, r.Gaps, r.First), r.String())
}
