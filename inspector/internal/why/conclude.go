//go:build !js

package why

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/internal/diff"
	"github.com/dandyscope/dandyscope/inspector/internal/launch"
	"github.com/dandyscope/dandyscope/inspector/internal/pin"
)

// conclude writes the report, and keeps each cause's files in dir.
func (s *search) conclude(dir string) {
	r := s.report
	r.Runs, r.RuledOut = s.count, pin.Names(pin.Without(pin.Classes, pin.Without(pin.Classes, s.classes...)...))
	switch {
	case s.unsteady != nil:
		s.unsteadyCause(dir)
	case s.unexplained:
		s.unexplainedCause(dir)
	default:
		for _, f := range s.findings {
			s.cause(dir, f)
		}
	}
	r.WhereRuns = s.count - r.Runs
	frame := func(c *Cause) int64 {
		if c.First == nil {
			return math.MaxInt64
		}
		return c.First.Place()
	}
	slices.SortStableFunc(r.Causes, func(a, b *Cause) int {
		return cmp.Or(cmp.Compare(frame(a), frame(b)), strings.Compare(a.Class, b.Class))
	})
	s.headline()
}

func (s *search) headline() {
	r := s.report
	things := []string{"nothing", "one thing", "two things", "three things", "several things"}[min(len(r.Causes), 4)]
	if len(r.Causes) > 0 && len(r.Causes) < 4 && len(r.undecided()) > 0 {
		things = "at least " + things
	}
	unknown := len(r.Causes) > 0 && r.Causes[0].Class == Unknown
	switch diverged := s.differ(s.plain[0], s.plain[1]) != nil; {
	case diverged && unknown:
		r.Verdict, r.Summary = diff.Diverged, "Diverged: plain runs differ, and the cause was not found."
	case diverged:
		r.Verdict, r.Summary = diff.Diverged, fmt.Sprintf("Diverged: plain runs differ, and %s can part them.", things)
	case unknown:
		r.Verdict, r.Summary = Fragile, "Fragile: two plain runs agree, but others differ, and the cause was not found."
	case len(r.Causes) > 0:
		r.Verdict, r.Summary = Fragile, fmt.Sprintf("Fragile: these runs agree today, but %s can part them.", things)
	case len(r.Untested) > 0:
		r.Verdict, r.Summary = diff.Equal, "Equal as far as it was tried: the runs agree."
	default:
		r.Verdict, r.Summary = diff.Equal, "Equal: the runs agree, whatever was varied."
	}
	if len(r.Untested) > 0 {
		r.Summary += fmt.Sprintf(" Of the %d classes, %d could not be tried here.", len(pin.Classes), len(r.Untested))
	}
}

// orderHint points to a container's order where the logs show it changing first. Many languages
// seed their hash tables from the clock or an address, which the game's own code never mentions.
func (s *search) orderHint(f *finding) string {
	opts := s.opts.Compare
	opts.Quick = false
	d := s.differUnder(f.a, f.b, opts)
	if d.first() == nil || d.report.OrderFrom == nil {
		return ""
	}
	return fmt.Sprintf("The same objects come in another order from frame %d, so first look for a loop over a hash table or a set, and sort its keys. ", *d.report.OrderFrom)
}

// seedHint is for a runtime that stirs an address into a seed beside entropy, and is not known for it, where the cure is to give the seed.
func (s *search) seedHint(f *finding) string {
	if f.class != pin.Addresses || !f.hides || s.found(pin.OSRandom) != nil || !slices.Contains(s.classes, pin.OSRandom) || f.level == pin.Free {
		return ""
	}
	if s.differ(f.a, s.cached(f.a.setting.With(1, pin.OSRandom))[0]) == nil {
		return ""
	}
	return "Other random bytes part the runs too, so first see that every generator and hash table is given a seed. "
}

// timerHint is for a race that the clock moves too. No run can tell a thread that is slow from one that keeps time.
func (s *search) timerHint(f *finding) string {
	if f.onlyWaits() || f.class == pin.ThreadOrder && s.found(pin.WallClock) == nil && slices.Contains(s.settled, pin.WallClock) {
		return " If the other thread is a timer, or a sleep stands for game time, count frames instead."
	}
	return ""
}

