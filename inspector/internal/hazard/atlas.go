package hazard

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// An Atlas turns addresses into the names of objects and fields, and back. It
// is a frame's regions, sorted; they do not overlap.
type Atlas []trace.Region

// NewAtlas returns the atlas of a frame's work.
func NewAtlas(w *trace.Work) Atlas {
	return slices.SortedStableFunc(slices.Values(w.Regions), func(a, b trace.Region) int {
		return cmp.Or(cmp.Compare(a.Space, b.Space), cmp.Compare(a.Addr, b.Addr))
	})
}

// A Place is the smallest named thing at an address.
type Place struct {
	trace.Range
	Object string // an object's name, an element such as "bullets[3]", or a region's name
	Field  string // empty where the element has no members
	Region string
}

// String gives the place as "object.field".
func (p Place) String() string {
	if p.Field == "" {
		return p.Object
	}
	return p.Object + "." + p.Field
}

// Places yields the places that overlap bytes, in address order.
func (a Atlas) Places(bytes trace.Range) iter.Seq[Place] {
	return func(yield func(Place) bool) {
		for i := a.search(bytes); i < len(a) && a[i].Space == bytes.Space && uint64(a[i].Addr) < bytes.End(); i++ {
			if !placesIn(&a[i], bytes, yield) {
				return
			}
		}
	}
}

// search returns the first region that ends after bytes begin.
func (a Atlas) search(bytes trace.Range) int {
	return sort.Search(len(a), func(i int) bool {
		return cmp.Or(cmp.Compare(a[i].Space, bytes.Space), cmp.Compare(a[i].End(), uint64(bytes.Addr))) > 0
	})
}

// Region returns the first region that overlaps bytes, or nil.
func (a Atlas) Region(bytes trace.Range) *trace.Region {
	if i := a.search(bytes); i < len(a) && a[i].Space == bytes.Space && uint64(a[i].Addr) < bytes.End() {
		return &a[i]
	}
	return nil
}

func placesIn(r *trace.Region, bytes trace.Range, yield func(Place) bool) bool {
	shared, ok := r.Intersect(bytes)
	if !ok {
		return true
	}
	if r.Layout == nil || r.Layout.Size == 0 {
		return yield(Place{Range: r.Range, Object: r.Name, Region: r.Name})
	}
	size, offset := r.Layout.Size, shared.Addr-r.Addr
	first, last := offset/size, (offset+shared.Size-1)/size
	if len(r.Layout.Members) == 0 && len(r.Objects) == 0 && last > first {
		return yield(Place{Range: shared, Object: fmt.Sprintf("%s[%d:%d]", r.Name, first, last+1), Region: r.Name})
	}
	for i := first; i <= last; i++ {
		whole, name := element(r, i), elementName(r, i)
		if len(r.Layout.Members) == 0 && !yield(Place{Range: whole, Object: name, Region: r.Name}) {
			return false
		}
		for _, m := range r.Layout.Members {
			if _, ok := member(whole, m).Intersect(shared); ok && !yield(Place{member(whole, m), name, m.Name, r.Name}) {
				return false
			}
		}
	}
	return true
}

func element(r *trace.Region, i uint32) trace.Range {
	return trace.Range{Space: r.Space, Addr: r.Addr + i*r.Layout.Size, Size: r.Layout.Size}
}

func member(element trace.Range, m trace.Member) trace.Range {
	return trace.Range{Space: element.Space, Addr: element.Addr + m.Offset, Size: m.Size}
}

func elementName(r *trace.Region, i uint32) string {
	switch {
	case uint64(i) < uint64(len(r.Objects)) && r.Objects[i] != "":
		return r.Objects[i]
	case r.Size == r.Layout.Size:
		return r.Name
	default:
		return fmt.Sprintf("%s[%d]", r.Name, i)
	}
}

// Role returns what bytes are for: a generator or a sum of floats if any of
// their members is one, and an accumulator only if all are.
func (a Atlas) Role(bytes trace.Range) trace.Role {
	r := a.Region(bytes)
	if r == nil || r.Layout == nil || r.Layout.Size == 0 {
		return trace.Plain
	}
	shared, _ := r.Intersect(bytes)
	first := (shared.Addr - r.Addr) / r.Layout.Size
	var has [trace.FloatSum + 1]bool
	for _, m := range r.Layout.Members {
		_, inFirst := member(element(r, first), m).Intersect(shared)
		if _, inNext := member(element(r, first+1), m).Intersect(shared); (inFirst || inNext) && m.Role <= trace.FloatSum {
			has[m.Role] = true
		}
	}
	for _, role := range [...]trace.Role{trace.Generator, trace.FloatSum, trace.Plain, trace.Accumulator} {
		if has[role] {
			return role
		}
	}
	return trace.Plain
}

// Within reports whether a name is another, or a part of it such as "ship.pos.x" of "ship.pos".
func Within(name, whole string) bool {
	rest, ok := strings.CutPrefix(name, whole)
	return ok && whole != "" && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// Locate returns where an object's field is kept: the whole object if no member
// has the field's name. With no object, it looks for a frame's own field among
// the regions of one element.
func (a Atlas) Locate(object, field string) []trace.Range {
	var found []trace.Range
	full := strings.Trim(object+"."+field, ".")
	for i := range a {
		r := &a[i]
		switch {
		case r.Layout == nil || r.Layout.Size == 0:
			// A log may name an object, one of its fields, or that field of every object.
			if Within(full, r.Name) || Within(r.Name, full) || Within(field, r.Name) {
				found = append(found, r.Range)
			}
		case r.Name != "" && (r.Name == cmp.Or(object, field) || r.Name == full):
			found = append(found, memberOr(r.Range, r, field))
		case object != "":
			if n, ok := elementOf(r, object); ok {
				found = append(found, memberOr(element(r, n), r, field))
			} else if Within(object, r.Name) {
				found = append(found, r.Range)
			}
		case r.Size == r.Layout.Size && len(r.Objects) == 0:
			if m, ok := findMember(r, field); ok {
				found = append(found, member(r.Range, m))
			}
		}
	}
	return found
}

// elementOf is the inverse of elementName.
func elementOf(r *trace.Region, object string) (uint32, bool) {
	if n := slices.Index(r.Objects, object); n >= 0 {
		return uint32(n), true
	}
	rest, ok := strings.CutPrefix(object, r.Name+"[")
	if r.Size == r.Layout.Size {
		return 0, ok // the index is within its one element
	}
	index, _, _ := strings.Cut(rest, "]")
	n, err := strconv.ParseUint(index, 10, 32)
	return uint32(n), ok && err == nil && uint32(n) < r.Size/r.Layout.Size
}

func memberOr(whole trace.Range, r *trace.Region, field string) trace.Range {
	if m, ok := findMember(r, field); ok && whole.Size == r.Layout.Size {
		return member(whole, m)
	}
	return whole
}

func findMember(r *trace.Region, field string) (trace.Member, bool) {
	if r.Layout != nil && field != "" {
		for _, m := range r.Layout.Members {
			if Within(field, m.Name) {
				return m, true
			}
		}
	}
	return trace.Member{}, false
}
