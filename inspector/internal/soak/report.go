//go:build !js

package soak

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/dandyscope/dandyscope/inspector/internal/launch"
)

// A Report is a soak as its readers see it.
type Report struct {
	Summary
	Format   int       `json:"format"`
	Updated  time.Time `json:"updated"`
	Running  bool      `json:"running"`
	Site     string    `json:"site"` // what links are relative to
	Failures []Finding `json:"failures"`
	Features []Feature `json:"features"`
	Cell     int       `json:"cell"` // the side of a heat map's cell, in pixels
	Columns  int       `json:"columns"`
	Maps     []Heat    `json:"maps"`
	History  []Summary `json:"history"` // the folder's soaks, this one included, oldest first
}

// A Summary is one soak in figures.
type Summary struct {
	Number   int       `json:"number"`
	Build    string    `json:"build"`
	Settings []string  `json:"settings"`
	Seed     uint32    `json:"seed"`
	Blind    bool      `json:"blind"`
	Started  time.Time `json:"started"`
	Finished bool      `json:"finished"`
	Seconds  float64   `json:"seconds"`
	Runs     int       `json:"runs"`
	Frames   int64     `json:"frames"`
	// Played is the seconds of play that Frames stand for. Over Failed, it is the mean time to failure.
	Played  float64 `json:"played"`
	Failed  int     `json:"failed"` // runs
	Reached int     `json:"reached"`
}

// A Finding is the failures of one cause, shown by the smallest.
type Finding struct {
	Failure
	Count   int      `json:"count"`
	Run     int      `json:"run"`     // the first that failed so, from 0
	Seconds float64  `json:"seconds"` // into the soak, when it did
	Recipe  []string `json:"recipe"`
	Flags   string   `json:"flags"` // the recipe, quoted for a POSIX shell
	Minimal bool     `json:"minimal"`
	Link    string   `json:"link,omitempty"`   // relative to the site
	Folder  string   `json:"folder,omitempty"` // of its files
}

// A Feature is something that a run can reach.
type Feature struct {
	Name    string  `json:"name"`
	Runs    int     `json:"runs"`              // that did
	Seconds float64 `json:"seconds,omitempty"` // into the soak, when the first did
}

// A Heat is a heat map with its counts, row by row.
type Heat struct {
	HeatMap
	Counts []int64 `json:"counts"`
}

func (s *state) reached() (n int) {
	for i := range s.Reached {
		n += min(s.Reached[i].Runs, 1)
	}
	return n
}

func (s *state) summary() Summary {
	sum := Summary{
		Number: s.Number, Build: s.Build, Settings: append([]string{}, s.Subject.Settings...), Seed: s.Seed, Blind: s.Blind,
		Started: s.Started, Finished: s.Finished, Seconds: s.Seconds, Runs: s.Runs, Frames: s.Frames,
		Played: float64(s.Frames) / float64(s.Subject.Rate), Reached: s.reached(),
	}
	for _, f := range s.Findings {
		sum.Failed += f.Count
	}
	return sum
}

// report shares no memory that the soak goes on changing.
func (c *campaign) report(running bool) *Report {
	s := c.state
	r := &Report{
		Summary: s.summary(), Format: format, Updated: time.Now().UTC().Truncate(time.Second), Running: running, Site: c.Site,
		Failures: []Finding{}, Features: []Feature{}, Maps: []Heat{}, Cell: cellSize, Columns: s.Subject.columns(),
	}
	for i := range s.Findings {
		r.Failures = append(r.Failures, c.describe(i, &s.Findings[i]))
	}
	for i, name := range s.Subject.Features {
		r.Features = append(r.Features, Feature{name, s.Reached[i].Runs, s.Reached[i].Seconds})
	}
	for i, m := range s.Subject.Maps {
		cells := s.Subject.cells()
		r.Maps = append(r.Maps, Heat{m, slices.Clone(s.Heat[i*cells : (i+1)*cells])})
	}
	for _, soak := range c.folder.soaks {
		if soak.Runs > 0 || soak == s {
			r.History = append(r.History, soak.summary())
		}
	}
	return r
}

func (c *campaign) describe(i int, f *finding) Finding {
	d := Finding{Failure: f.Failure, Count: f.Count, Run: f.Run, Seconds: f.Seconds, Recipe: []string{}}
	small := f.Reproduction
	if d.Places = ""; small == nil {
		return d
	}
	d.Failure, d.Minimal, d.Folder = small.Failure, small.Minimal, c.folder.findingDir(c.state, i)
	for _, word := range small.Recipe {
		if _, kept := small.Files[word]; kept && !slices.Contains(d.Recipe, "--") {
			word = filepath.Join(d.Folder, word)
		}
		d.Recipe = append(d.Recipe, word)
	}
	d.Flags = launch.Line(d.Recipe)
	if f.Hosted != "" && f.Server == c.Site {
		d.Link = "inspect#" + f.Hosted
	} else if small.Link != "" {
		d.Link = "inspect.html#" + small.Link
	}
	return d
}
