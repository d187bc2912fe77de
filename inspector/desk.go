package inspector

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/dandyscope/dandyscope/inspector/internal/desk"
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
	received [2][]byte // all of a log, which is read anew when either grows, and shown as it stands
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
	changed := false
	for i, side := range q.Sides {
		f := &d.files[i]
		isNews := f.Trace == nil || len(contents[i]) > 0 || f.Growing != side.Growing
		if f.Name, f.Growing = side.Name, side.Growing; !isNews {
			continue
		}
		if err := d.take(i, contents[i]); err != nil {
			return err
		}
		changed = changed || f.Format != "trace"
	}
	if changed {
		if err := d.readLogs(ctx); err != nil {
			return err
		}
	}
	if d.desk != nil {
		return d.desk.Grow(ctx, d.files)
	}
	for i := range d.files {
		if f := &d.files[i]; f.Log != nil && !f.Growing {
			var err error
			if f.Trace, err = desk.Seekable(f.Trace); err != nil {
				return err
			}
		}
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
