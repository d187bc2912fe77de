package importer

import (
	"math"
	"slices"
	"sync"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A Log is a text log that has been read. It keeps its records packed, at
// about the size of their values, and decodes a frame when asked. Frames are
// addressed by position, as in a [trace.Trace]. It is safe for concurrent use.
type Log struct {
	Format      string
	Warnings    []string
	Skipped     int    // lines that held no record
	Truncated   bool   // the file ends inside a record
	Unended     bool   // the last line has no line end, and its last value may have lost digits
	Frameless   bool   // it has no frame numbers, and counts as the one frame 0
	FrameMarker string // the span that delimits frames in a Chrome trace
	Lanes       []string
	Totals      trace.Totals
	Objects     int // distinct names of objects

	store   store
	names   list[name]
	forms   []*form
	digests []uint64
	sawKey  bool
	idField string // seems to name objects, in a log that has none

	mu     sync.Mutex
	shapes map[string]*trace.Shape
}

// Len returns the number of frames.
func (l *Log) Len() int { return len(l.store.first) }

// Number returns the number of the frame at position i. Numbers rise.
func (l *Log) Number(i int) int64 { return l.store.number(i) }

// Same reports that the frames at position i of l and j of other are known,
// without decoding, to hold the same state in some order.
func (l *Log) Same(i int, other *Log, j int) bool { return l.digests[i] == other.digests[j] }

func (l *Log) name(id uint32) string { return l.names.at(int(id)).text }

// shape gives equal lists of fields one address.
func (l *Log) shape(fields []trace.Field) *trace.Shape {
	var key []byte
	for _, f := range fields {
		key = append(appendText(key, []byte(f.Name)), byte(f.Kind), byte(trace.BoolValue(f.Note).Bits))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	s := l.shapes[string(key)]
	if s == nil {
		s = trace.NewShape(slices.Clone(fields)...)
		l.shapes[string(key)] = s
	}
	return s
}

// A decoder builds one frame at a time, reusing its memory.
type decoder struct {
	log     *Log
	frame   trace.Frame
	where   map[uint32]int // of each name in frame.Objects
	shapes  []map[string]*trace.Shape
	kinds   []byte
	values  []trace.Value
	fields  []trace.Field
	again   trace.Record
	merges  []*merge // the first len(merging) are in use
	merging map[uint32]*merge

	// retold is called for each value that replaces a different one.
	retold func(object, field string, before, after trace.Value)
}

func (l *Log) decoder() *decoder {
	return &decoder{log: l, where: map[uint32]int{}, merging: map[uint32]*merge{}, shapes: make([]map[string]*trace.Shape, len(l.forms))}
}

// Scan returns a function that gives the state at a position. What it returns holds until its next call.
func (l *Log) Scan() func(i int) (*trace.Frame, error) {
	return l.decoder().decode
}

func (d *decoder) decode(i int) (*trace.Frame, error) {
	l, frame := d.log, &d.frame
	frame.Reset(l.store.number(i))
	clear(d.where)
	clear(d.merging)
	for _, p := range l.store.records(i) {
		var told *trace.Record
		f, name := l.forms[p.uint()], uint32(p.uint())
		switch f.kind {
		case ownRecord:
			told = &frame.Own
		case objectRecord:
			at, ok := d.where[name]
			if !ok {
				at, d.where[name] = len(frame.Objects), len(frame.Objects)
				frame.AddObject(l.name(name), nil)
			}
			told = &frame.Objects[at]
		case eventRecord:
			told = frame.AddEvent(l.name(name), l.name(uint32(p.uint())), nil)
		default:
			continue
		}
		if told.Shape == nil {
			d.fill(told, f, p)
			continue
		}
		d.fill(&d.again, f, p)
		d.mergeOf(name, told).add(&d.again, d.retold)
	}
	for name, m := range d.merging {
		if len(m.fields) > MaxFields {
			return nil, overLimit("frame %d has a record of more than %d fields", frame.Number, MaxFields)
		}
		r := &frame.Own
		if name != 0 {
			r = &frame.Objects[d.where[name]]
		}
		set(r, l.shape(m.fields), m.values)
	}
	return frame, nil
}

// omitted stands among a record's kinds for an empty cell.
const omitted = 0xff

func (d *decoder) fill(r *trace.Record, f *form, p packed) {
	d.kinds, d.values = d.kinds[:0], d.values[:0]
	for range f.fields {
		if s := p.scalar(); s.kind == isAbsent {
			d.kinds = append(d.kinds, omitted)
		} else {
			v := s.value()
			d.kinds, d.values = append(d.kinds, byte(v.Kind)), append(d.values, v)
		}
	}
	shape := d.shapes[f.id][string(d.kinds)]
	if shape == nil {
		d.fields = d.fields[:0]
		for i, field := range f.fields {
			if field.Kind = trace.Kind(d.kinds[i]); d.kinds[i] != omitted {
				d.fields = append(d.fields, field)
			}
		}
		if shape = d.log.shape(d.fields); d.shapes[f.id] == nil {
			d.shapes[f.id] = map[string]*trace.Shape{}
		}
		d.shapes[f.id][string(d.kinds)] = shape
	}
	set(r, shape, d.values)
}

func set(r *trace.Record, shape *trace.Shape, values []trace.Value) {
	r.Reset(shape)
	for i, v := range values {
		r.Set(i, v)
	}
}

// A merge gathers the records of one subject in one frame.
type merge struct {
	subject   string
	fields    []trace.Field
	values    []trace.Value
	positions map[string]int
}

func (d *decoder) mergeOf(name uint32, first *trace.Record) *merge {
	m := d.merging[name]
	if m != nil {
		return m
	}
	if len(d.merging) == len(d.merges) {
		d.merges = append(d.merges, &merge{positions: map[string]int{}})
	}
	m = d.merges[len(d.merging)]
	m.subject, m.fields, m.values = first.Name, m.fields[:0], m.values[:0]
	clear(m.positions)
	m.add(first, nil)
	d.merging[name] = m
	return m
}

// add takes a later record. A value counts as last told.
func (m *merge) add(r *trace.Record, retold func(object, field string, before, after trace.Value)) {
	for i, f := range r.Fields() {
		v := r.Value(i)
		at, told := m.positions[f.Name]
		if !told {
			m.positions[f.Name], m.fields, m.values = len(m.fields), append(m.fields, f), append(m.values, v)
			continue
		}
		if before := m.values[at]; retold != nil && !f.Note && before != v && before.String() != v.String() {
			retold(m.subject, f.Name, before, v)
		}
		m.fields[at], m.values[at] = f, v
	}
}

func (s *scalar) value() trace.Value {
	switch s.kind {
	case isFalse, isTrue:
		return trace.BoolValue(s.kind == isTrue)
	case isText:
		return trace.TextValue(string(s.text))
	case isInteger:
		if s.negative {
			return trace.IntValue(-int64(s.digits))
		}
		if s.digits > math.MaxInt64 {
			return trace.UintValue(s.digits)
		}
		return trace.IntValue(int64(s.digits))
	case isDecimal, isFloat:
		f, _ := s.float()
		return trace.Float64Value(f)
	default:
		return trace.Value{}
	}
}

// Value gives an unquoted word the meaning that it has in a log.
func Value(word string) trace.Value {
	s := parseWord([]byte(word))
	return s.value()
}
