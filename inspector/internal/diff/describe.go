package diff

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/internal/field"
)

var sideNames = [2]string{"A", "B"}

// shownItems is how many differences, events or names one line of a report lists.
const shownItems = 4

func (c *pass) sayf(format string, args ...any) {
	c.report.note(NoteRemark, fmt.Sprintf(format, args...))
}

// describe puts the report into words.
func (c *pass) describe() error {
	r := &c.report
	r.Summary = c.summary()
	for i, run := range c.runs {
		r.note(NoteRun, sideNames[i]+": "+c.extentOf(i, run))
	}
	if r.First != nil {
		if err := c.describeFirst(); err != nil {
			return err
		}
	}
	c.describeGaps()
	if r.Schedule == ScheduleDiffers && r.First == nil {
		c.sayf("The schedules differ, which does not count.")
	}
	return nil
}

func (c *pass) extentOf(i int, run *Run) string {
	text := show(run.Name) + ", "
	switch {
	case run.Len == 0:
		return text + "no frames"
	case run.Frameless:
		return text + "without frames, so taken as one"
	case run.Len == 1:
		text += fmt.Sprintf("frame %d", run.first())
	default:
		text += fmt.Sprintf("%d frames from %d to %d", run.Len, run.first(), run.last())
	}
	if i == 1 && c.opts.Offset != 0 {
		text += fmt.Sprintf(", moved by %+d", c.opts.Offset)
	}
	return text
}

func (c *pass) summary() string {
	r := &c.report
	at := ""
	if r.First != nil && (!c.runs[0].Frameless || !c.runs[1].Frameless) {
		at = fmt.Sprintf(" at frame %d", r.First.Frame)
	}
	switch r.Verdict {
	case NothingCompared:
		return "Nothing compared: " + c.whyNothing() + "."
	case InputDiffers:
		return fmt.Sprintf("The input differs%s: %s, so the runs are not comparable from there.", at, r.First.phrase())
	case Renumbered:
		return fmt.Sprintf("Renumbered%s: the objects are the same, but A's %s is B's %s.", at, show(c.ids.example[0]), show(c.ids.example[1]))
	case Diverged:
		return fmt.Sprintf("Diverged%s: %s.", at, r.First.phrase())
	case Shorter:
		short := c.short
		if last := c.sides[1-short].last(); last > c.to {
			return fmt.Sprintf("Shorter: the runs agree until %s ends at frame %d, and %s goes on to frame %d.", sideNames[short], c.to, sideNames[1-short], last)
		}
		return fmt.Sprintf("Shorter: the runs agree until %s is cut short within frame %d.", sideNames[short], c.to)
	default:
		what := "agree"
		if c.Work {
			what = "do the same work"
		}
		if c.opts.Tolerance != "" {
			what += " within " + show(c.opts.Tolerance)
		}
		if r.FramesCompared == 1 {
			return fmt.Sprintf("Equal: the runs %s in the one frame compared.", what)
		}
		return fmt.Sprintf("Equal: the runs %s in all %d frames compared.", what, r.FramesCompared)
	}
}

func (c *pass) whyNothing() string {
	a, b := &c.sides[0], &c.sides[1]
	inBoth := false
	for walk := c.walk(c.from, c.to); !inBoth; {
		s, ok := walk.step()
		if !ok {
			break
		}
		inBoth = s.inBoth()
	}
	switch {
	case a.Len == 0 || b.Len == 0:
		return sideNames[sideOf(a.Len == 0)] + " has no frames"
	case !inBoth && c.opts.Range != "":
		return "the runs have no frame in common within --range " + show(c.opts.Range)
	case !inBoth && a.first() != b.first():
		return fmt.Sprintf("the runs have no frame in common; --offset %d would line up their first", a.first()-c.runs[1].first())
	case len(c.opts.Ignore)+len(c.opts.Only) > 0:
		return "--ignore and --only leave no field that both runs log"
	default:
		return "the runs log no field in common"
	}
}

