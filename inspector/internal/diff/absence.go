package diff

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/internal/importer"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// What one run has and the other lacks is a divergence, unless the other does
// not log such things: never, not in this frame by a true rhythm, or not in the
// frame where its log was cut. This file decides which. What it excuses is a gap.

func (p *Pair) outsideRange() bool { return p.now.number < p.from || p.now.number > p.to }

func (p *Pair) missingRecord(lacking int, row Row) Status {
	s := &p.sides[lacking]
	excused := p.outsideRange()
	switch name := row.Record().Name; {
	case excused:
	case row.Kind == Event:
		excused = s.Truncated && p.now.at[lacking] == s.Len-1 || !p.excusesNothing && (s.Holds().NoEvents && s.Totals.Events == 0 ||
			s.Holds().OnlyLifetimes && !p.sides[1-lacking].Holds().OnlyLifetimes && !isLifetime(name) && p.surveyOf(lacking).logs[topic{Event, name, ""}] == nil)
	case p.Work:
		excused = s.partial || p.now.at[lacking] < 0 && !p.excusesNothing
	case s.partial || p.clippedAway(lacking, row, ""):
		excused = true
	case len(s.frame.Objects) == 0:
		excused = p.unlogged(lacking, anyObject)
	}
	if excused {
		return OneSided
	}
	return Differs
}

func (p *Pair) missingField(lacking int, row Row, c *column) Status {
	s, lacks := &p.sides[lacking], [...]*trace.Record{row.A, row.B}[lacking]
	switch {
	case p.outsideRange(), row.Kind != Event && (s.partial || p.clippedAway(lacking, row, c.name)):
		return OneSided
	case p.excusesNothing, c.nested:
		return Differs
	case c.hash && row.Kind == Own && !s.Guessed:
		return OneSided
	case row.Kind == Event && s.Holds().OnlyLifetimes && (!p.sides[1-lacking].Holds().OnlyLifetimes || s.Unended && p.now.at[lacking] == s.Len-1):
		return OneSided
	case p.sides[1-lacking].Holds().Unlabelled && s.Holds().Unlabelled && importer.IsUnlabelled(c.name) && len(lacks.Bits) > 0:
		return Differs // it is the same print statement, with another word
	case s.predates(p.sides[1-lacking].Run) && lacksList(lacks, c.name):
		return OneSided // it wrote a list of pointers only while that was empty
	case p.unlogged(lacking, topicOf(row.Kind, row.Record().Name, c.name)):
		return OneSided
	}
	return Differs
}

// markNested finds the fields that one side has as a value and the other as a structure, as null and p.x.
func markNested(columns []column) {
	var lone [2]map[string]int
	for i, c := range columns {
		if has := sideOf(c.at[0] >= 0); c.at[1-has] < 0 {
			if lone[has] == nil {
				lone[has] = map[string]int{}
			}
			lone[has][c.name] = i
		}
	}
	for has, names := range lone {
		for name, i := range names {
			for end := strings.LastIndexByte(name, '.'); end > 0; end = strings.LastIndexByte(name[:end], '.') {
				if j, ok := lone[1-has][name[:end]]; ok {
					columns[i].nested, columns[j].nested = true, true
				}
			}
		}
	}
}

// clippedAway says whether a log that starts late has, in its second frame, what it lacks in its first.
func (p *Pair) clippedAway(lacking int, row Row, field string) bool {
	s := &p.sides[lacking]
	if !s.clipped || s.Len < 2 {
		return false
	}
	if s.second == nil {
		f, err := s.Scan()(1)
		if err != nil {
			p.err = errors.New(s.Name + ": " + err.Error())
			return false
		}
		s.second = map[string]*trace.Record{"": &f.Own}
		for i := range f.Objects {
			s.second[f.Objects[i].Name] = &f.Objects[i]
		}
	}
	r := s.second[row.Record().Name]
	return r != nil && (field == "" || r.Get(field).Kind != trace.Absent)
}

// lostDigits says whether a difference is that of a line's last value being cut by a crash.
func (p *Pair) lostDigits(row Row, cell *Cell) bool {
	records, values := [...]*trace.Record{row.A, row.B}, [...]trace.Value{cell.A, cell.B}
	for i := range p.sides {
		if s := &p.sides[i]; s.Unended && s.partial && cell.column.at[i] == len(records[i].Bits)-1 &&
			strings.HasPrefix(strings.TrimPrefix(values[1-i].String(), "-"), strings.TrimPrefix(values[i].String(), "-")) {
			return true
		}
	}
	return false
}

// unlogged says whether a run never logs what the other logs as a rule, or
// samples it and not in this frame. What comes and goes on one side is no such thing.
func (p *Pair) unlogged(lacking int, t topic) bool {
	if p.excusesNothing {
		return false
	}
	s := &p.sides[lacking]
	ours, other := p.surveyOf(lacking), p.surveyOf(1-lacking)
	r, theirs := ours.logs[t], other.logs[t]
	if theirs == nil {
		return false
	}
	// A field is logged as a rule if its kind of thing always has it.
	always := theirs.count == other.frames
	if owner := other.logs[topic{t.kind, t.subject, ""}]; owner != nil && t != anyObject && theirs.count == owner.count {
		always = always || !p.sides[1-lacking].Holds().Unlabelled || owner.count >= fewestBeats
	}
	switch {
	case r == nil && s.predates(p.sides[1-lacking].Run):
		return true
	case r == nil:
		return always || other.isRegular(theirs) || ours.frames == 0 || !ours.hasFields && (t == anyObject || t.kind == Own && other.hasHashes)
	case t.kind == Event:
		return false
	case r.beats == 0 && r.count < ours.frames:
		return always && t.kind == Own && other.frames > 2 // an opening or a closing dump
	}
	inStep := theirs.every == r.every && r.isBeat(theirs.beat)
	return ours.isRegular(r) && r.every > 1 && !r.isBeat(s.within(p.now.number)) && (always && theirs.every <= 1 || other.isRegular(theirs) && !inStep)
}

// predates says whether r is a trace of the first Go recorder, which left out pointers and types, and other is of a later one.
func (r *Run) predates(other *Run) bool {
	return r.trace != nil && other.trace != nil && r.Format == "" &&
		r.trace.Header().Meta["recorder"] == "" && other.trace.Header().Meta["recorder"] != ""
}

// lacksList says whether a field is an entry of a list of which r has nothing, not even that it is empty.
func lacksList(r *trace.Record, field string) bool {
	list := topicOf(Own, "", field)
	return len(list.field) < len(field) && !slices.ContainsFunc(r.Fields(), func(f trace.Field) bool { return topicOf(Own, "", f.Name) == list })
}

// shareAField says whether any field that the options keep is logged by both runs.
func (p *Pair) shareAField() bool {
	if p.sides[0].Totals.Events > 0 && p.sides[1].Totals.Events > 0 || p.sides[0].Sequence && p.sides[1].Sequence {
		return true
	}
	type name struct {
		kind  Kind
		field string
	}
	var fields [2]map[name]bool
	for i := range fields {
		fields[i] = map[name]bool{}
		for t := range p.surveyOf(i).logs {
			if t.field != "" {
				fields[i][name{t.kind, t.field}] = true
			}
		}
	}
	return len(fields[0])+len(fields[1]) == 0 || slices.ContainsFunc(slices.Collect(maps.Keys(fields[0])), func(n name) bool { return fields[1][n] })
}
