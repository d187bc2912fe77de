package run

import (
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/dandyscope/dandyscope/cerium/tracing"
	"github.com/dandyscope/dandyscope/game/internal/capture"
	"github.com/dandyscope/dandyscope/game/internal/recipe"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/task"
	"github.com/dandyscope/dandyscope/inspector/harness"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

// View is the hint in a trace's header that its frames can be drawn as Dandy's.
const View = "dandy"

var titles = map[string]string{recipe.Seq: "Super Dandy", recipe.Task: "Task Dandy", recipe.Threads: "Task Dandy on threads"}

// A tape is what a session needs only when someone looks at its frames.
type tape struct {
	describer
	tracer   *tracing.Recorder
	work     *trace.Work // of the last frame, if it was traced
	writer   *trace.Writer
	spans    bool // the writer takes work
	checking bool // the caller takes work

	buffersNamed bool
}

func (s *Session) loadTape() *tape {
	if s.tape == nil {
		s.tape = new(tape)
	}
	return s.tape
}

// Record starts a trace on out with the next frame, after ending any other. It
// returns the writer, for the caller to flush or to set its options.
func (s *Session) Record(out io.Writer, spans bool) (*trace.Writer, error) {
	if err := s.StopRecording(); err != nil {
		return nil, err
	}
	t := s.loadTape()
	t.spans = spans && s.tasks != nil
	s.followTasks()
	if t.spans {
		t.writer = t.tracer.NewWriter(out, s.header())
	} else {
		t.writer = trace.NewWriter(out, s.header())
	}
	return t.writer, nil
}

// StopRecording ends the trace, if there is one. The session goes on.
func (s *Session) StopRecording() error {
	t := s.tape
	if t == nil || t.writer == nil {
		return nil
	}
	t.writer.Outcome = s.game.Outcome.String()
	err := t.writer.Close()
	t.writer, t.spans = nil, false
	s.followTasks()
	return err
}

// Check says whether [Session.Work] is wanted from the next frame on. It slows
// the task engines and changes no result.
func (s *Session) Check(on bool) {
	s.loadTape().checking = on
	s.followTasks()
}

// Work returns what the last frame's tasks did, until the next frame. It is nil
// unless there are tasks, and either Check is on or spans are being recorded.
func (s *Session) Work() *trace.Work {
	if s.tape == nil {
		return nil
	}
	return s.tape.work
}

// Events returns the last frame as a trace has it, without its state. It holds
// until the session is next used.
func (s *Session) Events() *trace.Frame {
	t := s.loadTape()
	t.events(s.game)
	return &t.frame
}

// Describe is [Session.Events] with the state.
func (s *Session) Describe() *trace.Frame {
	f := s.Events()
	s.tape.state(&s.game.World)
	return f
}

func (s *Session) followTasks() {
	t := s.tape
	if s.tasks == nil {
		return
	}
	on := t.spans || t.checking
	if on && t.tracer == nil {
		t.tracer = tracing.New(s.tasks.Manager)
		// The tables keep their order from one frame's start to the next's.
		actor := func(i int) string { return t.name(s.game.ActorTable[i].ID) }
		shot := func(i int) string {
			if i >= int(s.game.ShotCount) {
				return ""
			}
			return t.name(s.game.ShotTable[i].ID)
		}
		t.tracer.NameObjects(task.ActorsName, actor)
		t.tracer.NameObjects(task.ShotsName, shot)
		t.tracer.NameObjects(task.KeptShotsName, shot)
	}
	s.tasks.Manager.SetCheck(on)
}

// nameBuffers says whose each sight and output is, but only in a frame with a
// hazard to explain: names are a large part of what a trace costs.
func (t *tape) nameBuffers(s *Session, on bool) {
	if on == t.buffersNamed {
		return
	}
	t.buffersNamed = on
	for array, role := range map[string]string{task.SightsName: ".sight", task.MovesName: ".output"} {
		var name func(int) string
		if on {
			name = func(i int) string { return t.name(s.game.ActorTable[i].ID) + role }
		}
		t.tracer.NameObjects(array, name)
	}
}

func (t *tape) record(s *Session) error {
	t.work = nil
	if t.tracer != nil && (t.spans || t.checking) {
		t.nameBuffers(s, len(s.tasks.Manager.Hazards()) > 0)
		t.work = t.tracer.Work()
	}
	switch {
	case t.writer == nil:
		return nil
	case t.spans:
		return t.writer.Write(s.Describe(), t.work)
	default:
		return t.writer.Write(s.Describe(), nil)
	}
}

func (s *Session) header() trace.Header {
	r := s.recipe
	if s.Live {
		// RecipeOf rebuilds a capture that has a path from the trace's own input.
		r = r.WithCapture(&capture.Capture{Seed: s.seed, Stage: s.stage})
		r.Input, r.Frames = "live.pad", 0
	} else if r.Capture != nil && s.Frame() > 0 {
		r.Input = "" // this trace lacks the earlier input, so its recipe must carry it
	}
	return trace.Header{
		Title: titles[r.Engine], Recipe: r.Flags(), View: View, Sequential: r.Engine == recipe.Seq,
		Meta: map[string]string{
			"rules": strconv.Itoa(rules.Version), "seed": strconv.FormatUint(uint64(s.seed), 10), "stage": strconv.Itoa(s.stage),
		},
	}
}

// RecipeOf returns the recipe that made a trace. It opens no file: a capture
// that the recipe names by its path is rebuilt from the recorded input.
func RecipeOf(t *trace.Trace) (recipe.Recipe, error) {
	header := t.Header()
	switch {
	case header.View != View || len(header.Recipe) == 0:
		return recipe.Recipe{}, errors.New("the trace was not made by this game, so it cannot be run again")
	case header.Meta["rules"] != strconv.Itoa(rules.Version):
		return recipe.Recipe{}, fmt.Errorf("the trace was made under rules version %.20q and this build has version %d", header.Meta["rules"], rules.Version)
	}
	r, err := recipe.ParseFlags(header.Recipe, func(string) ([]byte, error) { return recordedCapture(t) })
	if r.Capture != nil {
		r.Input = ""
	}
	return r, err
}

func recordedCapture(t *trace.Trace) ([]byte, error) {
	seed, errSeed := strconv.ParseUint(t.Header().Meta["seed"], 10, 32)
	stage, errStage := strconv.Atoi(t.Header().Meta["stage"])
	if errSeed != nil || errStage != nil || t.Len() > harness.MaxFrames {
		return nil, errors.New("the trace's header does not say how its run began")
	}
	c := &capture.Capture{Rules: rules.Version, Seed: uint32(seed), Stage: stage}
	scanner := t.Scan()
	for i := range t.Len() {
		f, err := scanner.Frame(i)
		if err != nil {
			return nil, err
		}
		if f.Number != int64(i) {
			return nil, fmt.Errorf("the trace lacks the input of frame %d", i)
		}
		c.Frames = append(c.Frames, inputOf(f))
	}
	return c.Encode(), nil
}
