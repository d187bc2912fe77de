//go:build !js

package soak

import (
	"math/rand/v2"
	"strings"
)

const (
	// A run is planned firstLag runs before its turn to be counted, and earlier as
	// the soak goes on: at first news must travel fast, and later a fleet needs
	// enough to do. Runs differ tenfold in length, so a shorter lag leaves cores
	// idle behind a slow one. maxLag bounds the results that wait.
	firstLag, lagDivisor, maxLag = 24, 4, 1024
	// One guided run in freshShare starts from frame 0, in a new world.
	freshShare = 4
	// A longer way than this costs more to rebuild and to shrink than a branch is worth.
	maxPrefixFrames, maxPrefixLegs = 60_000, 64
	// doomedFrames before a failure are no place to branch from: the harm may be done already.
	doomedFrames = 600
)

// A reach is what is known of one feature.
type reach struct {
	Runs     int     `json:"runs,omitempty"`     // that reached it
	Seconds  float64 `json:"seconds,omitempty"`  // into the soak, when the first did
	Branches int     `json:"branches,omitempty"` // planned from it
	Path     path    `json:"path,omitempty"`     // to a state that has just reached it
}

// plan decides the runs that may now be played.
func (s *state) plan() {
	for len(s.Planned) < min(firstLag+s.Runs/lagDivisor, maxLag) {
		run := s.Runs + len(s.Planned)
		var prefix path
		if chance := rand.NewPCG(derive(s.Seed, run, forPlan), 0); !s.Blind && chance.Uint64()%freshShare != 0 {
			prefix = s.choose(chance)
		}
		s.Planned = append(s.Planned, prefix.then(leg{run, s.RunFrames}))
	}
}

// choose returns a path to branch from, or nil if there is none. It picks a group
// of features, and in it prefers what few runs have reached or branched from.
func (s *state) choose(chance *rand.PCG) path {
	var groups [][]int
	places := map[string]int{}
	for i, name := range s.Subject.Features {
		if s.Reached[i].Path == nil {
			continue
		}
		group, _, _ := strings.Cut(name, "/")
		if _, known := places[group]; !known {
			places[group], groups = len(groups), append(groups, nil)
		}
		groups[places[group]] = append(groups[places[group]], i)
	}
	if groups == nil {
		return nil
	}
	var chosen *reach
	var total uint64
	for _, i := range groups[chance.Uint64()%uint64(len(groups))] {
		r := &s.Reached[i]
		weight := 1<<40/uint64(r.Runs+r.Branches) + 1
		if total += weight; chance.Uint64()%total < weight {
			chosen = r
		}
	}
	chosen.Branches++
	return chosen.Path
}

// cover counts what a run reached. Each feature keeps the path of one of the
// runs that reached it, chosen by lot, so that no unlucky state is kept for ever.
func (s *state) cover(p path, r *result) {
	chance := rand.NewPCG(derive(s.Seed, p.last().Run, forCorpus), 0)
	prefix := p.prefix()
	start := prefix.frames()
	for i := 0; i < len(r.Reached); i += 2 {
		known, frames := &s.Reached[r.Reached[i]], r.Reached[i+1]
		if known.Runs++; known.Runs == 1 {
			known.Seconds = s.Seconds
		}
		inherited := frames == 1 && start > 0
		doomed := r.Failure != nil && start+frames+doomedFrames > r.Failure.Frame
		if s.Blind || inherited || doomed || start+frames > maxPrefixFrames || len(p) > maxPrefixLegs {
			continue
		}
		if known.Path == nil || chance.Uint64()%uint64(known.Runs) == 0 {
			known.Path = prefix.then(leg{p.last().Run, frames})
		}
	}
	for i := 0; i < len(r.Heat); i += 2 {
		s.Heat[r.Heat[i]] += int64(r.Heat[i+1])
	}
}
