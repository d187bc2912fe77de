//go:build !js

package why

import (
	"slices"
	"sort"

	"github.com/dandyscope/dandyscope/inspector/internal/pin"
)

// A search is what is known so far of one command.
type search struct {
	*lab
	report  *Report
	classes []*pin.Class // that can be tried here

	plain   [2]*run
	control *run
	odd     *run // with everything varied, if that differs from the control
	// oddLevel is that of odd, if it took more than the usual variations.
	oddLevel pin.Level
	// calm is the control with a clock that others cannot disturb, once the clock is known to matter.
	calm     *run
	findings []*finding
	settled  []*pin.Class // each is a finding or an echo of one

	// unsteady is two runs of one setting that differ.
	unsteady    []*run
	unexplained bool
	// flukes were findings, but came too seldom to be told from chance.
	flukes []*finding
	// veiled says that a finding may hide any other class, so that none is ruled out.
	veiled bool
}

// A finding is two runs that differ, and whose settings differ in one class.
type finding struct {
	class *pin.Class
	level pin.Level
	a, b  *run
	// own is where they part for no other reason.
	own *difference
	// doubtful says that it may have worked through a class that comes after it.
	doubtful bool
	// hides says that other classes moved the same fields, perhaps by disturbing this one.
	hides bool
	// unread says of the clock that its readings alone changed nothing.
	unread bool
	// rival is a class that could not be told apart from it.
	rival *pin.Class
	// shaken says that a proof has varied the classes that it disturbs, and met a surprise.
	shaken bool

	confirmed            bool
	same, parted, varied int // the runs of the proof
}

// onlyWaits says that the clock worked by waking threads at other times.
func (f *finding) onlyWaits() bool { return f.unread && disturbed(pin.ThreadOrder, f.a, f.b) }

// lastLevel is the last variation that is tried in the search for a cause. A coin gives the same side in all once in 128 times.
const lastLevel pin.Level = 7

// freeTries is how often a setting that need not repeat is run before it counts as harmless, while no cause is known.
const freeTries = 2

// repeats notes two runs of one setting that differ.
func (s *search) repeats(a, b *run) bool {
	if s.unsteady == nil && s.differ(a, b) != nil {
		s.unsteady = []*run{a, b}
	}
	return s.unsteady == nil
}

func (s *search) found(c *pin.Class) *finding {
	if at := slices.IndexFunc(s.findings, func(f *finding) bool { return f.class == c }); at >= 0 {
		return s.findings[at]
	}
	return nil
}

// base is the run from which the next variations depart.
func (s *search) base() *run {
	if s.calm != nil && s.calm.Error == s.control.Error {
		return s.calm
	}
	return s.control
}

// try varies those classes, and returns the run if it shows something that the findings do not account for.
func (s *search) try(level pin.Level, classes []*pin.Class) (r *run, news bool) {
	base := s.base()
	setting := base.setting.With(level, classes...)
	r = s.cached(setting)[0]
	for tries := 1; level == pin.Free && len(s.findings) == 0 && tries < freeTries && s.differ(base, r) == nil; tries++ {
		r = s.fresh(setting)[0]
		s.runs[setting.String()] = r
	}
	firm := slices.DeleteFunc(slices.Clone(s.findings), func(f *finding) bool { return f.doubtful && !s.prevails(f) })
	return r, s.beyond(base, r, firm) != nil
}

// prevails says that a doubtful clock is believed, since no calm one can be had to put it to the test.
func (s *search) prevails(f *finding) bool {
	return f.class == pin.WallClock && s.calm != nil && s.base() != s.calm
}

// hunt finds each of the classes that changes the log at that level.
func (s *search) hunt(level pin.Level, classes []*pin.Class) {
	for s.err == nil {
		s.purpose = "varying what is left"
		if classes = pin.Without(classes, s.settled...); len(classes) == 0 {
			return
		}
		if s.needsCalm(level, classes) {
			s.calm = s.cached(s.control.setting.With(pin.Calm, pin.WallClock))[0]
		}
		if _, news := s.try(level, classes); !news {
			return
		}
		// The shortest run of classes from the front that shows it ends in one that matters.
		s.purpose = "narrowing down"
		last := sort.Search(len(classes)-1, func(i int) bool {
			_, news := s.try(level, classes[:i+1])
			return news
		})
		s.isolate(level, classes[:last], classes[last])
	}
}

// needsCalm says that the clock is a finding, and that either those classes may show through it, or it through the order of threads.
func (s *search) needsCalm(level pin.Level, classes []*pin.Class) bool {
	clock := s.found(pin.WallClock)
	if clock == nil || s.calm != nil || clock.doubtful {
		return clock != nil && s.calm == nil
	}
	all, _ := s.try(level, classes)
	return s.differ(s.control, all) != nil && disturbed(pin.WallClock, s.control, all)
}

// isolate makes a finding of a class: by itself if it can, and otherwise with the others varied on both sides.
func (s *search) isolate(level pin.Level, others []*pin.Class, c *pin.Class) {
	s.settled, s.purpose = append(s.settled, c), "varying "+c.Name
	f := &finding{class: c, level: level, a: s.base()}
	f.b, _ = s.try(level, []*pin.Class{c})
	if s.differ(f.a, f.b) == nil && level != pin.Free {
		f.a, _ = s.try(level, others)
		f.b, _ = s.try(level, append(slices.Clone(others), c))
	}
	s.add(f)
}

// add keeps a finding if its two runs differ.
func (s *search) add(f *finding) bool {
	if f.own = s.differ(f.a, f.b); f.own != nil {
		f.doubtful = !s.isDirect(f)
		s.findings = append(s.findings, f)
	}
	return f.own != nil
}

func (s *search) drop(f *finding) {
	s.findings = slices.DeleteFunc(s.findings, func(other *finding) bool { return other == f })
}

// huntBehindOthers looks for a cause whose fields are those of another, among the classes that leave that one alone.
func (s *search) huntBehindOthers() {
	classes, hidden := s.classes, false
	for _, f := range s.findings {
		if f.hides {
			classes, hidden = pin.Without(classes, disturbers(f.class)...), true
		}
	}
	if !hidden {
		return
	}
	for level := pin.Level(1); level <= pin.Variations && !s.veiled; level++ {
		s.hunt(level, classes)
		if classes = pin.Without(classes, s.settled...); len(classes) > 0 {
			r, _ := s.try(level, classes)
			s.veiled = s.differ(s.base(), r) != nil
		}
	}
}
