package run

import (
	"cmp"
	"context"
	"io"

	"github.com/dandyscope/dandyscope/game/internal/recipe"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// RecordTail plays a recipe that has a number of frames, and records the last few
// on out. It plays from the start, since what went wrong may lie in a local
// store, outside any snapshot. After an error the trace is whole up to there.
func RecordTail(ctx context.Context, r recipe.Recipe, frames int, out io.Writer) error {
	s, err := Start(r)
	if err != nil {
		return err
	}
	_, inMemory := out.(*trace.Trace)
	for err == nil && !s.Done() {
		if s.Frame() == max(0, r.Frames-frames) {
			var w *trace.Writer
			if w, err = s.Record(out, true); err == nil {
				w.Uncompressed = inMemory
			}
		}
		err = cmp.Or(err, ctx.Err(), s.Step())
	}
	return cmp.Or(err, s.Close())
}