func (c *pass) describeFirst() error {
	r := &c.report
	if err := c.load(c.firstAt); err != nil {
		return err
	}
	if r.LastEqual != nil {
		c.sayf("The last frame known equal is %d.", *r.LastEqual)
	}
	switch {
	case c.Work:
		c.describeWork(r)
	case r.BeyondIDs != nil:
		c.sayf("That is only a matter of ids: A's %s is B's %s.", show(c.ids.example[0]), show(c.ids.example[1]))
		c.sayf("Ids aside, the runs part at frame %d: %s.", r.BeyondIDs.Frame, r.BeyondIDs.phrase())
		return nil
	case r.Verdict == Renumbered:
		return nil
	default:
		c.describeOthers()
		c.describeEvents()
	}
	c.describeCourse()
	if r.Verdict == Diverged && !c.Work {
		c.advise()
	}
	return nil
}

// describeOthers lists the rest of what differs in the first frame's state.
func (c *pass) describeOthers() {
	var others []string
	first, count := c.report.First.phrase(), 0
	add := func(row Row, cell *Cell) {
		if len(others) == shownItems {
			count++
		} else if phrase := c.difference(row, cell).phrase(); phrase != first {
			others, count = append(others, phrase), count+1
		}
	}
	for _, row := range c.align(true, false) {
		if c.Status(row) != Differs {
			continue
		}
		if row.A == nil || row.B == nil {
			add(row, nil)
			continue
		}
		c.cells = c.Cells(c.cells[:0], row)
		for i := range c.cells {
			// A checksum that follows the fields is no news.
			if cell := &c.cells[i]; cell.Status == Differs && (!cell.column.hash || c.report.First.hash) {
				add(row, cell)
			}
		}
	}
	if count == 0 {
		return
	}
	c.report.list("Also in that frame:", others, count)
}

// describeEvents lists the first frame's events, those that differ first.
func (c *pass) describeEvents() {
	var differing, same []string
	for _, row := range c.align(false, true) {
		switch c.Status(row) {
		case Same:
			same = append(same, "both: "+Line(row.A))
		case Differs:
			if row.A != nil {
				differing = append(differing, "A:    "+Line(row.A))
			}
			if row.B != nil {
				differing = append(differing, "B:    "+Line(row.B))
			}
		default:
		}
	}
	lines := slices.Concat(differing, same)
	if len(lines) == 0 {
		return
	}
	c.report.list("Events in that frame:", lines[:min(len(lines), shownItems+2)], len(lines))
}

func (c *pass) describeCourse() {
	r := &c.report
	frame, followed := r.First.Frame, !c.opts.Quick
	switch {
	case r.FirstState != nil && r.FirstState.Frame > frame:
		c.sayf("The state first differs at frame %d: %s.", r.FirstState.Frame, r.FirstState.phrase())
	case r.FirstState == nil && followed && (c.fields || c.first.stateCompared):
		c.sayf("The logged state never differs.")
	}
	switch {
	case r.FirstEvent != nil && r.FirstEvent.Frame > frame:
		c.sayf("The events first differ at frame %d: %s.", r.FirstEvent.Frame, r.FirstEvent.phrase())
	case r.FirstEvent == nil && followed && min(c.sides[0].Totals.Events, c.sides[1].Totals.Events) > 0 && !c.Work:
		c.sayf("The logged events never differ.")
	}
	switch r.Course {
	case Heals:
		c.sayf("It heals: the state is equal again from frame %d on.", *r.HealsAt)
	case Spreads:
		c.sayf("It spreads: from %s to %d at frame %d, the last compared.", Plural(c.extent[0], "differing record"), c.extent[1], c.lastAt)
	case Persists:
		c.sayf("It persists: the runs still differ at frame %d, the last compared.", c.lastAt)
	}
}

