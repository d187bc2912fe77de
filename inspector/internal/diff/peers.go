package diff

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Peers sorts runs into groups that agree. The zero value compares with no options.
type Peers struct {
	Options Options
	groups  []*group
}

type group struct {
	names []string
	// runs stand for the group. Equality is not transitive where runs log
	// different things, so such a member is kept and compared too.
	runs []*Run
}

// Add compares a run with those before it, and reports whether it agrees with none of them.
func (p *Peers) Add(ctx context.Context, run *Run) (alone bool, err error) {
	opts := p.Options
	opts.Quick = true
	for _, g := range p.groups {
		agrees, complete := true, false
		for i := 0; i < len(g.runs) && agrees && !complete; i++ {
			r, err := compare(ctx, g.runs[i], run, opts)
			if err != nil {
				return false, err
			}
			agrees, complete = r.Verdict == Equal, r.complete
		}
		if agrees {
			if g.names = append(g.names, run.Name); !complete {
				g.runs = append(g.runs, run)
			}
			return false, nil
		}
	}
	p.groups = append(p.groups, &group{[]string{run.Name}, []*Run{run}})
	return true, nil
}

func compare(ctx context.Context, a, b *Run, opts Options) (*Report, error) {
	pair, err := NewPair(a, b, opts)
	if err != nil {
		return nil, err
	}
	return pair.Compare(ctx)
}

// A PeerReport is what "dandy diff --json" prints for more than two runs.
type PeerReport struct {
	Verdict Verdict     `json:"verdict"`
	First   *Difference `json:"first,omitempty"` // the earliest of the reports'
	// Groups lists the runs that agree with each other, the largest group first.
	Groups [][]string `json:"groups"`
	// Odd lists the runs outside the largest group, if one is larger than every other.
	Odd []string `json:"odd,omitempty"`
	// Reports compares the first group, as A, with each further one.
	Reports  []*Report `json:"reports,omitempty"`
	Summary  string    `json:"summary"`
	Warnings []string  `json:"warnings,omitempty"`
}

var precedence = []Verdict{NothingCompared, InputDiffers, Renumbered, Diverged, Shorter, Equal}

// Report compares the groups.
func (p *Peers) Report(ctx context.Context) (*PeerReport, error) {
	groups := slices.Clone(p.groups)
	slices.SortStableFunc(groups, func(a, b *group) int { return len(b.names) - len(a.names) })
	r := &PeerReport{Verdict: Equal}
	total := 0
	for i, g := range groups {
		r.Groups, total = append(r.Groups, g.names), total+len(g.names)
		if i == 0 {
			continue
		}
		report, err := p.against(ctx, groups[0], g)
		if err != nil {
			return nil, err
		}
		if r.Reports = append(r.Reports, report); len(groups[0].names) > len(groups[1].names) {
			r.Odd = append(r.Odd, g.names...)
		}
		r.Verdict = precedence[min(slices.Index(precedence, r.Verdict), slices.Index(precedence, report.Verdict))]
		if report.First != nil && (r.First == nil || report.First.Frame < r.First.Frame) {
			r.First = report.First
		}
	}
	switch {
	case len(groups) <= 1:
		r.Summary = fmt.Sprintf("Equal: all %d runs agree.", total)
	case len(r.Odd) == 1:
		r.Summary = fmt.Sprintf("%s is the odd one: the other %d runs agree.", show(r.Odd[0]), total-1)
	case len(r.Odd) > 1:
		r.Summary = fmt.Sprintf("%d of %d runs agree, and the odd ones are %s.", total-len(r.Odd), total, listed(r.Odd))
	case len(groups) == total:
		r.Summary = fmt.Sprintf("No two of the %d runs agree.", total)
	default:
		r.Summary = fmt.Sprintf("The %d runs fall into %d groups, and none is the largest.", total, len(groups))
	}
	return r, nil
}

// against returns a comparison that shows why two groups are apart.
func (p *Peers) against(ctx context.Context, a, b *group) (report *Report, err error) {
	for _, x := range a.runs {
		for _, y := range b.runs {
			if report, err = compare(ctx, x, y, p.Options); err != nil || report.Verdict != Equal {
				return report, err
			}
		}
	}
	return report, nil
}

func listed(names []string) string {
	shown := make([]string, min(len(names), 2*shownItems))
	for i := range shown {
		shown[i] = show(names[i])
	}
	if len(names) > len(shown) {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-len(shown))
	}
	return strings.Join(shown, ", ")
}

// String returns the report for a person, without the warnings.
func (r *PeerReport) String() string {
	var b strings.Builder
	b.WriteString(r.Summary + "\n")
	if len(r.Reports) == 0 {
		return b.String()
	}
	for i, names := range r.Groups[:min(len(r.Groups), 2*shownItems)] {
		fmt.Fprintf(&b, "  group %d: %s\n", i+1, listed(names))
	}
	for i, report := range r.Reports {
		switch {
		case i == 0:
			fmt.Fprintf(&b, "\nGroup 1 (A) against group 2 (B)\n%s", report)
		case i < 2*shownItems-1:
			fmt.Fprintf(&b, "\nGroup 1 (A) against group %d (B)\n%s\n", i+2, report.Summary)
		}
	}
	return b.String()
}
