package cause

import "github.com/dandyscope/dandyscope/inspector/trace"

// A Change is what a re-run does differently. With only Frame set, it changes nothing.
type Change struct {
	Frame int64 // where the runs part
	// Earlier is how many frames before Frame the tasks of this change lie.
	Earlier int64

	Order        []trace.Task // each of these waits for the one before
	OneLane      bool         // every task runs on one processor
	Exact        bool         // arithmetic rounds as the reference's does
	InstantDMA   bool         // every transfer ends as it is issued
	CleanStore   bool         // local store is zeroed before each task
	WriteAll     bool         // whatever a task changes is written back
	SameClock    bool         // the clock starts as the other run's does
	PostsInOrder bool         // post functions run in the order in which their tasks were created
	// Exposed tasks get the worst of what Exact, InstantDMA, CleanStore or WriteAll spares the others.
	Exposed []trace.Task

	// OneAtATime runs a task only when no other is under way, from the tasks' frame on.
	// The order is that of creation, or in that frame Sequence, whose tasks also name their lanes.
	OneAtATime bool
	Sequence   []trace.Task
	Lag        Lag
}

// A Lag keeps one effect of a task from the next in a sequence. Its zero value does nothing.
type Lag struct {
	First, Second trace.Task
	// Second sees Bytes as First found them. Afterwards they are as First left
	// them, or with Lost as Second did.
	Bytes []trace.Range
	Lost  bool
	// Junk shows Second junk in those bytes instead.
	Junk bool
	// Post runs the post function of First after that of Second.
	Post bool
}

// A Lab can repeat the two runs.
type Lab interface {
	// Rerun returns [errors.ErrUnsupported] if the runs cannot be repeated.
	Rerun(Change) ([2]*trace.Trace, error)
	// Repeats reports whether a re-run equals one side's run, up to the frame of the difference.
	Repeats(side int, again *trace.Trace) (bool, error)
	// Gone reports whether two re-runs agree up to that frame, and in the place of the difference.
	Gone(again [2]*trace.Trace) (bool, error)
}
