package ceriumtest_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/cerium/ceriumtest"
	"github.com/dandyscope/dandyscope/cerium/examples/mergesort"
	"github.com/dandyscope/dandyscope/cerium/examples/wordcount"
)

// A witness stands in for a test, and keeps what it is failed with.
type witness struct {
	testing.TB
	said string
}

func (w *witness) Fatal(args ...any) { w.said = fmt.Sprint(args...) }

func explore(t *testing.T, opts ceriumtest.Options, program ceriumtest.Program) string {
	w := &witness{TB: t}
	ceriumtest.Explore(w, opts, program)
	return w.said
}

func randomKeys(n int) []uint32 {
	rng, keys := rand.New(rand.NewPCG(1, 1)), make([]uint32, n)
	for i := range keys {
		keys[i] = rng.Uint32()
	}
	return keys
}

func TestTheExamplesAreCorrect(t *testing.T) {
	text := bytes.Repeat([]byte("one bullet, two enemies\n"), 10_000)
	ceriumtest.Explore(t, ceriumtest.Options{Schedules: 10}, func(m *cerium.Manager) error {
		_, err := wordcount.Count(m, text)
		return err
	})
	ceriumtest.Explore(t, ceriumtest.Options{Schedules: 5}, func(m *cerium.Manager) error {
		return mergesort.Sort(m, randomKeys(40_000))
	})
}

type total struct {
	Words int64 `trace:"words,accumulator"`
	_     int64
}

// A counter is word count, with room for a mistake.
type counter struct{ sharedTotal, noWait, noClear bool }

func (k counter) run(m *cerium.Manager) error {
	const chunk, chunks = 256, 8
	var content []byte
	for i := range chunks {
		content = fmt.Appendf(content, "%-*s", chunk, strings.Repeat("word ", 3+i))
	}
	text, totals := cerium.Share(m, "text", content), cerium.Share(m, "totals", make([]total, chunks))
	count := m.Define(cerium.Kind{Name: "Count", Cycles: 900, Scratch: chunk, Run: func(c *cerium.Context) {
		own, from := cerium.Scratch[byte](c, chunk), int(c.Param(0))*chunk
		own.Get(text.Slice(from, from+chunk), 1)
		if c.Spend(600); !k.noWait {
			c.Wait(1)
		}
		out := cerium.Buffer[total](c, 0)
		if !k.sharedTotal && !k.noClear {
			out.Store(0, total{})
		}
		out.Edit(0).Words += int64(len(bytes.Fields(own.Read())))
	}})
	for i := range chunks {
		task := m.Create(count).For("chunk", i).Param(uint32(i))
		if k.sharedTotal {
			task.InOut(totals.At(0)).Spawn()
		} else {
			task.Out(totals.At(i)).Spawn()
		}
	}
	return m.Run()
}

// sorter sorts two halves and merges them, in each of three frames.
func sorter(waits int) ceriumtest.Program {
	return func(m *cerium.Manager) error {
		const half = 64
		content := make([]uint32, 2*half)
		keys, sorted := cerium.Share(m, "keys", content), cerium.Share(m, "sorted", make([]uint32, 2*half))
		sort := m.Define(cerium.Kind{Name: "Sort", Cycles: 500, Run: func(c *cerium.Context) { slices.Sort(cerium.Buffer[uint32](c, 0).Modify()) }})
		merge := m.Define(cerium.Kind{Name: "Merge", Run: func(c *cerium.Context) {
			in, out := cerium.Buffer[uint32](c, 0).Read(), cerium.Buffer[uint32](c, 1).Write()
			for i, a, b := 0, 0, half; i < len(out); i++ {
				if b == len(in) || a < half && in[a] <= in[b] {
					out[i], a = in[a], a+1
				} else {
					out[i], b = in[b], b+1
				}
			}
		}})
		for frame := range int64(3) {
			m.BeginFrame(10 + frame)
			copy(content, randomKeys(2*half))
			var halves []cerium.Task
			for i := range 2 {
				halves = append(halves, m.Create(sort).For("half", i).InOut(keys.Slice(i*half, (i+1)*half)).Spawn())
			}
			last := m.Create(merge).In(keys.All()).Out(sorted.All())
			for _, before := range halves[:waits] {
				last.WaitFor(before)
			}
			last.Spawn()
			if err := m.Run(); err != nil {
				return err
			}
		}
		return nil
	}
}

func TestPlantedMistakesAreDiagnosed(t *testing.T) {
	for name, c := range map[string]struct {
		program ceriumtest.Program
		want    string
	}{
		"a correct count":    {counter{}.run, `^$`},
		"a correct sort":     {sorter(2), `^$`},
		"one total for all":  {counter{sharedTotal: true}.run, `lost-update \(confirmed\).*Count\(chunk_\d\).*totals\[0\]\.words`},
		"no wait for DMA":    {counter{noWait: true}.run, `dma-race \(confirmed\).*Count\(chunk_\d\)`},
		"no clearing":        {counter{noClear: true}.run, `uninitialised \(\w+\).*Count\(chunk_\d\).*totals\[\d\]\.words`},
		"no wait for a half": {sorter(1), `(?s)"sorted" ends frame 1\d.*missing-dependency \(confirmed\)\. Sort\(half_1\).*keys\[64:\d+\].*which Merge on SPE\d reads`},
	} {
		said := explore(t, ceriumtest.Options{}, c.program)
		if !regexp.MustCompile(c.want).MatchString(said) {
			t.Errorf("%s: want %s in\n%s", name, c.want, said)
		}
		if m := regexp.MustCompile(`Schedule: "(.*)"`).FindStringSubmatch(said); m != nil {
			if again := explore(t, ceriumtest.Options{Schedule: m[1]}, c.program); again != said {
				t.Errorf("%s: under its schedule alone\n%s", name, again)
			}
		}
	}
}

func TestARaceThatCameOutRightIsStillReported(t *testing.T) {
	if said := explore(t, ceriumtest.Options{Schedules: 1}, sorter(1)); !strings.Contains(said, "missing-dependency (suspected)") {
		t.Error(said)
	}
}

func TestAnErrorFromTheProgramFailsTheTest(t *testing.T) {
	if said := explore(t, ceriumtest.Options{}, func(*cerium.Manager) error { return bytes.ErrTooLarge }); !strings.Contains(said, "too large") {
		t.Error(said)
	}
}

func TestAScheduleThatChangesTheNumberOfFramesFailsTheTest(t *testing.T) {
	said := explore(t, ceriumtest.Options{}, func(m *cerium.Manager) error {
		cerium.Share(m, "state", make([]total, 1))
		idle := m.Define(cerium.Kind{Name: "Idle", Cycles: 500, Run: func(*cerium.Context) {}})
		// The winner is kept outside any shared array, where no hazard can show.
		frames, winner := int64(2), -1
		for frame := int64(0); frame < frames; frame++ {
			m.BeginFrame(frame)
			for i := range 2 {
				m.Create(idle).For("racer", i).Post(func(*cerium.Post) {
					if winner < 0 {
						winner, frames = i, frames+int64(i)
					}
				}).Spawn()
			}
			if err := m.Run(); err != nil {
				return err
			}
		}
		return nil
	})
	if !strings.Contains(said, "plain schedule") || !strings.Contains(said, "set Schedule") {
		t.Errorf("said %q", said)
	}
}
