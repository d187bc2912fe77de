package main

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"
)

// A side is one way to do some work. Its function does the work once, and
// returns the cost in nanoseconds: for all of it, or per task or frame.
type side struct {
	name  string
	run   func() (float64, error)
	costs []float64
}

// alternate runs the sides in turn, forwards and backwards.
func alternate(rounds int, sides ...*side) error {
	sides = slices.Clone(sides)
	for range rounds {
		for _, s := range sides {
			runtime.GC() // so that no side pays for another's garbage
			cost, err := s.run()
			if err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
			s.costs = append(s.costs, cost)
		}
		slices.Reverse(sides)
	}
	return nil
}

func timed(work func() error) (nanoseconds float64, err error) {
	start := time.Now()
	err = work()
	return float64(time.Since(start)), err
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// A target is what a ratio should be. The zero target asks nothing.
type target struct {
	limit   float64
	speedUp bool // the ratio is the peer's cost over ours, and limit is its least
}

func atMost(times float64) target { return target{limit: times} }
func faster(times float64) target { return target{limit: times, speedUp: true} }

// report prints a Markdown table row by row, and notes after it.
type report struct {
	out   io.Writer
	notes []string
}

const rowFormat = "| %-44s | %9s | %-28s | %-30s | %-20s |\n"

func newReport(out io.Writer) *report {
	fmt.Fprintf(out, rowFormat, "work", "cost", "beside", "ratio (least to most)", "target")
	fmt.Fprintf(out, rowFormat, "---", "---:", "---", "---", "---")
	return &report{out: out}
}

func (r *report) compare(work string, ours, peer *side, want target) {
	ratios := make([]float64, len(ours.costs))
	for i := range ratios {
		if ratios[i] = ours.costs[i] / peer.costs[i]; want.speedUp {
			ratios[i] = 1 / ratios[i]
		}
	}
	ratio := median(ratios)
	unit, bound, met := "×", "≤", ratio <= want.limit
	if want.speedUp {
		unit, bound, met = "× as fast", "≥", ratio >= want.limit
	}
	verdict := ""
	if want.limit != 0 {
		verdict = fmt.Sprintf("%s %g×: %s", bound, want.limit, outcome(met))
	}
	fmt.Fprintf(r.out, rowFormat, work, duration(median(ours.costs)), peer.name+" "+duration(median(peer.costs)),
		fmt.Sprintf("%.2f%s (%.2f to %.2f)", ratio, unit, slices.Min(ratios), slices.Max(ratios)), verdict)
}

// absolute prints a cost whose target is a time.
func (r *report) absolute(work string, costs []float64, limit float64) {
	fmt.Fprintf(r.out, rowFormat, work, duration(median(costs)), "",
		fmt.Sprintf("(%s to %s)", duration(slices.Min(costs)), duration(slices.Max(costs))),
		fmt.Sprintf("≤ %s: %s", duration(limit), outcome(median(costs) <= limit)))
}

func outcome(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}

func duration(nanoseconds float64) string {
	units := []string{"ns", "µs", "ms", "s"}
	for ; len(units) > 1 && nanoseconds >= 999.5; units = units[1:] {
		nanoseconds /= 1000
	}
	return fmt.Sprintf("%.3g %s", nanoseconds, units[0])
}

func (r *report) note(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

func (r *report) finish() {
	for _, note := range r.notes {
		fmt.Fprintf(r.out, "\n%s\n", note)
	}
}
