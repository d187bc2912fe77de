package run

import (
	"math"
	"strconv"

	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/ui"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

const hashField = "hash"

// The frame's own fields are the buttons, the status, these, and then the pointers.
var afterStatus = []trace.Field{
	{Name: "draws", Kind: trace.Uint},
	{Name: hashField, Kind: trace.Text},
	{Name: "clock", Kind: trace.Float64, Note: true},
	{Name: "uptime", Kind: trace.Float64, Note: true},
	{Name: "time", Kind: trace.Float64, Note: true},
	{Name: "true_time", Kind: trace.Float64, Note: true},
}

var (
	ownShape    = trace.NewShape(ownFields()...)
	objectShape = trace.NewShape(traceFields(rules.ObjectFields())...)

	createShape = eventShape(trace.Float32, "x", "y")
	placeShape  = eventShape(trace.Float32, "x", "y", "vx", "vy")
	deleteShape = joined(placeShape, eventShape(trace.Int, "tlv1", "tlv2", "llv1"))
	byShape     = eventShape(trace.Text, "by")
	sceneShape  = eventShape(trace.Text, "scene")
	padShape    = eventShape(trace.Text, "target", "handler")
	touchShape  = joined(padShape, eventShape(trace.Int, "pointer", "x", "y"))
)

func ownFields() []trace.Field {
	fields := append([]trace.Field{{Name: "input", Kind: trace.Int}}, traceFields(rules.StatusFields())...)
	fields = append(fields, afterStatus...)
	for i := range input.MaxPointers {
		name := "input.pointer" + strconv.Itoa(i)
		fields = append(fields,
			trace.Field{Name: name + ".down", Kind: trace.Bool},
			trace.Field{Name: name + ".x", Kind: trace.Int},
			trace.Field{Name: name + ".y", Kind: trace.Int})
	}
	return fields
}

func traceFields(words []rules.Field) []trace.Field {
	fields := make([]trace.Field, len(words))
	for i, w := range words {
		fields[i] = trace.Field{Name: w.Name, Kind: trace.Int}
		if w.Float {
			fields[i].Kind = trace.Float32
		}
	}
	return fields
}

func eventShape(kind trace.Kind, names ...string) *trace.Shape {
	shape := trace.NewShape()
	for _, name := range names {
		shape.Fields = append(shape.Fields, trace.Field{Name: name, Kind: kind})
	}
	return shape
}

func joined(parts ...*trace.Shape) *trace.Shape {
	shape := trace.NewShape()
	for _, part := range parts {
		shape.Fields = append(shape.Fields, part.Fields...)
	}
	return shape
}

// widen stores 32-bit words as a trace does: an integer keeps its sign.
func widen(bits []uint64, words []uint32, masks []uint64) {
	bits, masks = bits[:len(words)], masks[:len(words)]
	for i, word := range words {
		bits[i] = uint64(int64(int32(word))) & masks[i]
	}
}

var objectMasks, statusMasks = masksOf(rules.ObjectFields()), masksOf(rules.StatusFields())

func masksOf(words []rules.Field) []uint64 {
	masks := make([]uint64, len(words))
	for i, w := range words {
		if masks[i] = math.MaxUint64; w.Float {
			masks[i] = math.MaxUint32
		}
	}
	return masks
}

// A describer turns a game into frames of a trace.
type describer struct {
	frame trace.Frame
	// names spares spelling each object's name anew in every frame. It has room
	// for the fullest field several times over, and a clash only costs time.
	names [1 << nameBits]struct {
		id   rules.ID
		name string
	}
}

const nameBits = 12

func (d *describer) name(id rules.ID) string {
	const golden = 0x9e3779b9
	slot := &d.names[uint32(id)*golden>>(32-nameBits)]
	if slot.id != id || slot.name == "" {
		slot.id, slot.name = id, id.String()
	}
	return slot.name
}

// events starts the description of the frame that g has just played.
func (d *describer) events(g *rules.Game) {
	d.frame.Reset(g.Frames - 1)
	for i := range g.Journal.Events {
		d.event(&g.Journal.Events[i])
	}
}

// state completes it.
func (d *describer) state(w *rules.World) {
	d.object(&w.Ship)
	for _, objects := range [...][]rules.Object{w.Actors(), w.Shots()} {
		for i := range objects {
			d.object(&objects[i])
		}
	}

	own := &d.frame.Own
	own.Reset(ownShape)
	own.Set(0, trace.IntValue(int64(w.Input.Buttons)))
	widen(own.Bits[1:], w.Words()[:], statusMasks)
	at := fill(own, 1+rules.StatusWords,
		trace.UintValue(w.Random.Drawn), trace.TextValue(hashText(w.Hash())),
		trace.Float64Value(w.Clock.Reading()), trace.Float64Value(w.Clock.Uptime()),
		trace.Float64Value(w.Clock.Timer()), trace.Float64Value(w.Clock.TrueTimer()))
	for _, p := range w.Input.Pointers {
		at = fill(own, at, trace.BoolValue(p.Down), whole(p.X), whole(p.Y))
	}
}

// hashText spells a state hash as traces and reports do.
func hashText(hash uint64) string {
	var digits [16]byte
	for i := range digits {
		digits[i] = "0123456789abcdef"[hash>>(60-4*i)&15]
	}
	return string(digits[:])
}

func (d *describer) object(o *rules.Object) {
	widen(d.frame.AddObject(d.name(o.ID), objectShape).Bits, o.Words()[:], objectMasks)
}

func (d *describer) event(e *rules.Event) {
	o := &e.Object
	x, y, vx, vy := trace.Float32Value(o.X), trace.Float32Value(o.Y), trace.Float32Value(o.VX), trace.Float32Value(o.VY)
	about := func(kind string, shape *trace.Shape) *trace.Record {
		return d.frame.AddEvent(kind, d.name(o.ID), shape)
	}
	switch e.Type {
	case rules.EventCreate:
		fill(about("CREATE", createShape), 0, x, y)
	case rules.EventDelete:
		fill(about("DELETE", deleteShape), 0, x, y, vx, vy, whole(e.Bullets[0]), whole(e.Bullets[1]), whole(e.Bullets[2]))
	case rules.EventPlace:
		fill(about("ID", placeShape), 0, x, y, vx, vy)
	case rules.EventMiss:
		fill(about("miss", byShape), 0, trace.TextValue(e.By.String()))
	case rules.EventCollect:
		about("collect", nil)
	case rules.EventScene:
		fill(d.frame.AddEvent("scene", "", sceneShape), 0, trace.TextValue(e.Scene.String()))
	case rules.EventWidget:
		d.widgetEvent(e.Widget, e.Handler)
	}
}

func (d *describer) widgetEvent(e ui.Event, handledBy ui.ID) {
	widgets := rules.Widgets()
	target, handler := trace.TextValue(widgets[e.Target].Name), trace.TextValue(widgets[handledBy].Name)
	if e.Pointer == ui.Pad {
		fill(d.frame.AddEvent(e.Type.String(), "", padShape), 0, target, handler)
		return
	}
	fill(d.frame.AddEvent(e.Type.String(), "", touchShape), 0, target, handler, whole(e.Pointer), whole(e.X), whole(e.Y))
}

func whole[T int | int16 | uint8](n T) trace.Value { return trace.IntValue(int64(n)) }

// fill sets fields from a given one on, and returns the next.
func fill(r *trace.Record, at int, values ...trace.Value) int {
	for _, v := range values {
		r.Set(at, v)
		at++
	}
	return at
}

// inputOf reads back the input of a recorded frame.
func inputOf(f *trace.Frame) input.Frame {
	in := input.Frame{Buttons: input.Buttons(f.Own.Get("input").Bits)}
	fields := ownShape.Fields[len(ownShape.Fields)-3*input.MaxPointers:]
	for i := range in.Pointers {
		if f.Own.Get(fields[3*i].Name).Bits != 0 {
			in.Pointers[i] = input.Pointer{X: int16(f.Own.Get(fields[3*i+1].Name).Bits), Y: int16(f.Own.Get(fields[3*i+2].Name).Bits), Down: true}
		}
	}
	return in
}
