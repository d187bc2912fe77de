package hazard

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sort"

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
	Role   trace.Role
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
		i := sort.Search(len(a), func(i int) bool {
			return cmp.Or(cmp.Compare(a[i].Space, bytes.Space), cmp.Compare(a[i].End(), uint64(bytes.Addr))) > 0
		})
		for ; i < len(a) && a[i].Space == bytes.Space && uint64(a[i].Addr) < bytes.End(); i++ {
			if !placesIn(&a[i], bytes, yield) {
				return
			}
		}
	}
}

func placesIn(r *trace.Region, bytes trace.Range, yield func(Place) bool) bool {
	shared, ok := r.Intersect(bytes)
	if !ok {
		return true
	}
	if r.Layout == nil || r.Layout.Size == 0 {
		return yield(Place{Range: r.Range, Object: r.Name})
	}
	size, offset := r.Layout.Size, shared.Addr-r.Addr
	first, last := offset/size, (offset+shared.Size-1)/size
	if len(r.Layout.Members) == 0 && len(r.Objects) == 0 && last > first {
		return yield(Place{Range: shared, Object: fmt.Sprintf("%s[%d:%d]", r.Name, first, last+1)})
	}
	for i := first; i <= last; i++ {
		whole, name := element(r, i), elementName(r, i)
		if len(r.Layout.Members) == 0 && !yield(Place{Range: whole, Object: name}) {
			return false
		}
		for _, m := range r.Layout.Members {
			if _, ok := member(whole, m).Intersect(shared); ok && !yield(Place{member(whole, m), name, m.Name, m.Role}) {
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

// Role returns the role of the first place in bytes.
func (a Atlas) Role(bytes trace.Range) trace.Role {
	for p := range a.Places(bytes) {
		return p.Role
	}
	return trace.Plain
}

// Locate returns where an object's field is kept: the whole object if no member
// has the field's name. With no object, it looks for a frame's own field among
// the regions of one element.
func (a Atlas) Locate(object, field string) []trace.Range {
	var found []trace.Range
	for i := range a {
		r := &a[i]
		switch {
		case r.Name != "" && (r.Name == cmp.Or(object, field) || r.Name == object+"."+field):
			found = append(found, memberOr(r.Range, r, field))
		case r.Layout == nil:
		case object != "":
			if n := slices.Index(r.Objects, object); n >= 0 {
				found = append(found, memberOr(element(r, uint32(n)), r, field))
			}
		case r.Size == r.Layout.Size && len(r.Objects) == 0:
			if m, ok := findMember(r, field); ok {
				found = append(found, member(r.Range, m))
			}
		}
	}
	return found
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
			if m.Name == field {
				return m, true
			}
		}
	}
	return trace.Member{}, false
}
