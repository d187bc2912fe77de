package cause

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A run has two frames. The first is the same in every run.
type run struct {
	x, hp, time, draws float64
	work               trace.Work
}

var (
	steady   = run{x: 100.5, hp: 3, time: 1, draws: 4}
	ownShape = trace.NewShape(number("time"), number("true_time"), number("draws"))
	ship     = trace.NewShape(number("x"), number("hp"))
	layout   = &trace.Layout{Size: 8, Members: []trace.Member{{Name: "x", Size: 4}, {Name: "hp", Offset: 4, Size: 4}}}

	shipX, shipHP = trace.Range{Size: 4}, trace.Range{Addr: 4, Size: 4}
	rockX         = trace.Range{Addr: 8, Size: 4}
)

func number(name string) trace.Field { return trace.Field{Name: name, Kind: trace.Float64} }

// task adds a task that reads one range and changes another.
func (r *run) task(kind string, reads, changes trace.Range, after ...int32) *run {
	w := &r.work
	t := int32(len(w.Tasks))
	w.Regions = []trace.Region{{Range: trace.Range{Size: 16}, Name: "bodies", Layout: layout, Objects: []string{"ship", "rock"}}}
	w.Tasks = append(w.Tasks, trace.Task{Kind: kind})
	w.Accesses = append(w.Accesses, trace.Access{Range: reads, Task: t, Op: trace.Read}, trace.Access{Range: changes, Task: t, Op: trace.Change})
	for _, before := range after {
		w.Deps = append(w.Deps, trace.Dep{Before: before, After: t})
	}
	return r
}

func (r *run) side(t *testing.T) Side {
	recorded := new(trace.Trace)
	w := trace.NewWriter(recorded, trace.Header{})
	w.Lane("core 1")
	for n, step := range []*run{&steady, r} {
		f := trace.Frame{Number: int64(n)}
		f.Own.Reset(ownShape)
		for i, v := range []float64{step.time, 1, step.draws} {
			f.Own.Set(i, trace.Float64Value(v))
		}
		o := f.AddObject("ship", ship)
		o.Set(0, trace.Float64Value(step.x))
		o.Set(1, trace.Float64Value(step.hp))
		_ = w.Write(&f, &step.work)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return Side{recorded, 1}
}

func explain(t *testing.T, b *run, field string) []Cause {
	t.Helper()
	causes, err := Explain(Question{Sides: [2]Side{steady.side(t), b.side(t)}, Object: "ship", Field: field})
	if err != nil {
		t.Fatal(err)
	}
	return causes
}

func with(change func(*run)) *run {
	r := steady
	change(&r)
	return &r
}

func hurt() *run { return with(func(r *run) { r.hp = 2 }) }

func TestValuesAloneSuggestAClass(t *testing.T) {
	for _, c := range []struct {
		b           *run
		field, want string
	}{
		{with(func(r *run) { r.x = 100.50001 }), "x", FloatRounding},
		{with(func(r *run) { r.x = 100.51 }), "x", Unknown},
		{with(func(r *run) { r.hp, r.time = 2, 1.001 }), "hp", ClockDrift},
		{with(func(r *run) { r.hp, r.draws = 2, 5 }), "hp", "random-stream"},
		{with(func(r *run) { r.hp, r.draws = 2, 5 }).task("hit", shipX, shipHP), "hp", TaskDefinition},
	} {
		if got := explain(t, c.b, c.field)[0]; got.Class != c.want || got.Proof != Suspected {
			t.Errorf("got %+v, want %s", got, c.want)
		}
	}
}

func TestTheRaceThatFeedsTheFieldComesBeforeAnother(t *testing.T) {
	b := hurt().task("spin", rockX, rockX).task("spin", rockX, rockX).
		task("move", shipX, shipX).task("push", shipX, shipX).task("hit", shipX, shipHP, 2, 3)
	causes := explain(t, b, "hp")
	if got := causes[0]; got.Class != "missing-dependency" || !slices.Equal(got.Tasks, []string{"move", "push"}) ||
		got.Side != "b" || !strings.Contains(got.Summary, "move on core 1 and push on core 1 both change ship.x") {
		t.Errorf("%+v", got)
	}
	if causes[1].Class != "stale-copy" {
		t.Errorf("second: %+v", causes[1])
	}
}

func TestTheWalkEndsAtTheFirstTaskThatDeparts(t *testing.T) {
	b := with(func(r *run) { r.x, r.hp = 50, 2 }).task("spin", rockX, rockX).task("move", rockX, shipX, 0).task("hit", shipX, shipHP, 1)
	if got := explain(t, b, "hp")[0]; got.Class != TaskDefinition || got.Tasks[0] != "move" || got.Bytes[0] != "ship.x" {
		t.Errorf("%+v", got)
	}
}

func TestOnlyAReRunThatRemovesTheDifferenceConfirms(t *testing.T) {
	causes := explain(t, hurt().task("hit", shipX, shipHP).task("move", shipX, shipX), "hp")
	for name, c := range map[string]struct {
		rerun       Rerun
		proof, says string
	}{
		"swapped": {func(c Change) (bool, error) { return len(c.Order) == 2 && c.Order[0].Kind == "move", nil }, Confirmed, "hit forced to wait for move"},
		"never":   {func(Change) (bool, error) { return false, nil }, Suspected, "stays"},
		"unable":  {func(Change) (bool, error) { return false, errors.ErrUnsupported }, Suspected, "does not repeat"},
		"flaky":   {func(Change) (bool, error) { return true, nil }, Suspected, "does not repeat"},
	} {
		if got, err := Prove(causes, c.rerun); err != nil || got.Proof != c.proof || !strings.Contains(got.Experiment, c.says) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}
