package importer

import (
	"context"
	"slices"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/internal/field"
)

// guessKey reads the start of a log to see whether its records are objects
// under a column such as "id". Taken as a frame's own fields, all but the last
// would be lost, and runs that differ could be called equal.
func guessKey(start []byte, f format, opts Options) string {
	if f.name == Chrome || f.name == Paper {
		return ""
	}
	rollback := opts.Rollback
	opts.Rollback = false
	b := newBuilder(&opts, &text{buf: start, eof: true}, false)
	// A fault is met again, and reported, by the real reading.
	_ = f.read(b)
	_ = b.finish(context.Background())
	if b.log.idField != "" || rollback {
		return b.log.idField
	}
	return b.log.rosterField()
}

// namesObjects says whether a field's name is one that logs use for an object's identity.
func namesObjects(field string) bool {
	stem := strings.TrimRight(strings.TrimSuffix(strings.ToLower(field), "id"), "_ ")
	return slices.Contains([]string{"", "uu", "gu", "u", "e", "name", "entity", "body", "obj", "object", "actor", "unit", "agent"}, stem)
}

const (
	rosterFrames = 4 // that are looked at: objects come and go over more
	loneRoster   = 8 // rows of one frame, which is more than anything tells it again in a row
)

// rosterField finds a column, whatever its name, that lists the same things in
// frame after frame. A rollback looks different: the log goes back to a frame.
func (l *Log) rosterField() string {
	if l.Objects > 0 || l.Len() == 0 {
		return ""
	}
	frames := min(l.Len(), rosterFrames)
	if frames > 2 {
		frames-- // the last may be cut
	}
	rosters := make([]map[string]map[string]bool, frames)
	var order []string
	for i := range rosters {
		if order, rosters[i] = l.rosters(i); rosters[i] == nil {
			return ""
		}
	}
	for _, name := range order {
		fits := frames > 1 || len(rosters[0][name]) >= loneRoster
		for i := 1; i < frames; i++ {
			shared := 0
			for value := range rosters[i][name] {
				if rosters[i-1][name][value] {
					shared++
				}
			}
			fits = fits && shared >= 2
		}
		if fits {
			return name
		}
	}
	return ""
}

// rosters returns the fields of a frame's own records, and the values of those
// that are whole numbers or text and never repeat. It is nil if the log returns to the frame.
func (l *Log) rosters(i int) (order []string, values map[string]map[string]bool) {
	values = map[string]map[string]bool{}
	visits := 0
	for at, p := range l.store.records(i) {
		if batch := l.store.batches.at(int(at.batch)); at.offset == batch.first && !batch.continues() {
			if visits++; visits > 1 {
				return nil, nil
			}
		}
		f, _ := l.forms[p.uint()], p.uint()
		if f.kind != ownRecord {
			continue
		}
		for column, about := range f.fields {
			s := p.scalar()
			seen, known := values[about.Name]
			if !known {
				seen = map[string]bool{}
				order, values[about.Name] = append(order, about.Name), seen
			}
			switch text := s.value().String(); {
			case s.kind == isAbsent || seen == nil:
			case seen[text] || s.kind != isInteger && s.kind != isText || f.isHash[column] || about.Note || field.IsInput(about.Name):
				values[about.Name] = nil
			default:
				seen[text] = true
			}
		}
	}
	return order, values
}
