// Package export writes a run in the text formats that package importer reads.
// What a format holds of a run reads back as equal.
package export

import (
	"bufio"
	"context"
	"math"
	"strconv"

	"github.com/dandyscope/dandyscope/inspector/internal/diff"
	"github.com/dandyscope/dandyscope/inspector/internal/field"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A Source is a run to export.
type Source struct {
	*diff.Run
	TimeRate int64 // as in [trace.Header]
}

// each visits every frame, with its work if asked. It stops at out's first error.
func (s Source) each(ctx context.Context, out *bufio.Writer, withWork bool, visit func(*trace.Frame, *trace.Work)) error {
	frames, works := s.Scan(), s.ScanWork()
	for i := range s.Len {
		if err := ctx.Err(); err != nil {
			return err
		}
		f, err := frames(i)
		if err != nil {
			return err
		}
		work := &noWork
		if withWork {
			if work, err = works(i); err != nil {
				return err
			}
		}
		visit(f, work)
		// A bufio.Writer repeats its first error, so visitors need not check theirs.
		if _, err := out.Write(nil); err != nil {
			return err
		}
	}
	return nil
}

var noWork trace.Work

func (s Source) nanoseconds(time int64) int64 {
	if s.TimeRate <= 0 {
		return time
	}
	return time/s.TimeRate*1e9 + int64(float64(time%s.TimeRate)*1e9/float64(s.TimeRate))
}

// appendMicroseconds is exact, where a float64 would lose the end of a time since 1970.
func appendMicroseconds(p []byte, ns int64) []byte {
	if ns < 0 {
		p, ns = append(p, '-'), -ns
	}
	p = strconv.AppendInt(p, ns/1000, 10)
	if rest := ns % 1000; rest != 0 {
		p = append(p, '.', byte('0'+rest/100), byte('0'+rest/10%10), byte('0'+rest%10))
	}
	return p
}

// spell returns a value as text, and whether it must be marked as text to read back as itself.
func spell(name string, v trace.Value) (text string, isText bool) {
	f, _ := v.Number()
	switch {
	case v.Kind == trace.Absent:
		return "null", false
	case v.Kind == trace.Text, v.Kind == trace.Uint && field.IsHash(name):
		return field.Text(name, v), true
	case math.IsNaN(f):
		return "NaN", false
	case math.IsInf(f, 1):
		return "Infinity", false
	case math.IsInf(f, -1):
		return "-Infinity", false
	case (v.Kind == trace.Float32 || v.Kind == trace.Float64) && math.Abs(f) >= 1<<24:
		// The shortest digits of a large float, padded with zeros, would read as another integer.
		return strconv.FormatFloat(f, 'e', -1, 64), false
	default:
		return v.String(), false
	}
}

// A taskRow is a task as JSON Lines and CSV hold it.
type taskRow struct {
	*trace.Task
	lane                 string
	start, end           int64 // in nanoseconds
	timed                bool
	reads, writes, after []string
	atomic               []string
	afterAll             []string // those of after that stand for many tasks
}

// tasks gives each task its body's times, and what it touched by name. Byte
// ranges have no place in a text log, so only regions without a layout are named.
func (s Source) tasks(w *trace.Work) []taskRow {
	rows := make([]taskRow, len(w.Tasks))
	for i := range rows {
		rows[i] = taskRow{Task: &w.Tasks[i], lane: s.Lanes[w.Tasks[i].Lane]}
	}
	for i, task := range w.Spans.Task {
		if kind := w.Spans.Kind[i]; task != trace.NoTask && !rows[task].timed && (kind == trace.Run || kind >= trace.Instant) {
			rows[task].start, rows[task].end, rows[task].timed = s.nanoseconds(w.Spans.Start[i]), s.nanoseconds(w.Spans.End[i]), true
		}
	}
	if s.Format == "" {
		return rows
	}
	names := make(map[trace.Range]string, len(w.Regions))
	for _, r := range w.Regions {
		names[r.Range] = r.Name
	}
	for _, a := range w.Accesses {
		if row, name := &rows[a.Task], names[a.Range]; name != "" && a.Op == trace.Read {
			row.reads = append(row.reads, name)
		} else if name != "" && a.Op == trace.Change {
			row.writes = append(row.writes, name)
		} else if name != "" && a.Op == trace.Atomic {
			row.atomic = append(row.atomic, name)
		}
	}
	type wait struct {
		task int32
		kind string
	}
	listed := map[wait]bool{}
	for _, d := range w.Deps {
		if k := (wait{d.After, w.Tasks[d.Before].Kind}); !listed[k] {
			listed[k], rows[d.After].after = true, append(rows[d.After].after, k.kind)
			if d.Kind == trace.WaitsForKind {
				rows[d.After].afterAll = append(rows[d.After].afterAll, k.kind)
			}
		}
	}
	return rows
}
