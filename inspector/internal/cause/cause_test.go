package cause

import (
	"errors"
	"regexp"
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

func (r *run) record(t *testing.T, before *run) *trace.Trace {
	recorded := new(trace.Trace)
	w := trace.NewWriter(recorded, trace.Header{})
	w.Lane("core 1")
	for n, step := range []*run{before, r} {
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
	return recorded
}

func sideOf(t *trace.Trace) Side {
	return Side{
		At: 1, Number: func(at int) int64 { return t.Numbers()[at] }, Find: t.Find, Frame: t.Frame, Work: t.Work,
		Lanes: t.Lanes(), HasTasks: t.Totals().Tasks > 0,
	}
}

func question(t *testing.T, b *run, field string) Question {
	return Question{Sides: [2]Side{sideOf(steady.record(t, &steady)), sideOf(b.record(t, &steady))}, Object: "ship", Field: field, Cancelled: t.Context().Err}
}

func explain(t *testing.T, b *run, field string) Cause {
	t.Helper()
	c, err := Explain(question(t, b, field))
	if err != nil {
		t.Fatal(err)
	}
	return c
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
		if got := explain(t, c.b, c.field); got.Class != c.want || got.Proof != Suspected {
			t.Errorf("got %+v, want %s", got, c.want)
		}
	}
}

func TestTheRaceThatFeedsTheFieldComesBeforeAnother(t *testing.T) {
	b := hurt().task("spin", rockX, rockX).task("spin", rockX, rockX).
		task("move", shipX, shipX).task("push", shipX, shipX).task("hit", shipX, shipHP, 2, 3)
	got := explain(t, b, "hp")
	if got.Class != "missing-dependency" || !slices.Equal(got.Tasks, []string{"move", "push"}) ||
		got.Side != "b" || !strings.Contains(got.Summary, "move on core 1 and push on core 1 both change ship.x") {
		t.Errorf("%+v", got)
	}
	if len(got.Others) != 1 || got.Others[0].Class != "stale-copy" {
		t.Errorf("others: %+v", got.Others)
	}
}

func TestTheWalkEndsAtTheFirstTaskThatDeparts(t *testing.T) {
	b := with(func(r *run) { r.x, r.hp = 50, 2 }).task("spin", rockX, rockX).task("move", rockX, shipX, 0).task("hit", shipX, shipHP, 1)
	if got := explain(t, b, "hp"); got.Class != Unknown || got.Tasks[0] != "move" || got.Bytes[0] != "ship.x" {
		t.Errorf("%+v", got)
	}
}

func TestOnlyADifferenceOfRoundingSizeIsRounding(t *testing.T) {
	for _, c := range []struct {
		a, b, was float64
		want      bool
	}{
		{179.15147, 179.15146, 178, true}, {0, 3e-8, 0.25, true}, {0.01, 0.01001, 100, true},
		{0.5, 300, 1e9, false}, {2000000.5, 2000001.5, 2000000, false}, {1 << 30, 1<<30 + 1, 0, false}, {0, 3e-8, 0, false},
	} {
		if isRounding(c.a, c.b, c.was) != c.want {
			t.Errorf("%+v", c)
		}
	}
}

// A fakeLab answers each change with the ship's hp in B, which is 3 in A.
type fakeLab struct {
	t  *testing.T
	hp func(Change) (float64, error)
}

func (l fakeLab) Rerun(c Change) ([2]*trace.Trace, error) {
	hp, err := l.hp(c)
	return [2]*trace.Trace{steady.record(l.t, &steady), with(func(r *run) { r.hp = hp }).record(l.t, &steady)}, err
}

func hpIn(t *trace.Trace) float64 {
	f, _ := t.Frame(1)
	hp, _ := f.Object("ship").Get("hp").Number()
	return hp
}

func (fakeLab) Repeats(side int, again *trace.Trace) (bool, error) {
	return hpIn(again) == float64(3-side), nil
}

func (fakeLab) Gone(again [2]*trace.Trace) (bool, error) { return hpIn(again[1]) == 3, nil }

func TestOnlyARepeatableReRunThatTurnsOnThePairConfirms(t *testing.T) {
	q := question(t, hurt().task("hit", shipX, shipHP).task("move", shipX, shipX), "hp")
	curedIf := func(cures func(Change) bool) func(Change) (float64, error) {
		return func(c Change) (float64, error) { return float64(3 - first(cures(c))), nil }
	}
	moveFirst := func(c Change) bool { return len(c.Order) == 2 && c.Order[0].Kind == "move" }
	runs := 0
	for name, c := range map[string]struct {
		hp   func(Change) (float64, error)
		says string
	}{
		"swapped":          {curedIf(moveFirst), `missing-dependency \(confirmed\).*\n.*hit forced to wait for move`},
		"never":            {curedIf(func(Change) bool { return false }), `unknown \(suspected\).*\n.*stays.*\nAlso: missing-dependency`},
		"by any order":     {curedIf(func(c Change) bool { return len(c.Order) > 0 }), `\(suspected\).*\n.*does not decide it`},
		"unable":           {func(Change) (float64, error) { return 0, errors.ErrUnsupported }, `missing-dependency \(suspected\).*\n.*cannot be repeated`},
		"flaky":            {curedIf(func(Change) bool { return true }), `^Cause: unrepeatable \(suspected\). Run B[^\n]*\nCure[^\n]*$`},
		"flaky in the end": {curedIf(func(c Change) bool { runs++; return moveFirst(c) || runs > 8 }), `^Cause: unrepeatable`},
	} {
		if got, err := Prove(q, fakeLab{t, c.hp}); err != nil || !regexp.MustCompile(c.says).MatchString(got.String()) {
			t.Errorf("%s: %v\n%s", name, err, &got)
		}
	}
}
