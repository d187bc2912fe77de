package inspector

import (
	"context"

	"github.com/dandyscope/dandyscope/inspector/internal/cause"
	"github.com/dandyscope/dandyscope/inspector/internal/diff"
)

type (
	// CompareOptions say what counts as a difference, spelled as the flags of "dandy diff" are.
	CompareOptions = diff.Options
	// A Report is what "dandy diff --json" prints. Its String method gives the text.
	Report = diff.Report
	// A PeerReport is the same for more than two runs.
	PeerReport = diff.PeerReport
	// A Difference is a frame, object and field, with both values.
	Difference = diff.Difference
	// A Verdict is the outcome of a comparison.
	Verdict = diff.Verdict
	// A Note is one line of a report, with its kind.
	Note = diff.Note
	// A NoteKind says what part a note plays.
	NoteKind = diff.NoteKind
	// A Cause explains a divergence.
	Cause = cause.Cause
)

// The verdicts. Where several fit, the earliest here wins.
const (
	NothingCompared = diff.NothingCompared // no frame or no field in common
	InputDiffers    = diff.InputDiffers    // the input differs no later than the state
	Renumbered      = diff.Renumbered      // the same objects under other ids
	Diverged        = diff.Diverged        // state or events differ
	Shorter         = diff.Shorter         // equal as far as both go, and one ends early
	Equal           = diff.Equal
)

// The kinds of note.
const (
	NoteRun     = diff.NoteRun     // a run's name and extent
	NoteRemark  = diff.NoteRemark  // a sentence that stands by itself
	NoteHeading = diff.NoteHeading // introduces the items that follow
	NoteItem    = diff.NoteItem
)

// Compare finds where two runs first part, and why where they hold the evidence.
func Compare(ctx context.Context, a, b *File, opts CompareOptions) (*Report, error) {
	pair, err := diff.NewPair(a.run(), b.run(), opts)
	if err != nil {
		return nil, err
	}
	report, err := pair.Compare(ctx)
	if err != nil {
		return nil, err
	}
	report.Warnings = namedWarnings(a, b)
	return report, nil
}

// ComparePeers says which of any number of runs agree, and which are odd.
func ComparePeers(ctx context.Context, files []*File, opts CompareOptions) (*PeerReport, error) {
	peers := diff.Peers{Options: opts}
	for _, f := range files {
		if _, err := peers.Add(ctx, f.run()); err != nil {
			return nil, err
		}
	}
	report, err := peers.Report(ctx)
	if err != nil {
		return nil, err
	}
	report.Warnings = namedWarnings(files...)
	return report, nil
}

func namedWarnings(files ...*File) (all []string) {
	for _, f := range files {
		for _, w := range f.Warnings() {
			all = append(all, diff.Printable(f.name)+": "+w)
		}
	}
	return all
}
