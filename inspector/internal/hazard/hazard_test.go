package hazard

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A program is work being put together. Its memory is three cells of three words.
type program struct{ trace.Work }

const (
	plain     = 0
	sum       = 4
	generator = 8
	cellSize  = 12
)

func newProgram(kinds ...string) *program {
	p := new(program)
	layout := &trace.Layout{Size: cellSize, Members: []trace.Member{
		{Name: "hp", Offset: plain, Size: 4},
		{Name: "score", Offset: sum, Size: 4, Role: trace.Accumulator},
		{Name: "seed", Offset: generator, Size: 4, Role: trace.Generator},
	}}
	for space := range uint16(2) {
		p.Regions = append(p.Regions, trace.Region{
			Range: trace.Range{Size: 3 * cellSize, Space: space}, Name: "cells", Layout: layout, Objects: []string{"ship"},
		})
	}
	for _, kind := range kinds {
		p.Tasks = append(p.Tasks, trace.Task{Kind: kind})
	}
	return p
}

func (p *program) does(task int32, r trace.Range, ops ...trace.Op) *program {
	for _, op := range ops {
		p.Accesses = append(p.Accesses, trace.Access{Range: r, Task: task, Op: op})
	}
	return p
}

func word(addr uint32) trace.Range { return trace.Range{Addr: addr, Size: 4} }
func kept(addr uint32) trace.Range { return trace.Range{Addr: addr, Size: 4, Space: 1} }

var all = trace.Range{Size: 3 * cellSize}

// edits copies everything in and out, and changes one word.
func (p *program) edits(task int32, addr uint32) *program {
	return p.does(task, all, trace.Fetch, trace.WriteBack).does(task, word(addr), trace.Read, trace.Change)
}

func (p *program) dep(before, after int32, kind trace.DepKind) *program {
	p.Deps = append(p.Deps, trace.Dep{Before: before, After: after, Kind: kind})
	return p
}

func (p *program) findings() string {
	out := ""
	for _, h := range Find(&p.Work) {
		out += fmt.Sprint(h.Class, h.Tasks, slices.Collect(NewAtlas(&p.Work).Places(h.Bytes[0])))
	}
	return out
}

