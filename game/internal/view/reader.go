package view

import (
	"math"
	"slices"
	"strconv"

	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A Reader rebuilds from a recorded frame as much of a world as its picture
// needs. The zero value is ready.
type Reader struct {
	world                 rules.World
	status, input, object binding
}

// inputFields are the buttons, and then three words for each pointer.
func inputFields() []rules.Field {
	fields := []rules.Field{{Name: "input"}}
	for i := range input.MaxPointers {
		for _, part := range [...]string{".down", ".x", ".y"} {
			fields = append(fields, rules.Field{Name: "input.pointer" + strconv.Itoa(i) + part})
		}
	}
	return fields
}

// World returns the world of a frame, which holds until the next call. It is
// fit for Build whatever the frame holds.
func (r *Reader) World(f *trace.Frame) *rules.World {
	w := &r.world
	w.Status = rules.Status{Scene: rules.ScenePlay}
	r.status.read(w.Words()[:], &f.Own, rules.StatusFields)
	if w.Scene < 0 || w.Scene >= rules.Scenes {
		w.Scene = rules.ScenePlay
	}

	var in [1 + 3*input.MaxPointers]uint32
	r.input.read(in[:], &f.Own, inputFields)
	w.Frames, w.Input.Buttons = f.Number+1, input.Buttons(in[0])
	for i := range w.Input.Pointers {
		w.Input.Pointers[i] = input.Pointer{Down: in[1+3*i] != 0, X: int16(in[2+3*i]), Y: int16(in[3+3*i])}
	}

	w.Ship, w.ActorCount, w.ShotCount = rules.Object{}, 0, 0
	for i := range f.Objects {
		id, known := rules.ParseID(f.Objects[i].Name)
		if !known {
			continue
		}
		spec := id.Kind().Spec()
		o := rules.Object{ID: id, W: spec.W, H: spec.H, HP: spec.HP, Angle: 90}
		r.object.read(o.Words()[:], &f.Objects[i], rules.ObjectFields)
		w.Add(o)
	}
	return w
}

// A binding matches the words of a struct to the fields of the latest shape.
type binding struct {
	words  []rules.Field
	shape  *trace.Shape
	fields []int // for each word, its field or -1
}

func (b *binding) read(words []uint32, r *trace.Record, names func() []rules.Field) {
	if r.Shape != b.shape {
		b.bind(r, names)
	}
	for i, field := range b.fields {
		if field < 0 {
			continue
		}
		v := r.Value(field)
		n, ok := v.Number()
		switch {
		case v.Kind == trace.Bool:
			words[i] = uint32(v.Bits)
		case !ok || !(math.Abs(n) <= math.MaxInt32):
		case b.words[i].Float:
			words[i] = math.Float32bits(float32(n))
		default:
			words[i] = uint32(int32(n))
		}
	}
}

func (b *binding) bind(r *trace.Record, names func() []rules.Field) {
	if b.words == nil {
		b.words = names()
	}
	b.shape, b.fields = r.Shape, b.fields[:0]
	for _, word := range b.words {
		b.fields = append(b.fields, slices.IndexFunc(r.Fields(), func(f trace.Field) bool { return f.Name == word.Name }))
	}
}
