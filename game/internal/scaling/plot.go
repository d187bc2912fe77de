package main

import (
	"fmt"
	"html"
	"math"
	"strings"

	"github.com/dandyscope/dandyscope/spe"
)

// The plot's geometry, in pixels.
const (
	panelWidth, plotHeight = 400, 372
	left, right            = 56, 380
	top, bottom            = 48, 256
	legendTop, legendPitch = 316, 19
)

// Dashes and the size of the dots tell the lines apart, also where two coincide.
var strokes = [...]struct {
	colour, dashes string
	radius         float64
}{{"#2a6fb8", "none", 3.5}, {"#1a8a5a", "8 3", 5}, {"#e07b28", "2 3", 2.5}}

func plot(simulated, drawn []series) string {
	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" height="%[2]d" role="img" font-family="sans-serif" font-size="13" fill="#222">
<title>Modelled speed-up over the PPE alone, on 1 to 8 SPEs</title>
<rect width="100%%" height="100%%" fill="#fff"/>
`, 2*panelWidth, plotHeight)
	panel(&b, 0, "Simulation alone", simulated, 0.5)
	panel(&b, panelWidth, "Simulation and drawing", drawn, 2)
	return b.String() + "</svg>\n"
}

// panel plots lines against the first one's time on the PPE alone, with a grid line at each step.
func panel(b *strings.Builder, offset int, title string, lines []series, step float64) {
	speedUp := func(line series, spes int) float64 { return float64(lines[0].times[0]) / float64(line.times[spes]) }
	ceiling := step
	for _, line := range lines {
		for spes := range line.times {
			ceiling = max(ceiling, math.Ceil(speedUp(line, spes)/step)*step)
		}
	}
	x := func(spes int) int { return left + (right-left)*(spes-1)/(spe.MaxSPEs-1) }
	y := func(v float64) float64 { return bottom - (bottom-top)*v/ceiling }
	add := func(format string, args ...any) { fmt.Fprintf(b, format+"\n", args...) }

	add(`<g transform="translate(%d)">`, offset)
	add(`<text x="%d" y="26"><tspan font-weight="bold">%s</tspan>, against the PPE alone</text>`, left-32, title)
	for v := 0.0; v <= ceiling; v += step {
		add(`<path d="M%d %.1fH%d" stroke="#ddd"/><text x="%d" y="%.1f" text-anchor="end">%g×</text>`, left, y(v), right, left-10, y(v)+4, v)
	}
	for spes := 1; spes <= spe.MaxSPEs; spes++ {
		add(`<text x="%d" y="%d" text-anchor="middle">%d</text>`, x(spes), bottom+18, spes)
	}
	add(`<text x="%d" y="%d" text-anchor="middle">SPEs</text>`, (left+right)/2, bottom+36)
	for i, line := range lines {
		stroke, row := strokes[i], legendTop+i*legendPitch
		var points []string
		for spes := 1; spes <= spe.MaxSPEs; spes++ {
			points = append(points, fmt.Sprintf("%d %.1f", x(spes), y(speedUp(line, spes))))
			add(`<circle cx="%d" cy="%.1f" r="%g" fill="%s"/>`, x(spes), y(speedUp(line, spes)), stroke.radius, stroke.colour)
		}
		add(`<path d="M%sM%d %dh28" fill="none" stroke="%s" stroke-width="2" stroke-dasharray="%s"/>`,
			strings.Join(points, "L"), left, row-4, stroke.colour, stroke.dashes)
		add(`<text x="%d" y="%d">%s</text>`, left+36, row, html.EscapeString(line.name))
	}
	add(`</g>`)
}
