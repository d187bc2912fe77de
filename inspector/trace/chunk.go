package trace

import (
	"fmt"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// The sections of a chunk, in their order in the file. A reader skips any that follow.
const (
	sectionState = iota
	sectionLoad
	sectionWork
	sections
)

// Totals counts what a trace holds. An object counts once for each frame that it is in.
type Totals struct {
	Frames, Objects, Events, Tasks, Spans, Hazards int64
}

func (t *Totals) counters() [6]*int64 {
	return [...]*int64{&t.Frames, &t.Objects, &t.Events, &t.Tasks, &t.Spans, &t.Hazards}
}

// A chunk is a run of frames that decodes alone. It begins with its part of
// the index, unpacked: its totals and frame numbers. The index therefore holds
// for a file that was cut or is still growing.
type chunk struct {
	first    int // the position of its first frame in the trace
	frames   int
	offset   int64
	lanes    int // how many were declared before it
	sections [sections]section
	digest   []byte // of its states, if it has one
}

// A section is stored as it is, or packed with zstd where that is shorter.
type section struct {
	size   int // unpacked
	stored []byte
}

var packer = sync.OnceValue(func() *zstd.Encoder {
	// Constant options cannot fail.
	e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false))
	return e
})

var unpacker = sync.OnceValue(func() *zstd.Decoder {
	d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxBlock), zstd.WithDecodeAllCapLimit(true))
	return d
})

// unpack returns the section's content, using *scratch for it where it is packed.
func (s section) unpack(scratch *[]byte) ([]byte, error) {
	if len(s.stored) == s.size {
		return s.stored, nil
	}
	// The decoder copies in whole vectors when it has this much room to spare.
	const slack = 64
	out, err := unpacker().DecodeAll(s.stored, slices.Grow((*scratch)[:0], s.size+slack))
	if err != nil || len(out) != s.size {
		return nil, errMalformed
	}
	*scratch = out
	return out, nil
}

// A draft is a chunk on its way to becoming a block.
type draft struct {
	index    column
	sections [sections]column
	digest   []byte
	packed   []byte
	block    column
}

func (d *draft) setIndex(totals Totals, numbers []int64) {
	d.index = d.index[:0]
	for _, n := range totals.counters() {
		d.index.uint(uint64(*n))
	}
	var last int64
	for _, n := range numbers {
		d.index.int(n - last)
		last = n
	}
}

func (d *draft) seal(compress bool) {
	d.block = append(d.block[:0], make([]byte, headSize)...)
	d.block.nest(d.index)
	for _, s := range d.sections {
		d.block.count(len(s))
		if compress && len(s) > 0 {
			if d.packed = packer().EncodeAll(s, d.packed[:0]); len(d.packed) < len(s) {
				s = d.packed
			}
		}
		d.block.nest(s)
	}
	if len(d.digest) > 0 {
		d.block.count(len(d.digest))
		d.block.nest(d.digest)
	}
	sealBlock(blockChunk, d.block)
}

// readChunk parses a chunk block, adds to totals and appends the frames' numbers.
func readChunk(content []byte, totals *Totals, numbers []int64) (chunk, []int64, error) {
	in := cursor{data: content}
	index := cursor{data: in.nested()}
	var own Totals
	for _, n := range own.counters() {
		*n = int64(index.upTo(maxWords))
	}
	c := chunk{first: len(numbers), frames: int(own.Frames)}
	if c.frames == 0 || c.frames > chunkFrames {
		return c, nil, errMalformed
	}
	var number int64
	for range c.frames {
		number += index.int()
		if n := len(numbers); n > 0 && number <= numbers[n-1] {
			return c, nil, fmt.Errorf("frame %d follows frame %d", number, numbers[n-1])
		}
		numbers = append(numbers, number)
	}
	for i := range c.sections {
		c.sections[i] = section{in.upTo(maxBlock), in.nested()}
	}
	if extra := in; extra.more() && extra.uint() == digestSize {
		if digest := extra.nested(); len(digest) == digestSize {
			c.digest = digest
		}
	}
	if in.bad || index.bad {
		return c, nil, errMalformed
	}
	for i, n := range totals.counters() {
		*n += *own.counters()[i]
	}
	return c, numbers, nil
}
