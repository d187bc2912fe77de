package diff

import (
	"cmp"
	"context"
	"fmt"
	"math"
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
	groups, err := p.camps(ctx)
	if err != nil {
		return nil, err
	}
	onlyShorter := len(groups) == 1 && len(p.groups) > 1
	if onlyShorter {
		groups = slices.Clone(p.groups)
	}
	slices.SortStableFunc(groups, largestFirst)
	r := &PeerReport{Verdict: Equal}
	total := 0
	for i, g := range groups {
		r.Groups, total = append(r.Groups, g.names), total+len(g.names)
		if i == 0 {
			continue
		}
		report, err := against(ctx, groups[0], g, p.Options)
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
	case onlyShorter:
		r.Summary = fmt.Sprintf("Shorter: all %d runs agree as far as they go, but they end at different frames.", total)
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

func largestFirst(a, b *group) int { return len(b.names) - len(a.names) }

// camps joins the groups that differ only in where they end, as peers that
// leave a match do. The longest go first, so that one which ends before a
// divergence joins the majority rather than tipping it.
func (p *Peers) camps(ctx context.Context) (camps []*group, err error) {
	opts := p.Options
	opts.Quick = true
	end := func(g *group) int64 {
		if g.runs[0].Len == 0 {
			return math.MinInt64
		}
		return g.runs[0].last()
	}
	for _, g := range slices.SortedStableFunc(slices.Values(p.groups), func(a, b *group) int { return cmp.Compare(end(b), end(a)) }) {
		slices.SortStableFunc(camps, largestFirst)
		home := slices.IndexFunc(camps, func(camp *group) bool {
			var r *Report
			if err == nil {
				r, err = against(ctx, camp, g, opts)
			}
			return err == nil && (r.Verdict == Shorter || r.Verdict == Equal)
		})
		if err != nil {
			return nil, err
		}
		if home < 0 {
			home, camps = len(camps), append(camps, new(group))
		}
		camps[home].names, camps[home].runs = append(camps[home].names, g.names...), append(camps[home].runs, g.runs...)
	}
	return camps, nil
}

// against returns the comparison that best shows why two groups are apart.
func against(ctx context.Context, a, b *group, opts Options) (worst *Report, err error) {
	for _, x := range a.runs {
		for _, y := range b.runs {
			r, err := compare(ctx, x, y, opts)
			if err != nil || r.Verdict != Equal && r.Verdict != Shorter {
				return r, err
			}
			if worst == nil || worst.Verdict == Equal {
				worst = r
			}
		}
	}
	return worst, nil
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
