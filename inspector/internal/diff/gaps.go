package diff

import (
	"errors"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/internal/importer"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// What one run has and the other lacks is a divergence, unless the other does
// not log such things: never, not in this frame by a regular rhythm, or not in
// the frame where its log was cut. This file decides which.

func (p *Pair) outsideRange() bool { return p.now.number < p.from || p.now.number > p.to }

func (p *Pair) missingRecord(lacking int, row Row) Status {
	s := &p.sides[lacking]
	excused := p.outsideRange()
	switch name := row.Record().Name; {
	case excused:
	case row.Kind == Event:
		excused = s.Format == importer.Hashes || s.Cut && p.now.at[lacking] == s.Len-1 ||
			s.isPaper() && !p.sides[1-lacking].isPaper() && !isPaperEvent(name) && p.surveyOf(lacking).logs[topic{Event, name, ""}] == nil
	case p.Work:
		excused = s.partial || p.now.at[lacking] < 0
	case s.partial || !hasState(s.frame) || p.clippedAway(lacking, row, ""):
		excused = true
	case len(s.frame.Objects) == 0:
		excused = s.Totals.Objects == 0 || p.unlogged(lacking, anyObject)
	}
	if excused {
		return OneSided
	}
	return Differs
}

func (p *Pair) missingField(lacking int, row Row, c *column) Status {
	s := &p.sides[lacking]
	if c.hash || p.outsideRange() || row.Kind == Event && s.isPaper() || row.Kind != Event && (s.partial || !hasState(s.frame) || p.clippedAway(lacking, row, c.name)) ||
		p.unlogged(lacking, topicOf(row.Kind, row.Record().Name, c.name)) {
		return OneSided
	}
	return Differs
}

// clippedAway says whether a log that starts late has, in its second frame, what it lacks in its first.
func (p *Pair) clippedAway(lacking int, row Row, field string) bool {
	s := &p.sides[lacking]
	if !s.clipped || s.Len < 2 {
		return false
	}
	if s.second == nil {
		var err error
		if s.second, err = s.Scan()(1); err != nil {
			p.err = errors.New(s.Name + ": " + err.Error())
			return false
		}
	}
	r := &s.second.Own
	if row.Kind == Object {
		r = s.second.Object(row.Record().Name)
	}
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

// A topic is a field of a kind of thing: the hp of any rock_N.
type topic struct {
	kind           Kind
	subject, field string
}

var anyObject = topic{Object, "\x00", ""}

func kindOfName(kind Kind, name string) string {
	if i := strings.IndexAny(name, "0123456789"); i >= 0 && kind == Object {
		return name[:i]
	}
	return name
}

// topicOf takes the entries of a list as one topic, so that a longer list is a difference.
func topicOf(kind Kind, name, field string) topic {
	for i := 0; i+1 < len(field); i++ {
		if field[i] == '.' && field[i+1]-'0' < 10 {
			field = field[:i]
		}
	}
	return topic{kind, kindOfName(kind, name), strings.ToLower(field)}
}

// A rhythm is the frames in which a topic is logged.
type rhythm struct {
	count       int
	last        int64
	beats       int // leaving out a run's first and last frame, which are often logged regardless
	beat, every int64
	uneven      bool
}

func (r *rhythm) add(number int64, atEdge bool) {
	if r.count > 0 && number == r.last {
		return
	}
	r.count, r.last = r.count+1, number
	if atEdge {
		return
	}
	if r.beats++; r.beats == 2 {
		r.every = number - r.beat
	}
	r.uneven = r.uneven || r.beats > 2 && number-r.beat != r.every
	r.beat = number
}

// A survey says what a run logs, and when. It takes a pass over the whole run,
// so it is made only once something is missing.
type survey struct {
	logs   map[topic]*rhythm
	frames int // with any state
}

func (p *Pair) surveyOf(i int) *survey {
	s := &p.sides[i]
	if s.survey != nil {
		return s.survey
	}
	s.survey = &survey{logs: map[topic]*rhythm{}}
	type class struct {
		kind    Kind
		subject string
		shape   *trace.Shape
	}
	classes := map[class][]*rhythm{}
	read := s.Scan()
	for at := range s.Len {
		f, err := read(at)
		if err != nil {
			p.err = errors.New(s.Name + ": " + err.Error())
			break
		}
		if hasState(f) {
			s.survey.frames++
		}
		for kind, records := range [...][]trace.Record{Object: f.Objects, Own: {f.Own}, Event: f.Events} {
			for j := range records {
				c := class{Kind(kind), kindOfName(Kind(kind), records[j].Name), records[j].Shape}
				rhythms, ok := classes[c]
				if !ok {
					rhythms = s.survey.topics(c.kind, &records[j])
					classes[c] = rhythms
				}
				for _, r := range rhythms {
					r.add(s.Number(at), at == 0 || at == s.Len-1)
				}
			}
		}
	}
	return s.survey
}

func (s *survey) topics(kind Kind, r *trace.Record) (rhythms []*rhythm) {
	add := func(t topic) {
		if s.logs[t] == nil {
			s.logs[t] = new(rhythm)
		}
		rhythms = append(rhythms, s.logs[t])
	}
	switch kind {
	case Object:
		add(anyObject)
	case Event:
		add(topic{Event, r.Name, ""})
	}
	for _, f := range r.Fields() {
		if !f.Note {
			add(topicOf(kind, r.Name, f.Name))
		}
	}
	return rhythms
}

// unlogged says whether a run never logs a topic, or samples it and not in this
// frame. Both runs must keep a rhythm, or a thing that happens every tenth frame
// would hide one that happens out of turn.
func (p *Pair) unlogged(lacking int, t topic) bool {
	r := p.surveyOf(lacking).logs[t]
	if r == nil {
		return true
	}
	if t.kind == Event || r.uneven {
		return false
	}
	s, other := &p.sides[lacking], p.surveyOf(1-lacking)
	theirs := other.logs[t]
	if theirs == nil {
		return false
	}
	always := theirs.count == other.frames
	if r.beats < 2 {
		// With one beat, the rhythm runs from the first frame; with none, it is an opening or closing dump.
		return always && (r.beats == 0 && t.kind == Own && other.frames > 2 ||
			r.beats == 1 && r.count > 1 && r.beat-s.first() > 1 && s.last()-r.beat <= r.beat-s.first() && s.Len > 3 && p.now.number != s.first())
	}
	steady := always || !theirs.uneven && theirs.beats >= 2 && (theirs.every != r.every || (theirs.beat-r.beat)%r.every != 0)
	return steady && r.every > 1 && (p.now.number-r.beat)%r.every != 0
}

// shareAField says whether any field that the options keep is logged by both runs.
func (p *Pair) shareAField() bool {
	if p.sides[0].Totals.Events > 0 && p.sides[1].Totals.Events > 0 {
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
	for n := range fields[0] {
		if fields[1][n] {
			return true
		}
	}
	return len(fields[0])+len(fields[1]) == 0
}
