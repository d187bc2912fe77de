package importer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A plan says what each column of a table, key of a JSON object or group of a
// pattern means. Positions are -1 where there is none.
type plan struct {
	names                      []string
	frame, task, event, object int
	lane, start, end, detail   int
	links                      []linkColumn
	fields                     []int // the columns that are state
	others                     []int // the columns of a task that only describe it
	forms                      [eventRecord + 1]*form
}

type linkColumn struct {
	column int
	kind   linkKind
	isList bool // one cell holds several names
}

// plan works out what names mean. Of a name given twice, the last counts.
func (b *builder) plan(names []string) *plan {
	key := strings.Join(names, "\x00")
	if p := b.plans[key]; p != nil && slices.Equal(p.names, names) {
		return p
	}
	find := func(wanted ...string) int {
		for _, w := range wanted {
			for i, n := range slices.Backward(names) {
				if w != "" && strings.EqualFold(strings.TrimSpace(n), w) {
					return i
				}
			}
		}
		return -1
	}
	p := &plan{
		names: names, frame: find(b.opts.frameKeys()...), task: find("task"), event: find("event"), object: find(b.opts.Key, "object"),
		lane: find("lane", "thread"), start: find("start"), end: find("end"), detail: find("detail"),
	}
	b.log.sawKey = b.log.sawKey || find(b.opts.Key) >= 0
	last := make(map[string]int, len(names))
	for i, n := range names {
		last[n] = i
	}
	for i, n := range names {
		if n == "" || last[n] != i || i == p.frame || i == p.task || i == p.event || i == p.object {
			continue
		}
		p.fields = append(p.fields, i)
		stem, _, indexed := strings.Cut(strings.ToLower(n), ".")
		if kind := slices.Index([]string{linkRead: "reads", linkWrite: "writes", linkAfter: "after"}, stem); kind >= 0 {
			p.links = append(p.links, linkColumn{i, linkKind(kind), !indexed})
		} else if i != p.lane && i != p.start && i != p.end && i != p.detail {
			p.others = append(p.others, i)
		}
	}
	if len(b.plans) >= maxPlans {
		clear(b.plans)
	}
	b.plans[key] = p
	return p
}

// maxPlans bounds a cache, and nothing is refused past it.
const maxPlans = 1 << 10

var errNoFrame = errors.New("no frame")

// given returns the text of a column that names something.
func given(values []scalar, column int) []byte {
	if column < 0 || values[column].kind == isAbsent || values[column].kind == isNull {
		return nil
	}
	s := &values[column]
	if s.kind == isDecimal && s.places > 0 {
		// A spreadsheet or a data frame may have turned id 7 into 7.0.
		if whole, ok := bytes.CutSuffix(bytes.TrimRight(s.text, "0"), []byte(".")); ok && len(whole) > 0 {
			return whole
		}
	}
	return s.text
}

// row adds the record that values make. It returns errNoFrame if they have no frame.
func (b *builder) row(p *plan, values []scalar) error {
	if p.frame < 0 {
		return errNoFrame
	}
	number := &values[p.frame]
	frame := int64(number.digits)
	if number.kind != isInteger || number.negative || frame < 0 {
		var ok bool
		if frame, ok = number.whole(); !ok {
			if len(given(values, p.frame)) == 0 {
				return errNoFrame
			}
			return fmt.Errorf("%s is %q, which is not a whole number of 64 bits", p.names[p.frame], excerpt(number.text))
		}
	}
	kind, name, object := ownRecord, given(values, p.object), []byte(nil)
	if task := given(values, p.task); len(task) > 0 {
		return b.taskRow(frame, p, values)
	} else if event := given(values, p.event); len(event) > 0 {
		kind, name, object = eventRecord, event, name
	} else if len(name) > 0 {
		kind = objectRecord
	}
	nameID := b.name(name)
	if kind == objectRecord && nameID == 0 {
		kind = ownRecord // its name is blank
	}
	f := p.forms[kind]
	if f == nil {
		names := make([]string, len(p.fields))
		for i, column := range p.fields {
			names[i] = p.names[column]
		}
		var err error
		if f, err = b.form(kind, names); err != nil {
			return err
		}
		p.forms[kind] = f
	}
	var objectID uint32
	if len(object) > 0 {
		objectID = b.name(object)
	}
	b.begin(f, nameID, objectID)
	for i, column := range p.fields {
		b.value(&values[column], f.isHash[i])
	}
	b.end(frame)
	return nil
}

func (b *builder) taskRow(frame int64, p *plan, values []scalar) error {
	t := &b.task
	*t = task{
		name: b.name(given(values, p.task)), object: b.name(given(values, p.object)),
		detail: append(t.detail[:0], given(values, p.detail)...), links: t.links[:0],
	}
	lane := given(values, p.lane)
	if len(lane) == 0 {
		lane = []byte("main")
	}
	var err error
	if t.lane, err = b.lane(lane); err != nil {
		return err
	}
	// A task without times keeps its place in the order.
	if t.start, err = timeOf(p, values, p.start, b.clockTime); err != nil {
		return err
	}
	if t.end, err = timeOf(p, values, p.end, t.start); err != nil {
		return err
	}
	if t.end < t.start {
		t.end = t.start
		b.tally("gave no length to %s that ended before starting", "task", given(values, p.task))
	}
	b.clockTime = t.end
	for _, c := range p.links {
		b.link(t, c, given(values, c.column))
	}
	for _, column := range p.others {
		t.detail = appendDetail(t.detail, p.names[column], &values[column])
	}
	b.addTask(frame, t)
	return nil
}

func (b *builder) link(t *task, c linkColumn, names []byte) {
	if !c.isList {
		t.links = append(t.links, link{c.kind, b.name(names)})
		return
	}
	for n := range bytes.FieldsFuncSeq(names, func(r rune) bool { return strings.ContainsRune(`,;|[]"'`, r) }) {
		if id := b.name(n); id != 0 {
			t.links = append(t.links, link{c.kind, id})
		}
	}
}

// maxDetail keeps a profiler's stack dumps and screenshots out of memory. The text is only shown.
const maxDetail = 1 << 10

func appendDetail(detail []byte, name string, v *scalar) []byte {
	if v.kind == isAbsent || string(v.text) == "{}" || len(detail)+len(name)+len(v.text) > maxDetail {
		return detail
	}
	if len(detail) > 0 {
		detail = append(detail, ", "...)
	}
	return append(append(append(detail, name...), '='), v.text...)
}

func timeOf(p *plan, values []scalar, column int, otherwise int64) (int64, error) {
	if len(given(values, column)) == 0 {
		return otherwise, nil
	}
	t, ok := values[column].nanoseconds()
	if !ok {
		return 0, fmt.Errorf("%s is %q, which is not a time in microseconds", p.names[column], excerpt(values[column].text))
	}
	return t, nil
}

func (o *Options) frameKeys() []string {
	if o.FrameKey != "" {
		return []string{o.FrameKey}
	}
	return []string{"frame", "tick"}
}

func (o *Options) frameKey() string { return cmp.Or(o.FrameKey, "frame") }
