package rules

import (
	"strconv"
	"strings"
)

// An ID is an object's kind and its number among that kind, counted from 0
// over the whole run. The zero ID is no object.
type ID int32

// numberBits leaves seven bits for the kind. At a bullet a frame, numbers repeat after three days.
const numberBits = 24

// MakeID returns the ID of the object with a given kind and number.
func MakeID(kind Kind, number int32) ID { return ID(kind)<<numberBits | ID(number)&(1<<numberBits-1) }

// ParseID is the inverse of [ID.String].
func ParseID(name string) (ID, bool) {
	if name == Ship.String() {
		return MakeID(Ship, 0), true
	}
	cut := strings.LastIndexByte(name, '_')
	number, err := strconv.ParseUint(name[cut+1:], 10, numberBits)
	if cut < 0 || err != nil {
		return 0, false
	}
	for kind := Ship + 1; kind < Kinds; kind++ {
		if kind.String() == name[:cut] {
			return MakeID(kind, int32(number)), true
		}
	}
	return 0, false
}

// Kind returns the object's kind, or NoKind for bits that name none.
func (id ID) Kind() Kind {
	if kind := Kind(uint32(id) >> numberBits); kind < Kinds {
		return kind
	}
	return NoKind
}

// Number returns the object's number among its kind.
func (id ID) Number() int32 { return int32(id) & (1<<numberBits - 1) }

// String returns the object's name, such as "enemy_greenclab_2". The ship is just "ship".
func (id ID) String() string {
	if id.Kind() == Ship {
		return Ship.String()
	}
	return id.Kind().String() + "_" + strconv.Itoa(int(id.Number()))
}

// An Object is anything on the field: sixteen 32-bit words and no pointers.
type Object struct {
	X, Y   float32 // the top left corner
	W, H   float32
	VX, VY float32 // what the next move adds to X and Y
	HP     int32   // 0 once destroyed or gone; the object is dropped when the next frame begins
	State  int32   // which of its kind's move rules runs
	Timer  int32   // moves made in this state
	Angle  int32   // where it faces, in degrees clockwise from the right; 90 is down
	Flash  int32   // frames left of the flash that shows a hit
	Arg    int32   // a parameter from whatever created it
	OX, OY float32 // a point that it remembers: an offset from its parent, or a destination
	Parent ID      // what it is tied to
	ID     ID
}

// Kind returns the object's kind.
func (o *Object) Kind() Kind { return o.ID.Kind() }

// Alive reports whether the object is still in play.
func (o *Object) Alive() bool { return o.HP > 0 }

// Visible reports whether the object is to be drawn.
func (o *Object) Visible() bool { return o.Alive() && o.state().body != unseen }

// Solid reports whether the object can touch the ship or be hit.
func (o *Object) Solid() bool { return o.Alive() && o.state().body < ghostly }

// Armoured reports whether shots bounce off the object.
func (o *Object) Armoured() bool { return o.state().body == armoured }

// Draws returns how many random numbers the object's next move uses.
func (o *Object) Draws() int { return o.state().draws }

// Centre returns the middle of the object's box.
func (o *Object) Centre() (x, y float32) { return o.X + half(o.W), o.Y + half(o.H) }

func (o *Object) centreOn(x, y float32) { o.X, o.Y = x-half(o.W), y-half(o.H) }

func (o *Object) overlaps(p *Object) bool {
	return o.Y < p.Y+p.H && p.Y < o.Y+o.H && o.X < p.X+p.W && p.X < o.X+o.W
}

// beyond reports whether the whole object is more than margin outside the field.
func (o *Object) beyond(margin float32) bool {
	return o.X+o.W < -margin || o.X > Width+margin || o.Y+o.H < -margin || o.Y > Height+margin
}
