package importer

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/dandyscope/dandyscope/inspector/internal/field"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

type recordKind uint8

const (
	ownRecord recordKind = iota
	objectRecord
	eventRecord
	taskRecord
	counterRecord
	markRecord // says only that its frame exists
)

// A form is the kind and field names that records share. A packed record is
// its form's number, its name's, for an event its object's, and its values.
type form struct {
	id     uint64
	kind   recordKind
	fields []trace.Field // without kinds, which vary from record to record
	isHash []bool
	digest uint64
}

// A builder is what every format writes its records to.
type builder struct {
	opts *Options
	log  *Log
	in   *text

	nameIDs    map[string]uint32
	formIDs    map[string]*form
	laneIDs    map[string]uint16
	formFields int
	key        []byte
	record     []byte
	records    int
	tallies    []*tally

	// checking keeps nothing but a count of frames.
	checking bool
	recent   [1024]int64
	frames   int

	plans     map[string]*plan
	task      task
	bare      [markRecord + 1]*form // of each kind, the form without fields
	clockTime int64
}

func newBuilder(opts *Options, in *text, checking bool) *builder {
	b := &builder{
		opts: opts, in: in, checking: checking, log: &Log{shapes: map[string]*trace.Shape{}},
		nameIDs: map[string]uint32{"": 0}, formIDs: map[string]*form{}, laneIDs: map[string]uint16{}, plans: map[string]*plan{},
	}
	b.log.names.add(name{})
	for i := range b.recent {
		b.recent[i] = int64(i + 1) // a number that does not belong in this slot
	}
	for kind := range b.bare {
		b.bare[kind], _ = b.form(recordKind(kind), nil) // no limit can be reached yet
	}
	return b
}

// A name is an object's, an event's or a task's.
type name struct {
	text   string
	digest uint64
}

func (b *builder) name(p []byte) uint32 {
	id, ok := b.nameIDs[string(p)]
	if ok || b.checking {
		return id
	}
	raw := string(p)
	text := raw
	if clean := b.clean(bytes.TrimSpace(p)); string(clean) != raw {
		text = string(clean)
		id, ok = b.nameIDs[text]
	}
	if !ok {
		id = uint32(b.log.names.n)
		b.log.names.add(name{text, xxhash.Sum64String(text)})
		b.nameIDs[text] = id
	}
	b.nameIDs[raw] = id
	return id
}

func (b *builder) clean(p []byte) []byte {
	text, legacy := canonical(p)
	if legacy {
		b.tally("read %s as Windows-1252, since it is not UTF-8", "value", text)
	}
	return text
}

// maxFormFields bounds the names of all forms together.
const maxFormFields = 1 << 22

func (b *builder) form(kind recordKind, names []string) (*form, error) {
	b.key = append(b.key[:0], byte(kind))
	for _, n := range names {
		b.key = append(binary.AppendUvarint(b.key, uint64(len(n))), n...)
	}
	if f := b.formIDs[string(b.key)]; f != nil {
		return f, nil
	}
	if len(names) > MaxFields {
		return nil, overLimit("a record has more than %d fields", MaxFields)
	}
	key := string(b.key)
	if b.formFields += len(names); len(b.log.forms) == MaxShapes || b.formFields > maxFormFields {
		return nil, overLimit("too many different sets of fields; log each thing as a record with an \"object\", not as a key or a list entry")
	}
	f := &form{id: uint64(len(b.log.forms)), kind: kind}
	for _, n := range names {
		n, note := field.Unescape(string(b.clean([]byte(n))))
		f.fields = append(f.fields, trace.Field{Name: n, Note: note})
		f.isHash = append(f.isHash, field.IsHash(n))
	}
	f.digest = xxhash.Sum64String(key)
	b.formIDs[key], b.log.forms = f, append(b.log.forms, f)
	return f, nil
}

