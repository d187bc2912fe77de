//go:build !js

package soak

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// format is the version of soak.json.
const format = 1

// maxFindings keeps the list short where a program's failures defy grouping.
const maxFindings = 100

// A state is one soak as far as it has got. It is stored as soak.json.
type state struct {
	Format    int       `json:"format"`
	Number    int       `json:"number"` // in its folder, from 1
	Build     string    `json:"build"`
	Seed      uint32    `json:"seed"`
	RunFrames int       `json:"run_frames"`
	Blind     bool      `json:"blind"`
	Started   time.Time `json:"started"`
	Finished  bool      `json:"finished"`

	Seconds  float64   `json:"seconds"` // spent playing, in all sittings
	Runs     int       `json:"runs"`
	Frames   int64     `json:"frames"`
	Findings []finding `json:"findings"`

	Subject Subject `json:"subject"`
	Learned int     `json:"learned,omitempty"` // how many of its features, the last, the runs have named
	Reached []reach `json:"reached"`           // by feature
	Heat    []int64 `json:"heat"`              // the cells of every map
	Planned []path  `json:"planned"`           // run Runs and those after it

	features map[string]int // where each is in the subject's list
}

// A finding is the failures of one cause.
type finding struct {
	Cause   string   `json:"cause"`
	Places  []string `json:"places,omitempty"` // of all its failures
	Count   int      `json:"count"`
	Run     int      `json:"run"`     // the first that failed so
	Seconds float64  `json:"seconds"` // into the soak, when it did

	// The example that is reproduced.
	Failure Failure `json:"failure"`
	Path    path    `json:"path"`

	Reproduction *Reproduction `json:"reproduction,omitempty"` // without the files' content
	Examined     bool          `json:"examined,omitempty"`     // nothing smaller will be looked for
	Server       string        `json:"server,omitempty"`
	Hosted       string        `json:"hosted,omitempty"` // the fragment of its link there
	Posted       string        `json:"posted,omitempty"` // a digest of the webhook that has heard of it
}

// maxPlaces bounds what a finding remembers of a bug that shows all over.
const maxPlaces = 256

// holds reports whether a failure is taken for this finding's bug. One without places has only its cause to go by.
func (f *finding) holds(cause string, places []string) bool {
	shared := func(place string) bool { return slices.Contains(f.Places, place) }
	return f.Cause == cause && (len(places) == 0 || len(f.Places) == 0 || slices.ContainsFunc(places, shared))
}

// count adds the result of the next run, and reports whether a finding needs attention.
func (s *state) count(r *result) (news bool, err error) {
	p := s.Planned[0]
	if r.Error != "" {
		return false, fmt.Errorf("run %d could not be played: %s", s.Runs, r.Error)
	}
	s.learn(r)
	if !pairsWithin(r.Reached, len(s.Reached)) || !pairsWithin(r.Heat, len(s.Heat)) {
		return false, fmt.Errorf("the result of run %d comes from another program", s.Runs)
	}
	s.cover(p, r)
	news = r.Failure != nil && s.file(p, *r.Failure)
	s.Runs, s.Frames, s.Planned = s.Runs+1, s.Frames+int64(r.Frames), s.Planned[1:]
	s.plan()
	return news, nil
}

// learn turns the features that a run has named into pairs like the others.
func (s *state) learn(r *result) {
	if s.features == nil {
		s.features = map[string]int{}
		for i, name := range s.Subject.Features {
			s.features[name] = i
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Named)) {
		i, known := s.features[name]
		if !known && s.Learned == maxLearned {
			continue
		} else if !known {
			i, s.features[name] = len(s.Reached), len(s.Reached)
			s.Subject.Features, s.Reached = append(s.Subject.Features, name), append(s.Reached, reach{})
			s.Learned++
		}
		r.Reached = append(r.Reached, i, r.Named[name])
	}
}

func pairsWithin(pairs []int, limit int) bool {
	for i := 0; i < len(pairs); i += 2 {
		if i+1 == len(pairs) || pairs[i] < 0 || pairs[i] >= limit || pairs[i+1] < 1 {
			return false
		}
	}
	return true
}

// file puts a failure with others of its cause, and reports whether it is their new example.
func (s *state) file(p path, f Failure) bool {
	cause, places := f.cause(), strings.FieldsFunc(f.Places, func(r rune) bool { return r == '\n' })
	find := func() int {
		return slices.IndexFunc(s.Findings, func(f finding) bool { return f.holds(cause, places) })
	}
	if find() < 0 && len(s.Findings) >= maxFindings {
		cause, places, f.Class = "others", nil, "and other causes"
	}
	i := find()
	if i < 0 {
		s.Findings = append(s.Findings, finding{Cause: cause, Places: places, Count: 1, Run: s.Runs, Seconds: s.Seconds, Failure: f, Path: p})
		return true
	}
	known := &s.Findings[i]
	known.Count++
	for _, place := range places {
		if len(known.Places) < maxPlaces && !slices.Contains(known.Places, place) {
			known.Places = append(slices.Clip(known.Places), place)
		}
	}
	// A race that went wrong shows more than one that came out right.
	if known.Failure.Kind != hazard || f.Kind != divergence {
		return false
	}
	*known = finding{Cause: cause, Places: known.Places, Count: known.Count, Run: known.Run, Seconds: known.Seconds, Failure: f, Path: p, Posted: known.Posted}
	return true
}

// check finds the damage that would otherwise be a panic.
func (s *state) check() error {
	empty := func(p path) bool { return len(p) == 0 }
	switch {
	case s.Format > format:
		return fmt.Errorf("it has format %d and this build reads up to %d: upgrade Dandyscope", s.Format, format)
	case s.Format < 1:
		return errors.New("it is not a soak's file")
	case s.Subject.Rate < 1, s.Runs < 0, s.Learned < 0, s.Learned > len(s.Reached), len(s.Reached) != len(s.Subject.Features), len(s.Heat) != len(s.Subject.Maps)*s.Subject.cells(),
		slices.ContainsFunc(s.Planned, empty),
		slices.ContainsFunc(s.Findings, func(f finding) bool { return empty(f.Path) }),
		slices.ContainsFunc(s.Reached, func(r reach) bool { return r.Path != nil && r.Runs < 1 || r.Branches < 0 }):
		return errors.New("its parts do not agree")
	}
	return nil
}
