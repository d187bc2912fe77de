package trace

// MainMemory is the [Range.Space] that all lanes share.
const MainMemory = 0

// A Range is a run of bytes.
type Range struct {
	Addr, Size uint32
	Space      uint16 // MainMemory, or n for the local store of lane n
}

// End returns the address after the last byte.
func (r Range) End() uint64 { return uint64(r.Addr) + uint64(r.Size) }

// Intersect returns the bytes that r and other share, and whether there are any.
func (r Range) Intersect(other Range) (Range, bool) {
	from, to := max(r.Addr, other.Addr), min(r.End(), other.End())
	if r.Space != other.Space || uint64(from) >= to {
		return Range{}, false
	}
	return Range{Addr: from, Size: uint32(to - uint64(from)), Space: r.Space}, true
}

// An Op is a way to touch memory.
type Op uint8

// The ways to touch memory. What a task does to a copy is given at the
// addresses of the original. Their numbers are part of the file format.
const (
	Fetch      Op = iota // copied in by DMA
	Read                 // used by the body
	Change               // altered by the body
	WriteBack            // copied out by DMA, altered or not
	PostRead             // used by the task's post function
	PostChange           // altered by the task's post function
	// Atomic marks the task's change of the same bytes as one that gives the same
	// result in any order among others so marked.
	Atomic
)

// An Access is one task's use of some bytes.
type Access struct {
	Range
	Task int32
	Op   Op
}

// A Region gives names to a range. With a Layout it is an array of elements. A
// log that knows names but no addresses gives each name a region of its own.
type Region struct {
	Range
	Name    string
	Layout  *Layout  // nil for plain bytes
	Objects []string // per element, the object that it holds; may be short or have gaps
}

// A Layout describes one element of a region. Like a [Shape], it should be
// shared and must not change once it has been written.
type Layout struct {
	Size    uint32
	Members []Member
}

// A Member is a field's place within an element.
type Member struct {
	Name         string // as the object's or frame's field is named, where it is one
	Offset, Size uint32
	Role         Role
}

// A Role says what a member is for, where that decides a diagnosis.
type Role uint8

// The roles of a member. Their numbers are part of the file format.
const (
	Plain       Role = iota
	Accumulator      // a sum, to which additions may come in any order
	Generator        // the state of a random number generator
	FloatSum         // a sum whose rounding depends on the order of its additions
)

// A Hazard is a mistake within one task that its runtime saw. Mistakes between
// tasks are not stored, since they follow from Deps and Accesses.
type Hazard struct {
	Range         // as in an Access; empty where no bytes are to blame
	Class  string // "dma-race", "uninitialised" or "task-definition"
	Detail string // what the task did, as in "read its buffer before the DMA with tag 3 had ended"
	Task   int32
}
