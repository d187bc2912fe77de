package game

import (
	"image"
	"io"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/game/internal/run"
	"github.com/dandyscope/dandyscope/inspector/harness/monkey"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// Options say what is to be kept of a run. None changes its result.
type Options struct {
	Trace    io.Writer       // takes the trace, a chunk of frames at a time
	NoSpans  bool            // leaves the tasks out of the trace
	Handlers *monkey.Timings // takes the time spent on each menu event

	// Live says that a person is watching and may take over. Step then leaves all
	// drawing to Image, and a trace names its own recorded input as the recipe's.
	Live bool

	// AfterFrame is called by [Run] after every frame. An error from it ends the run.
	AfterFrame func(*Session) error
}

// A Session is a game that is played frame by frame. It is not safe for concurrent use.
type Session struct {
	run    *run.Session
	writer *trace.Writer
}

// Start returns a session before its first frame. Close it when done.
func Start(r Recipe, o Options) (*Session, error) {
	inner, err := run.Start(r.inner())
	if err != nil {
		return nil, err
	}
	inner.Live = o.Live
	s := &Session{run: inner}
	if o.Handlers != nil {
		inner.TimeHandlers(o.Handlers)
	}
	if o.Trace != nil {
		err = s.Record(o.Trace, !o.NoSpans)
	}
	return s, err
}

// Step plays one frame of the recipe's input, and draws it if the recipe has
// video. It returns io.EOF, and plays nothing, once the recipe has run out.
func (s *Session) Step() error { return s.run.Step() }

// Play plays one frame of the caller's input. It never runs out, and draws nothing.
func (s *Session) Play(in Input) error { return s.run.Play(in) }

// Close ends the trace, if there is one, and stops the engine's threads. What
// the session has played can still be read.
func (s *Session) Close() error {
	s.writer = nil
	return s.run.Close()
}

// Frame returns how many frames have been played. Frames are numbered from 0.
func (s *Session) Frame() int { return s.run.Frame() }

// Input returns the last frame's input.
func (s *Session) Input() Input { return s.run.World().Input }

// Hash returns a checksum of the state. A trace has it as sixteen hexadecimal digits.
func (s *Session) Hash() uint64 { return s.run.World().Hash() }

// Outcome returns "ending" or "game-over" if the latest game has ended, or else "stopped".
func (s *Session) Outcome() string { return s.run.World().Outcome.String() }

// Capture returns all the input played so far.
func (s *Session) Capture() *Capture { return s.run.Capture() }

// Events returns the last frame's number and events, as a trace has them. They
// hold until the session is next used.
func (s *Session) Events() *trace.Frame { return s.run.Events() }

// Image draws the last frame on the session's engine, at the recipe's size or
// else at 640×480. The next picture overwrites it.
func (s *Session) Image() (*image.RGBA, error) { return s.run.Image() }

// Lanes names the processors, beginning with "PPE". The sequential engine has none.
func (s *Session) Lanes() []string {
	if m := s.run.Manager(); m != nil {
		return m.Lanes()
	}
	return nil
}

// Stats sums up the last frame's tasks, those that drew it included. It holds
// until the next call, and is zero on the sequential engine.
func (s *Session) Stats() cerium.Stats {
	if m := s.run.Manager(); m != nil {
		return m.Stats()
	}
	return cerium.Stats{}
}

// Record ends any trace, and starts one on w with the next frame. A nil w starts none.
func (s *Session) Record(w io.Writer, spans bool) (err error) {
	if s.writer = nil; w == nil {
		return s.run.StopRecording()
	}
	s.writer, err = s.run.Record(w, spans)
	return err
}

// Flush writes out the frames that the trace has gathered, for a live viewer.
func (s *Session) Flush() error {
	if s.writer == nil {
		return nil
	}
	return s.writer.Flush()
}

// A Snapshot is a session between two frames, with all its input so far. Any
// session may restore it, whatever its engine.
type Snapshot struct{ run *run.Snapshot }

// Snapshot returns the present state.
func (s *Session) Snapshot() *Snapshot { return &Snapshot{s.run.Snapshot()} }

// Restore returns to a snapshot. A trace cannot go back, so end it first.
func (s *Session) Restore(snap *Snapshot) { s.run.Restore(snap.run) }

// A Monkey makes random input for [Session.Play], as "--input monkey" does.
type Monkey struct{ run run.Monkey }

// NewMonkey returns the monkey of a seed.
func NewMonkey(seed uint32) *Monkey { return &Monkey{run.NewMonkey(uint64(seed))} }

// Next returns the input for a session's next frame.
func (m *Monkey) Next(s *Session) Input { return m.run.Next(s.run.World(), 0) }
