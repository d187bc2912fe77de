package importer

import (
	"context"

	"github.com/cespare/xxhash/v2"

	"github.com/dandyscope/dandyscope/inspector/internal/field"
)

// Two records of a frame clash if they give a value for the same field of the
// same name. Merging them would lose one, so each clash is explained: by a key
// that tells them apart, a new section, a sequence or a rollback.
type clashes struct {
	*Log
	ctx    context.Context
	frames []int // the positions that have any
	roll   roll
}

func findClashes(ctx context.Context, l *Log) *clashes {
	c := &clashes{Log: l, ctx: ctx, roll: roll{values: map[valueKey]uint64{}}}
	c.refresh()
	return c
}

// refresh looks again, after names or frames have changed.
func (c *clashes) refresh() {
	c.frames = c.frames[:0]
	for i := range c.positions(c.ctx) {
		c.roll.next(c.names.n)
		for _, p := range c.store.records(i) {
			if f, name := c.headOf(p); f.kind == stateRecord && c.roll.clashes(c.Log, name, p) {
				c.frames = append(c.frames, i)
				break
			}
		}
	}
}

// ownClass is that of a frame's own fields, which no object's name gives.
const ownClass = "\x00"

// class returns what a name shares with those of like objects, in either log.
func (c *clashes) class(name uint32) string {
	if name == 0 {
		return ownClass
	}
	return field.Kind(c.name(name))
}

// A roll knows what has been said of each name so far.
type roll struct {
	turn     uint32
	subjects []subject
	values   map[valueKey]uint64 // of the names that have several records, a hash of each value
}

type subject struct {
	turn     uint32
	instance uint32 // how many times it has clashed in this turn
	only     packed // its one record, or nil once its values are in the map
}

type valueKey struct{ name, instance, column uint32 }

// next forgets all.
func (r *roll) next(names int) {
	if r.turn++; len(r.subjects) < names {
		r.subjects = append(r.subjects, make([]subject, names-len(r.subjects))...)
	}
	if len(r.values) > 1<<10 {
		r.values = map[valueKey]uint64{} // clearing a large map costs its size, each time
	}
	clear(r.values)
}

// clashes takes a record. If it clashes, it begins the name's next instance.
func (r *roll) clashes(l *Log, name uint32, p packed) bool {
	s := &r.subjects[name]
	if s.turn != r.turn {
		*s = subject{turn: r.turn, only: p}
		return false
	}
	f, _ := l.headOf(p)
	clash := false
	if s.only != nil {
		if first, _ := l.headOf(s.only); first == f {
			clash = true
		} else {
			r.spread(l, name, s.only)
			s.only = nil
		}
	}
	if clash || r.spread(l, name, p) {
		s.instance, s.only = s.instance+1, p
		return true
	}
	return false
}

// spread notes a record's values. It reports whether one contradicts an earlier record, or all repeat one.
func (r *roll) spread(l *Log, name uint32, p packed) (clash bool) {
	f, _ := l.headOf(p)
	values, instance, news := p.body(), r.subjects[name].instance, false
	for i, c := range f.columns {
		raw := values
		if values.scalar(); c.noise != "" || f.isKey(i) {
			continue
		}
		key, hash := valueKey{name, instance, c.id}, xxhash.Sum64(raw[:len(raw)-len(values)])
		before, told := r.values[key]
		clash, news = clash || told && (before != hash || l.source.Versions), news || !told
		r.values[key] = hash
	}
	// A record without values counts as one of a column that no form has.
	if key := (valueKey{name, instance, ^f.id}); !news && len(f.columns) == 0 {
		_, told := r.values[key]
		r.values[key], news = 0, !told
	}
	return clash || !news
}