func (s *search) cause(dir string, f *finding) {
	blamed, when := f.class, f.class.When(f.level)
	if f.onlyWaits() {
		blamed, when = pin.ThreadOrder, "sleeps last longer, so that threads wake in another order"
	}
	c := &Cause{Class: blamed.Name, Proof: Suspected, First: f.own.first(), Cure: s.seedHint(f) + s.orderHint(f) + blamed.Cure + s.timerHint(f), Where: s.locate(f)}
	if f.confirmed && f.rival == nil && !f.onlyWaits() {
		c.Proof = Confirmed
	}
	c.Summary = fmt.Sprintf("%s when %s.", f.own.phrase(), when)
	if c.Where != nil {
		c.Summary += " " + c.Where.String()
	}
	c.Experiment = fmt.Sprintf("With it pinned, %d runs of %[1]d agree. With only it changed, %d of %d differ from them.", f.same, f.parted, f.varied)
	varied := slices.DeleteFunc(slices.Clone(s.classes), func(c *pin.Class) bool { return f.b.setting[c] <= pin.Pinned })
	if len(varied) > 1 {
		c.Experiment += fmt.Sprintf(" It shows only in other surroundings: on both sides, %s stood varied.", strings.Join(pin.Names(pin.Without(varied, f.class)), ", "))
	}
	s.report.RuledOut = slices.DeleteFunc(s.report.RuledOut, func(name string) bool {
		return s.veiled || name == c.Class || slices.Contains(pin.Names(s.settled), name) || f.hides && slices.Contains(pin.Names(disturbers(f.class)), name)
	})
	if f.onlyWaits() {
		c.Experiment += " What was changed is wall-clock, though its readings alone change nothing."
	} else if f.rival != nil {
		c.Experiment += " But " + f.rival.Name + " moves the same fields, and the two could not be changed apart."
	} else if f.hides {
		c.Experiment += " Other classes move the same fields, as they disturb this one, so ask again after the cure."
	}
	flags := []string{"--vary-only", strings.Join(pin.Names(varied), ",")}
	if f.level > pin.Variations {
		flags = append(flags, "--runs", fmt.Sprint(f.level+1))
	} else if f.level == pin.Free {
		flags = []string{"--runs", "20", "--pin", strings.Join(pin.Names(pin.Without(s.classes, f.class)), ",")}
		if f.class == pin.TimeZone || f.class == pin.Locale || f.class == pin.CoreCount || f.class == pin.FileOrder {
			// These stay the same from run to run, so the pinned log must stand for the other side.
			flags = append(flags[2:], "--golden", filepath.Join(dir, c.Class+"-pinned.log"))
		}
	}
	s.keep(dir, c, [2]*run{f.a, f.b}, [2]string{"pinned", "varied"}, f.own, flags)
}

const unknownCure = "Look for what else comes from outside: a file that an earlier run left, a server, a device, or the machine's own figures under /proc."

func (s *search) unsteadyCause(dir string) {
	a, b := s.unsteady[0], s.unsteady[1]
	d := s.differ(a, b)
	c := &Cause{Class: Unknown, Proof: Suspected, First: d.first(), Cure: unknownCure}
	c.Summary = d.phrase() + " even with everything pinned."
	if len(s.report.Untested) > 0 {
		c.Summary = d.phrase() + " with all pinned that can be. The cause may be among the untested."
	}
	c.Experiment = "Two runs in the same pinned surroundings differ, so nothing can be proven by varying them."
	if a.Forced || b.Forced {
		c.Cure = "First suspect the order of threads: run it with one, or have the waiting thread sleep or yield. " + c.Cure
		c.Experiment += " A thread waits for another in a busy loop, so their order could not be pinned exactly."
		s.report.RuledOut = slices.DeleteFunc(s.report.RuledOut, func(name string) bool { return name == pin.ThreadOrder.Name })
	}
	if a.Timers {
		c.Cure = "First see whether the game goes by a timer, and count frames instead. " + c.Cure
		c.Experiment += " It sets a timer of the kernel's, which rings by the real clock."
		s.report.RuledOut = slices.DeleteFunc(s.report.RuledOut, func(name string) bool { return name == pin.WallClock.Name })
	}
	s.keep(dir, c, [2]*run{a, b}, [2]string{"a", "b"}, d, s.pinAll())
}

