// Package driftreport puts measurements of clocks into words, tables and plots.
package driftreport

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/dandyscope/dandyscope/game"
	"github.com/dandyscope/dandyscope/inspector"
)

// Model writes the figure or the survey of one clock, or compares several.
func Model(w io.Writer, reports []*game.DriftReport) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	r := reports[0]
	switch {
	case len(reports) > 1 && r.DriftSurvey != nil:
		compareSurveys(table, reports)
	case len(reports) > 1:
		fmt.Fprintf(table, "%s.\n\nclock\t%s\n", trial(r), figureHeadings)
		for _, r := range reports {
			fmt.Fprintf(table, "%s\t%s\n", r.Clock, figureCells(r.DriftFigure))
		}
	case r.DriftSurvey != nil:
		survey(table, r)
	case r.Frozen:
		fmt.Fprintf(table, "frozen: from %s s, %s at %v Hz stops before it has advanced %v s\n", reading(r.Start), r.Clock, r.Hz, r.Span)
	default:
		fmt.Fprintf(table, "%d steps where %d are expected: from %s s, %s at %v Hz times %v s %s\n",
			*r.Steps, r.Expected, reading(r.Start), r.Clock, r.Hz, r.Span, verdict(r.DriftFigure))
	}
	return table.Flush()
}

func trial(r *game.DriftReport) string {
	return fmt.Sprintf("Timing %v s at %v Hz, which should take %d steps", r.Span, r.Hz, r.Expected)
}

func verdict(f game.DriftFigure) string {
	if *f.Steps == f.Expected {
		return "exactly"
	}
	way := "late"
	if *f.Steps < f.Expected {
		way = "early"
	}
	return fmt.Sprintf("%s %s (%s)", frames(math.Abs(float64(*f.Steps-f.Expected))), way, pace(f.Rate))
}

const figureHeadings = "reads (s)\tsteps\terror\tclock runs"

func figureCells(f game.DriftFigure) string {
	if f.Frozen {
		return reading(f.Start) + "\tfrozen\t\t" + pace(f.Rate)
	}
	wrong := "0"
	if *f.Steps != f.Expected {
		wrong = fmt.Sprintf("%+d", *f.Steps-f.Expected)
	}
	return fmt.Sprintf("%s\t%d\t%s\t%s", reading(f.Start), *f.Steps, wrong, pace(f.Rate))
}

func survey(w io.Writer, r *game.DriftReport) {
	fmt.Fprintf(w, "%s, on %s.\n\nuptime\t%s\n", trial(r), r.Clock, figureHeadings)
	// Notes hang outside the columns, so that no line ends in spaces.
	var widest int
	for _, row := range r.Table {
		widest = max(widest, len(pace(row.Rate)))
	}
	for _, row := range r.Table {
		fmt.Fprintf(w, "%s\t%s", duration(row.Uptime), figureCells(row.Figure))
		if row.Note != "" {
			fmt.Fprintf(w, "%*s  %s", widest-len(pace(row.Rate)), "", row.Note)
		}
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w)
	switch {
	case r.FirstError == nil:
		fmt.Fprintln(w, "It times the span to within a frame for a century and more.")
	case r.FirstError.Tick == 0:
		fmt.Fprintln(w, "It times the span a frame or more wrong from the start.")
	default:
		fmt.Fprintf(w, "It times the span to within a frame for %s (%d ticks).\n", duration(r.FirstError.Uptime), r.FirstError.Tick)
	}
	if m := r.FrameOff; m != nil {
		fmt.Fprintf(w, "Its reading is a frame off after %s (%d ticks).\n", duration(m.Uptime), m.Tick)
	}
	if m := r.Freeze; m != nil {
		fmt.Fprintf(w, "It freezes at %s s after %s (%d ticks).\n", reading(m.Reading), duration(m.Uptime), m.Tick)
	}
}

func compareSurveys(w io.Writer, reports []*game.DriftReport) {
	fmt.Fprintf(w, "%s.\n\nclock\tsafe for\treading a frame off\tfreezes\n", trial(reports[0]))
	for _, r := range reports {
		safe, off, freeze := "a century", "-", "-"
		if r.FirstError != nil {
			safe = duration(r.FirstError.Uptime)
		}
		if r.FrameOff != nil {
			off = duration(r.FrameOff.Uptime)
		}
		if r.Freeze != nil {
			freeze = duration(r.Freeze.Uptime)
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", r.Clock, safe, off, freeze)
	}
}

// Log writes the judgement of a logged clock.
func Log(w io.Writer, field string, r *inspector.ClockReport) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	reference := "the frame count"
	if r.Reference == "real" {
		reference = "real time"
	}
	fmt.Fprintf(table, "%s: %s\n\n", r.Verdict, r.Summary)
	fmt.Fprintf(table, "clock\t%s (%s), against %s at %.5g Hz\n", field, r.Unit, reference, r.Hz)
	fmt.Fprintf(table, "measured\tfrom %s s it advanced %s s in %s\n", reading(r.Start), reading(r.Span), frames(float64(r.Steps)))
	fmt.Fprintf(table, "error\t%+.2f frames at the end; it runs %s\n", math.Round(r.Error*r.Hz*100)/100+0, pace(r.Rate))
	if r.Jitter > 0 {
		fmt.Fprintf(table, "jitter\t%.3g ms a step\n", r.Jitter*1e3)
	}
	fmt.Fprintf(table, "mark\t%s\n", r.Mark)
	when := func(frame int64, after float64, observed bool) string {
		if observed {
			return fmt.Sprintf("at frame %d, %s into the log", frame, duration(after))
		}
		return fmt.Sprintf("predicted at frame %d, %s after the log's start", frame, duration(after))
	}
	if f := r.FrameOff; f != nil {
		fmt.Fprintf(table, "a frame off\t%s\n", when(f.Frame, f.After, f.Observed))
	}
	if f := r.Stop; f != nil {
		fmt.Fprintf(table, "stops\t%s\n", when(f.Frame, f.After, f.Observed))
	} else if r.Drifts() {
		fmt.Fprintln(table, "stops\tnot foreseen")
	}
	return table.Flush()
}

func frames(n float64) string {
	if n == 1 {
		return "1 frame"
	}
	return fmt.Sprintf("%.0f frames", n)
}

func reading(seconds float64) string {
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(seconds, 'f', 4, 64), "0"), ".")
}

// pace words a rate error. Under a part in a million it is none that a game could show.
func pace(rate float64) string {
	const unseen = 1e-6
	percent := significant(math.Abs(rate) * 100)
	switch {
	case math.Abs(rate) < unseen:
		return "true"
	case rate <= -1+unseen:
		return "not at all"
	case rate > 0:
		return percent + "% fast"
	default:
		return percent + "% slow"
	}
}

// significant prints three digits without an exponent.
func significant(v float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 3, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// duration prints the two largest units, as in "4h 33m".
func duration(seconds float64) string {
	if seconds < 59.5 {
		return significant(seconds) + "s"
	}
	units := []struct {
		name    string
		seconds float64
	}{{"y", 365 * 86400}, {"d", 86400}, {"h", 3600}, {"m", 60}, {"s", 1}}
	seconds = math.Round(seconds)
	for seconds < units[0].seconds {
		units = units[1:]
	}
	text := fmt.Sprintf("%.0f%s", math.Floor(seconds/units[0].seconds), units[0].name)
	if rest := math.Floor(math.Mod(seconds, units[0].seconds) / units[1].seconds); rest > 0 {
		text += fmt.Sprintf(" %.0f%s", rest, units[1].name)
	}
	return text
}
