package trace

import (
	"slices"
	"strings"
)

const (
	// maxGaps is more than anyone reads. The last stands for all the rest.
	maxGaps = 64
	// maxGapBytes fits a sentence that names a type.
	maxGapBytes = 400

	moreGaps = "more was left out than is listed here"
)

// A gapList holds distinct summaries, within the limits.
type gapList []string

func (g *gapList) add(summary string) {
	if len(summary) > maxGapBytes {
		summary = strings.ToValidUTF8(summary[:maxGapBytes-len("…")], "") + "…"
	}
	switch {
	case len(*g) == maxGaps || slices.Contains(*g, summary):
	case len(*g) == maxGaps-1:
		*g = append(*g, moreGaps)
	default:
		*g = append(*g, summary)
	}
}

// Gap records, in a sentence, some state that the trace leaves out, so that a
// comparison can admit it. A summary given again is kept once, and a trace lists 64 at most.
func (w *Writer) Gap(summary string) { w.gaps.add(summary) }

// sendGaps writes the gaps that are new. They go before their frames, so a cut file has them.
func (w *Writer) sendGaps() {
	if w.sentGaps == len(w.gaps) {
		return
	}
	var summaries column
	for _, summary := range w.gaps[w.sentGaps:] {
		summaries.text(summary)
	}
	w.sentGaps = len(w.gaps)
	w.send(newBlock(blockGaps, summaries))
}

// Gaps returns what the trace's writer said that it left out.
func (t *Trace) Gaps() []string { return slices.Clip(locked(t, &t.gaps)) }

func (t *Trace) takeGaps(content []byte) error {
	in := cursor{data: content}
	for in.more() {
		t.gaps.add(string(in.nested()))
	}
	if in.bad {
		return errMalformed
	}
	return nil
}
