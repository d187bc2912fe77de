//go:build !js

package why

import "github.com/dandyscope/dandyscope/inspector/internal/pin"

const (
	// usualRuns is what a program with one cause may cost. A proof is shorter where the search was long.
	usualRuns = 25
	// A setting that need not repeat is run in turn with its control, until chance is this unlikely an explanation.
	mostRounds = 10
	chance     = 0.005
)

// prove runs both sides of a finding again. The order is uneven, so that
// nothing which merely alternates, or changes once, can pass for a cause.
func (s *search) prove(f *finding) {
	if s.unsteady != nil {
		return
	}
	s.purpose = "proving " + f.class.Name
	f.same, f.parted, f.varied = 1, 1, 1
	count := func(settings ...pin.Setting) {
		for _, r := range s.fresh(settings...) {
			if r.setting.String() == f.a.setting.String() {
				s.repeats(f.a, r)
				f.same++
			} else if f.varied++; s.differ(f.a, r) != nil {
				f.parted++
			} else if f.level != pin.Free {
				s.repeats(f.b, r)
			}
		}
	}
	a, b := f.a.setting, f.b.setting
	if f.level != pin.Free {
		order := []pin.Setting{b, b, a, b, a, a}
		if len(s.findings) == 1 {
			order = order[:max(3, min(len(order), usualRuns-s.count))]
		}
		count(order...)
		// A run that was stopped may only have been slow.
		f.confirmed = !f.a.TimedOut && !f.b.TimedOut
		return
	}
	for range mostRounds {
		if count(b, a); s.unsteady != nil {
			return
		}
		if f.confirmed = byChance(f.same, f.varied, f.parted) < chance && !f.b.TimedOut; f.confirmed {
			return
		}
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
