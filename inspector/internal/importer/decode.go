package importer

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/internal/field"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// shape gives equal lists of fields one address.
func (l *Log) shape(fields []trace.Field) *trace.Shape {
	var key []byte
	for _, f := range fields {
		key = append(appendText(key, []byte(f.Name)), byte(f.Kind), byte(trace.BoolValue(f.Note).Bits))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	s := l.shapes.entries[string(key)]
	if s == nil {
		s = trace.NewShape(slices.Clone(fields)...)
		l.shapes.put(string(key), s)
	}
	return s
}

// A decoder builds one frame at a time, reusing its memory.
type decoder struct {
	log    *Log
	frame  trace.Frame
	where  []int32 // per name, its position in frame.Objects plus 1
	named  []uint32
	shapes []map[string]*trace.Shape
	kinds  []byte
	values []trace.Value
	fields []trace.Field
	again  trace.Record

	merges  []*merge // the first len(merging) are in use
	merging map[uint32]*merge
}

func (l *Log) decoder() *decoder {
	return &decoder{log: l, merging: map[uint32]*merge{}, shapes: make([]map[string]*trace.Shape, len(l.forms))}
}

// Scan returns a function that gives the state at a position. What it returns holds until its next call.
func (l *Log) Scan() func(i int) (*trace.Frame, error) {
	d := l.decoder()
	return func(i int) (*trace.Frame, error) { return d.decode(l.Number(i), l.store.records(i)), nil }
}

// largeState is the count of objects from which growing a frame's list step by step would waste megabytes.
const largeState = 1 << 14

func (d *decoder) decode(number int64, records iter.Seq2[int, packed]) *trace.Frame {
	l, frame := d.log, &d.frame
	d.reset(number, records)
	var order uint64
	for _, p := range records {
		var told *trace.Record
		f, name := l.headOf(p)
		switch p = p.body(); {
		case f.kind == eventRecord:
			told = frame.AddEvent(l.name(name), l.name(uint32(p.uint())), nil)
		case f.kind != stateRecord:
			continue
		default:
			told = d.subject(name)
		}
		if order = mix(order, l.names.at(int(name)).digest); told.Shape == nil {
			d.fill(told, f, p)
			continue
		}
		d.fill(&d.again, f, p)
		d.mergeOf(name, told).add(&d.again)
	}
	if l.plan.ordered {
		d.again.Reset(orderShape)
		d.again.Bits[0] = order
		d.mergeOf(0, &frame.Own).add(&d.again)
	}
	for _, m := range d.merges[:len(d.merging)] {
		d.setMerged(m)
	}
	return frame
}

var orderShape = trace.NewShape(trace.Field{Name: field.Order, Kind: trace.Uint})

func (d *decoder) reset(number int64, records iter.Seq2[int, packed]) {
	l := d.log
	d.frame.Reset(number)
	if d.where == nil {
		d.where = make([]int32, l.names.n)
	}
	for _, name := range d.named {
		d.where[name] = 0
	}
	d.named = d.named[:0]
	clear(d.merging)
	if l.Objects > largeState {
		count := 0
		for range records {
			count++
		}
		d.frame.Objects = slices.Grow(d.frame.Objects, min(count, l.Objects))
	}
}

// subject returns the record that holds a name's state.
func (d *decoder) subject(name uint32) *trace.Record {
	if name == 0 {
		return &d.frame.Own
	}
	if d.where[name] == 0 {
		d.frame.AddObject(d.log.name(name), nil)
		d.where[name], d.named = int32(len(d.frame.Objects)), append(d.named, name)
	}
	return &d.frame.Objects[d.where[name]-1]
}

func (d *decoder) fill(r *trace.Record, f *form, p packed) {
	d.kinds, d.values = d.kinds[:0], d.values[:0]
	for i, c := range f.columns {
		s := p.scalar()
		if f.isKey(i) {
			continue
		}
		v := s.value(!c.isText)
		if kind := d.log.maskOf(c, &s); kind != "" {
			v = trace.TextValue("(" + kind + ")")
		}
		d.kinds, d.values = append(d.kinds, byte(v.Kind)), append(d.values, v)
	}
	shape := d.shapes[f.id][string(d.kinds)]
	if shape == nil {
		d.fields = d.fields[:0]
		for i, c := range f.columns {
			if !f.isKey(i) {
				d.fields = append(d.fields, trace.Field{Name: c.name, Kind: trace.Kind(d.kinds[len(d.fields)]), Note: c.noise != ""})
			}
		}
		if shape = d.log.shape(d.fields); d.shapes[f.id] == nil {
			d.shapes[f.id] = map[string]*trace.Shape{}
		}
		d.shapes[f.id][string(d.kinds)] = shape
	}
	set(r, shape, d.values)
}

func (f *form) isKey(column int) bool { return f.keys != nil && f.keys[column] }

func set(r *trace.Record, shape *trace.Shape, values []trace.Value) {
	r.Reset(shape)
	for i, v := range values {
		r.Set(i, v)
	}
}

// A merge gathers the records of one subject in one frame.
type merge struct {
	name      uint32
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
	m.name, m.fields, m.values = name, m.fields[:0], m.values[:0]
	clear(m.positions)
	m.add(first)
	d.merging[name] = m
	return m
}

// add takes a later record. A value that it gives again was rolled back, and has been set aside.
func (m *merge) add(r *trace.Record) {
	for i, f := range r.Fields() {
		if at, told := m.positions[f.Name]; told {
			m.fields[at], m.values[at] = f, r.Value(i)
		} else {
			m.positions[f.Name], m.fields, m.values = len(m.fields), append(m.fields, f), append(m.values, r.Value(i))
		}
	}
}

// setMerged puts a subject in its frame. One with more fields than a record
// holds goes on in further objects, parted by name so that order does not count.
func (d *decoder) setMerged(m *merge) {
	r := d.subject(m.name)
	if len(m.fields) <= MaxFields {
		set(r, d.log.shape(m.fields), m.values)
		return
	}
	slices.SortFunc(m.fields, func(a, b trace.Field) int {
		if len(a.Name) != len(b.Name) {
			return len(a.Name) - len(b.Name)
		}
		return strings.Compare(a.Name, b.Name)
	})
	number := 0
	for fields := range slices.Chunk(m.fields, MaxFields) {
		if number++; number > 1 {
			r = d.frame.AddObject(strings.TrimSpace(fmt.Sprintf("%s (part %d)", d.log.name(m.name), number)), nil)
		}
		r.Reset(d.log.shape(fields))
		for i, f := range fields {
			r.Set(i, m.values[m.positions[f.Name]])
		}
	}
}
