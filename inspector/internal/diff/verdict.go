package diff

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

// findings are the first differences of each sort within a frame.
type findings struct {
	input, state, event, hash *Difference
	records                   int  // that differ, events aside
	compared, stateCompared   bool // anything was on both sides
	fields                    bool // other than checksums, was compared
}

func (f *findings) first() *Difference { return cmp.Or(f.input, f.state, f.event, f.hash) }

// A pass is one comparison on its way to a report.
type pass struct {
	*Pair
	ctx    context.Context
	report Report
	cells  []Cell

	compared bool
	fields   bool
	only     [2]map[string]bool
	unpaired [2]int  // frames with state that only this side has
	excused  [2]bool // this side lacked records at an end of its log
	cutOff   [2]bool // at its last end
	first    findings
	firstAt  step
	begins   int64 // the first frame compared
	before   step  // the last frame that both runs had before firstAt
	short    int   // the side that ends early
	ids      *renaming
	extent   [2]int // differing records in the first and the last frame
	lastAt   int64  // that last frame
}

// Compare finds the verdict.
func (p *Pair) Compare(ctx context.Context) (*Report, error) {
	c := &pass{Pair: p, ctx: ctx, only: [2]map[string]bool{{}, {}}, before: step{at: [2]int{-1, -1}}}
	for _, stage := range []func() error{c.findFirst, c.decide, c.follow, c.explain, c.describe} {
		if err := cmp.Or(stage(), p.err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	return &c.report, nil
}

// findFirst stops at the first frame that differs.
func (c *pass) findFirst() error {
	r := &c.report
	for walk, n := c.walk(c.from, c.to), 0; ; n++ {
		s, ok := walk.step()
		if !ok || n%64 == 0 && c.ctx.Err() != nil {
			return nil
		}
		found := findings{compared: true}
		// Frames are decoded until one shows that the options leave something to compare.
		if !c.compared || !c.known(s) {
			if err := c.load(s); err != nil {
				return err
			}
			found = c.examine(true, true)
			c.noteGaps()
		}
		c.compared, c.fields = c.compared || found.compared, c.fields || found.fields
		if found.compared || found.first() != nil {
			if r.FramesCompared++; r.FramesCompared == 1 {
				c.begins = s.number
			}
		}
		if r.First = found.first(); r.First != nil {
			c.first, c.firstAt = found, s
			return nil
		}
		if found.compared {
			c.before = s
		}
	}
}

// examine compares the frame that is loaded.
func (c *pass) examine(state, events bool) (found findings) {
	for _, row := range c.align(state, events) {
		status := c.Status(row)
		if status < Same {
			continue
		}
		both := row.A != nil && row.B != nil
		found.compared = found.compared || both
		found.stateCompared = found.stateCompared || row.Kind != Event
		found.fields = found.fields || row.Kind == Object
		first := &found.state
		if row.Kind == Event {
			first = &found.event
		} else if status == Differs {
			found.records++
		}
		if status == Same || *first != nil && row.Kind != Own {
			continue
		}
		if !both {
			*first = c.difference(row, nil)
			continue
		}
		c.cells = c.Cells(c.cells[:0], row)
		for i := range c.cells {
			cell, into := &c.cells[i], first
			if row.Kind == Own && cell.column.input {
				into = &found.input
			} else if row.Kind == Own && cell.column.hash {
				into = &found.hash
			}
			if cell.Status == Differs && *into == nil {
				*into = c.difference(row, cell)
			}
		}
	}
	return found
}

// maxListed bounds the names kept of what only one side logs.
const maxListed = 100

// noteGaps records what was left uncompared in the frame last examined.
func (c *pass) noteGaps() {
	for i, s := range c.sides {
		if hasState(s.frame) && !hasState(c.sides[1-i].frame) && !c.sides[1-i].isPaper() {
			c.unpaired[i]++
			return
		}
	}
	inState := false
	note := func(has int, what string) {
		s := &c.sides[1-has]
		if s.isPaper() && !hasState(s.frame) && inState {
			what = "state"
		}
		if (s.partial || s.clipped) && (hasState(s.frame) || s.Cut) {
			c.excused[1-has] = true
			c.cutOff[1-has] = c.cutOff[1-has] || s.partial
		} else if len(c.only[has]) < maxListed {
			c.only[has][what] = true
		}
	}
	for _, row := range c.rows {
		if inState = row.Kind != Event; row.A == nil || row.B == nil {
			if has := sideOf(row.A != nil); c.Status(row) == OneSided && row.Kind == Event {
				note(has, row.Record().Name+" events")
			} else if c.Status(row) == OneSided {
				note(has, "objects")
			}
			continue
		}
		plan := c.plan(row.A, row.B)
		for i := range plan.columns {
			switch column := &plan.columns[i]; {
			case min(column.at[0], column.at[1]) < 0:
				if c.cell(row, column).Status == OneSided {
					note(sideOf(column.at[0] >= 0), column.name)
				}
			case (c.sides[0].partial || c.sides[1].partial) && c.cell(row, column).Status == OneSided:
				note(sideOf(c.sides[1].partial && c.sides[1].Unended), column.name)
			}
		}
	}
}

func sideOf(isA bool) int {
	if isA {
		return 0
	}
	return 1
}

func (c *pass) decide() (err error) {
	r := &c.report
	r.OnlyA, r.OnlyB = slices.Sorted(maps.Keys(c.only[0])), slices.Sorted(maps.Keys(c.only[1]))
	last := c.to
	if r.First != nil {
		last = r.First.Frame
		r.FirstState, r.FirstEvent = cmp.Or(c.first.state, c.first.hash), c.first.event
	}
	if c.before.inBoth() {
		r.LastEqual = &c.before.number
	}
	switch {
	case !c.compared && (r.First == nil || !c.shareAField()):
		*r = Report{Verdict: NothingCompared, Schedule: ScheduleUnknown, OnlyA: r.OnlyA, OnlyB: r.OnlyB}
		return nil
	case c.first.input != nil:
		r.Verdict = InputDiffers
	case r.First != nil:
		if r.Verdict, err = c.renumbered(); err != nil {
			return err
		}
	default:
		if c.short, err = c.shorter(); err != nil {
			return err
		}
		if r.Verdict = Equal; c.short >= 0 {
			r.Verdict = Shorter
		}
		r.complete = r.Verdict == Equal && c.tolerance == tolerance{} && len(r.OnlyA)+len(r.OnlyB) == 0 && c.unpaired == [2]int{} &&
			c.sides[0].Len == c.sides[1].Len && c.sides[0].first() == c.sides[1].first()
	}
	r.Schedule, err = c.schedule(c.ctx, last)
	return err
}
