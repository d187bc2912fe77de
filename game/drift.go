package game

import (
	"errors"

	"github.com/dandyscope/dandyscope/game/internal/clock"
	"github.com/dandyscope/dandyscope/game/internal/drift"
)

// Clocks lists the names that a recipe's clock can have, the default first.
func Clocks() []string { return clock.Names() }

// DriftOptions say what [Drift] measures. Times are in seconds.
type DriftOptions struct {
	Clock string  // one of [Clocks]
	Hz    float64 // ticks in a second
	Span  float64 // the length of what is timed, such as a race

	// Start begins the span at a reading of the clock, and Uptime after so much
	// true time. With neither it begins at power-on, and the report has a survey.
	Start, Uptime *float64
}

// A DriftReport is what "dandy drift --json" prints.
type DriftReport struct {
	Clock string  `json:"clock"`
	Hz    float64 `json:"hz"`
	Span  float64 `json:"span"`
	DriftFigure
	*DriftSurvey
}

type (
	// A DriftFigure is one timing of a span.
	DriftFigure = drift.Figure
	// A DriftSurvey is a clock's life from power-on to its freeze, or for a century.
	DriftSurvey = drift.Survey
)

// Drift measures how wrongly a clock times a span.
func Drift(o DriftOptions) (*DriftReport, error) {
	trial, err := drift.NewTrial(o.Clock, o.Hz, o.Span)
	if err != nil {
		return nil, err
	}
	r := &DriftReport{Clock: o.Clock, Hz: o.Hz, Span: o.Span}
	switch {
	case o.Start != nil && o.Uptime != nil:
		err = errors.New("give a start or an uptime, not both")
	case o.Start != nil:
		r.DriftFigure, err = trial.FromReading(*o.Start)
	case o.Uptime != nil:
		r.DriftFigure, err = trial.FromUptime(*o.Uptime)
	default:
		r.DriftSurvey = new(trial.Survey())
		r.DriftFigure = r.Table[0].Figure
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}
