package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dandyscope/dandyscope/inspector/internal/cause"
	"github.com/dandyscope/dandyscope/inspector/internal/field"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A Verdict is the outcome of a comparison.
type Verdict string

// The verdicts. Where several fit, the earliest here wins.
const (
	NothingCompared Verdict = "nothing-compared" // no frame or no field in common
	InputDiffers    Verdict = "input-differs"    // the input differs no later than the state
	Renumbered      Verdict = "renumbered"       // the same objects under other ids
	Diverged        Verdict = "diverged"         // state or events differ
	Shorter         Verdict = "shorter"          // equal as far as both go, and one ends early
	Equal           Verdict = "equal"
)

// A Report is what "dandy diff --json" prints. Frames are in A's numbering.
type Report struct {
	Verdict        Verdict     `json:"verdict"`
	FramesCompared int         `json:"frames_compared"` // up to and including the first that differs
	Schedule       string      `json:"schedule"`        // "same", "differs" or "unknown"
	First          *Difference `json:"first,omitempty"`
	// Cause says why, where the runs hold evidence.
	Cause *cause.Cause `json:"cause,omitempty"`

	FirstState *Difference `json:"first_state,omitempty"` // in objects, own fields or the hash
	FirstEvent *Difference `json:"first_event,omitempty"`
	BeyondIDs  *Difference `json:"beyond_ids,omitempty"` // the first that other ids do not explain
	LastEqual  *int64      `json:"last_equal,omitempty"` // the last frame compared before First
	Course     string      `json:"course,omitempty"`     // "heals", "spreads" or "persists"
	HealsAt    *int64      `json:"heals_at,omitempty"`   // the state is equal from this frame on
	OnlyA      []string    `json:"only_a,omitempty"`     // what only A logs, and so was not compared
	OnlyB      []string    `json:"only_b,omitempty"`

	Summary  string   `json:"summary"`            // the verdict in one sentence
	Details  []string `json:"details,omitempty"`  // the further lines, without the cause
	Notes    []Note   `json:"notes,omitempty"`    // the same lines, each with its kind
	Warnings []string `json:"warnings,omitempty"` // from reading the files

	// complete says that equal runs can stand for each other in further comparisons.
	complete bool
}

// A Difference is a place and its two values, as text so that no digit is lost.
// A side that lacks the object, event or field is nil.
type Difference struct {
	Frame  int64   `json:"frame"`
	Object string  `json:"object,omitempty"`
	Event  string  `json:"event,omitempty"`
	Field  string  `json:"field,omitempty"`
	A      *string `json:"a"`
	B      *string `json:"b"`

	values   [2]trace.Value
	whole    bool // a record is missing, not a field
	hash     bool
	isInput  bool
	nameInB  string
	isOfWork bool
}

// String returns the report as a few lines for a person, without the warnings.
func (r *Report) String() string {
	lines := append([]string{r.Summary}, r.Details...)
	if r.Cause != nil {
		lines = append(lines, "", r.Cause.String())
	}
	return strings.Join(lines, "\n") + "\n"
}

func (p *Pair) difference(row Row, cell *Cell) *Difference {
	r := row.Record()
	d := &Difference{Frame: p.now.number, Object: r.Name, isOfWork: p.Work}
	if row.Kind == Event {
		d.Object, d.Event = r.Object, r.Name
	}
	if cell != nil {
		d.Field, d.values, d.hash = cell.Name, [2]trace.Value{cell.A, cell.B}, cell.column.hash && row.Kind == Own
		d.isInput = cell.column.input && row.Kind == Own
	} else {
		present := trace.TextValue("present")
		switch {
		case row.Kind == Event:
			d.Field, present = "event", trace.TextValue(r.Name)
		case p.Work:
			d.Field, present = "count", r.Value(0)
		}
		if d.whole, d.values[0] = true, present; row.A == nil {
			d.values = [2]trace.Value{1: present}
		}
	}
	for i, text := range [...]**string{&d.A, &d.B} {
		if d.values[i].Kind != trace.Absent {
			*text = new(field.Text(d.Field, d.values[i]))
		}
	}
	return d
}

// phrase says what differs, without the frame.
func (d *Difference) phrase() string {
	has, lacks := "A", "B"
	if d.A == nil {
		has, lacks = lacks, has
	}
	subject := strings.TrimSpace(show(d.Event) + " " + show(d.Object))
	switch {
	case d.isOfWork:
		times := func(v trace.Value) string { return Plural(int(v.Bits), "time") }
		return fmt.Sprintf("%s runs %s in A and %s in B", subject, times(d.values[0]), times(d.values[1]))
	case d.whole && d.Event != "":
		return fmt.Sprintf("%s has the event %s and %s does not", has, subject, lacks)
	case d.whole:
		return fmt.Sprintf("%s exists in %s and not in %s", subject, has, lacks)
	case d.Event != "":
		subject = show(d.Field) + " of the event " + subject
	case subject != "":
		subject += "." + show(d.Field)
	default:
		subject = show(d.Field)
	}
	values := [2]string{"missing", "missing"}
	for i, text := range [...]*string{d.A, d.B} {
		if text == nil {
			continue
		}
		if values[i] = show(*text); d.values[i].Kind == trace.Text && !d.hash && values[i] == *text {
			values[i] = strconv.Quote(*text)
		}
	}
	phrase := fmt.Sprintf("%s is %s in A and %s in B", subject, values[0], values[1])
	if d.nameInB != "" && d.nameInB != d.Object {
		phrase += ", where the object is " + show(d.nameInB)
	}
	return phrase
}

// longestShown keeps one name or value from filling the screen. JSON has it whole.
const longestShown = 120

// show makes a name or value from a log safe and short enough for a line of a report.
func show(text string) string {
	if len(text) > longestShown {
		text = strings.ToValidUTF8(text[:longestShown], "") + "…"
	}
	return Printable(text)
}

// Printable quotes text that holds what a terminal would obey rather than show.
func Printable(text string) string {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsGraphic(r) }) {
		return strconv.Quote(text)
	}
	return text
}

// shellWord quotes a glob so that it can be pasted into a shell.
func shellWord(glob string) string {
	glob = strings.Map(func(r rune) rune {
		if !strconv.IsGraphic(r) {
			return '?'
		}
		return r
	}, glob)
	if len(glob) > longestShown {
		glob = strings.ToValidUTF8(glob[:longestShown], "") + "*"
	}
	if strings.Trim(strings.ToLower(glob), "abcdefghijklmnopqrstuvwxyz0123456789_.") == "" && glob != "" {
		return glob
	}
	return "'" + strings.ReplaceAll(glob, "'", `'\''`) + "'"
}

// Plural counts a noun, as in "1 frame" and "2 frames".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// shownFields is what fits on a line or two.
const shownFields = 16

// Line returns a record as one line of text, such as "DELETE rock_3 x=56 y=-24".
func Line(r *trace.Record) string {
	words := []string{show(r.Name), show(r.Object)}
	for i, f := range r.Fields() {
		if i == shownFields {
			words = append(words, "…")
			break
		}
		words = append(words, show(f.Name)+"="+show(field.Text(f.Name, r.Value(i))))
	}
	return strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), " ")
}
