package rules

import (
	"reflect"
	"strconv"
	"strings"
	"unicode"
	"unsafe"
)

// A Field names one 32-bit word of an Object or a Status.
type Field struct {
	Name  string // such as "hp", "stage_ticks" or "ui.held.3"
	Float bool   // a float32; otherwise an int32
}

const (
	// ObjectWords is the number of an object's fields, not counting its ID, which is its name.
	ObjectWords = int(unsafe.Offsetof(Object{}.ID) / 4)
	// StatusWords is the number of fields in a Status.
	StatusWords = int(unsafe.Sizeof(Status{}) / 4)
)

// ObjectFields names the words that [Object.Words] returns.
func ObjectFields() []Field { return fieldsOf(reflect.TypeFor[Object](), "")[:ObjectWords] }

// StatusFields names the words that [Status.Words] returns.
func StatusFields() []Field { return fieldsOf(reflect.TypeFor[Status](), "") }

// Words returns the object's fields as bits, to record or to restore.
func (o *Object) Words() *[ObjectWords]uint32 { return (*[ObjectWords]uint32)(unsafe.Pointer(o)) }

// Words returns the status's fields as bits, to record or to restore.
func (s *Status) Words() *[StatusWords]uint32 { return (*[StatusWords]uint32)(unsafe.Pointer(s)) }

func fieldsOf(t reflect.Type, path string) []Field {
	var fields []Field
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			fields = append(fields, fieldsOf(t.Field(i).Type, path+"."+snakeCase(t.Field(i).Name))...)
		}
	case reflect.Array:
		for i := range t.Len() {
			fields = append(fields, fieldsOf(t.Elem(), path+"."+strconv.Itoa(i))...)
		}
	default:
		fields = []Field{{Name: path[1:], Float: t.Kind() == reflect.Float32}}
	}
	return fields
}

func snakeCase(name string) string {
	var b strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) && unicode.IsLower(rune(name[i-1])) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}
