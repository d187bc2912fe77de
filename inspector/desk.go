package inspector

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/dandyscope/dandyscope/inspector/internal/desk"
	"github.com/dandyscope/dandyscope/inspector/internal/diff"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A DeskGame shows the traces that a game recorded in that game's own way.
type DeskGame = desk.Game

// A Desk is the Go half of the inspector page: it holds one run or two and answers the page's
// questions. What the questions are is a matter between a Desk and the page of the same release.
// It is not safe for concurrent use.
type Desk struct {
	game     DeskGame
	progress func(doing string, fraction float64)

	reading  OpenOptions
	options  CompareOptions
	failure  *desk.Failure // the one that the link names
	files    []desk.File
	received [2][]byte // all of a growing log, which must be read anew each time
	desk     *desk.Desk
}

// NewDesk returns a desk with nothing open. The game may be nil. Progress hears of long
// questions, with a fraction that is negative where it is not known.
func NewDesk(game DeskGame, progress func(doing string, fraction float64)) *Desk {
	return &Desk{game: game, progress: progress}
}

// Work does a few milliseconds of background work, and reports whether there was any to do.
func (d *Desk) Work() bool { return d.desk != nil && d.desk.Work() }

// Files returns what is open, and the options under which it is compared.
func (d *Desk) Files() ([]*File, CompareOptions) {
	var files []*File
	for _, f := range d.files {
		files = append(files, FromTrace(f.Name, f.Trace))
	}
	return files, d.options
}

// Explain returns the answer that shows a cause of the open runs' divergence on the page.
func (d *Desk) Explain(c *Cause) (answer any, err error) { return d.desk.Explain(c) }

// receive opens files, or adds bytes to those that are open.
func (d *Desk) receive(ctx context.Context, params []byte, contents [][]byte) error {
	var q struct {
		Sides []struct {
			Name    string
			Growing bool
		}
		Options map[string]string
	}
	if err := json.Unmarshal(params, &q); err != nil {
		return err
	}
	if d.desk == nil {
		d.files = make([]desk.File, len(q.Sides))
		if err := d.setOptions(q.Options); err != nil {
			return err
		}
	}
	if len(q.Sides) != len(contents) || len(q.Sides) != len(d.files) || len(q.Sides) > len(d.received) {
		return errors.New("the inspector shows one file or two")
	}
	for i, side := range q.Sides {
		wasGrowing := d.files[i].Growing
		d.files[i].Name, d.files[i].Growing = side.Name, side.Growing
		if err := d.read(ctx, i, contents[i], wasGrowing); err != nil {
			return err
		}
		contents[i] = nil // a log's text is not needed again, and may be most of the memory
	}
	if d.desk != nil {
		return d.desk.Grow(ctx, d.files)
	}
	if len(d.files) > 1 {
		d.progress("Comparing", -1)
	}
	opened, err := desk.New(ctx, d.files, d.options, d.game)
	if err == nil {
		d.desk = opened
		opened.SetFailure(d.failure)
	}
	return err
}

// read takes a side's first bytes, or its next.
func (d *Desk) read(ctx context.Context, side int, content []byte, wasGrowing bool) (err error) {
	f := &d.files[side]
	switch {
	case f.Format == "trace":
		_, err = f.Trace.Write(content)
	case f.Trace != nil && len(content) == 0 && (f.Growing || !wasGrowing):
		return nil
	case f.Trace != nil || !trace.Detect(content):
		return d.readLog(ctx, side, content)
	case f.Growing:
		f.Trace = new(trace.Trace)
		_, err = f.Trace.Write(content)
	default:
		f.Trace, err = trace.Open(content)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", diff.Printable(f.Name), err)
	}
	if f.Format, f.Warnings = "trace", nil; !f.Growing {
		f.Warnings = FromTrace(f.Name, f.Trace).Warnings()
	}
	return nil
}

func (d *Desk) readLog(ctx context.Context, side int, content []byte) error {
	f := &d.files[side]
	if f.Growing || f.Trace != nil {
		d.received[side] = append(d.received[side], content...)
		content = d.received[side]
	}
	options, size := d.reading, float64(len(content))
	options.Progress = func(read int64) { d.progress("Reading "+f.Name, float64(read)/size) }
	file, err := Open(ctx, f.Name, bytes.NewReader(content), options)
	switch {
	case err != nil && f.Growing:
		// So far there may be only a banner, or half a line.
		f.Trace, f.Warnings = cmp.Or(f.Trace, new(trace.Trace)), []string{err.Error()}
		return nil
	case err != nil:
		return err
	case f.Growing && file.log != nil:
		// More lines of the last frame may be on their way, so it waits until the next begins.
		run := file.run()
		f.Format, f.Warnings, f.Trace, run.Cut = file.Format(), nil, new(trace.Trace), false
		w := trace.NewWriter(f.Trace, trace.Header{Meta: run.Meta()})
		w.Uncompressed = true
		return cmp.Or(run.Record(w, 0, run.Len-1, ctx.Err), w.Close())
	}
	f.Format, f.Warnings = file.Format(), file.Warnings()
	f.Trace, err = file.Trace(ctx)
	return err
}
