package cerium_test

import (
	"fmt"
	"testing"

	"github.com/dandyscope/dandyscope/cerium"
)

// BenchmarkTask is for profiling the task manager. The comparison with its peers is cmd/bench.
func BenchmarkTask(b *testing.B) {
	const tasks = 256
	for _, config := range []cerium.Config{{Threads: 1}, {Threads: 2}, {SPEs: 6}, {SPEs: 6, Check: true}, {SPEs: 6, Schedule: cerium.Schedule{Seed: 1}}} {
		for _, shape := range []string{"independent", "chain", "array"} {
			b.Run(fmt.Sprintf("%s/threads=%d,spes=%d,check=%t,schedule=%v", shape, config.Threads, config.SPEs, config.Check, config.Schedule), func(b *testing.B) {
				m := newManager(b, config)
				lines := cerium.Share(m, "lines", make([][8]int64, tasks))
				add := define(m, "Add", func(c *cerium.Context) { cerium.Buffer[[8]int64](c, 0).Edit(0)[0]++ })
				for b.Loop() {
					m.BeginFrame(0)
					spawnShape(m, shape, add, lines)
					if err := m.Run(); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*tasks), "ns/task")
			})
		}
	}
}

func spawnShape(m *cerium.Manager, shape string, add *cerium.Kind, lines cerium.Array[[8]int64]) {
	switch shape {
	case "independent":
		for i := range lines.Len() {
			m.Create(add).InOut(lines.At(i)).Spawn()
		}
	case "chain":
		var previous cerium.Task
		for i := range lines.Len() {
			previous = m.Create(add).InOut(lines.At(i)).WaitFor(previous).Spawn()
		}
	case "array":
		m.CreateArray(add, lines.Len()).EachInOut(lines.All()).Spawn()
	}
}
