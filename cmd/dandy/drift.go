//go:build !js

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dandyscope/dandyscope/cmd/dandy/internal/driftreport"
	"github.com/dandyscope/dandyscope/game"
	"github.com/dandyscope/dandyscope/inspector"
)

var _ = register[driftCommand]("drift", "Measure a game clock, or judge the clock in a log.")

// The defaults are those of the bug that the command is after: a float32 at
// 60 Hz, timing a race of two minutes.
const (
	driftClock = "float32"
	driftHz    = 60
	driftSpan  = 120
)

type driftCommand struct {
	File string `arg:"" optional:"" help:"A trace or log whose clock is to be judged. - is standard input."`

	Clock  []string `group:"A clock" placeholder:"float32" help:"ticks, float32, float32-spu, float32-reset, kahan, float64, millis or timestamp. Several, or all, are compared."`
	Start  *seconds `group:"A clock" placeholder:"S" xor:"from" help:"Time one span, from this reading of the clock."`
	Uptime *seconds `group:"A clock" placeholder:"D" xor:"from" help:"Time one span, after this much true time."`
	Span   *seconds `group:"A clock" placeholder:"120" help:"Length of what is timed, in seconds."`

	Field string `group:"A log" placeholder:"time" help:"The field that holds the clock: a frame's own, or object.field."`
	Real  string `group:"A log" placeholder:"FIELD" help:"Compare with this logged real time, and not with the frame count."`
	Unit  string `group:"A log" placeholder:"s" help:"The clock's unit: s, ms, us, ns or ticks (default: found from its steps)."`
	readFlags

	Hz   *float64 `placeholder:"60" help:"Ticks in a second. For a log the default is found from its steps."`
	SVG  string   `name:"svg" placeholder:"FILE" help:"Write a plot."`
	JSON bool     `name:"json" help:"Print JSON."`
}

func (*driftCommand) Help() string {
	return `Without a file, it shows how wrongly a clock times a span as uptime grows. With one, it judges the clock in that log, and exits 1 if it drifts.

Examples:

  dandy drift --clock float32 --svg drift.svg
  dandy drift --start 16384 --span 120 --json
  dandy drift --clock all --hz 120
  dandy drift mygame.jsonl --field time`
}

// seconds is a flag that takes a number of them, or a duration such as 5h or 6d.
type seconds float64

func (s *seconds) UnmarshalText(text []byte) error {
	if n, err := strconv.ParseFloat(string(text), 64); err == nil {
		*s = seconds(n)
		return nil
	}
	d, err := parseDuration(string(text))
	if err != nil {
		return fmt.Errorf("%q is neither seconds nor a duration such as 90s, 5h or 6d12h, of up to a century", text)
	}
	*s = seconds(d.Seconds())
	return nil
}

func (c *driftCommand) Run(con *console) error {
	if c.SVG == "-" && c.JSON {
		return errors.New("--svg - and --json both want standard output")
	}
	if err := con.checkOutputs(namedFile{"the log", c.File}, namedFile{"--svg", c.SVG}); err != nil {
		return err
	}
	switch {
	case c.File == "" && (c.Field+c.Real+c.Unit != "" || !reflect.ValueOf(c.readFlags).IsZero()):
		return errors.New("these flags are for a log: name its file")
	case c.File == "":
		return c.measure(con)
	case c.Clock != nil || cmp.Or(c.Start, c.Uptime, c.Span) != nil:
		return errors.New("--clock, --start, --uptime and --span measure a clock of the game's, and do not go with a file")
	default:
		return c.judge(con)
	}
}

func (c *driftCommand) judge(con *console) error {
	o := inspector.ClockOptions{Field: cmp.Or(c.Field, "time"), Real: c.Real, Unit: c.Unit}
	if c.Hz != nil {
		if o.Hz = *c.Hz; o.Hz == 0 {
			return errors.New("--hz must be above zero")
		}
	}
	f, err := con.openFile(c.openOptions(), c.File)
	if err != nil {
		return err
	}
	t, err := f.Trace(con.ctx)
	if err != nil {
		return err
	}
	for _, warning := range f.Warnings() {
		con.warnf("%s", warning)
	}
	r, err := inspector.JudgeClock(con.ctx, t, o)
	if err != nil {
		return fmt.Errorf("%s: %w", f.Name(), err)
	}
	for _, warning := range r.Warnings {
		con.warnf("%s", warning)
	}
	err = c.report(con, r,
		func(w io.Writer) error { return driftreport.Log(w, o.Field, r) },
		func(w io.Writer) error { return driftreport.PlotLog(w, o.Field, r) })
	if err == nil && r.Drifts() {
		return errFound
	}
	return err
}

func (c *driftCommand) measure(con *console) error {
	if c.SVG != "" && (c.Start != nil || c.Uptime != nil) {
		return errors.New("--svg plots every uptime: leave out --start and --uptime")
	}
	names := c.Clock
	if slices.Contains(names, "all") {
		names = game.Clocks()
	} else if len(names) == 0 {
		names = []string{driftClock}
	}
	var reports []*game.DriftReport
	for _, name := range names {
		r, err := game.Drift(game.DriftOptions{
			Clock: strings.TrimSpace(name), Hz: *cmp.Or(c.Hz, new(float64(driftHz))),
			Span:  float64(*cmp.Or(c.Span, new(seconds(driftSpan)))),
			Start: (*float64)(c.Start), Uptime: (*float64)(c.Uptime),
		})
		if err != nil {
			return err
		}
		reports = append(reports, r)
	}
	var result any = reports[0]
	if len(reports) > 1 {
		result = map[string]any{"clocks": reports}
	}
	return c.report(con, result,
		func(w io.Writer) error { return driftreport.Model(w, reports) },
		func(w io.Writer) error { return driftreport.PlotModel(w, reports) })
}

func (c *driftCommand) report(con *console, result any, text, plot func(io.Writer) error) error {
	if c.SVG != "" {
		if err := con.writeFile(c.SVG, plot); err != nil || c.SVG == "-" {
			return err
		}
	}
	if c.JSON {
		return con.printJSON(result)
	}
	return text(con.stdout)
}
