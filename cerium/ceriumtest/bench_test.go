package ceriumtest_test

import (
	"fmt"
	"testing"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/cerium/ceriumtest"
)

// BenchmarkFind finds and proves a lost update among many tasks.
func BenchmarkFind(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				f, err := ceriumtest.Find(b.Context(), ceriumtest.Options{}, func(m *cerium.Manager) error {
					total := cerium.Share(m, "total", make([]score, 1))
					add := m.Define(cerium.Kind{Name: "Add", Cycles: 200, Run: func(c *cerium.Context) { cerium.Buffer[score](c, 0).Edit(0).Points++ }})
					for range n {
						m.Create(add).InOut(total.All()).Spawn()
					}
					return m.Run()
				})
				if err != nil || f.Cause.Proof != "confirmed" {
					b.Fatal(f, err)
				}
			}
		})
	}
}
