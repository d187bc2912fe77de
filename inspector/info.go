package inspector

import (
	"context"
	"fmt"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/internal/diff"
	"github.com/dandyscope/dandyscope/inspector/internal/field"
	"github.com/dandyscope/dandyscope/inspector/internal/importer"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// Info is what "dandy info --json" prints.
type Info struct {
	Format    string   `json:"format"` // trace, jsonl, csv, hashes, pairs, text, log, chrome, pattern or binary
	Frames    int      `json:"frames"`
	Objects   int      `json:"objects"` // distinct names
	Events    int64    `json:"events"`  // a profiler's instants among them
	Spans     int64    `json:"spans"`
	Lanes     int      `json:"lanes"` // that have spans
	Truncated bool     `json:"truncated"`
	Warnings  []string `json:"warnings"`
	Hash      string   `json:"hash,omitempty"` // of the last frame's state
	Outcome   string   `json:"outcome,omitempty"`

	FirstFrame    *int64   `json:"first_frame,omitempty"`
	LastFrame     *int64   `json:"last_frame,omitempty"`
	ObjectRecords int64    `json:"object_records"`    // each object once for each frame that it is in
	Unfinished    int64    `json:"unfinished"`        // spans that never end
	Skipped       int      `json:"skipped"`           // lines or events that held no record
	Reading       string   `json:"reading,omitempty"` // how a log was read
	FrameMarker   string   `json:"frame_marker,omitempty"`
	Title         string   `json:"title,omitempty"`
	Recipe        []string `json:"recipe,omitempty"`
}

// Format returns the name of f's format, as in [Info].
func (f *File) Format() string {
	if f.log != nil {
		return f.log.Format
	}
	return importer.Trace
}

// Info says what f holds. It reads every frame.
func (f *File) Info(ctx context.Context) (*Info, error) {
	run := f.run()
	info := &Info{
		Format: f.Format(), Frames: run.Len, Events: run.Totals.Events, ObjectRecords: run.Totals.Objects,
		Warnings: append([]string{}, f.Warnings()...), Truncated: run.Truncated, Reading: run.Reading,
	}
	if f.log != nil {
		info.Objects, info.Skipped, info.FrameMarker = f.log.Objects, f.log.Skipped, f.log.FrameMarker
	} else {
		header := f.trace.Header()
		info.Title, info.Recipe, info.Outcome = header.Title, header.Recipe, f.trace.Outcome()
		info.Truncated = info.Truncated || f.trace.Truncated()
	}
	if run.Len > 0 && !run.Frameless {
		info.FirstFrame, info.LastFrame = new(run.Number(0)), new(run.Number(run.Len-1))
	}
	err := info.countState(ctx, run, f.log == nil)
	if err == nil {
		err = info.countSpans(ctx, run)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", diff.Printable(f.name), err)
	}
	return info, nil
}

func (info *Info) countState(ctx context.Context, run *diff.Run, countObjects bool) error {
	names, read := map[string]bool{}, run.Scan()
	from := max(run.Len-1, 0)
	if countObjects {
		from = 0
	}
	for i := from; i < run.Len && ctx.Err() == nil; i++ {
		f, err := read(i)
		if err != nil {
			return err
		}
		for j := range f.Objects {
			names[f.Objects[j].Name] = true
		}
		if i == run.Len-1 {
			info.Hash = field.Text("hash", f.Own.Get("hash"))
		}
	}
	if countObjects {
		info.Objects = len(names)
	}
	return ctx.Err()
}

func (info *Info) countSpans(ctx context.Context, run *diff.Run) error {
	if run.Format == "" {
		// A recorded trace declares only the lanes it has, and decoding its work is slow.
		info.Spans, info.Lanes = run.Totals.Spans, len(run.Lanes)
		return nil
	}
	used, read := map[uint16]bool{}, run.ScanWork()
	for i := 0; i < run.Len && run.Totals.Spans > 0 && ctx.Err() == nil; i++ {
		w, err := read(i)
		if err != nil {
			return err
		}
		for j, kind := range w.Spans.Kind {
			if kind == trace.Unfinished {
				info.Unfinished++
			}
			if kind == trace.Instant {
				info.Events++
			} else {
				info.Spans, used[w.Spans.Lane[j]] = info.Spans+1, true
			}
		}
	}
	info.Lanes = len(used)
	return ctx.Err()
}

// String returns a line for each thing that is known, without the warnings.
func (info *Info) String() string {
	var b strings.Builder
	row := func(name string, value any) {
		if text := fmt.Sprint(value); text != "" {
			fmt.Fprintf(&b, "%-10s%s\n", name, diff.Printable(text))
		}
	}
	frames := fmt.Sprint(info.Frames)
	if info.FirstFrame != nil {
		frames += fmt.Sprintf(" (%d to %d)", *info.FirstFrame, *info.LastFrame)
	}
	if info.FrameMarker != "" {
		frames += ", one for each " + info.FrameMarker
	}
	if info.Truncated {
		frames += ", cut short"
	}
	row("format", info.Format)
	row("read as", info.Reading)
	row("title", info.Title)
	row("recipe", strings.Join(info.Recipe, " "))
	row("frames", frames)
	row("objects", info.Objects)
	row("events", info.Events)
	row("spans", info.Spans)
	row("lanes", info.Lanes)
	row("hash", info.Hash)
	row("outcome", info.Outcome)
	return b.String()
}