func TestEachPatternGetsItsClassAndNames(t *testing.T) {
	two := func() *program { return newProgram("a", "a") }
	later := two().edits(0, plain).edits(1, plain)
	later.Tasks[1].Round = 1
	for name, c := range map[string]struct {
		p    *program
		want string
	}{
		"two copies":              {two().edits(0, plain).edits(1, plain), "stale-copy[0 1] [ship.hp]"},
		"a copy overwrites":       {two().edits(1, cellSize).does(0, all, trace.Fetch, trace.WriteBack), "stale-copy[1 0] [cells[1].hp]"},
		"two sums":                {two().edits(0, sum).edits(1, sum), "lost-update[0 1] [ship.score]"},
		"producer and consumer":   {newProgram("a", "b").edits(0, plain).edits(1, plain), "missing-dependency[0 1] [ship.hp]"},
		"a reader of its kind":    {two().edits(0, plain).does(1, all, trace.Fetch), "missing-dependency[0 1] [ship.hp]"},
		"two posts":               {two().does(0, word(plain), trace.PostChange).does(1, word(plain), trace.PostChange), "completion-order[0 1] [ship.hp]"},
		"one generator":           {two().does(0, kept(generator), trace.Change).does(1, kept(generator), trace.Change), "random-stream[0 1] [ship.seed]"},
		"a queue and main memory": {two().edits(0, plain).edits(1, plain).dep(0, 1, trace.Queued), "stale-copy[0 1] [ship.hp]"},
		"a bystander between two copies": {
			newProgram("a", "a", "a").edits(0, plain).does(1, all, trace.Fetch, trace.WriteBack).edits(2, plain).dep(1, 2, trace.Waits),
			"stale-copy[0 1] [ship.hp]stale-copy[0 2] [ship.hp]",
		},
		"a sum read too early": {
			newProgram("a", "a", "b").does(0, word(sum), trace.PostChange).does(1, word(sum), trace.PostChange).
				does(2, word(sum), trace.Fetch).dep(1, 2, trace.Waits),
			"missing-dependency[0 2] [ship.score]",
		},

		"a dependency":            {two().edits(0, plain).edits(1, plain).dep(1, 0, trace.Waits), ""},
		"a later round":           {later, ""},
		"a queue and local store": {two().does(0, kept(plain), trace.Change).does(1, kept(plain), trace.Change).dep(0, 1, trace.Queued), ""},
		"posts that add":          {two().does(0, word(sum), trace.PostChange).does(1, word(sum), trace.PostChange), ""},
		"fetched but not read":    {two().edits(0, plain).does(1, all, trace.Fetch).does(1, word(sum), trace.Read), ""},
		"a private change":        {two().does(0, all, trace.Fetch, trace.Change).does(1, all, trace.Fetch), ""},
	} {
		if got := c.p.findings(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// reaches is the plain reference for the order's bit-parallel search.
func reaches(deps []trace.Dep, from, to int32, seen map[int32]bool) bool {
	if from == to || seen[to] {
		return from == to
	}
	seen[to] = true
	return slices.ContainsFunc(deps, func(d trace.Dep) bool { return d.After == to && reaches(deps, from, d.Before, seen) })
}

// randomProgram returns a correct program with no dependency to spare.
func randomProgram(rng *rand.Rand, tasks int) *program {
	p := new(program)
	type use struct {
		trace.Range
		writes bool
	}
	uses := make([][]use, tasks)
	for t := range int32(tasks) {
		p.Tasks = append(p.Tasks, trace.Task{Kind: "step", Ordinal: t})
		for range 1 + rng.IntN(3) {
			u := use{trace.Range{Addr: uint32(rng.IntN(4 * tasks)), Size: uint32(1 + rng.IntN(8))}, rng.IntN(2) == 0}
			uses[t] = append(uses[t], u)
			if p.does(t, u.Range, trace.Fetch, trace.Read); u.writes {
				p.does(t, u.Range, trace.Change, trace.WriteBack)
			}
		}
		for earlier := t - 1; earlier >= 0; earlier-- {
			clash := slices.ContainsFunc(uses[t], func(a use) bool {
				return slices.ContainsFunc(uses[earlier], func(b use) bool {
					_, shared := a.Intersect(b.Range)
					return shared && (a.writes || b.writes)
				})
			})
			if clash && !reaches(p.Deps, earlier, t, map[int32]bool{}) {
				p.dep(earlier, t, trace.Waits)
			}
		}
	}
	return p
}

func TestRemovingOneNeededDependencyNamesThatPair(t *testing.T) {
	removed := 0
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 0))
		p := randomProgram(rng, 2+rng.IntN(200))
		if found := Find(&p.Work); len(found) > 0 {
			t.Fatalf("seed %d: a correct program got %+v", seed, found)
		}
		if len(p.Deps) == 0 {
			continue
		}
		i := rng.IntN(len(p.Deps))
		gone := p.Deps[i]
		p.Deps = slices.Delete(p.Deps, i, i+1)
		named := false
		for _, h := range Find(&p.Work) {
			first, second := slices.Min(h.Tasks), slices.Max(h.Tasks)
			named = named || first == gone.Before && second == gone.After
			if reaches(p.Deps, first, second, map[int32]bool{}) {
				t.Fatalf("seed %d: %v are ordered", seed, h.Tasks)
			}
		}
		if removed++; !named {
			t.Fatalf("seed %d: nothing names %+v", seed, gone)
		}
	}
	if removed < 150 {
		t.Errorf("only %d programs had a dependency", removed)
	}
}

func TestACycleInAForeignLogDoesNotHang(t *testing.T) {
	p := newProgram("a", "a").edits(0, plain).edits(1, plain).dep(0, 1, trace.Waits).dep(1, 0, trace.Waits)
	if got := p.findings(); got != "" {
		t.Error(got)
	}
}

func BenchmarkFind(b *testing.B) {
	p := randomProgram(rand.New(rand.NewPCG(1, 1)), 300)
	for b.Loop() {
		Find(&p.Work)
	}
}
