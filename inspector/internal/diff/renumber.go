package diff

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/dandyscope/dandyscope/inspector/internal/field"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A renaming says which of A's objects each of B's is. An object is matched by
// its content when it first appears, and stays matched while it lives, so two
// objects that swap a value are a divergence and not a renumbering.
type renaming struct {
	*Pair
	toA, before map[string]string // B's name to A's, in this frame and the last
	unsure      map[string]bool   // B's names that had identical siblings when matched
	example     [2]string
	renamed     trace.Frame
	cells       []Cell
}

// renumbered decides between Renumbered and Diverged, by following the runs under a renaming until they part.
func (c *pass) renumbered() (Verdict, error) {
	// Other ids make two records differ at least: one that is missing and one that is new, or two that are swapped.
	if c.Work || c.runs[0].Holds().Bytes || c.first.records < 2 || c.first.state == nil || c.first.state.Object == "" {
		return Diverged, nil
	}
	ids := &renaming{Pair: c.Pair, toA: map[string]string{}, before: map[string]string{}, unsure: map[string]bool{}}
	if c.before.inBoth() {
		if err := c.load(c.before); err != nil {
			return "", err
		}
		for _, o := range c.sides[1].frame.Objects {
			ids.toA[o.Name] = o.Name
		}
	}
	for walk := c.walk(c.firstAt.number, c.to); c.ctx.Err() == nil; {
		s, ok := walk.step()
		if !ok {
			break
		}
		if err := c.load(s); err != nil {
			return "", err
		}
		ids.match()
		found := c.examine(true, true)
		// A checksum covers ids and order, so it says nothing here.
		if found.hash = nil; found.first() == nil {
			c.ids = ids
			continue
		}
		if c.ids != nil {
			c.report.BeyondIDs = found.first()
			for inB, inA := range ids.toA {
				if inA == c.report.BeyondIDs.Object {
					c.report.BeyondIDs.nameInB = inB
				}
			}
		}
		return Diverged, nil
	}
	return Renumbered, nil
}

// match extends the renaming to the loaded frame, and puts B's frame under A's names in its place.
func (m *renaming) match() {
	a, b := m.sides[0].frame, m.sides[1].frame
	if len(a.Objects) > 0 && len(b.Objects) > 0 {
		m.toA, m.before = m.before, m.toA
		clear(m.toA)
		m.matchObjects(a.Objects, b.Objects)
	}
	m.renamed.Reset(b.Number)
	m.renamed.Objects = slices.Grow(m.renamed.Objects, len(b.Objects))
	m.renamed.Own.Reset(b.Own.Shape)
	m.rename(&m.renamed.Own, &b.Own, &a.Own)
	inA := make(map[string]*trace.Record, len(a.Objects))
	for i := range a.Objects {
		inA[a.Objects[i].Name] = &a.Objects[i]
	}
	for i := range b.Objects {
		o := &b.Objects[i]
		name := m.nameInA(o.Name)
		m.rename(m.renamed.AddObject(name, o.Shape), o, inA[name])
	}
	for i := range b.Events {
		e := &b.Events[i]
		m.rename(m.renamed.AddEvent(e.Name, m.nameInA(e.Object), e.Shape), e, nil)
	}
	m.sides[1].frame = &m.renamed
}

func (m *renaming) nameInA(name string) string {
	if inA, ok := m.toA[name]; ok {
		return inA
	}
	if inA, ok := m.before[name]; ok {
		return inA
	}
	return name
}

// rename copies a record, with the ids among its values as A has them. A number
// may be an id or a quantity, so it is changed only where that gives A's value.
func (m *renaming) rename(to, from, twin *trace.Record) {
	for i, f := range from.Fields() {
		v := from.Value(i)
		switch {
		case v.Kind == trace.Text:
			v.Text = m.nameInA(v.Text)
		case isInteger(v) && twin != nil && isOwnID(f.Name, from):
			if theirs := twin.Get(f.Name); isInteger(theirs) && isOwnID(f.Name, twin) {
				v.Bits = theirs.Bits
			}
		case isInteger(v) && namesAnother(f.Name):
			if id := spelled(trace.TextValue(m.nameInA(v.String()))); isInteger(id) {
				v.Bits = id.Bits
			}
		}
		to.Set(i, v)
	}
}

// isOwnID says whether a field only repeats the number in its object's name.
func isOwnID(name string, r *trace.Record) bool {
	_, number := field.SplitNumber(r.Name)
	return slices.Contains([]string{"id", "number", "serial", "index"}, strings.ToLower(name)) && r.Get(name).String() == number
}

