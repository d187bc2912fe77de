package diff

import (
	"fmt"
	"slices"
)

// A NoteKind says what part a note plays in a report.
type NoteKind string

// The kinds of note.
const (
	NoteRun     NoteKind = "run"     // a run's name and extent
	NoteRemark  NoteKind = "remark"  // a sentence that stands by itself
	NoteHeading NoteKind = "heading" // introduces the items that follow
	NoteItem    NoteKind = "item"
	NoteLine    NoteKind = "line"    // of a file, as it stands
	NoteReading NoteKind = "reading" // how the files were read
)

// A Note is one line of a report after its summary.
type Note struct {
	Kind NoteKind `json:"kind"`
	Text string   `json:"text"`
}

// note is the one way in which a report gains a line, so that Details and Notes agree.
func (r *Report) note(kind NoteKind, text string) {
	r.Notes = append(r.Notes, Note{kind, text})
	if kind == NoteRun || kind == NoteItem || kind == NoteLine {
		text = "  " + text
	}
	r.Details = append(r.Details, text)
}

// list notes the first of count items.
func (r *Report) list(heading string, items []string, count int) {
	r.note(NoteHeading, heading)
	for _, item := range items {
		r.note(NoteItem, item)
	}
	if count > len(items) {
		r.note(NoteItem, fmt.Sprintf("and %d more", count-len(items)))
	}
}

// Omit takes the notes of one kind out of the report.
func (r *Report) Omit(kind NoteKind) {
	kept := slices.DeleteFunc(slices.Clone(r.Notes), func(n Note) bool { return n.Kind == kind })
	r.Notes, r.Details = nil, nil
	for _, n := range kept {
		r.note(n.Kind, n.Text)
	}
}
