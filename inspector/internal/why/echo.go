//go:build !js

package why

import (
	"regexp"
	"slices"

	"github.com/dandyscope/dandyscope/inspector/internal/diff"
	"github.com/dandyscope/dandyscope/inspector/internal/pin"
)

// Classes disturb each other. Another order of threads has the clock read at
// other times, and another locale moves what is allocated after it. A program
// that depends on the clock then differs when only the order was varied. That
// is an echo, not a second cause: it is told by the disturbance, which the
// tracer sees, and by moving no field that the true cause does not move.

// mostFields bounds the comparisons spent on one pair. Past it, the rest count as an echo too.
const mostFields = 24

// disturbed says whether a class gave the program something else in one run than in the other.
func disturbed(c *pin.Class, a, b *run) bool { return a.Digests[c] != b.Digests[c] }

// disturbers returns the classes that commonly disturb one.
func disturbers(c *pin.Class) []*pin.Class {
	switch c {
	case pin.Uninitialised:
		return []*pin.Class{pin.Addresses}
	case pin.Addresses:
		return []*pin.Class{pin.ThreadOrder, pin.CoreCount, pin.FileOrder, pin.TimeZone, pin.Locale}
	}
	return []*pin.Class{pin.WallClock, pin.OSRandom, pin.ThreadOrder, pin.CoreCount}
}

// beyond returns the first difference between two runs that is no echo of the findings, or nil.
func (s *search) beyond(a, b *run, findings []*finding) *difference {
	d := s.differ(a, b)
	findings = slices.DeleteFunc(slices.Clone(findings), func(f *finding) bool { return !disturbed(f.class, a, b) })
	if d == nil || len(findings) == 0 {
		return d
	}
	opts := s.opts.Compare
	for range mostFields {
		if d.first() == nil {
			break
		}
		glob := fieldGlob(d.first())
		if glob == "" || slices.Contains(opts.Ignore, glob) {
			break
		}
		if !slices.ContainsFunc(findings, func(f *finding) bool { return s.moves(f, glob) }) {
			return d
		}
		opts.Ignore = append(slices.Clone(opts.Ignore), glob)
		d = s.differUnder(a, b, opts)
	}
	for _, f := range findings {
		f.hides = true
	}
	return nil
}

// differIn compares only some fields, or all if the glob is that of a line without a name.
func (s *search) differIn(glob string, a, b *run) *difference {
	if glob == "" {
		return s.differ(a, b)
	}
	opts := s.opts.Compare
	opts.Only, opts.Strict = []string{glob}, false
	if d := s.differUnder(a, b, opts); d != nil && (d.report == nil || d.report.Verdict != diff.NothingCompared) {
		return d
	}
	return nil
}

// moves says whether any variation of a finding's class changes those fields.
func (s *search) moves(f *finding, glob string) bool {
	differs := func(b *run) bool { return s.differIn(glob, f.a, b) != nil }
	if differs(f.b) {
		return true
	}
	for level := pin.Level(1); level <= pin.Variations; level++ {
		if differs(s.cached(f.a.setting.With(level, f.class))[0]) {
			return true
		}
	}
	return false
}

var (
	globSigns = regexp.MustCompile(`[*?\[\\,]`)
	numbers   = regexp.MustCompile(`[0-9]+`)
)

// fieldGlob names a field in all objects of a kind, since which of them a cause reaches is often chance.
func fieldGlob(d *diff.Difference) string {
	name := d.Object
	if d.Event != "" {
		name = d.Event
	}
	switch whole := d.A == nil || d.B == nil; {
	case name == "":
		name = d.Field
	case d.Field != "" && !whole:
		name += "." + d.Field
	}
	return numbers.ReplaceAllString(globSigns.ReplaceAllString(name, "?"), "*")
}

// later returns the classes after this one, which the search would blame only after it.
// Of addresses and the heap's bytes, only the first can disturb the second, so there the order is turned round.
func (s *search) later(c *pin.Class) []*pin.Class {
	later := s.classes[slices.Index(s.classes, c)+1:]
	switch c {
	case pin.Addresses:
		return pin.Without(later, pin.Uninitialised)
	case pin.Uninitialised:
		return append(slices.Clip(later), pin.Addresses)
	}
	return later
}

