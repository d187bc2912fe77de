package trace

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
)

// digestSize is the length of the optional fourth section of a chunk.
const digestSize = 8

// A digester sums a hash of each record of a chunk, so that order does not count.
type digester struct {
	sum    uint64
	frames int
	shapes map[*Shape]uint64
	bytes  column
}

func (d *digester) add(f *Frame) {
	d.record(&f.Own, 0)
	for role, list := range [...][]Record{f.Objects, f.Events} {
		for i := range list {
			d.record(&list[i], 1+role)
		}
	}
	d.frames++
}

func (d *digester) record(r *Record, role int) {
	shape := d.shape(r.Shape)
	d.bytes = binary.LittleEndian.AppendUint64(append(d.bytes[:0], byte(d.frames), byte(role)), shape)
	d.bytes.text(r.Name)
	d.bytes.text(r.Object)
	for i, f := range r.Fields() {
		if f.Kind == Text {
			d.bytes.text(r.Value(i).Text)
		} else {
			d.bytes = binary.LittleEndian.AppendUint64(d.bytes, r.Bits[i])
		}
	}
	d.sum += xxhash.Sum64(d.bytes)
}

func (d *digester) shape(s *Shape) uint64 {
	digest, ok := d.shapes[s]
	if ok || s == nil {
		return digest
	}
	d.bytes = d.bytes[:0]
	for _, f := range s.Fields {
		d.bytes.text(f.Name)
		d.bytes = append(d.bytes, byte(f.Kind), byte(BoolValue(f.Note).Bits))
	}
	if d.shapes == nil {
		d.shapes = map[*Shape]uint64{}
	}
	d.shapes[s] = xxhash.Sum64(d.bytes)
	return d.shapes[s]
}

// take appends the digest if it covers all of a chunk's frames, and begins the next.
func (d *digester) take(out []byte, frames int) []byte {
	if d.frames == frames {
		out = binary.LittleEndian.AppendUint64(out, d.sum)
	}
	d.sum, d.frames = 0, 0
	clear(d.shapes)
	return out
}