func (s *search) unexplainedCause(dir string) {
	c := &Cause{Class: Unknown, Proof: Suspected, Cure: unknownCure}
	pair, between := s.plain, " between two plain runs."
	if s.differ(pair[0], pair[1]) == nil {
		pair[1], between = s.control, " between a plain run and a pinned one."
		c.Cure += " A pinned run also has more environment variables, which is enough to reorder Perl's hashes."
	}
	if s.differ(pair[0], pair[1]) == nil {
		c.Cure = unknownCure
		pair[1], between = s.odd, " between a plain run and one with everything varied."
	}
	d := s.differ(pair[0], pair[1])
	c.First, c.Summary = d.first(), d.phrase()+between
	c.Experiment = "Pinned runs agree, and no one class brought the difference back, be it varied or left to the machine. A rare race may need more runs."
	for _, f := range s.flukes {
		c.Experiment += fmt.Sprintf(" With %s left to the machine, %d of %d runs differed, which may be chance.", f.class.Name, f.parted, f.varied)
	}
	s.report.RuledOut = []string{}
	s.keep(dir, c, pair, [2]string{"a", "b"}, d, []string{"--runs", "20"})
}

func (s *search) pinAll() []string {
	switch len(s.classes) {
	case 0:
		return nil
	case len(pin.Classes):
		return []string{"--pin", pin.All}
	}
	return []string{"--pin", strings.Join(pin.Names(s.classes), ",")}
}

// phrase says what happens, without a full stop.
func (d *difference) phrase() string {
	first := d.first()
	switch {
	case d == nil:
		return ""
	case d.failure != "":
		return "a run " + diff.Printable(d.failure)
	case first == nil && d.report.Verdict == diff.Shorter:
		return "one log ends before the other"
	case first == nil && len(d.report.Gaps) > 0:
		return "the records agree, but there is " + d.report.Gaps[0].Summary + ","
	case first == nil:
		return "the logs hold different things"
	}
	subject := strings.TrimSpace(first.Event + " " + first.Object)
	switch {
	case first.Event != "":
		subject = "the event " + subject
	case subject != "" && first.Field != "":
		subject += "." + first.Field
	default:
		subject = cmp.Or(subject, first.Field, "the log")
	}
	const longest = 120
	if len(subject) > longest {
		subject = strings.ToValidUTF8(subject[:longest], "") + "…"
	}
	return strings.TrimSuffix(diff.Printable(subject)+" parts at "+diff.At(first), " at ")
}

// A panel is what the inspector's Why panel shows, from the link key "failure".
type panel struct {
	Kind    string   `json:"kind"`
	Frame   int64    `json:"frame"`
	Summary string   `json:"summary"`
	Details []string `json:"details"`
	Cause   struct {
		Class      string `json:"class"`
		Proof      string `json:"proof"`
		Summary    string `json:"summary"`
		Cure       string `json:"cure"`
		Experiment string `json:"experiment"`
	} `json:"cause"`
}

// keep adds a cause to the report, with its files and its commands.
func (s *search) keep(dir string, c *Cause, runs [2]*run, sides [2]string, d *difference, repeatFlags []string) {
	if s.err != nil {
		return
	}
	for i, r := range runs {
		c.Logs = append(c.Logs, filepath.Join(dir, c.Class+"-"+sides[i]+".log"))
		s.err = cmp.Or(s.err, copyFile(r.log, c.Logs[i]))
	}
	if s.opts.Stdin != nil {
		input := filepath.Join(dir, "stdin")
		repeatFlags = append(repeatFlags, "--stdin", input)
		s.err = cmp.Or(s.err, os.WriteFile(input, s.opts.Stdin, 0o666))
	}
	command := slices.Clone(s.opts.Command)
	for i, arg := range command {
		command[i] = strings.ReplaceAll(arg, "{run}", "1")
	}
	c.Repeat = launch.Line(slices.Concat([]string{"dandy", "repeat"}, repeatFlags, s.opts.Flags, []string{"--"}, command))

	p := panel{Kind: "divergence", Summary: "Diverged: " + strings.TrimSuffix(d.phrase(), ",") + ".", Details: []string{"To see it again: " + c.Repeat}}
	if c.First != nil {
		p.Frame, p.Summary = c.First.Place(), d.report.Summary
	}
	p.Cause.Class, p.Cause.Proof, p.Cause.Summary, p.Cause.Cure, p.Cause.Experiment = c.Class, c.Proof, c.Summary, c.Cure, c.Experiment
	text, _ := json.MarshalIndent(p, "", "  ")
	path := filepath.Join(dir, c.Class+".json")
	s.err = cmp.Or(s.err, os.WriteFile(path, append(text, '\n'), 0o666))
	c.Open = launch.Line(slices.Concat([]string{"dandy", "open"}, c.Logs, []string{"--failure", path}, s.opts.Flags))
	s.report.Causes = append(s.report.Causes, c)
}

func copyFile(from, to string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return cmp.Or(err, out.Close())
}