// isDirect says that a finding did not work through a later class: either it
// disturbed none, or it also parts the runs where it can hardly do so.
func (s *search) isDirect(f *finding) bool {
	// Entropy stands before addresses only where they are stirred into it, and then no run can part the two.
	if !slices.ContainsFunc(pin.Without(s.later(f.class), pin.Addresses), func(c *pin.Class) bool { return disturbed(c, f.a, f.b) }) {
		return true
	}
	if f.class == pin.WallClock {
		return s.isRead(f)
	}
	calm := f.a.setting.With(pin.Calm, pin.CoreCount, pin.WallClock)
	pair := s.cached(calm, calm.With(f.level, f.class))
	// One that a proof came upon may be a single toss of a coin, which one more value misses half the time.
	for more := pin.Level(1); f.level > lastLevel && more <= lastLevel && s.differ(pair[0], pair[1]) == nil; more++ {
		pair[1] = s.cached(calm.With(f.level+more, f.class))[0]
	}
	return s.differ(pair[0], pair[1]) != nil
}

// isRead says that what the clock reads parts the runs while threads keep their order.
func (s *search) isRead(clock *finding) bool {
	for _, level := range []pin.Level{pin.ReadingsOf(clock.level), pin.DateOf(clock.level)} {
		r := s.cached(clock.a.setting.With(level, pin.WallClock))[0]
		if s.differ(clock.a, r) == nil {
			clock.unread = level == pin.ReadingsOf(clock.level) && clock.level != pin.Free
			return false
		}
		if !disturbed(pin.ThreadOrder, clock.a, r) {
			return true
		}
	}
	return false
}

// weighOrder is for an order of threads that was found before the clock was, and then passed for the cause of all
// that the clock moved. If no order matters while the clock is calm, it is the order that was the echo.
func (s *search) weighOrder() {
	order := s.found(pin.ThreadOrder)
	if order == nil || !order.hides || s.found(pin.WallClock) != nil || !disturbed(pin.WallClock, order.a, order.b) {
		return
	}
	s.purpose = "telling the clock from the order of threads"
	glob := ""
	if first := order.own.first(); first != nil {
		glob = fieldGlob(first)
	}
	calm := s.cached(order.a.setting.With(pin.Calm, pin.WallClock))[0]
	for _, level := range []pin.Level{order.level, 1, 2, 3} {
		if s.differIn(glob, calm, s.cached(calm.setting.With(level, pin.ThreadOrder))[0]) != nil {
			return
		}
	}
	for level := pin.Level(1); level <= pin.Variations && calm.Error == order.a.Error; level++ {
		if b := s.cached(s.control.setting.With(level, pin.WallClock))[0]; s.differIn(glob, s.control, b) != nil {
			s.drop(order)
			s.settled = append(s.settled, pin.WallClock)
			s.add(&finding{class: pin.WallClock, level: level, a: s.control, b: b, hides: true})
			return
		}
	}
}

// dropEchoes weighs each finding against the others, now that all are known.
func (s *search) dropEchoes() {
	// own returns where a finding parts the runs beyond those that come after it, or before it.
	own := func(f *finding, after bool) *difference {
		return s.beyond(f.a, f.b, slices.DeleteFunc(slices.Clone(s.findings), func(other *finding) bool {
			return other == f || slices.Contains(s.later(f.class), other.class) != after
		}))
	}
	slices.SortFunc(s.findings, func(a, b *finding) int { return len(s.later(a.class)) - len(s.later(b.class)) })
	for _, f := range slices.Clone(s.findings) {
		if f.onlyWaits() && s.found(pin.ThreadOrder) != nil {
			s.drop(f)
			continue
		}
		if !f.doubtful || s.prevails(f) {
			continue
		}
		if d := own(f, true); d != nil {
			f.own = d
		} else if f.rival = s.outrun(f); f.rival == nil {
			s.drop(f)
		}
	}
	for _, f := range slices.Clone(s.findings) {
		if f.own, f.doubtful = own(f, false), false; f.own == nil {
			s.drop(f)
		}
	}
}

// outrun returns a class that disturbs the clock as the clock disturbs it, and is the less likely of the two. Either it
// shows later, and a cause shows no sooner by a detour, or the program spins on the clock, so that no run could hold it still.
func (s *search) outrun(clock *finding) *pin.Class {
	began := clock.own.first()
	if clock.class != pin.WallClock || clock.unread {
		return nil
	}
	for _, other := range s.findings {
		first := other.own.first()
		later := first != nil && began != nil && first.Place() > began.Place()
		if other != clock && other.hides && disturbed(pin.WallClock, other.a, other.b) && (later || other.a.Spins) {
			return other.class
		}
	}
	return nil
}
