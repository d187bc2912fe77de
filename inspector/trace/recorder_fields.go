package trace

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// flatFields are values, and a key that spells their names and kinds.
type flatFields struct {
	key    column
	values []Value
}

func (f *flatFields) reset() { f.key, f.values = f.key[:0], f.values[:0] }

// A flattener turns Go values into fields.
type flattener struct {
	out     *flatFields
	path    []byte
	members map[reflect.Type][]structMember
	shapes  map[string]*flatShape
}

type structMember struct {
	index  int
	name   string // empty for an embedded struct, whose fields are its holder's
	isNote bool
}

// A flatShape is a key's shape, and where each value goes in it. A name given twice has one place.
type flatShape struct {
	shape  *Shape
	places []int
}

// maxDepth stops a map or a slice that holds itself.
const maxDepth = 32

func (f *flattener) add(out *flatFields, args []any) error {
	f.out = out
	for i := 0; i < len(args); i++ {
		name, named := args[i].(string)
		if named {
			if i++; i == len(args) {
				return fmt.Errorf("%q has no value", name)
			}
		}
		v := reflect.Indirect(reflect.ValueOf(args[i]))
		if !named && v.Kind() != reflect.Struct && v.Kind() != reflect.Map {
			return fmt.Errorf("a value of type %T needs a name before it", args[i])
		}
		f.path = append(f.path[:0], name...)
		if err := f.value(v, false, 0); err != nil {
			return err
		}
	}
	return nil
}

func (f *flattener) leaf(v Value, isNote bool) error {
	if len(f.out.values) == MaxFields {
		return fmt.Errorf("it is past the limit of %d fields", MaxFields)
	}
	f.out.key.nest(f.path)
	f.out.key = append(f.out.key, byte(v.Kind), byte(BoolValue(isNote).Bits))
	f.out.values = append(f.out.values, v)
	return nil
}

func (f *flattener) value(v reflect.Value, isNote bool, depth int) error {
	switch kind := v.Kind(); {
	case depth > maxDepth:
		return errors.New("a value holds itself")
	case !v.IsValid():
		return f.leaf(Value{}, isNote)
	case v.CanInt():
		return f.leaf(IntValue(v.Int()), isNote)
	case v.CanUint():
		return f.leaf(UintValue(v.Uint()), isNote)
	case kind == reflect.Float32:
		return f.leaf(Float32Value(float32(v.Float())), isNote)
	case kind == reflect.Float64:
		return f.leaf(Float64Value(v.Float()), isNote)
	case v.CanComplex():
		return f.leaf(TextValue(strconv.FormatComplex(v.Complex(), 'g', -1, 128)), isNote)
	case kind == reflect.Bool:
		return f.leaf(BoolValue(v.Bool()), isNote)
	case kind == reflect.String:
		return f.leaf(TextValue(v.String()), isNote)
	case kind == reflect.Interface:
		return f.value(v.Elem(), isNote, depth+1)
	case kind == reflect.Struct:
		return f.structure(v, isNote, depth)
	case kind == reflect.Slice || kind == reflect.Array:
		return f.list(v, isNote, depth)
	case kind == reflect.Map:
		return f.table(v, isNote, depth)
	default:
		return nil
	}
}

// enter replaces what the path has past its first outer bytes.
func (f *flattener) enter(outer int, name string) {
	if f.path = f.path[:outer]; outer > 0 && name != "" {
		f.path = append(f.path, '.')
	}
	f.path = append(f.path, name...)
}

func (f *flattener) structure(v reflect.Value, isNote bool, depth int) error {
	outer := len(f.path)
	for _, m := range f.membersOf(v.Type()) {
		f.enter(outer, m.name)
		if err := f.value(v.Field(m.index), isNote || m.isNote, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (f *flattener) membersOf(t reflect.Type) []structMember {
	members, ok := f.members[t]
	if ok {
		return members
	}
	for i := range t.NumField() {
		field := t.Field(i)
		name, option, _ := strings.Cut(field.Tag.Get("trace"), ",")
		// A lock's insides depend on who is waiting for it.
		if name == "-" || field.Name == "_" || field.Type.PkgPath() == "sync" {
			continue
		}
		if !field.Anonymous || field.Type.Kind() != reflect.Struct {
			name = cmp.Or(name, field.Name)
		}
		members = append(members, structMember{i, name, option == "note"})
	}
	if f.members == nil {
		f.members = map[reflect.Type][]structMember{}
	}
	f.members[t] = members
	return members
}

func (f *flattener) list(v reflect.Value, isNote bool, depth int) error {
	if v.Type().Elem().Kind() == reflect.Uint8 {
		// Bytes are usually a checksum, and read best as one value.
		bytes := make([]byte, v.Len())
		for i := range bytes {
			bytes[i] = byte(v.Index(i).Uint())
		}
		return f.leaf(TextValue(hex.EncodeToString(bytes)), isNote)
	}
	if v.Len() == 0 {
		return f.leaf(TextValue("[]"), isNote)
	}
	outer := len(f.path)
	for i := range v.Len() {
		f.enter(outer, strconv.Itoa(i))
		if err := f.value(v.Index(i), isNote, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (f *flattener) table(v reflect.Value, isNote bool, depth int) error {
	type item struct {
		name  string
		value reflect.Value
	}
	var items []item
	for key, value := range v.Seq2() {
		items = append(items, item{fmt.Sprint(key), value})
	}
	slices.SortFunc(items, func(a, b item) int { return strings.Compare(a.name, b.name) })
	outer := len(f.path)
	for _, it := range items {
		f.enter(outer, it.name)
		if err := f.value(it.value, isNote, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// maxFlatShapes bounds a cache, for a game whose lists keep changing in length.
const maxFlatShapes = 1 << 12

func (f *flattener) fill(r *Record, from *flatFields) {
	s := f.shapes[string(from.key)]
	if s == nil {
		if f.shapes == nil || len(f.shapes) == maxFlatShapes {
			f.shapes = map[string]*flatShape{}
		}
		s = newFlatShape(from.key)
		f.shapes[string(from.key)] = s
	}
	r.Reset(s.shape)
	for i, v := range from.values {
		r.Set(s.places[i], v)
	}
}

func newFlatShape(key []byte) *flatShape {
	s, places := &flatShape{shape: new(Shape)}, map[string]int{}
	for in := (cursor{data: key}); in.more(); {
		name, flags := string(in.nested()), in.take(2)
		at, ok := places[name]
		if !ok {
			at, places[name] = len(places), len(places)
			s.shape.Fields = append(s.shape.Fields, Field{})
		}
		s.shape.Fields[at], s.places = Field{name, Kind(flags[0]), flags[1] != 0}, append(s.places, at)
	}
	return s
}
