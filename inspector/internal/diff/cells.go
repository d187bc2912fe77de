package diff

import (
	"slices"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/internal/field"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A Status is the outcome for a field or a whole record.
type Status uint8

// The outcomes. A record has the highest of its fields'.
const (
	Ignored  Status = iota // a note, or left out by an option
	OneSided               // the other run does not log it, or not in this frame
	Same                   // equal, or within the tolerance
	Differs
)

// A Cell is one field on both sides. A value that is missing is absent.
type Cell struct {
	Name   string
	A, B   trace.Value
	Status Status

	column *column
}

// A plan lines up the fields of two shapes: A's as declared, then B's others.
type plan struct {
	shapes  [2]*trace.Shape
	columns []column
	plain   bool // records with equal bits are equal, and have something to compare
}

type column struct {
	name        string
	at          [2]int // or -1
	note        bool
	hash, input bool
	nested      bool // one side has it as a value, and the other has fields under it
}

func (p *Pair) plan(a, b *trace.Record) *plan {
	var shapes [2]*trace.Shape
	var fields [2][]trace.Field
	for i, r := range [...]*trace.Record{a, b} {
		if r != nil {
			shapes[i], fields[i] = r.Shape, r.Fields()
		}
	}
	if p.lastPlan != nil && p.lastPlan.shapes == shapes {
		return p.lastPlan
	}
	if p.lastPlan = p.plans[shapes]; p.lastPlan == nil {
		p.lastPlan = &plan{shapes, lineUp(fields[0], fields[1]), slices.Equal(fields[0], fields[1]) &&
			!slices.ContainsFunc(fields[0], func(f trace.Field) bool { return f.Kind == trace.Text }) &&
			slices.ContainsFunc(fields[0], func(f trace.Field) bool { return !f.Note })}
		if p.planned += 1 + len(p.lastPlan.columns); p.planned > 4*maxSelections {
			p.plans, p.planned = map[[2]*trace.Shape]*plan{}, 0
		}
		p.plans[shapes] = p.lastPlan
	}
	return p.lastPlan
}

// lineUp matches fields by name, then by name in another letter case, and last
// a lone checksum with a lone checksum, whatever each is called.
func lineUp(a, b []trace.Field) []column {
	columns := make([]column, len(a))
	for i, f := range a {
		columns[i] = column{f.Name, [2]int{i, -1}, f.Note, field.IsHash(f.Name), field.IsInput(f.Name), false}
	}
	taken := make([]bool, len(b))
	loneHashes := countHashes(a) == 1 && countHashes(b) == 1
	for _, key := range [...]func(string) string{
		func(name string) string { return name },
		strings.ToLower,
		func(name string) string {
			if loneHashes && field.IsHash(name) {
				return "\x00hash"
			}
			return name
		},
	} {
		free := map[string]int{}
		for j, f := range slices.Backward(b) {
			if !taken[j] {
				free[key(f.Name)] = j
			}
		}
		for i := range columns {
			if j, ok := free[key(a[i].Name)]; ok && !taken[j] && columns[i].at[1] < 0 {
				columns[i].at[1], columns[i].note, taken[j] = j, a[i].Note || b[j].Note, true
			}
		}
	}
	for j, f := range b {
		if !taken[j] {
			columns = append(columns, column{f.Name, [2]int{-1, j}, f.Note, field.IsHash(f.Name), field.IsInput(f.Name), false})
		}
	}
	markNested(columns)
	return columns
}

func countHashes(fields []trace.Field) (n int) {
	for _, f := range fields {
		if field.IsHash(f.Name) {
			n++
		}
	}
	return n
}

// Status judges a row of the frame last aligned.
func (p *Pair) Status(row Row) Status {
	kept := p.of(row.Record())
	switch {
	case !kept.hasRecord() && (row.A == nil || row.B == nil || !p.of(row.B).hasRecord()):
		return Ignored
	case row.A == nil:
		return p.missingRecord(0, row)
	case row.B == nil:
		return p.missingRecord(1, row)
	}
	plan := p.plan(row.A, row.B)
	if plan.plain && kept == nil && slices.Equal(row.A.Bits, row.B.Bits) {
		return Same
	}
	status := Ignored
	if row.Kind == Event || row.Kind == Object && len(plan.columns) == 0 {
		status = Same // that it happened, or exists, is what was logged
	}
	for i := 0; i < len(plan.columns) && status != Differs; i++ {
		status = max(status, p.cell(row, &plan.columns[i]).Status)
	}
	return status
}

// Cells appends the fields of a row of the frame last aligned.
func (p *Pair) Cells(cells []Cell, row Row) []Cell {
	plan := p.plan(row.A, row.B)
	for i := range plan.columns {
		cells = append(cells, p.cell(row, &plan.columns[i]))
	}
	return cells
}

func (p *Pair) cell(row Row, c *column) Cell {
	cell := Cell{Name: c.name, column: c}
	kept := !c.note
	if c.at[1] >= 0 {
		cell.B = row.B.Value(c.at[1])
		kept = kept && p.of(row.B).hasField(c.at[1])
	}
	if c.at[0] >= 0 {
		cell.A = row.A.Value(c.at[0])
		kept = kept && p.of(row.A).hasField(c.at[0])
	}
	switch {
	case !kept:
	case row.A == nil || row.B == nil:
		cell.Status = p.Status(row)
	case (c.at[0] < 0 || c.at[1] < 0) && cell.A == cell.B && !c.nested && !p.excusesNothing:
		cell.Status = OneSided // null, and nothing
	case c.at[0] < 0:
		cell.Status = p.missingField(0, row, c)
	case c.at[1] < 0:
		cell.Status = p.missingField(1, row, c)
	case p.same(row, c, cell.A, cell.B):
		cell.Status = Same
	case p.lostDigits(row, &cell):
		cell.Status = OneSided
	default:
		cell.Status = Differs
	}
	return cell
}

func (p *Pair) same(row Row, c *column, a, b trace.Value) bool {
	if a == b {
		return true
	}
	switch placesA, placesB := p.sides[0].Holds().Decimals, p.sides[1].Holds().Decimals; {
	case c.hash && !p.sides[0].Literal:
		return sameHash(a, b)
	case p.tolerance.sameValue(a, b):
		return true
	case placesA == placesB || row.Kind != Event || !isLifetime(row.A.Name):
		return false
	case placesA > 0:
		return sameAsPrinted(a, b, placesA)
	default:
		return sameAsPrinted(b, a, placesB)
	}
}
