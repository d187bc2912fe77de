package trace

import "slices"

// A Field is a named, typed place in a record.
type Field struct {
	Name string
	Kind Kind
	Note bool // recorded and shown, but never compared
}

// A Shape lists the fields of a record. Records of one type should share one
// Shape, since a Writer tells shapes apart by address, and it must not change
// once it has been written.
type Shape struct {
	Fields []Field
}

// NewShape returns a shape with these fields.
func NewShape(fields ...Field) *Shape { return &Shape{Fields: fields} }

// A Record is an object, an event, or a frame's own fields.
type Record struct {
	Name   string   // the object's name or the event's kind; empty for a frame's own fields
	Object string   // the object that an event is about, if any
	Shape  *Shape   // nil for no fields
	Bits   []uint64 // per field, its [Value.Bits]; text fields are reached by Set and Value only

	texts []string // what the Bits of text fields index, from 1
}

// Reset gives r a shape and zeroes its fields. It reuses r's memory, so r must
// not be a record that a Trace handed out.
func (r *Record) Reset(shape *Shape) {
	r.Shape = shape
	n := len(r.Fields())
	r.Bits = slices.Grow(r.Bits[:0], n)[:n]
	clear(r.Bits)
	r.texts = r.texts[:0]
}

// Fields returns the fields of r's shape.
func (r *Record) Fields() []Field {
	if r.Shape == nil {
		return nil
	}
	return r.Shape.Fields
}

// Set stores field i. The value must be of the field's kind.
func (r *Record) Set(i int, v Value) {
	if v.Kind == Text {
		r.texts = append(r.texts, v.Text)
		v.Bits = uint64(len(r.texts))
	}
	r.Bits[i] = v.Bits
}

// Value returns field i.
func (r *Record) Value(i int) Value {
	switch kind := r.Shape.Fields[i].Kind; {
	case kind != Text:
		return Value{Kind: kind, Bits: r.Bits[i]}
	case r.Bits[i] == 0:
		return Value{Kind: Text}
	default:
		return Value{Kind: Text, Text: r.texts[r.Bits[i]-1]}
	}
}

// Get returns the field of that name, or an absent value.
func (r *Record) Get(name string) Value {
	for i, f := range r.Fields() {
		if f.Name == name {
			return r.Value(i)
		}
	}
	return Value{}
}

// A Frame is the state of a run after one step. To record, keep one Frame and
// Reset it for each step: it then allocates nothing once warm.
type Frame struct {
	Number  int64
	Own     Record
	Objects []Record
	Events  []Record
}

// Reset empties f and gives it a number.
func (f *Frame) Reset(number int64) {
	f.Number, f.Objects, f.Events = number, f.Objects[:0], f.Events[:0]
	f.Own.Reset(nil)
}

// AddObject appends an object with zeroed fields. The pointer holds until the next is added.
func (f *Frame) AddObject(name string, shape *Shape) *Record {
	return addRecord(&f.Objects, name, "", shape)
}

// AddEvent appends an event with zeroed fields. The pointer holds until the next is added.
func (f *Frame) AddEvent(kind, object string, shape *Shape) *Record {
	return addRecord(&f.Events, kind, object, shape)
}

// Object returns the first object of that name, or nil.
func (f *Frame) Object(name string) *Record {
	for i := range f.Objects {
		if f.Objects[i].Name == name {
			return &f.Objects[i]
		}
	}
	return nil
}

func addRecord(list *[]Record, name, object string, shape *Shape) *Record {
	n := len(*list)
	*list = slices.Grow(*list, 1)[:n+1]
	r := &(*list)[n]
	r.Name, r.Object = name, object
	r.Reset(shape)
	return r
}
