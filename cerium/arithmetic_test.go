package cerium_test

import (
	"testing"

	"github.com/dandyscope/dandyscope/cerium"
)

func TestATaskRoundsAsItsProcessorDoes(t *testing.T) {
	// ulp is the step of a float32 above 1. Each exact result lies just short of a
	// float32, which IEEE 754 rounds to and an SPE cuts off before.
	const ulp = 1.0 / (1 << 23)
	type results struct{ Add, Sub, Mul, MulAdd float32 }
	nearest := results{1 + ulp, 1.5, 1.75 + 2*ulp, 1 + ulp}
	truncated := results{1, 1.5 - ulp, 1.75 + ulp, 1}

	for name, c := range map[string]struct {
		on       cerium.CPU
		remedies []cerium.Remedy
		want     results
	}{
		"the PPE":        {cerium.PPE, nil, nearest},
		"an SPE":         {cerium.SPE(0), nil, truncated},
		"the exact cure": {cerium.SPE(0), []cerium.Remedy{{Cure: cerium.Exact}}, nearest},
	} {
		m := newManager(t, cerium.Config{SPEs: 1, Schedule: cerium.Schedule{Remedies: c.remedies}})
		out := cerium.Share(m, "out", make([]results, 1))
		compute := m.Define(cerium.Kind{Name: "Compute", Run: func(c *cerium.Context) {
			cerium.Buffer[results](c, 0).Store(0, results{c.Add(1, 0.75*ulp), c.Sub(1.5, 0.25*ulp), c.Mul(1.75, 1+ulp), c.MulAdd(0.75, ulp, 1)})
		}})
		m.Create(compute).Out(out.All()).On(c.on).Spawn()
		if err := m.Run(); err != nil || out.Load(0) != c.want {
			t.Errorf("%s: got %v, %v, want %v", name, out.Load(0), err, c.want)
		}
	}
}
