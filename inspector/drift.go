package inspector

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/internal/logclock"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// ClockOptions say where [JudgeClock] finds the clock. A field is one of a
// frame's own, or an object's, written as object.field.
type ClockOptions struct {
	Field string  // holds the clock
	Real  string  // holds real time; "" compares with the frame count
	Hz    float64 // frames in a second; 0 finds it from the log
	Unit  string  // of the clock: s, ms, us, ns or ticks; "" finds it from the log
}

// A ClockReport is what "dandy drift FILE --json" prints.
type ClockReport = logclock.Report

// JudgeClock says whether a logged clock drifts, why, and what will become of it.
func JudgeClock(ctx context.Context, t *trace.Trace, o ClockOptions) (*ClockReport, error) {
	readings := make([]logclock.Reading, 0, t.Len())
	var clockSeen bool
	scanner := t.Scan()
	for i := range t.Len() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		f, err := scanner.Frame(i)
		if err != nil {
			return nil, err
		}
		r := logclock.Reading{Frame: f.Number}
		var found bool
		if r.Clock, found, err = timeIn(f, o.Field); found && o.Real != "" {
			clockSeen = true
			r.Real, found, err = timeIn(f, o.Real)
		}
		if err != nil {
			return nil, err
		}
		if found {
			readings = append(readings, r)
		}
	}
	switch {
	case len(readings) > 0:
		return logclock.Judge(readings, logclock.Options{Hz: o.Hz, Unit: o.Unit, Real: o.Real != ""})
	case clockSeen:
		return nil, fmt.Errorf("no frame has both %q and %q%s", o.Field, o.Real, numericFields(t))
	default:
		return nil, fmt.Errorf("no frame has a field %q%s", o.Field, numericFields(t))
	}
}

func timeIn(f *trace.Frame, field string) (time float64, found bool, err error) {
	v := valueOf(&f.Own, field)
	for i := 0; v.Kind == trace.Absent && i < len(f.Objects); i++ {
		if rest, ok := strings.CutPrefix(field, f.Objects[i].Name); ok && strings.HasPrefix(rest, ".") {
			v = valueOf(&f.Objects[i], rest[1:])
		}
	}
	if time, ok := v.Number(); ok || v.Kind == trace.Absent {
		return time, ok, nil
	}
	if time, err = strconv.ParseFloat(strings.TrimSpace(v.Text), 64); err != nil {
		return 0, false, fmt.Errorf("frame %d: %s is %.40q, which is not a number", f.Number, field, v.String())
	}
	return time, true, nil
}

// valueOf forgives the capitals of a spreadsheet's header.
func valueOf(r *trace.Record, name string) trace.Value {
	if v := r.Get(name); v.Kind != trace.Absent {
		return v
	}
	if i := slices.IndexFunc(r.Fields(), func(f trace.Field) bool { return strings.EqualFold(f.Name, name) }); i >= 0 {
		return r.Value(i)
	}
	return trace.Value{}
}

// numericFields offers the first frame's numbers to someone who named a field that is not there.
func numericFields(t *trace.Trace) string {
	// offered is as many names as fit a line or two.
	const offered = 12
	if t.Len() == 0 {
		return ""
	}
	f, err := t.Frame(0)
	if err != nil {
		return ""
	}
	var names []string
	for _, r := range slices.Concat([]trace.Record{f.Own}, f.Objects) {
		for i, field := range r.Fields() {
			if _, ok := r.Value(i).Number(); ok && len(names) < offered {
				names = append(names, strconv.Quote(strings.TrimPrefix(r.Name+"."+field.Name, ".")))
			}
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "; the first has " + strings.Join(names, ", ")
}
