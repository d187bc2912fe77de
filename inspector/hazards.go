package inspector

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/internal/cause"
	"github.com/dandyscope/dandyscope/inspector/internal/diff"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// Hazards explains the mistakes in one frame's work, one of each class. It needs
// no second run, and finds a race that happened to come out right.
func Hazards(frame int64, work *trace.Work, lanes []string) []Cause {
	return cause.Hazards(frame, work, lanes)
}

// A HazardReport is what "dandy hazards --json" prints.
type HazardReport struct {
	Frames  int           `json:"frames"`  // that say what their tasks read and wrote
	Hazards []HazardClass `json:"hazards"` // in the order of their first frames
}

// A HazardClass is the first hazard of a class.
type HazardClass struct {
	Cause
	Frames int `json:"frames"` // how many have one of this class
}

// Hazards looks for hazards in every frame.
func (f *File) Hazards(ctx context.Context) (*HazardReport, error) {
	t, err := f.Trace(ctx)
	if err != nil {
		return nil, err
	}
	report := &HazardReport{Hazards: []HazardClass{}}
	for i, frame := range t.Numbers() {
		work, err := t.Work(i)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, fmt.Errorf("%s: %w", diff.Printable(f.name), err)
		}
		if len(work.Accesses)+len(work.Hazards) > 0 {
			report.Frames++
		}
		for _, found := range Hazards(frame, work, t.Lanes()) {
			at := slices.IndexFunc(report.Hazards, func(h HazardClass) bool { return h.Class == found.Class })
			if at < 0 {
				at, report.Hazards = len(report.Hazards), append(report.Hazards, HazardClass{Cause: found})
			}
			report.Hazards[at].Frames++
		}
	}
	return report, nil
}

// String gives the report as a few lines for a person.
func (r *HazardReport) String() string {
	if len(r.Hazards) == 0 {
		return fmt.Sprintf("No hazard in the %s with tasks.\n", diff.Plural(r.Frames, "frame"))
	}
	var parts []string
	for _, h := range r.Hazards {
		parts = append(parts, fmt.Sprintf("A hazard in %d of %s, first in frame %d.\n%s\n", h.Frames, diff.Plural(r.Frames, "frame"), h.Frame, &h.Cause))
	}
	return strings.Join(parts, "\n")
}