func (b *builder) lane(p []byte) (uint16, error) {
	id, ok := b.laneIDs[string(p)]
	if !ok {
		if len(b.log.Lanes) == MaxLanes {
			return 0, overLimit("more than %d lanes", MaxLanes)
		}
		id = uint16(len(b.log.Lanes))
		b.laneIDs[string(p)], b.log.Lanes = id, append(b.log.Lanes, string(b.clean(p)))
	}
	return id, nil
}

// begin starts a record. Each of the form's values follows, and then end.
func (b *builder) begin(f *form, name, object uint32) {
	b.record = binary.AppendUvarint(binary.AppendUvarint(b.record[:0], f.id), uint64(name))
	if f.kind == eventRecord {
		b.record = binary.AppendUvarint(b.record, uint64(object))
	}
}

func (b *builder) value(s *scalar, isHash bool) {
	switch {
	case isHash && isHex(cutHexPrefix(s.text)):
		// A checksum such as 1e5 or 007 is digits, whatever number they look like.
		b.record = append(b.record, byte(isText))
		digits := cutHexPrefix(s.text)
		b.record = appendText(b.record, digits)
		for i := len(b.record) - len(digits); i < len(b.record); i++ {
			b.record[i] |= 0x20
		}
	case s.kind == isText:
		b.record = appendText(append(b.record, byte(isText)), b.clean(s.text))
	default:
		b.record = appendScalar(b.record, s)
	}
}

func (b *builder) end(frame int64) {
	b.records++
	if !b.checking {
		b.log.store.add(frame, b.record)
	} else if slot := &b.recent[uint64(frame)%uint64(len(b.recent))]; *slot != frame {
		*slot = frame
		b.frames++
	}
}

// add writes a whole record, for formats whose fields vary from line to line.
func (b *builder) add(frame int64, kind recordKind, name, object uint32, names []string, values []scalar) error {
	f, err := b.form(kind, names)
	if err != nil {
		return err
	}
	b.begin(f, name, object)
	for i := range values {
		b.value(&values[i], f.isHash[i])
	}
	b.end(frame)
	return nil
}

// A tally counts one oddity, to be reported once with its first place.
type tally struct {
	message, noun string
	count, line   int
	sample        string
}

// tally counts an oddity at the current line. The message's %s is the count with its noun.
func (b *builder) tally(message, noun string, sample []byte) {
	b.tallyAt(b.in.line, message, noun, sample)
}

func (b *builder) tallyAt(line int, message, noun string, sample []byte) {
	for _, t := range b.tallies {
		if t.message == message {
			t.count++
			return
		}
	}
	b.tallies = append(b.tallies, &tally{message, noun, 1, line, excerpt(sample)})
}

func (t *tally) String() string {
	what, which := "1 "+t.noun, ""
	if t.count > 1 {
		what, which = fmt.Sprintf("%d %ss", t.count, t.noun), "the first "
	}
	s := fmt.Sprintf(t.message, what)
	switch {
	case t.line > 0 && t.sample != "":
		s += fmt.Sprintf(" (%sat line %d: %q)", which, t.line, t.sample)
	case t.line > 0:
		s += fmt.Sprintf(" (%sat line %d)", which, t.line)
	case t.sample != "":
		s += fmt.Sprintf(" (%s%q)", which, t.sample)
	}
	return s
}

// skip counts a line that holds no record.
func (b *builder) skip(line []byte) {
	b.log.Skipped++
	b.tally("skipped %s without a record", "line", line)
}

func (b *builder) warnf(format string, args ...any) {
	b.log.Warnings = append(b.log.Warnings, fmt.Sprintf(format, args...))
}

// cut notes that the file ends inside the record that begins on this line.
func (b *builder) cut(line int) {
	b.log.Truncated = true
	b.warnf("the file is cut short: its last record, at line %d, is not whole and was left out", line)
}

func atLine(line int, err error) error { return fmt.Errorf("line %d: %w", line, err) }
