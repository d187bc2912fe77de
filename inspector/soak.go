//go:build !js

package inspector

import (
	"context"
	"io"

	"github.com/dandyscope/dandyscope/inspector/internal/soak"
)

type (
	// A SoakProgram is a deterministic program that [Soak] can play.
	SoakProgram = soak.Program
	// A SoakRun is one game of a program: start, step, snapshot, restore.
	SoakRun = soak.Run
	// A SoakSubject describes a program: what can be reached, and its heat maps.
	SoakSubject = soak.Subject
	// A SoakHeatMap names a picture of where on the screen something happened.
	SoakHeatMap = soak.HeatMap
	// SoakNotes take what a frame reached.
	SoakNotes = soak.Notes
	// A SoakFailure is the first thing that went wrong in a run.
	SoakFailure = soak.Failure
	// A SoakReproduction is a way to a failure that needs no soak.
	SoakReproduction = soak.Reproduction

	// SoakOptions say what [Soak] plays, for how long, and whom it tells.
	SoakOptions = soak.Options
	// SoakProgress is a soak in a line.
	SoakProgress = soak.Progress
	// A SoakReport is what a soak found and reached.
	SoakReport = soak.Report
	// A SoakPool plays runs in processes of their own, and turns a death or a hang into a failure.
	SoakPool = soak.Pool
)

// Soak plays a program with generated input until a limit is reached, groups the
// failures by cause and shrinks one of each. If ctx ends first, the report says
// that the soak is not finished, and the same options resume it.
func Soak(ctx context.Context, o SoakOptions) (*SoakReport, error) { return soak.Soak(ctx, o) }

// NewSoakPool returns a pool whose processes run a command that calls [ServeSoak]. Close it when done.
func NewSoakPool(command ...string) *SoakPool { return soak.NewPool(command...) }

// ServeSoak does a pool's jobs, which it reads from the process's standard input
// and answers on its standard output. It makes each program from its subject's
// settings. The process must exit when it returns.
func ServeSoak(ctx context.Context, in io.Reader, out io.Writer, open func(settings []string) (SoakProgram, error)) error {
	return soak.Serve(ctx, in, out, open)
}
