package trace

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// A flattener turns Go values into fields.
type flattener struct {
	gap     func(summary string)
	members map[reflect.Type][]structMember

	out      *flatFields
	limit    int // of the fields in out; more are folded into its digest
	path     []byte
	marked   []byte
	isNote   bool
	isFirst  bool   // the argument has given no field yet
	holder   string // the struct's field or the argument being read, for a gap's summary
	given    int    // counts the fields that are compared, and the promises of some
	pointers pointerWalk
	digester *flattener // orders the entries of maps
}

type structMember struct {
	index  int
	name   string // empty for an embedded struct, whose fields are its holder's
	source string // as in game.World.events
	isNote bool
}

func newFlattener(gap func(summary string)) flattener {
	return flattener{gap: gap, members: map[reflect.Type][]structMember{}, limit: MaxFields - 1}
}

func (f *flattener) add(out *flatFields, args []any) error {
	f.out = out
	for i := 0; i < len(args); i++ {
		name, named := args[i].(string)
		if named {
			if i++; i == len(args) {
				return fmt.Errorf("%q has no value", name)
			}
		}
		root := reflect.ValueOf(args[i])
		v := reflect.Indirect(root)
		if !named && v.Kind() != reflect.Struct && v.Kind() != reflect.Map {
			return fmt.Errorf("a value of type %T needs a name before it", args[i])
		}
		f.path, f.holder, f.isNote, f.isFirst = append(f.path[:0], name...), name, false, true
		f.pointers.begin(root, name)
		f.value(v, 0)
		f.followPointers()
	}
	return nil
}

func (f *flattener) leaf(v Value) { f.field(f.path, v) }

// mark records a fact about the value at the path, as in type(shapes.2). The path goes
// inside, so that against a trace without the fact it cannot pass for an entry of shapes.
func (f *flattener) mark(fact string, v Value) {
	f.marked = append(append(append(append(f.marked[:0], fact...), '('), f.path...), ')')
	f.field(f.marked, v)
}

func (f *flattener) field(name []byte, v Value) {
	var flags byte
	if f.isNote {
		flags = flagNote
	} else {
		f.given++
	}
	if len(f.out.values) >= f.limit {
		if !f.isNote {
			f.out.fold(name, v)
		}
		return
	}
	if f.isFirst {
		flags |= flagFirst
		f.isFirst = false
	}
	f.out.add(name, v, flags)
}

// leaveOut admits that something of the current value is not recorded.
func (f *flattener) leaveOut(what string) {
	if !f.isNote {
		f.gap(what + " in " + cmp.Or(f.holder, "a map") + " was not recorded")
	}
}

func (f *flattener) value(v reflect.Value, depth int) {
	switch v.Kind() {
	case reflect.Invalid:
		f.leaf(Value{})
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		f.leaf(IntValue(v.Int()))
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Uintptr:
		f.leaf(UintValue(v.Uint()))
	case reflect.Float32:
		f.leaf(Float32Value(float32(v.Float())))
	case reflect.Float64:
		f.leaf(Float64Value(v.Float()))
	case reflect.Complex64, reflect.Complex128:
		f.leaf(TextValue(strconv.FormatComplex(v.Complex(), 'g', -1, 128)))
	case reflect.Bool:
		f.leaf(BoolValue(v.Bool()))
	case reflect.String:
		f.leaf(TextValue(v.String()))
	case reflect.Interface:
		f.mark("type", TextValue(dynamicType(v)))
		f.value(v.Elem(), depth+1)
	case reflect.Struct:
		f.structure(v, depth)
	case reflect.Array:
		f.list(v, depth)
	case reflect.Slice, reflect.Map:
		f.collection(v, depth)
	case reflect.Pointer, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		f.reference(v)
	}
}

// present records a value that might not have been there, so it must leave a field even if it has none.
func (f *flattener) present(v reflect.Value, depth int) {
	given, length := f.given, len(f.path)
	f.value(v, depth)
	if f.given == given && !f.isNote {
		f.path = f.path[:length]
		f.leaf(TextValue("{}"))
	}
}

// dynamicType names what an interface holds, by its whole import path, since two packages may share a name.
func dynamicType(v reflect.Value) string {
	if v.IsNil() {
		return "nil"
	}
	t, star := v.Elem().Type(), ""
	if t.Kind() == reflect.Pointer && t.Name() == "" {
		t, star = t.Elem(), "*"
	}
	if t.PkgPath() == "" {
		return star + t.String()
	}
	return star + t.PkgPath() + "." + t.Name()
}

// enter replaces what the path has past its first outer bytes.
func (f *flattener) enter(outer int, name string) {
	if f.path = f.path[:outer]; outer > 0 && name != "" {
		f.path = append(f.path, '.')
	}
	f.path = append(f.path, name...)
}

func (f *flattener) enterIndex(outer, i int) {
	if f.path = f.path[:outer]; outer > 0 {
		f.path = append(f.path, '.')
	}
	f.path = strconv.AppendInt(f.path, int64(i), 10)
}

func (f *flattener) structure(v reflect.Value, depth int) {
	members := f.membersOf(v.Type())
	if len(members) == 0 && v.Type().PkgPath() == "sync" && v.Type().Name() == "Map" {
		f.leaveOut("the sync.Map")
	}
	outer, isNote, holder := len(f.path), f.isNote, f.holder
	for i := range members {
		m := &members[i]
		f.enter(outer, m.name)
		f.isNote, f.holder = isNote || m.isNote, m.source
		f.value(v.Field(m.index), depth+1)
	}
	f.isNote, f.holder = isNote, holder
}

func (f *flattener) membersOf(t reflect.Type) []structMember {
	members, ok := f.members[t]
	// A lock's insides depend on who is waiting for it.
	if ok || t.PkgPath() == "sync" {
		return members
	}
	for i := range t.NumField() {
		field := t.Field(i)
		name, option, _ := strings.Cut(field.Tag.Get("trace"), ",")
		if name == "-" || field.Name == "_" {
			continue
		}
		if !field.Anonymous || field.Type.Kind() != reflect.Struct {
			name = cmp.Or(name, field.Name)
		}
		source := field.Name
		if t.Name() != "" {
			source = t.String() + "." + field.Name
		}
		members = append(members, structMember{i, name, source, option == "note"})
	}
	f.members[t] = members
	return members
}

func (f *flattener) list(v reflect.Value, depth int) {
	switch {
	case v.Type().Elem().Kind() == reflect.Uint8:
		// Bytes are usually a checksum, and read best as one value.
		f.leaf(TextValue(hex.EncodeToString(bytesOf(v))))
	case v.Len() == 0:
		f.leaf(TextValue("[]"))
	default:
		outer := len(f.path)
		for i := range v.Len() {
			f.enterIndex(outer, i)
			f.present(v.Index(i), depth+1)
		}
	}
}

func bytesOf(v reflect.Value) []byte {
	if v.Kind() == reflect.Slice || v.CanAddr() {
		return v.Bytes()
	}
	bytes := make([]byte, v.Len())
	for i := range bytes {
		bytes[i] = byte(v.Index(i).Uint())
	}
	return bytes
}
