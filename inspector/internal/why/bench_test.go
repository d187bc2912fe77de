//go:build linux && amd64

package why_test

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/dandyscope/dandyscope/inspector/internal/launch"
	"github.com/dandyscope/dandyscope/inspector/internal/pin"
)

// BenchmarkPinning runs a program plain and with everything pinned, in turn, and reports the medians.
func BenchmarkPinning(b *testing.B) {
	for _, words := range []string{"c compute", "go compute", "python compute", "node compute", "c allocate", "c read_clock", "node in_order files"} {
		b.Run(words, func(b *testing.B) {
			dir := b.TempDir()
			job := launch.Job{Command: program(b, words), Log: filepath.Join(dir, "log"), Folder: dir, Timeout: time.Minute}
			var took [2][]time.Duration
			for b.Loop() {
				for i, setting := range []pin.Setting{nil, pin.Setting{}.With(pin.Pinned, pin.Classes...)} {
					job.Setting = setting
					outcome, err := launch.Run(b.Context(), job)
					if err != nil || outcome.Error != "" {
						b.Fatal(err, outcome.Error)
					}
					took[i] = append(took[i], outcome.Took)
				}
			}
			median := func(all []time.Duration) float64 { return slices.Sorted(slices.Values(all))[len(all)/2].Seconds() }
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(took[0]), "plain-s")
			b.ReportMetric(median(took[1]), "pinned-s")
			b.ReportMetric(100*(median(took[1])/median(took[0])-1), "%slower")
		})
	}
}
