//go:build !js

package why

import (
	"math/bits"
	"slices"

	"github.com/dandyscope/dandyscope/inspector/internal/pin"
)

const (
	// usualRuns is what a program with one cause may cost. A proof is shorter where the search was long.
	usualRuns = 25
	// A setting that need not repeat is run in turn with its control, for at most so many rounds.
	mostRounds = 10
	// It is confirmed once chance is this unlikely an explanation, and not even suspected while it is more likely than that.
	confirmingChance, suspectingChance = 0.005, 0.05
)

// proveAll proves each finding. A proof may bring another to light, of which the first was an echo.
func (s *search) proveAll() {
	for s.unsteady == nil && s.err == nil {
		at := slices.IndexFunc(s.findings, func(f *finding) bool { return f.varied == 0 })
		if at < 0 {
			return
		}
		f := s.findings[at]
		s.purpose = "proving " + f.class.Name
		switch entropy := s.found(pin.OSRandom); {
		case f.level == pin.Free:
			s.proveByChance(f)
		case f.class == pin.Addresses && s.findsUnsetGrowth():
			s.dropEchoes()
		case entropy != nil && entropy != f && s.worksThroughEntropy(f):
			entropy.hides = true
			s.drop(f)
		default:
			s.prove(f)
		}
	}
}

// findsUnsetGrowth looks for a read of what realloc added and nothing set. Those bytes hold the
// allocator's own figures, so they change with addresses, and are filled only where blocks are scattered.
func (s *search) findsUnsetGrowth() bool {
	if !slices.Contains(pin.Without(s.classes, s.settled...), pin.Uninitialised) {
		return false
	}
	scattered := s.base().setting.With(pin.Scattered, pin.Addresses)
	pair := s.cached(scattered, scattered.With(1, pin.Uninitialised))
	if !s.add(&finding{class: pin.Uninitialised, level: 1, a: pair[0], b: pair[1]}) {
		return false
	}
	s.settled = append(s.settled, pin.Uninitialised)
	return true
}

// worksThroughEntropy tests a finding that also stirs entropy, which is a cause already. Its own field
// may be one that chance moves seldom, and that the three variations of entropy happened to leave alone.
func (s *search) worksThroughEntropy(f *finding) bool {
	if f.own.first() == nil || !disturbed(pin.OSRandom, f.a, f.b) {
		return false
	}
	// Chance gives the right answer in all of them at most once in 256 times.
	const runs = 8
	for i := range runs {
		side := [...]*run{f.b, f.a}[i%2]
		r := s.cached(side.setting.With(shake(i), pin.OSRandom))[0]
		if differs := s.differIn(fieldGlob(f.own.first()), f.a, r) != nil; differs != (side == f.b) {
			return true
		}
	}
	return false
}

// prove runs both sides of a finding again. The order is uneven, so that
// nothing which merely alternates, or changes once, can pass for a cause.
//
// Three variations of a class can all miss a choice between few outcomes, which a
// class that disturbs it then hits. So each of these runs has new values for the
// classes that the finding disturbs. If the finding is the cause, they change nothing.
func (s *search) prove(f *finding) {
	sides := []*run{f.b, f.b, f.a, f.b, f.a, f.a}
	shaken := s.goBetweens(f)
	if s.control.Remembers || len(shaken) > 0 && f.isElusive() {
		// Six runs can fall in step with a cycle of the program's own, or with the tosses of a coin.
		sides = append(sides, f.a, f.b, f.b, f.a, f.b, f.a, f.a, f.b, f.a, f.b, f.b, f.b)
	} else if len(s.findings) == 1 {
		sides = sides[:max(3, min(len(sides), usualRuns-s.count))]
	}
	settings := make([]pin.Setting, len(sides))
	for i, side := range sides {
		settings[i] = side.setting.With(shake(i), shaken...)
		if f.class == pin.ThreadOrder && slices.Contains(shaken, pin.WallClock) {
			settings[i][pin.WallClock] = pin.DateOf(shake(i)) // its pace would move the threads
		}
	}
	same, parted := 1, 1
	for i, r := range s.fresh(settings...) {
		d := s.differ(f.a, r)
		if len(shaken) > 0 && len(s.findings) > 1 && f.own.first() != nil {
			d = s.differIn(fieldGlob(f.own.first()), f.a, r) // the other findings may be disturbed too
		}
		switch expected := (d != nil) == (sides[i] == f.b); {
		case !expected && len(shaken) > 0:
			s.blameGoBetween(f, sides[i], r, shake(i), shaken)
			return
		case !expected:
			s.repeats(sides[i], r)
		case d == nil:
			same++
		default:
			parted++
		}
	}
	// A run that was stopped may only have been slow.
	f.same, f.parted, f.varied, f.confirmed = same, parted, parted, !f.a.TimedOut && !f.b.TimedOut
}

// shake returns a level that the search has not used, for a run of a proof.
func shake(run int) pin.Level { return lastLevel + 1 + pin.Level(run) }

// isElusive says that it took further variations or other surroundings to show, as an echo of chance does.
func (f *finding) isElusive() bool {
	return f.level > pin.Variations || slices.ContainsFunc(pin.Classes, func(c *pin.Class) bool { return f.a.setting[c] > pin.Pinned })
}

// goBetweens returns the classes through which a finding may have worked, though their own variations showed nothing.
func (s *search) goBetweens(f *finding) []*pin.Class {
	earlier := s.classes[:slices.Index(s.classes, f.class)]
	return slices.DeleteFunc(pin.Without(earlier, s.settled...), func(c *pin.Class) bool { return f.shaken || !disturbed(c, f.a, f.b) })
}

// blameGoBetween finds which class made a run of a proof depart from its side. The finding, if it is left, is still to be proven.
func (s *search) blameGoBetween(f *finding, side, odd *run, level pin.Level, shaken []*pin.Class) {
	f.shaken = true
	for _, c := range shaken {
		s.purpose = "varying " + c.Name
		if s.add(&finding{class: c, level: level, a: side, b: s.cached(side.setting.With(level, c))[0]}) {
			s.settled = append(s.settled, c)
			s.dropEchoes()
			return
		}
	}
	if s.repeats(odd, s.fresh(odd.setting)[0]) {
		f.rival = shaken[0]
	}
}

// proveByChance is for a class that was left to the machine. The two sides take turns as
// in the Thue-Morse sequence, with which nothing that comes round regularly stays in step.
func (s *search) proveByChance(f *finding) {
	f.same, f.parted, f.varied = 1, 1, 1
	for round := range uint(mostRounds) {
		a := 1 - bits.OnesCount(round)%2
		settings := []pin.Setting{f.b.setting, f.b.setting}
		settings[a] = f.a.setting
		runs := s.fresh(settings...)
		if !s.repeats(f.a, runs[a]) {
			return
		}
		f.same, f.varied = f.same+1, f.varied+1
		if s.differ(f.a, runs[1-a]) != nil {
			f.parted++
		}
		if f.confirmed = byChance(f.same, f.varied, f.parted) < confirmingChance && !f.b.TimedOut; f.confirmed {
			return
		}
	}
	if byChance(f.same, f.varied, f.parted) > suspectingChance {
		s.drop(f)
		s.flukes = append(s.flukes, f)
	}
}

// byChance is how likely it is that all the odd runs fall among the varied ones if the class plays no part (Fisher's test).
func byChance(controls, varied, odd int) float64 {
	p := 1.0
	for i := range odd {
		p *= float64(varied-i) / float64(controls+varied-i)
	}
	return p
}
