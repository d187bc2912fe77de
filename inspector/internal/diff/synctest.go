package diff

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/dandyscope/dandyscope/inspector/internal/field"
	"github.com/dandyscope/dandyscope/inspector/internal/importer"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A history is a version of a frame, and a hash of all the input that led to it.
type history struct {
	importer.Version
	input, lineage uint64
}

// SyncTest compares the versions that one log gives of each frame. A is the
// earlier and B the later. Two versions must be equal unless their input differs,
// or that of a frame before them did, since a correction changes all that follows.
func SyncTest(ctx context.Context, name string, log *importer.Log, opts Options) (*Report, error) {
	pairs, corrected := comparableVersions(ctx, log)
	var runs [2]*Run
	for side := range runs {
		runs[side] = &Run{Name: name, Len: len(pairs), Origin: importer.Origin{Reading: log.Reading}, Number: func(i int) int64 { return int64(i) }}
		runs[side].Totals = trace.Totals{Objects: log.Totals.Objects, Events: log.Totals.Events}
		runs[side].ScanWork = func() func(int) (*trace.Work, error) {
			return func(int) (*trace.Work, error) { return new(trace.Work), nil }
		}
		runs[side].Scan = func() func(int) (*trace.Frame, error) {
			read := log.ScanVersions()
			return func(i int) (*trace.Frame, error) { return read(pairs[i][side]), nil }
		}
	}
	within, err := opts.compile()
	if err != nil {
		return nil, err
	}
	pairs = slices.DeleteFunc(pairs, func(p [2]importer.Version) bool {
		n := log.Number(p[0].Position)
		return n < within.from || n > within.to
	})
	runs[0].Len, runs[1].Len, opts.Range = len(pairs), len(pairs), ""
	opts.Ignore = append(slices.Clone(opts.Ignore), "[iI]nput") // a game need not log it again
	p, err := NewPair(runs[0], runs[1], OfOneProgram(opts))
	if err != nil {
		return nil, err
	}
	c := newPass(ctx, p)
	if err := cmp.Or(c.findFirst(), p.err, ctx.Err()); err != nil {
		return nil, err
	}
	c.describeSyncTest(log, pairs, corrected)
	return &c.report, nil
}

// comparableVersions returns the pairs that had the same input all along, and counts those that did not.
func comparableVersions(ctx context.Context, log *importer.Log) (pairs [][2]importer.Version, corrected int) {
	read, latest := log.ScanVersions(), make([]*history, log.Len())
	for _, v := range log.Versions() {
		if ctx.Err() != nil {
			break
		}
		now, before := &history{Version: v, input: inputOf(read(v))}, latest[v.Position]
		if before != nil && now.input == 0 {
			now.input = before.input
		}
		if now.lineage = now.input; v.Position > 0 && latest[v.Position-1] != nil {
			now.lineage = xxhash.Sum64(fmt.Append(nil, latest[v.Position-1].lineage, now.input))
		}
		if latest[v.Position] = now; before != nil && before.lineage == now.lineage {
			pairs = append(pairs, [2]importer.Version{before.Version, v})
		} else if before != nil {
			corrected++
		}
	}
	return pairs, corrected
}

// inputOf hashes a frame's input, whether the frame or each player holds it. It is 0 for none.
func inputOf(f *trace.Frame) (sum uint64) {
	for _, r := range slices.Concat([]trace.Record{f.Own}, f.Objects) {
		for i, declared := range r.Fields() {
			if field.IsInput(declared.Name) || strings.HasPrefix(strings.ToLower(r.Name), "input") {
				sum += xxhash.Sum64String(r.Name + "\x00" + declared.Name + "\x00" + r.Value(i).String())
			}
		}
	}
	return sum
}

func (c *pass) describeSyncTest(log *importer.Log, pairs [][2]importer.Version, corrected int) {
	r := &c.report
	r.Schedule, r.Reading, r.title = ScheduleUnknown, Printable(log.Reading), "sync test of "+c.runs[0].Name
	switch d := r.First; {
	case d != nil:
		pair := pairs[d.place]
		d.Frame, d.LineA, d.LineB = log.Number(pair[0].Position), log.LineIn(pair[0], d.Object, d.Field), log.LineIn(pair[1], d.Object, d.Field)
		d.at = fmt.Sprint("frame ", d.Frame)
		r.Verdict, r.Summary = Diverged, fmt.Sprintf("Diverged at frame %d: %s.", d.Frame, d.phrase())
		c.sayf("A is that frame at line %d, and B the same frame at line %d, simulated again with the same input.", d.LineA, d.LineB)
		c.sayf("Something that the frame depends on is not saved and restored with the rest, or is not logged as input.")
	case r.FramesCompared == 0 && corrected > 0:
		r.Verdict, r.Summary = NothingCompared, "Nothing compared: each frame that is given again had other input, or follows one that had."
	case r.FramesCompared == 0:
		r.Verdict, r.Summary = NothingCompared, "Nothing compared: the log gives no frame twice."
	default:
		r.Verdict = Equal
		for i := range c.only {
			if len(c.only[i]) > 0 {
				c.gapf(gapOneSided, "only the %s version logs: %s", [...]string{"earlier", "later"}[i], listed(slices.Sorted(maps.Keys(c.only[i]))))
			}
		}
		r.Summary = fmt.Sprintf("%s: %s simulated again with the same input came out the same.", c.headline(), Plural(r.FramesCompared, "frame"))
		if r.Complete = new(len(r.Gaps) == 0); c.opts.Strict && !*r.Complete {
			r.Verdict = Incomplete
		}
	}
	if corrected > 0 && r.Verdict != NothingCompared {
		c.sayf("%s came again after other input, and may differ.", Plural(corrected, "frame"))
	}
	c.describeGaps()
}
