package trace

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
)

type mapEntry struct {
	name       string
	key, value reflect.Value
	keyDigest  uint64
}

func entriesOf(m reflect.Value) []mapEntry {
	entries := make([]mapEntry, 0, m.Len())
	for key, value := range m.Seq2() {
		entries = append(entries, mapEntry{key: key, value: value})
	}
	return entries
}

// table records each entry of a map under its key, as fmt prints it.
func (f *flattener) table(v reflect.Value, depth int) {
	entries := entriesOf(v)
	if slices.ContainsFunc(entries, func(e mapEntry) bool { return printsAddress(e.key) }) {
		f.postpone(&f.pointers.late, v, string(f.path))
		return
	}
	exact := printsExactly(v.Type().Key())
	for i := range entries {
		e := &entries[i]
		e.name = fmt.Sprint(e.key)
		exact = exact && e.name != "" && !strings.Contains(e.name, ".")
	}
	f.sort(entries, !exact)
	outer := len(f.path)
	for _, e := range entries {
		f.enter(outer, e.name)
		f.present(e.value, depth+1)
	}
	if !exact {
		var keys flatFields
		for _, e := range entries {
			keys.fold(nil, UintValue(e.keyDigest))
		}
		f.path = f.path[:outer]
		f.mark("keys", digestValue(keys.rest))
	}
}

// pairs records a map whose keys hold pointers as a list of keys and values.
func (f *flattener) pairs(v reflect.Value) {
	if f.pointers.outer != nil {
		f.leaf(IntValue(int64(v.Len()))) // enough for an order, and a key may lead back to its map
		return
	}
	t := f.targetOf(v)
	if name, known := f.pointers.nameOf(t); known && name != string(f.path) {
		f.referTo(name)
		return
	}
	f.pointers.name(t, string(f.path))
	entries := entriesOf(v)
	f.sort(entries, true)
	outer := len(f.path)
	for i, e := range entries {
		f.enterIndex(outer, i)
		entry := len(f.path)
		f.enter(entry, "key")
		f.present(e.key, 0)
		f.enter(entry, "value")
		f.present(e.value, 0)
	}
}

// sort orders entries by what they hold, and never by where it lies.
func (f *flattener) sort(entries []mapEntry, digestKeys bool) {
	if digestKeys {
		for i := range entries {
			entries[i].keyDigest = f.digest(entries[i].key)
		}
	}
	slices.SortFunc(entries, func(a, b mapEntry) int {
		if order := cmp.Or(strings.Compare(a.name, b.name), cmp.Compare(a.keyDigest, b.keyDigest)); order != 0 || f.pointers.outer != nil {
			return order
		}
		return cmp.Compare(f.digest(a.value), f.digest(b.value))
	})
}

// digest sums up the fields that a value would have, and records nothing.
func (f *flattener) digest(v reflect.Value) uint64 {
	if f.digester == nil {
		f.digester = &flattener{gap: func(string) {}, members: f.members, out: new(flatFields)}
		f.digester.pointers.outer = &f.pointers
	}
	d := f.digester
	d.out.reset()
	d.path, d.isNote = append(d.path[:0], "(digest)"...), false
	d.pointers.begin(reflect.Value{}, "")
	d.value(v, 0)
	d.followPointers()
	return d.out.rest
}

// printsExactly is true of a type whose values all print differently.
func printsExactly(t reflect.Type) bool {
	kind := t.Kind()
	return t.NumMethod() == 0 && (kind == reflect.String || reflect.Bool <= kind && kind <= reflect.Uintptr)
}

func printsAddress(key reflect.Value) bool {
	if key.IsValid() && key.CanInterface() && (key.Type() == reflect.TypeFor[time.Time]() || isNamedByString(key.Type())) {
		return false
	}
	switch key.Kind() {
	case reflect.Pointer, reflect.Chan, reflect.UnsafePointer:
		return !key.IsNil()
	case reflect.Interface:
		return printsAddress(key.Elem())
	case reflect.Struct:
		for i := range key.NumField() {
			if printsAddress(key.Field(i)) {
				return true
			}
		}
	case reflect.Array:
		for i := range key.Len() {
			if printsAddress(key.Index(i)) {
				return true
			}
		}
	default:
	}
	return false
}
