package trace

import (
	"bytes"
	"fmt"
	"slices"
	"sort"
	"sync"
)

// A Trace is a recorded run, held as its file's bytes and decoded on demand.
// Frames are addressed by position, from 0 to Len()-1, and keep their own
// numbers. What its methods return is shared and must not be changed; equal
// shapes have one address throughout. It is safe for concurrent use.
//
// The zero Trace is empty and ready for [Trace.Write].
type Trace struct {
	mu      sync.Mutex
	blocks  [][]byte
	tail    []byte // the start of a block that is not whole yet
	size    int64  // of the whole blocks
	err     error
	discard bool // check only
	zeros   bool // the file has run into zeros

	header        Header
	ending        ending
	headed, ended bool
	lanes         []string
	gaps          gapList
	totals        Totals
	numbers       []int64
	chunks        []*chunk

	shapes  shapeSet
	scratch []byte
	frames  cache[Frame]
	works   cache[Work]
	loads   cache[Load]
}

func locked[T any](t *Trace, v *T) T {
	t.mu.Lock()
	defer t.mu.Unlock()
	return *v
}

// Header returns the trace's header.
func (t *Trace) Header() Header { return locked(t, &t.header) }

// Lanes returns the names of the lanes.
func (t *Trace) Lanes() []string { return slices.Clip(locked(t, &t.lanes)) }

// Totals counts what the trace holds, without decoding it.
func (t *Trace) Totals() Totals { return locked(t, &t.totals) }

// Outcome says how the run ended, where its writer said.
func (t *Trace) Outcome() string { return locked(t, &t.ending).Outcome }

// Truncated reports that the trace has no end: it was cut, or is still being written.
func (t *Trace) Truncated() bool { return !locked(t, &t.ended) }

// Numbers returns the frames' numbers, which rise.
func (t *Trace) Numbers() []int64 { return slices.Clip(locked(t, &t.numbers)) }

// Len returns the number of frames.
func (t *Trace) Len() int { return len(t.Numbers()) }

// Find returns the position of the first frame with this number or a higher
// one, and whether it has this number.
func (t *Trace) Find(number int64) (int, bool) { return slices.BinarySearch(t.Numbers(), number) }

// Frame returns the state at position i. To read many in order, a [Scanner] is quicker.
func (t *Trace) Frame(i int) (*Frame, error) {
	return t.frames.get(t, i, sectionState, func(c *chunk, section []byte) (items[Frame], error) {
		var d stateDecoder
		var arena []uint64
		frames := make([]Frame, c.frames)
		err := d.open(section, &t.shapes)
		for j := 0; err == nil && j < len(frames); j++ {
			frames[j].Number = t.numbers[c.first+j]
			err = d.next(&frames[j], &arena)
		}
		return itemsOf(frames), err
	})
}

// Work returns the work at position i, which is empty where none was recorded.
func (t *Trace) Work(i int) (*Work, error) {
	return t.works.get(t, i, sectionWork, func(c *chunk, section []byte) (items[Work], error) {
		if len(section) == 0 {
			return itemsOf(make([]Work, c.frames)), nil
		}
		t.scratch = nil // the section may lie there, and is needed for longer
		return (&workChunk{section: section, lanes: c.lanes, works: make([]*Work, c.frames)}).work, nil
	})
}

// Load sums up the work at position i, without decoding it.
func (t *Trace) Load(i int) (*Load, error) {
	load, err := t.storedLoad(i)
	if err != nil || i+1 == t.Len() || t.Header().Modelled {
		return load, err
	}
	next, err := t.storedLoad(i + 1)
	if err != nil {
		return nil, err
	}
	return load.until(next.Start), nil
}

func (t *Trace) storedLoad(i int) (*Load, error) {
	return t.loads.get(t, i, sectionLoad, func(c *chunk, section []byte) (items[Load], error) {
		if len(section) == 0 {
			return itemsOf(make([]Load, c.frames)), nil
		}
		loads, err := decodeLoads(section, c.frames, c.lanes)
		return itemsOf(loads), err
	})
}

// Shared returns a count of frames, from position i of t and j of other, that
// are known without decoding to have identical states. Their numbers, and the
// order of their records, may differ. Zero means only that it is not known.
func (t *Trace) Shared(i int, other *Trace, j int) int {
	a, b := chunkAt(locked(t, &t.chunks), i), chunkAt(locked(other, &other.chunks), j)
	if a == nil || b == nil || i-a.first != j-b.first || a.frames != b.frames {
		return 0
	}
	x, y := a.sections[sectionState], b.sections[sectionState]
	if (a.digest == nil || !bytes.Equal(a.digest, b.digest)) && (x.size != y.size || !bytes.Equal(x.stored, y.stored)) {
		return 0
	}
	return a.first + a.frames - i
}

// chunkAt returns the chunk that holds position i, or nil.
func chunkAt(chunks []*chunk, i int) *chunk {
	n := sort.Search(len(chunks), func(n int) bool { return i < chunks[n].first+chunks[n].frames })
	if i < 0 || n == len(chunks) {
		return nil
	}
	return chunks[n]
}

func (c *chunk) damaged(cause error) error {
	return fmt.Errorf("the trace is damaged in the block at byte %d: %w", c.offset, cause)
}

// cachedChunks lets a viewer step back and forth across a chunk's edge, and
// look at a second place, without decoding again.
const cachedChunks = 4

// A cache holds one section of the chunks last used, decoded, the latest first.
type cache[T any] []decoded[T]

type decoded[T any] struct {
	chunk *chunk
	items items[T]
}

// items gives what a section holds for each frame of its chunk.
type items[T any] func(frame int) (*T, error)

func itemsOf[T any](list []T) items[T] {
	return func(frame int) (*T, error) { return &list[frame], nil }
}

func (cached *cache[T]) get(t *Trace, i, section int, decode func(*chunk, []byte) (items[T], error)) (*T, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	c := chunkAt(t.chunks, i)
	if c == nil {
		return nil, fmt.Errorf("no frame at position %d of a trace of %d", i, len(t.numbers))
	}
	at := slices.IndexFunc(*cached, func(d decoded[T]) bool { return d.chunk == c })
	if at < 0 {
		content, err := c.sections[section].unpack(&t.scratch)
		if err != nil {
			return nil, c.damaged(err)
		}
		items, err := decode(c, content)
		if err != nil {
			return nil, c.damaged(err)
		}
		at = min(len(*cached), cachedChunks-1)
		*cached = append((*cached)[:at], decoded[T]{c, items})
	}
	used := (*cached)[at]
	copy((*cached)[1:], (*cached)[:at])
	(*cached)[0] = used
	item, err := used.items(i - c.first)
	if err != nil {
		return nil, c.damaged(err)
	}
	return item, nil
}