// advise says what to try next.
func (c *pass) advise() {
	r := &c.report
	d := r.First
	if offset, ok := c.betterOffset(); ok {
		c.sayf("The runs agree from their start with --offset %d.", offset)
		return
	}
	x, _ := d.values[0].Number()
	y, _ := d.values[1].Number()
	const roundingULPs, roundingShare = 64, 1e-6
	switch ulps, isFloat := ULPs(d.values[0], d.values[1]); {
	case d.hash && c.first.fields && len(c.opts.Ignore)+len(c.opts.Only)+len(c.opts.Tolerance) > 0:
		c.sayf("A checksum knows nothing of --tolerance or of what is ignored; --ignore %s leaves it out.", shellWord(d.Field))
	case d.hash && c.first.fields:
		c.sayf("Every logged field agrees, so the checksum covers something that is not logged. Log more of it for frame %d.", d.Frame)
	case d.hash:
		frames := fmt.Sprintf("frame %d", d.Frame)
		if r.LastEqual != nil {
			frames = fmt.Sprintf("frames %d to %d", *r.LastEqual, d.Frame)
		}
		r.note(NoteHeading, fmt.Sprintf("A checksum cannot say what differs. Next, log the input and each object's fields for %s, a line each:", frames))
		r.note(NoteItem, fmt.Sprintf(`{"frame": %d, "object": "ship", "x": 1.5, "y": 2}`, d.Frame))
	case isFloat && ulps <= roundingULPs:
		c.sayf("The values are %s apart; --tolerance %dulp looks past that.", Plural(int(ulps), "ULP"), ulps)
	case isFloat && math.Abs(x-y) <= roundingShare*math.Abs(x):
		c.sayf("The values are %.2g apart; --tolerance looks past small differences.", math.Abs(x-y))
	case !d.whole && isIncidental(d.Field):
		c.sayf("If %s is not part of the simulation, --ignore %s leaves it out.", show(d.Field), shellWord(d.Field))
	}
}

// isIncidental guesses that a field is a wall clock or says who logged it.
func isIncidental(name string) bool {
	name = strings.ToLower(name)
	return !field.IsHash(name) && (slices.Contains([]string{"ts", "ms", "dt", "pid", "tid", "lane", "host", "peer", "fps"}, name) ||
		slices.ContainsFunc([]string{"time", "stamp", "elapsed", "wall", "date", "thread", "_ms", "_us"}, func(part string) bool { return strings.Contains(name, part) }))
}

// betterOffset tries small offsets where the runs differ at once, as when one logs before its step and the other after.
func (c *pass) betterOffset() (int64, bool) {
	const early, window, enough = 2, 16, 4
	if c.report.FramesCompared > early || c.opts.Quick || c.begins > math.MaxInt64-window {
		return 0, false
	}
	for _, shift := range [...]int64{-1, 1, -2, 2} {
		opts := c.opts
		opts.Offset, opts.Range = opts.Offset+shift, fmt.Sprintf("%d:%d", c.begins, c.begins+window)
		p, err := NewPair(c.runs[0], c.runs[1], opts)
		if err != nil {
			return 0, false
		}
		p.sides[0].survey, p.sides[1].survey = c.sides[0].survey, c.sides[1].survey
		trial := &pass{Pair: p, ctx: c.ctx, only: [2]map[string]bool{{}, {}}}
		if trial.findFirst() == nil && trial.report.First == nil && trial.report.FramesCompared >= enough {
			return opts.Offset, true
		}
	}
	return 0, false
}

func (c *pass) describeGaps() {
	r := &c.report
	for i, only := range [...][]string{r.OnlyA, r.OnlyB} {
		if len(only) > 0 {
			names := make([]string, min(len(only), 2*shownItems))
			for n := range names {
				names[n] = show(only[n])
			}
			if len(only) > len(names) {
				names = append(names, "and more")
			}
			c.sayf("Not compared where only %s logs them: %s.", sideNames[i], strings.Join(names, ", "))
		}
		if c.unpaired[i] > 0 && r.Verdict != NothingCompared {
			c.sayf("Not compared: the state of %s that only %s logs.", Plural(c.unpaired[i], "frame"), sideNames[i])
		}
		if c.excused[i] {
			c.sayf("Not compared: what %s lacks in a frame at an end of its log, which may be incomplete.", sideNames[i])
		}
	}
	if r.Verdict != NothingCompared && c.from > c.settings.from && c.sides[0].first() != c.sides[1].first() {
		c.sayf("The comparison begins at frame %d, where %s does.", c.from, sideNames[sideOf(c.sides[0].first() == c.from)])
	}
}
