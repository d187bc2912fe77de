package driftreport

import (
	"fmt"
	"html"
	"io"
	"math"
	"strings"

	"github.com/dandyscope/dandyscope/game"
	"github.com/dandyscope/dandyscope/inspector"
)

// The picture, and the edges of the plot within it.
const (
	width, height            = 900, 440
	left, right, top, bottom = 116, width - 24, 84, height - 52
)

// The colours are Okabe and Ito's, which stay apart for colour-blind readers;
// dashes tell the lines apart as well.
const style = `svg{font:13px system-ui,sans-serif;fill:#24292f}
.paper{fill:#fff}.title{font-size:17px;font-weight:600}.faint{fill:#57606a}
.grid{stroke:#e3e6ea}.zero{stroke:#8c959f}.line{fill:none;stroke-width:2;stroke-linejoin:round}
@media(prefers-color-scheme:dark){svg{fill:#e6edf3}.paper{fill:#14171c}.faint{fill:#9da7b3}.grid{stroke:#2a3038}}`

var pens = []struct{ colour, dashes string }{
	{"#0f82c4", "none"}, {"#d55e00", "none"}, {"#009e73", "7 3"}, {"#cc79a7", "2 3"},
	{"#e69f00", "none"}, {"#56b4e9", "9 3 2 3"}, {"#8c959f", "7 3"}, {"#9467bd", "2 5"},
}

// An axis maps values onto 0 to 1.
type axis struct {
	name  string
	place func(float64) float64
	ticks []float64
	label func(float64) string
}

type line struct {
	name   string
	points [][2]float64
}

// PlotModel draws each surveyed clock's rate error against its uptime, as SVG.
func PlotModel(w io.Writer, reports []*game.DriftReport) error {
	const year = 365 * 86400
	x := axis{
		name:  "uptime when the span begins",
		place: func(v float64) float64 { return math.Log(v) / math.Log(year) },
		ticks: []float64{1, 10, 60, 600, 3600, 5 * 3600, 86400, 7 * 86400, 30 * 86400, year},
		label: duration,
	}
	// Errors of either sign span five orders of magnitude, so the axis is
	// logarithmic both ways from a straight middle.
	const straight = 2e-5
	y := axis{
		name:  "the clock runs",
		place: func(v float64) float64 { return 0.5 + math.Asinh(min(v, 1)/straight)/math.Asinh(1/straight)/2 },
		ticks: []float64{-1, -0.1, -0.01, -0.001, -0.0001, 0, 0.0001, 0.001, 0.01, 0.1, 1},
		label: func(v float64) string { return strings.Replace(pace(v), "not at all", "frozen", 1) },
	}
	var lines []line
	for _, r := range reports {
		lines = append(lines, line{r.Clock, r.Curve})
	}
	return plot(w, fmt.Sprintf("Timing %v s at %v Hz", reports[0].Span, reports[0].Hz), x, y, lines)
}

// PlotLog draws a logged clock's error over the log, as SVG.
func PlotLog(w io.Writer, field string, r *inspector.ClockReport) error {
	// Showing a frame each way keeps a sound clock's rounding from looking like drift.
	end, low, high := 0.0, -1.0, 1.0
	points := make([][2]float64, len(r.Curve))
	for i, p := range r.Curve {
		points[i] = [2]float64{p[0], p[1] * r.Hz}
		end, low, high = max(end, p[0]), min(low, points[i][1]), max(high, points[i][1])
	}
	x := linear("seconds since the first reading", 0, end)
	y := linear("frames ahead", low, high)
	return plot(w, fmt.Sprintf("%s: the clock runs %s", r.Verdict, pace(r.Rate)), x, y, []line{{field, points}})
}

// linear makes an axis from low to high, widened to round numbers.
func linear(name string, low, high float64) axis {
	const mostTicks = 8
	power := math.Pow10(int(math.Floor(math.Log10((high - low) / mostTicks))))
	step := power
	for _, factor := range []float64{2, 5, 10} {
		if (high-low)/step > mostTicks {
			step = factor * power
		}
	}
	first, last := math.Floor(low/step), math.Ceil(high/step)
	a := axis{name: name, label: significant, place: func(v float64) float64 { return (v/step - first) / (last - first) }}
	for n := first; n <= last; n++ {
		a.ticks = append(a.ticks, n*step)
	}
	return a
}

func plot(w io.Writer, title string, x, y axis, lines []line) error {
	across := func(v float64) float64 { return left + x.place(v)*(right-left) }
	down := func(v float64) float64 { return bottom - y.place(v)*(bottom-top) }
	var svg strings.Builder
	add := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }

	add(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" height="%[2]d" role="img">`, width, height)
	add(`<title>%s</title><style>%s</style>`, escape(title), style)
	add(`<rect class="paper" width="%d" height="%d"/>`, width, height)
	add(`<text class="title" x="%d" y="32">%s</text>`, left, escape(title))
	for _, v := range x.ticks {
		add(`<path class="grid" d="M%.1f %dV%d"/>`, across(v), top, bottom)
		add(`<text class="faint" x="%.1f" y="%d" text-anchor="middle">%s</text>`, across(v), bottom+19, x.label(v))
	}
	for _, v := range y.ticks {
		class := "grid"
		if v == 0 {
			class = "zero"
		}
		add(`<path class="%s" d="M%d %.1fH%d"/>`, class, left, down(v), right)
		add(`<text class="faint" x="%d" y="%.1f" text-anchor="end">%s</text>`, left-8, down(v)+4, y.label(v))
	}
	add(`<text x="%d" y="%d" text-anchor="middle">%s</text>`, (left+right)/2, height-12, x.name)
	add(`<text transform="translate(22 %d) rotate(-90)" text-anchor="middle">%s</text>`, (top+bottom)/2, y.name)

	const letter, swatch = 6.6, 22
	key := float64(left)
	for i, l := range lines {
		pen := pens[i%len(pens)]
		stroke := fmt.Sprintf(`class="line" stroke="%s" stroke-dasharray="%s"`, pen.colour, pen.dashes)
		add(`<path %s d="M%.1f 58h%d"/><text x="%.1f" y="62">%s</text>`, stroke, key, swatch, key+swatch+5, escape(l.name))
		key += swatch + 20 + letter*float64(len(l.name))
		fmt.Fprintf(&svg, `<polyline %s points="`, stroke)
		for _, p := range l.points {
			fmt.Fprintf(&svg, "%.1f,%.1f ", across(p[0]), down(p[1]))
		}
		add(`"/>`)
	}
	add(`</svg>`)
	_, err := io.WriteString(w, svg.String())
	return err
}

// escape also drops what XML cannot hold at all.
func escape(text string) string {
	return html.EscapeString(strings.Map(func(r rune) rune {
		if r < ' ' {
			return -1
		}
		return r
	}, strings.ToValidUTF8(text, "?")))
}
