package diff

import (
	"cmp"

	"github.com/dandyscope/dandyscope/inspector/internal/field"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// The paper's log prints a meteor's [ID] row without its frame, and the task
// version prints them in any order. They are matched by id over the whole log.

func isLifetime(name string) bool {
	return name == field.Create || name == field.Delete || name == field.Frameless
}

func isFrameless(event *trace.Record) bool { return event.Name == field.Frameless }

// framelessRows gathers a run's [ID] rows, each with the frame that it lies by.
func framelessRows(r *Run) (all *trace.Frame, frames []int64, err error) {
	all = new(trace.Frame)
	read := r.Scan()
	for i := range r.Len {
		f, err := read(i)
		if err != nil {
			return nil, nil, err
		}
		for j := range f.Events {
			if e := &f.Events[j]; isFrameless(e) {
				_, id := field.SplitNumber(e.Object)
				copyValues(all.AddEvent(e.Name, cmp.Or(id, e.Object), e.Shape), e)
				frames = append(frames, r.Number(i))
			}
		}
	}
	return all, frames, nil
}

func copyValues(to, from *trace.Record) {
	for i := range from.Bits {
		to.Set(i, from.Value(i))
	}
}

// asOneFrame returns r's [ID] rows alone, to compare with a log of nothing else.
func asOneFrame(r *Run, number int64) *Run {
	one := r.derived(func() func(int) (*trace.Frame, error) {
		all, _, err := framelessRows(r)
		return func(int) (*trace.Frame, error) { return all, err }
	})
	one.Len, one.Number = min(r.Len, 1), func(int) int64 { return number }
	return one
}

// pairFrameless pairs the [ID] rows, and files each pair under a frame of the common range.
func (p *Pair) pairFrameless() error {
	if !p.sides[0].Holds().LooseRows && !p.sides[1].Holds().LooseRows || p.from > p.to {
		return nil
	}
	var all [2]*trace.Frame
	near := map[*trace.Record]int64{}
	for i := range p.sides {
		var frames []int64
		var err error
		if all[i], frames, err = framelessRows(p.sides[i].Run); err != nil {
			return err
		}
		for j, number := range frames {
			near[&all[i].Events[j]] = number
		}
		p.sides[i].frame = all[i]
	}
	if len(near) == 0 {
		return nil
	}
	p.now.number, p.loose = p.from, map[int64][]Row{}
	p.alignEvents(all[0].Events, all[1].Events, false)
	for _, row := range p.rows {
		number := near[row.Record()]
		lacking := &p.sides[1]
		if row.A == nil {
			lacking = &p.sides[0]
		}
		switch {
		case row.A != nil && row.B != nil:
			if number < p.settings.from || number > p.settings.to {
				continue
			}
			number = min(max(number, p.from), p.to)
		case number == lacking.last() && p.sides[0].last() != p.sides[1].last():
			continue // it may have come after the shorter log ended
		}
		p.loose[number] = append(p.loose[number], row)
	}
	return nil
}
