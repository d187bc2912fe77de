package cerium

import "strconv"

// TaskID identifies a task under every schedule.
type TaskID struct {
	// Frame is the number given to [Manager.BeginFrame].
	Frame int64
	// Kind is the name of the task's kind.
	Kind string
	// Object is what [Task.For] named, or empty.
	Object string
	// Ordinal counts the frame's earlier tasks of the same kind and object.
	Ordinal int
}

// String names the task within its frame, as in "Move(enemy_2)" or "Count#3".
func (id TaskID) String() string {
	s := id.Kind
	if id.Object != "" {
		s += "(" + id.Object + ")"
	}
	if id.Ordinal > 0 {
		s += "#" + strconv.Itoa(id.Ordinal)
	}
	return s
}

func (m *Manager) id(t *task) TaskID {
	m.identify()
	id := TaskID{m.frame, t.kind.Name, t.object, int(t.ordinal)}
	if t.object != "" && t.number >= 0 {
		id.Object += "_" + strconv.Itoa(int(t.number))
	}
	return id
}

// identify gives ordinals and hashes to the tasks that lack them. Only
// schedules, checking and errors need those, so a plain run never pays for it.
func (m *Manager) identify() {
	for _, t := range m.tasks[m.identified:m.created] {
		if !t.named {
			t.object = ""
		}
		h := hashText(t.kind.hash, t.object)
		if t.object != "" && t.number >= 0 {
			var digits [12]byte
			h = hashText(h, strconv.AppendInt(append(digits[:0], '_'), int64(t.number), 10))
		}
		t.ordinal = m.ordinals.next(h)
		t.hash = mix(h, uint64(t.ordinal))
	}
	m.identified = m.created
}

// hash equals that of the task which id names. It leaves out the frame.
func (id TaskID) hash() uint64 {
	return mix(hashText(hashKind(id.Kind), id.Object), uint64(id.Ordinal))
}

// The hashes are FNV-1a and SplitMix64's finaliser. A seed must mean the same
// schedule for ever, so neither may change.

func hashKind(name string) uint64 { return hashText(hashText(0xcbf29ce484222325, name), "\x00") }

func hashText[Text string | []byte](h uint64, text Text) uint64 {
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * 0x100000001b3
	}
	return h
}

func mix(h, value uint64) uint64 {
	h += (value + 1) * 0x9e3779b97f4a7c15
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}

// ordinals counts the frame's tasks by kind and object.
type ordinals map[uint64]int32

func (o ordinals) next(key uint64) int32 {
	n := o[key]
	o[key] = n + 1
	return n
}
