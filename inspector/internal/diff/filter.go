package diff

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A filter applies --ignore and --only.
type filter struct {
	ignore, only *regexp.Regexp
	known        map[subject]*selection
}

type subject struct {
	name, object string
	shape        *trace.Shape
}

// A selection says what is compared of one record.
type selection struct {
	record bool
	fields []bool
}

// maxSelections bounds a cache, for logs in which every object has a new name.
const maxSelections = 1 << 16

// of returns nil where there is no filter.
func (f *filter) of(r *trace.Record) *selection {
	if f.ignore == nil && f.only == nil {
		return nil
	}
	key := subject{r.Name, r.Object, r.Shape}
	if s := f.known[key]; s != nil {
		return s
	}
	s := &selection{fields: make([]bool, len(r.Bits))}
	for i, field := range r.Fields() {
		s.fields[i] = !field.Note && f.keeps(r, field.Name)
	}
	s.record = f.keeps(r, "") || slices.Contains(s.fields, true)
	if f.known == nil || len(f.known) == maxSelections {
		f.known = map[subject]*selection{}
	}
	f.known[key] = s
	return s
}

func (f *filter) keeps(r *trace.Record, field string) bool {
	return (f.ignore == nil || !matches(f.ignore, r, field)) && (f.only == nil || matches(f.only, r, field))
}

// withDots spells bodies[7] as the path bodies.7, which a glob for its list then covers.
var withDots = strings.NewReplacer("[", ".", "]", "")

func matches(re *regexp.Regexp, r *trace.Record, field string) bool {
	names := []string{r.Name, r.Object}
	if strings.Contains(r.Name, "[") {
		names = append(names, withDots.Replace(r.Name))
	}
	if before, _, numbered := strings.Cut(r.Name, "#"); numbered {
		names = append(names, before)
	}
	for _, name := range names {
		if name != "" && (re.MatchString(name) || field != "" && re.MatchString(name+"."+field)) {
			return true
		}
	}
	return field != "" && re.MatchString(field)
}

func (s *selection) hasRecord() bool { return s == nil || s.record }

func (s *selection) hasField(i int) bool { return s == nil || s.fields[i] }
