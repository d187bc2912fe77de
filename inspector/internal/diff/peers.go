package diff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// Peers sorts runs into groups that agree. Each pair is read by a plan of its
// own, so runs are known here by the order in which they were added.
type Peers struct {
	Options Options
	Compare func(ctx context.Context, a, b int, opts Options) (*Report, error)

	names    []string
	ends     []int64 // each run's last frame
	groups   []*group
	gaps     []Gap
	warnings []string
}

type group struct {
	names []string
	// runs stand for the group. Equality is not transitive where runs log
	// different things, so such a member is kept and compared too.
	runs []int
}

// maxPeerNotes is enough gaps, and warnings, since runs of one program repeat each other's.
const maxPeerNotes = 12

func (p *Peers) compare(ctx context.Context, a, b int, quick bool) (*Report, error) {
	opts := p.Options
	opts.Quick, opts.Strict = quick, false
	r, err := p.Compare(ctx, a, b, opts)
	if err != nil {
		return nil, err
	}
	p.ends[a], p.ends[b] = r.ends[0], r.ends[1]
	for _, w := range r.Warnings {
		if !slices.Contains(p.warnings, w) && len(p.warnings) < maxPeerNotes {
			p.warnings = append(p.warnings, w)
		}
	}
	return r, nil
}

// Add compares the next run with those before it. It reports whether later ones will be compared with this one.
func (p *Peers) Add(ctx context.Context, name string) (needed bool, err error) {
	run := len(p.names)
	p.names, p.ends = append(p.names, name), append(p.ends, 0)
	for _, g := range p.groups {
		var gaps []Gap
		agrees, covered := true, false
		for i := 0; i < len(g.runs) && agrees && !covered; i++ {
			// The first pair also finds the options that match nothing.
			r, err := p.compare(ctx, g.runs[i], run, run > 1)
			if err != nil {
				return false, err
			}
			agrees, covered = r.Verdict == Equal, p.Options.oneProgram || len(r.Gaps) == 0 && p.Options.Tolerance == ""
			for _, gap := range r.Gaps {
				gaps = append(gaps, Gap{gap.Kind, fmt.Sprintf("%s (A) and %s (B): %s", show(p.names[g.runs[i]]), show(name), gap.Summary)})
			}
		}
		if agrees {
			p.gaps = append(p.gaps, gaps[:min(len(gaps), maxPeerNotes-len(p.gaps))]...)
			if needed = !covered || p.Options.oneProgram && p.Options.Tolerance != ""; needed {
				g.runs = append(g.runs, run)
			}
			g.names = append(g.names, name)
			return needed, nil
		}
	}
	p.groups = append(p.groups, &group{[]string{name}, []int{run}})
	return true, nil
}

// A PeerReport is what "dandy diff --json" prints for more than two runs.
type PeerReport struct {
	Verdict  Verdict     `json:"verdict"`
	First    *Difference `json:"first,omitempty"`    // the earliest of the reports'
	Complete *bool       `json:"complete,omitempty"` // of runs that are equal: all but noise was compared
	Gaps     []Gap       `json:"gaps,omitempty"`     // between runs that agree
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
	r := &PeerReport{Verdict: Equal, Gaps: p.gaps}
	total := 0
	for i, g := range groups {
		r.Groups, total = append(r.Groups, g.names), total+len(g.names)
		if i == 0 {
			continue
		}
		report, err := p.against(ctx, groups[0], g, p.Options.Quick)
		if err != nil {
			return nil, err
		}
		if r.Reports = append(r.Reports, report); len(groups[0].names) > len(groups[1].names) {
			r.Odd = append(r.Odd, g.names...)
		}
		r.Verdict = precedence[min(slices.Index(precedence, r.Verdict), slices.Index(precedence, report.Verdict))]
		if report.First != nil && (r.First == nil || report.First.place < r.First.place) {
			r.First = report.First
		}
	}
	if r.Warnings = p.warnings; r.Verdict == Equal {
		r.Complete = new(len(r.Gaps) == 0)
	}
	switch {
	case len(groups) <= 1 && len(r.Gaps) > 0 && p.Options.Strict:
		r.Verdict, r.Summary = Incomplete, fmt.Sprintf("Incomplete: all %d runs agree where compared, but there are gaps.", total)
	case len(groups) <= 1 && len(r.Gaps) > 0:
		r.Summary = fmt.Sprintf("Equal where compared: all %d runs agree, with gaps.", total)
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
	end := func(g *group) int64 { return p.ends[g.runs[0]] }
	for _, g := range slices.SortedStableFunc(slices.Values(p.groups), func(a, b *group) int { return cmp.Compare(end(b), end(a)) }) {
		slices.SortStableFunc(camps, largestFirst)
		home := slices.IndexFunc(camps, func(camp *group) bool {
			var r *Report
			if err == nil {
				r, err = p.against(ctx, camp, g, true)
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
func (p *Peers) against(ctx context.Context, a, b *group, quick bool) (worst *Report, err error) {
	for _, x := range a.runs {
		for _, y := range b.runs {
			r, err := p.compare(ctx, x, y, quick)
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
	if len(r.Gaps) > 0 {
		b.WriteString("Not compared:\n")
	}
	for _, gap := range r.Gaps {
		b.WriteString("  " + gap.Summary + "\n")
	}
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
