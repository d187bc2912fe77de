package export

import (
	"bufio"
	"context"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/internal/field"
	"github.com/dandyscope/dandyscope/inspector/internal/importer"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A table is the columns of a CSV file and the row being filled.
type table struct {
	names     []string
	positions map[string]int
	shapes    map[*trace.Shape][]int
	row       []string
}

func (t *table) column(name string) int {
	at, ok := t.positions[name]
	if !ok {
		at, t.positions[name] = len(t.names), len(t.names)
		t.names = append(t.names, importer.TextCell(name))
	}
	return at
}

func (t *table) columnsOf(r *trace.Record) []int {
	columns, ok := t.shapes[r.Shape]
	if !ok {
		for _, f := range r.Fields() {
			columns = append(columns, t.column(field.Escape(f)))
		}
		t.shapes[r.Shape] = columns
	}
	return columns
}

func (t *table) setText(column, text string) {
	if text != "" {
		t.row[t.column(column)] = nameCell(text)
	}
}

// nameCell leaves a numeric id bare, since a name is read as it is written.
func nameCell(name string) string {
	if n, err := strconv.ParseUint(name, 10, 32); err == nil && strconv.FormatUint(n, 10) == name {
		return name
	}
	return importer.TextCell(name)
}

// CSV writes the records of [JSONL] as rows of one table. Text that a
// spreadsheet would take for a formula or a number begins with an apostrophe.
func CSV(ctx context.Context, out *bufio.Writer, s Source) error {
	t := &table{positions: map[string]int{}, shapes: map[*trace.Shape][]int{}}
	t.column("frame")
	t.column("object")
	if s.Totals.Events > 0 {
		t.column("event")
	}
	atomic := false // only a log's tasks have such names, and few of those
	if err := s.each(ctx, out, s.Format != "", func(f *trace.Frame, w *trace.Work) {
		eachRecord(f, func(_ string, r *trace.Record) { t.columnsOf(r) })
		atomic = atomic || w != nil && slices.ContainsFunc(w.Accesses, func(a trace.Access) bool { return a.Op == trace.Atomic })
	}); err != nil {
		return err
	}
	if s.Totals.Tasks > 0 {
		for name := range strings.FieldsSeq("task lane start end reads writes after detail") {
			t.column(name)
		}
	}
	if atomic {
		t.column("atomic")
	}
	if len(t.names) > importer.MaxFields {
		return fmt.Errorf("a table cannot hold its %d different fields; export it to jsonl", len(t.names))
	}
	w := csv.NewWriter(out)
	t.row = make([]string, len(t.names))
	_ = w.Write(t.names)
	err := s.each(ctx, out, true, func(f *trace.Frame, work *trace.Work) {
		write := func() {
			t.row[0] = strconv.FormatInt(f.Number, 10)
			_ = w.Write(t.row)
			clear(t.row)
		}
		eachRecord(f, func(key string, r *trace.Record) {
			t.setRecord(key, r)
			write()
		})
		for _, task := range s.tasks(work) {
			t.setTask(&task)
			write()
		}
	})
	w.Flush()
	return err
}

func (t *table) setRecord(key string, r *trace.Record) {
	t.setText(key, r.Name)
	t.setText("object", r.Object)
	for i, column := range t.columnsOf(r) {
		text, isText := spell(r.Shape.Fields[i].Name, r.Value(i))
		if isText || text == "-Infinity" {
			text = importer.TextCell(text)
		}
		t.row[column] = text
	}
}

func (t *table) setTask(task *taskRow) {
	t.setText("task", taskName(task.Kind))
	t.setText("object", task.Object)
	t.setText("lane", task.lane)
	if task.timed {
		t.row[t.column("start")] = string(appendMicroseconds(nil, task.start))
		t.row[t.column("end")] = string(appendMicroseconds(nil, task.end))
	}
	t.setText("reads", strings.Join(task.reads, ";"))
	t.setText("writes", strings.Join(task.writes, ";"))
	t.setText("atomic", strings.Join(task.atomic, ";"))
	t.setText("after", strings.Join(task.after, ";"))
	t.setText("detail", task.Detail)
}
