package desk

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/internal/hazard"
	"github.com/dandyscope/dandyscope/inspector/internal/timeline"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A work is one side's work in one frame, with what has been worked out about it.
type work struct {
	*trace.Work
	side, at int
	spans    []timeline.Extent
	path     []int32
}

// workAt is nil where the side has no spans or no such frame.
func (d *Desk) workAt(side, at int) (*work, error) {
	if w := d.works[side]; w != nil && w.at == at {
		return w, nil
	}
	w, err := d.timeline.Work(side, at)
	if err != nil {
		return nil, d.sides[side].blame(err)
	}
	if w == nil {
		return nil, nil
	}
	d.works[side] = &work{Work: w, side: side, at: at}
	return d.works[side], nil
}

func (w *work) extents() []timeline.Extent {
	if w.spans == nil {
		w.spans = timeline.Extents(w.Work)
	}
	return w.spans
}

func (w *work) criticalPath() []int32 {
	if w.path == nil {
		w.path = timeline.CriticalPath(w.Work, w.extents())
	}
	return w.path
}

// taskName gives a task as the reports do: "Move(enemy_2)" or "Count#3".
func taskName(t *trace.Task) string {
	name := t.Kind
	if t.Object != "" {
		name += "(" + t.Object + ")"
	}
	if t.Ordinal > 0 {
		name += "#" + strconv.Itoa(int(t.Ordinal))
	}
	return name
}

// keyPrefixes begin a task's key, which is its side and its name. The key stands in links, and
// finds the same task in the next frame.
var keyPrefixes = [2]string{"a:", "b:"}

func twinKey(key string) string {
	for side, prefix := range keyPrefixes {
		if name, ok := strings.CutPrefix(key, prefix); ok {
			return keyPrefixes[1-side] + name
		}
	}
	return ""
}

// find is the task with a key, or -1.
func (w *work) find(key string) int32 {
	name, ok := strings.CutPrefix(key, keyPrefixes[w.side])
	if !ok {
		return -1
	}
	ordinal, _ := strconv.Atoi(name[strings.LastIndexByte(name, '#')+1:]) // most have none
	for i := range w.Tasks {
		t := &w.Tasks[i]
		if (t.Ordinal == 0 || int(t.Ordinal) == ordinal) && strings.HasPrefix(name, t.Kind) && taskName(t) == name {
			return int32(i)
		}
	}
	return -1
}

// isFor reports whether a task is named for an object. Where runs hold only spans, the objects are the tasks' kinds.
func isFor(t *trace.Task, object string) bool {
	return object != "" && (t.Object == object || t.Object == "" && t.Kind == object)
}

// concerning says, per task, whether it is named for an object or uses the object's bytes, as an array of tasks does.
func (w *work) concerning(object string) []bool {
	concerned := make([]bool, len(w.Tasks))
	if object == "" {
		return concerned
	}
	for i := range w.Tasks {
		concerned[i] = isFor(&w.Tasks[i], object)
	}
	for _, bytes := range hazard.NewAtlas(w.Work).Locate(object, "") {
		for _, a := range w.Accesses {
			if _, touched := a.Intersect(bytes); touched && a.Op != trace.Fetch && a.Op != trace.WriteBack {
				concerned[a.Task] = true
			}
		}
	}
	return concerned
}

// A taskLink is a task as a list shows it.
type taskLink struct {
	Key    string `json:"key"`
	Label  string `json:"label"`
	Object string `json:"object"`
	Colour uint8  `json:"colour"`
	Note   string `json:"note"`
	At     int    `json:"at"`
}

func (d *Desk) link(w *work, task int32) taskLink {
	t, s := &w.Tasks[task], d.sides[w.side]
	link := taskLink{keyPrefixes[w.side] + taskName(t), taskName(t), t.Object, timeline.Colour(t.Kind), s.laneName(t.Lane), w.at}
	if e := w.extents()[task]; e.Span >= 0 {
		link.Note += " · " + s.duration(e.End-e.Start)
	}
	return link
}

var spanNames = map[trace.SpanKind]string{
	trace.Run: "Run", trace.DMAIn: "DMA in", trace.DMAOut: "DMA out", trace.Stall: "Stall", trace.Mail: "Mail",
	trace.Post: "Post function", trace.Instant: "Instant", trace.Async: "Interval", trace.Unfinished: "Never ended",
}

func (s *side) spanText(span trace.Span) string {
	var parts []string
	if span.Bytes > 0 {
		parts = append(parts, counted(int64(span.Bytes), "byte"))
	}
	if span.End > span.Start {
		parts = append(parts, s.duration(span.End-span.Start))
	}
	return strings.Join(append(parts, s.laneName(span.Lane)), " · ")
}

type spanQuestion struct {
	Side, At, Span int
}

// Span describes the span under the pointer.
func (d *Desk) Span(q spanQuestion) (Answer, error) {
	if err := errors.Join(d.checkSide(q.Side), d.checkPlace(q.At)); err != nil {
		return Answer{}, err
	}
	w, err := d.workAt(q.Side, q.At)
	if err != nil {
		return Answer{}, err
	}
	if w == nil || q.Span < 0 || q.Span >= w.Spans.Len() {
		return Answer{}, errors.New("there is no such span")
	}
	span := w.Spans.At(q.Span)
	answer := struct {
		Task *taskLink `json:"task"`
		Text string    `json:"text"`
	}{Text: cmp.Or(spanNames[span.Kind], "Span") + " · " + d.sides[q.Side].spanText(span)}
	if span.Task != trace.NoTask {
		answer.Task = new(d.link(w, span.Task))
	}
	return Answer{Value: answer}, nil
}

type neighbourQuestion struct {
	At, Direction int
	Task, Object  string
}

// Neighbour gives the task that starts next after or before the selected one, or with
// direction 0 its twin. With none selected it begins at the selected object's, in B if it can.
func (d *Desk) Neighbour(q neighbourQuestion) (Answer, error) {
	if err := d.checkPlace(q.At); err != nil {
		return Answer{}, err
	}
	if q.Direction == 0 {
		q.Task = twinKey(q.Task)
	}
	var fallback *taskLink
	for side := range d.sides {
		w, err := d.workAt(side, q.At)
		if err != nil {
			return Answer{}, err
		}
		if w == nil {
			continue
		}
		if from := w.find(q.Task); from >= 0 {
			if next := w.next(from, q.Direction, ""); next >= 0 {
				from = next
			}
			return Answer{Value: d.link(w, from)}, nil
		}
		for _, object := range [2]string{"", q.Object} {
			if first := w.next(-1, q.Direction, object); first >= 0 {
				fallback = new(d.link(w, first))
			}
		}
	}
	return Answer{Value: fallback}, nil
}

// next is the nearest task past from, in order of starting, of an object if one is given; or -1.
func (w *work) next(from int32, direction int, object string) int32 {
	extents := w.extents()
	order := func(a, b int32) int {
		return direction * cmp.Or(cmp.Compare(extents[a].Start, extents[b].Start), cmp.Compare(extents[b].End, extents[a].End), cmp.Compare(a, b))
	}
	best, concerned := int32(-1), w.concerning(object)
	for i := range int32(len(w.Tasks)) {
		if direction == 0 || extents[i].Span < 0 || object != "" && !concerned[i] {
			continue
		}
		if (from < 0 || order(i, from) > 0) && (best < 0 || order(i, best) < 0) {
			best = i
		}
	}
	return best
}
