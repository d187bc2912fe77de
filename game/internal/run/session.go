// Package run turns a recipe into frames: it joins an input, an engine and a
// fault into a session that can be stepped, recorded, drawn and rolled back.
package run

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/game/internal/capture"
	"github.com/dandyscope/dandyscope/game/internal/clock"
	"github.com/dandyscope/dandyscope/game/internal/fault"
	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/recipe"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/super"
	"github.com/dandyscope/dandyscope/game/internal/task"
)

// A Session is one game on one engine. It is not safe for concurrent use.
type Session struct {
	// Live says that a person is watching and may take over. Step then draws
	// nothing, and a trace does not claim that the recipe's input was played.
	Live bool

	recipe  recipe.Recipe
	game    *rules.Game
	super   *super.Driver // or else
	tasks   *task.Driver
	player  player
	history capture.History
	seed    uint32 // and stage: where history began
	stage   int
	video   video
	tape    *tape // nil until something is recorded
	broken  error // why the world is half way through a frame
}

// Start returns a session before its first frame. Close it when done.
func Start(r recipe.Recipe) (*Session, error) {
	if err := r.Validate(); err != nil {
		return nil, err
	}
	// Validate has parsed these.
	kind, _ := clock.Parse(cmp.Or(r.Clock, clock.Ticks.String()))
	mistake, _ := fault.Find(r.Fault)
	schedule, _ := cerium.ParseSchedule(r.Schedule)

	s := &Session{recipe: r, player: newPlayer(r), seed: r.Seed, stage: r.Start()}
	s.game = rules.New(rules.Setup{Seed: s.seed, Stage: s.stage, Clock: clock.New(kind, r.Uptime)})
	if mistake.Interface != nil {
		s.game.Wiring = mistake.Interface
	}
	if r.Engine == recipe.Seq {
		s.super = new(super.Driver)
		return s, nil
	}

	config := cerium.Config{SPEs: r.SPEs, Schedule: schedule}
	if r.Engine == recipe.Threads {
		// A thread stands for each SPE, as far as there are cores for them.
		config.Threads = max(1, min(r.SPEs, runtime.GOMAXPROCS(0)))
	}
	m, err := cerium.New(config)
	if err != nil {
		return nil, err
	}
	s.tasks = task.New(m, s.game)
	if r.Collisions == recipe.Parallel {
		s.tasks.CollideInParallel()
	}
	if mistake.Tasks != nil {
		mistake.Tasks(s.tasks)
	}
	return s, nil
}

// Close ends any recording and stops the engine's threads.
func (s *Session) Close() error {
	err := s.StopRecording()
	if s.tasks != nil {
		s.tasks.Manager.Close()
	}
	s.broken = errClosed
	return err
}

var errClosed = errors.New("the session is closed")

// World returns the state, which the caller must not change.
func (s *Session) World() *rules.World { return &s.game.World }

// Journal returns what happened in the last frame.
func (s *Session) Journal() *rules.Journal { return &s.game.Journal }

// Violation returns the first invariant that does not hold, or else the soft lock that the game is in, or nil.
func (s *Session) Violation() error { return cmp.Or(s.game.Check(), s.game.SoftLock()) }

// Manager returns the task manager, or nil on the sequential engine.
func (s *Session) Manager() *cerium.Manager {
	if s.tasks == nil {
		return nil
	}
	return s.tasks.Manager
}

// Frame returns how many frames have been played, which is the number of the next.
func (s *Session) Frame() int { return int(s.game.Frames) }

// Done reports whether the recipe's last frame has been played.
func (s *Session) Done() bool {
	if s.recipe.Frames > 0 {
		return s.Frame() >= s.recipe.Frames
	}
	return s.player.finished(&s.game.World)
}

// Step plays a frame of the recipe's input, and draws it if the recipe has
// video. Once the session is Done it returns io.EOF.
func (s *Session) Step() error {
	if s.broken == nil && s.Done() {
		return io.EOF
	}
	return s.play(s.player.next(&s.game.World), s.recipe.Width > 0 && !s.Live)
}

// Play plays a frame of the caller's input, whether or not the session is Done.
// It draws nothing.
func (s *Session) Play(in input.Frame) error { return s.play(in, false) }

// A Crash is a frame that the engine could not finish: a task broke a rule of
// the Cell, or something panicked. Only Restore makes the session usable again.
type Crash struct {
	Frame int
	Err   error
	Stack []byte // of a panic
}

// Error names the frame and the cause.
func (c *Crash) Error() string {
	return fmt.Sprintf("the engine crashed in frame %d: %v", c.Frame, c.Err)
}

// Unwrap returns the cause.
func (c *Crash) Unwrap() error { return c.Err }

func (s *Session) play(in input.Frame, draw bool) error {
	if s.broken != nil {
		return s.broken
	}
	s.history.Add(in)
	s.video.picture = nil
	if s.broken = s.simulate(in); s.broken != nil {
		return s.broken
	}
	if draw {
		if _, err := s.Image(); err != nil {
			return err
		}
	}
	if s.tape != nil {
		return s.tape.record(s)
	}
	return nil
}

func (s *Session) simulate(in input.Frame) (err error) {
	frame := s.Frame()
	defer func() {
		if cause := recover(); cause != nil {
			err = &Crash{frame, fmt.Errorf("panic: %v", cause), debug.Stack()}
		}
	}()
	if s.tasks == nil {
		s.super.Step(s.game, in)
	} else if err := s.tasks.Step(in); err != nil {
		crash := &Crash{Frame: frame, Err: err}
		if cause, ok := errors.AsType[*cerium.Error](err); ok {
			crash.Stack = cause.Stack
		}
		return crash
	}
	return nil
}

// Capture returns all the input played so far.
func (s *Session) Capture() *capture.Capture {
	return &capture.Capture{Rules: rules.Version, Seed: s.seed, Stage: s.stage, Frames: s.history.Frames()}
}

// A Snapshot is a session between two frames. It never changes, so any number
// of sessions may restore it, on any engine and at the same time.
type Snapshot struct {
	world   rules.World
	player  player
	history capture.History
	seed    uint32
	stage   int
}

// Snapshot copies the world, the input so far and the state of the bot and the monkey.
func (s *Session) Snapshot() *Snapshot {
	return &Snapshot{s.game.World, s.player, s.history.Branch(), s.seed, s.stage}
}

// Restore returns to a snapshot. Local stores stay as they are: a correct
// wiring keeps nothing in them, and the rollback check is there to find one that does.
func (s *Session) Restore(snap *Snapshot) {
	s.game.World, s.history, s.seed, s.stage = snap.world, snap.history.Branch(), snap.seed, snap.stage
	if s.player.capture == nil && s.player.name == snap.player.name {
		s.player = snap.player
	}
	journal := &s.game.Journal
	*journal = rules.Journal{Events: journal.Events[:0], Reached: journal.Reached[:0]}
	s.video.picture = nil
	if !errors.Is(s.broken, errClosed) {
		s.broken = nil
	}
}
