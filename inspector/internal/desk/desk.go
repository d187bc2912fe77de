// Package desk answers the inspector page's questions about one run or two. The page only draws:
// what is aligned with what, and what differs, comes from the comparison that "dandy diff" uses.
//
// A frame is addressed by its place on an axis that holds the frames of both runs. A question
// costs what is on screen. What needs the whole run is learnt in the background, a few
// milliseconds at a time, and is answered as far as it is known.
//
// The answers' shapes are in static/inspector/answers.d.ts.
package desk

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/dandyscope/dandyscope/inspector/internal/diff"
	"github.com/dandyscope/dandyscope/inspector/internal/importer"
	"github.com/dandyscope/dandyscope/inspector/internal/timeline"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A File is one side as it was opened.
type File struct {
	Name, Format string
	Warnings     []string
	Growing      bool
	Trace        *trace.Trace
	Log          *importer.Log // that the trace was made from, or nil
}

// A Game shows the traces that it recorded in its own way.
type Game interface {
	// Recorded reports whether the game made a trace.
	Recorded(t *trace.Trace) bool
	// Draw returns a frame as rows of RGBA pixels, which hold until the next call for that side.
	// A nil frame is blank, and a ghost has only the objects.
	Draw(side int, f *trace.Frame, width int, ghost bool) ([]byte, error)
	// Input says what was held in a frame.
	Input(f *trace.Frame) string
	// Stage names a value of the field "stage".
	Stage(value trace.Value) string
}

// An Answer is a value to be sent as JSON, and the arrays that go with it.
type Answer struct {
	Value  any
	Arrays [][]byte
}

// maxColumns is wider than any screen.
const maxColumns = 1 << 14

// A Desk holds what is open. It is not safe for concurrent use.
type Desk struct {
	sides   [2]*side // B is nil where one file is open
	options diff.Options
	game    Game
	drawn   bool // the game recorded every side
	numbers []int64
	cursor  int // the place that the user looked at last

	view, sweep *aligner
	report      *diff.Report
	rest        *slowComparison
	linked      *Failure
	hazards     hazardSearch

	block     int // frames in a turn of background work
	survey    *survey
	log       *logIndex
	histories [2]*history // a field's, and the clock's
	broken    error       // what stopped the background work

	timeline   *timeline.Timeline
	window     timeline.Window
	prepared   int // sides whose overview has been made
	works      [2]*work
	highlights *highlights
	boxes      []int32
	selected   string // the object whose tasks are lit
	profile    *diff.Profile
	samples    map[string][2][]sample

	poser poser
	poses []float64
}

type side struct {
	File
	index []int32 // per place, the trace's position or -1
}

func (s *side) blame(err error) error { return fmt.Errorf("%s: %w", diff.Printable(s.Name), err) }

// New opens one file or two, and finds the verdict. The game may be nil.
func New(ctx context.Context, files []File, options diff.Options, game Game) (*Desk, error) {
	if len(files) < 1 || len(files) > 2 {
		return nil, errors.New("the inspector shows one file or two")
	}
	d := &Desk{options: options, game: game, block: blockFrames}
	d.survey = d.newSurvey()
	for _, f := range files {
		if totals := f.Trace.Totals(); totals.Frames > 0 {
			perFrame := (totals.Objects + totals.Events) / totals.Frames
			d.block = min(d.block, int(max(blockRecords/max(perFrame, 1), 1)))
		}
	}
	return d, d.Grow(ctx, files)
}

// Grow takes the files again once they are longer, and keeps what was learnt of the frames that both had.
func (d *Desk) Grow(ctx context.Context, files []File) error {
	settled := len(d.numbers)
	for i, f := range files {
		if old := d.sides[i]; old != nil {
			last := settled - 1
			for last >= 0 && old.index[last] < 0 {
				last--
			}
			// A log is read anew, and a later line may add to any of its frames.
			if settled = max(last, 0); old.Trace != f.Trace {
				settled, d.hazards = 0, hazardSearch{}
			}
		}
		d.sides[i] = &side{File: f}
	}
	d.drawn = d.game != nil && !slices.ContainsFunc(files, func(f File) bool { return !d.game.Recorded(f.Trace) })
	var err error
	if d.view, err = d.newAligner(); err != nil {
		return err
	}
	if d.sweep, err = d.newAligner(); err != nil {
		return err
	}
	d.layAxis()

	keep := settled / d.block
	d.survey.resize(d, keep)
	if d.log != nil {
		d.log.resize(d, keep)
	}
	for _, h := range d.histories {
		if h != nil {
			h.resize(d, keep)
		}
	}
	var runs [2]timeline.Run
	for i, s := range d.sides {
		if s != nil {
			runs[i] = timeline.Run{Trace: s.Trace, Index: s.index}
		}
	}
	d.works, d.highlights, d.prepared = [2]*work{}, nil, 0
	d.profile, d.samples = nil, nil
	if d.timeline, err = timeline.New(runs); err != nil {
		return err
	}
	return d.judge(ctx)
}

// layAxis merges both sides' frame numbers, B's with the offset added.
func (d *Desk) layAxis() {
	var numbers [2][]int64
	for i, s := range d.sides {
		if s != nil {
			numbers[i] = slices.Clone(s.Trace.Numbers())
		}
	}
	for i := range numbers[1] {
		numbers[1][i] += d.options.Offset
	}
	d.numbers = slices.Concat(numbers[0], numbers[1])
	slices.Sort(d.numbers)
	d.numbers = slices.Compact(d.numbers)
	for i, s := range d.sides {
		if s == nil {
			continue
		}
		s.index = slices.Repeat([]int32{-1}, len(d.numbers))
		for at, position := 0, 0; position < len(numbers[i]); at++ {
			if d.numbers[at] == numbers[i][position] {
				s.index[at] = int32(position)
				position++
			}
		}
	}
}

func (d *Desk) checkPlace(at int) error {
	if at < 0 || at >= len(d.numbers) {
		return fmt.Errorf("there is no frame at place %d of %d", at, len(d.numbers))
	}
	return nil
}

func (d *Desk) checkSide(side int) error {
	if side < 0 || side >= len(d.sides) || d.sides[side] == nil {
		return fmt.Errorf("there is no side %d", side)
	}
	return nil
}

// visit notes where the user is, so that background work begins there.
func (d *Desk) visit(at int) error {
	if err := d.checkPlace(at); err != nil {
		return err
	}
	d.cursor = at
	return nil
}

// bytesOf is values as a typed array holds them.
func bytesOf[T int32 | int64 | float32 | float64](values []T) []byte {
	bytes, _ := binary.Append(nil, binary.LittleEndian, values) // numbers always encode
	return bytes
}
