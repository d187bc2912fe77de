package ceriumtest

import (
	"bytes"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/dandyscope/dandyscope/cerium/internal/journal"
)

// A leaf is one number or boolean in an array.
type leaf struct {
	object, field string // such as "bodies[3]" and "Pos.X"
	offset        int
	typ           reflect.Type
}

func (l leaf) name() string { return strings.TrimSuffix(l.object+"."+l.field, ".") }
func (l leaf) end() int     { return l.offset + int(l.typ.Size()) }

// leafAt names a byte of an array. It returns false for padding.
func (a *array) leafAt(offset int) (leaf, bool) {
	size := int(a.element.Size())
	l := leaf{object: a.name, offset: offset - offset%size, typ: a.element}
	if len(a.data) > size {
		l.object += fmt.Sprintf("[%d]", offset/size)
	}
	for {
		switch l.typ.Kind() {
		case reflect.Array:
			l.typ = l.typ.Elem()
			i := (offset - l.offset) / int(l.typ.Size())
			if l.offset += i * int(l.typ.Size()); l.field == "" {
				l.object += fmt.Sprintf("[%d]", i)
			} else {
				l.field += fmt.Sprintf("[%d]", i)
			}
		case reflect.Struct:
			f, ok := fieldAt(l.typ, uintptr(offset-l.offset))
			if !ok {
				return l, false
			}
			name, _ := journal.FieldName(f, strings.Clone)
			if name == "-" {
				name = f.Name
			}
			l.field, l.offset, l.typ = strings.Trim(l.field+"."+name, "."), l.offset+int(f.Offset), f.Type
		default:
			return l, true
		}
	}
}

func fieldAt(t reflect.Type, offset uintptr) (reflect.StructField, bool) {
	for f := range t.Fields() {
		if offset-f.Offset < f.Type.Size() {
			return f, f.Name != "_"
		}
	}
	return reflect.StructField{}, false
}

func (a *array) value(l leaf) reflect.Value {
	v := reflect.New(l.typ)
	copy(unsafe.Slice((*byte)(v.UnsafePointer()), l.typ.Size()), a.data[l.offset:])
	return v.Elem()
}

// text spells a leaf so that different bits never look alike.
func (a *array) text(l leaf) string {
	bits := a.data[l.offset:l.end()]
	text := fmt.Sprint(a.value(l))
	if strings.Contains(text, "NaN") || l.typ.Kind() == reflect.Bool && bits[0] > 1 {
		text += fmt.Sprintf(" (bytes %x)", bits)
	}
	return text
}

// differingLeaves yields where two versions of an array differ between two offsets, padding aside.
func differingLeaves(a, b *array, from, to int) iter.Seq[leaf] {
	return func(yield func(leaf) bool) {
		const stride = 256
		for at := from; at < to; at++ {
			if at%stride == 0 && at+stride <= to && bytes.Equal(a.data[at:at+stride], b.data[at:at+stride]) {
				at += stride - 1
			} else if a.data[at] != b.data[at] {
				if l, ok := a.leafAt(at); ok {
					if at = l.end() - 1; !yield(l) {
						return
					}
				}
			}
		}
	}
}

// A share is how much one processor's subtotal differs between two runs.
type share struct {
	offset, lane int
	gain         uint64
	bits         int
}

// areSubtotals reports whether the leaves that differ are whole numbers in a slot for each
// lane, which only that lane changes, and whose sums over the lanes are equal.
func areSubtotals(leaves []leaf, arrays [2]*array, writers [2][]uint8) bool {
	shares := make([]share, len(leaves))
	for i, l := range leaves {
		s := share{offset: l.offset, bits: 8 * int(l.typ.Size())}
		for side, a := range arrays {
			var n uint64
			switch v := a.value(l); {
			case v.CanInt():
				n = uint64(v.Int())
			case v.CanUint():
				n = v.Uint()
			default:
				return false
			}
			if s.gain = n - s.gain; n == 0 || len(writers[side]) < l.end() {
				continue // anyone may have cleared it
			}
			lane := int(slices.Max(writers[side][l.offset:l.end()]))
			if lane != 0 && s.lane != 0 && lane != s.lane {
				return false
			}
			s.lane = max(s.lane, lane)
		}
		if shares[i] = s; s.lane == 0 {
			return false
		}
	}
	// The first share is made up for in the same place of another lane's slot, which gives the slots' size.
	return slices.ContainsFunc(shares, func(other share) bool {
		lanes, span := other.lane-shares[0].lane, other.offset-shares[0].offset
		return lanes != 0 && span%lanes == 0 && cancel(shares, span/lanes)
	})
}

func cancel(shares []share, slot int) bool {
	sums := map[int]uint64{}
	for _, s := range shares {
		column := s.offset - s.lane*slot
		if sums[column] += s.gain << (64 - s.bits); sums[column] == 0 {
			delete(sums, column)
		}
	}
	return len(sums) == 0
}