func namesAnother(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, "id") || slices.Contains([]string{"by", "owner", "parent", "target", "other", "source"}, name)
}

func (m *renaming) matchObjects(a, b []trace.Record) {
	free := make(map[string]*trace.Record, len(a))
	for i := range a {
		free[a[i].Name] = &a[i]
	}
	known := make(map[string]bool, len(m.before)) // A's names that were matched in the last frame
	for inB, inA := range m.before {
		known[inA] = !m.unsure[inB]
	}
	names := make(map[string]bool, len(a)+len(b))
	for _, o := range slices.Concat(a, b) {
		names[o.Name] = true
	}
	var newcomers []*trace.Record
	for i := range b {
		o := &b[i]
		inA, old := m.before[o.Name]
		if !old {
			inA = o.Name
			delete(m.unsure, o.Name)
		}
		if twin := free[inA]; old && !m.unsure[o.Name] || twin != nil && !known[inA] && m.alike(twin, o, names) {
			m.toA[o.Name] = inA
			delete(free, inA)
		} else {
			newcomers = append(newcomers, o)
		}
	}
	if len(newcomers) == 0 {
		return
	}
	var candidates []*trace.Record
	for i := range a {
		if free[a[i].Name] != nil && !known[a[i].Name] {
			candidates = append(candidates, &a[i])
		}
	}
	m.matchNewcomers(candidates, newcomers, names)
}

// matchNewcomers pairs objects by content: through a digest, and then by trial, which allows for tolerance.
func (m *renaming) matchNewcomers(a, b []*trace.Record, names map[string]bool) {
	byDigest, siblings := map[uint64][]*trace.Record{}, map[uint64]int{}
	for _, o := range a {
		digest := m.digest(o, names)
		byDigest[digest] = append(byDigest[digest], o)
		siblings[digest]++
	}
	taken := map[*trace.Record]bool{}
	marry := func(x, y *trace.Record) bool {
		if taken[x] || !m.alike(x, y, names) {
			return false
		}
		taken[x], m.toA[y.Name] = true, x.Name
		if m.example[0] == "" && x.Name != y.Name {
			m.example = [2]string{x.Name, y.Name}
		}
		return true
	}
	var left []*trace.Record
	for _, y := range b {
		digest := m.digest(y, names)
		if list := byDigest[digest]; len(list) > 0 && marry(list[0], y) {
			byDigest[digest] = list[1:]
			if delete(m.unsure, y.Name); siblings[digest] > 1 {
				m.unsure[y.Name] = true
			}
		} else {
			left = append(left, y)
		}
	}
	budget := searchBudget
	for _, y := range left {
		if inA, old := m.before[y.Name]; old {
			m.toA[y.Name] = inA
		}
		for i := 0; i < len(a) && budget > 0 && !marry(a[i], y); i++ {
			budget--
		}
	}
}

// isID says whether a value may differ between twins because it is a name.
func isID(r *trace.Record, name string, v trace.Value, names map[string]bool) bool {
	return v.Kind == trace.Text && names[v.Text] || isInteger(v) && (isOwnID(name, r) || namesAnother(name) && names[v.String()])
}

func (m *renaming) digest(r *trace.Record, names map[string]bool) (sum uint64) {
	kept := m.of(r)
	for i, f := range r.Fields() {
		if v := r.Value(i); !f.Note && kept.hasField(i) && !isID(r, f.Name, v, names) {
			sum += xxhash.Sum64String(f.Name + "=" + v.String())
		}
	}
	return sum
}

// otherKinds tells rock_3 and bullet_3, which are two things, from two addresses or random ids.
func otherKinds(a, b string) bool {
	word := func(name string) string {
		kind, number := field.SplitNumber(name)
		if number == "" || strings.ContainsAny(kind, "0123456789") || !strings.ContainsAny(kind, "_ :#") && len(strings.Trim(kind, "abcdefABCDEF")) < 2 {
			return ""
		}
		return kind
	}
	x, y := word(a), word(b)
	return x != "" && y != "" && x != y
}

// alike says whether two objects have fields in common, and agree in all but ids.
func (m *renaming) alike(a, b *trace.Record, names map[string]bool) bool {
	// In free text, the words of a name say what happened.
	if otherKinds(a.Name, b.Name) || m.runs[0].Holds().Unlabelled && field.Kind(a.Name) != field.Kind(b.Name) {
		return false
	}
	some := false
	m.cells = m.Cells(m.cells[:0], Row{Object, a, b})
	for _, c := range m.cells {
		if c.Status == Differs && (!isID(a, c.Name, c.A, names) || !isID(b, c.Name, c.B, names)) {
			return false
		}
		some = some || c.Status == Same
	}
	return some
}
