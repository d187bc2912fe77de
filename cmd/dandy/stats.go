//go:build !js

package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/game"
	"github.com/dandyscope/dandyscope/inspector/harness/monkey"
)

// shownHandlers is enough to find a stutter without scrolling.
const shownHandlers = 3

// runStats is what "dandy run --stats" prints. Times are microseconds, and
// figures are means over the frames unless named otherwise.
type runStats struct {
	*taskStats
	Handlers []handlerStats `json:"handlers,omitempty"`
}

type taskStats struct {
	Modelled     bool        `json:"modelled"`
	FrameTime    float64     `json:"frame_us"`
	LongestTime  float64     `json:"longest_frame_us"`
	LongestFrame int         `json:"longest_frame"`
	CriticalPath float64     `json:"critical_path_us,omitempty"`
	Tasks        float64     `json:"tasks"`
	Calls        float64     `json:"calls"`
	BytesIn      float64     `json:"dma_in_bytes"`
	BytesOut     float64     `json:"dma_out_bytes"`
	Lanes        []laneStats `json:"lanes"`
}

type laneStats struct {
	Name        string  `json:"name"`
	Utilisation float64 `json:"utilisation"`
}

type handlerStats struct {
	Name         string  `json:"name"`
	Calls        int     `json:"calls"`
	LongestTime  float64 `json:"longest_us"`
	LongestFrame int     `json:"longest_frame"`
}

// A statsMeter adds up frames.
type statsMeter struct {
	sum                  cerium.Stats
	frames, longestFrame int
	longest              time.Duration
}

func (m *statsMeter) add(frame int, s cerium.Stats) {
	if m.frames++; m.sum.Busy == nil {
		m.sum.Busy = make([]time.Duration, len(s.Busy))
	}
	m.sum.Tasks += s.Tasks
	m.sum.Calls += s.Calls
	m.sum.BytesIn += s.BytesIn
	m.sum.BytesOut += s.BytesOut
	m.sum.Elapsed += s.Elapsed
	m.sum.CriticalPath += s.CriticalPath
	for lane, busy := range s.Busy {
		m.sum.Busy[lane] += busy
	}
	if s.Elapsed > m.longest {
		m.longest, m.longestFrame = s.Elapsed, frame
	}
}

func microseconds(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

func (m *statsMeter) stats(r game.Recipe, lanes []string, handlers []monkey.Timing) *runStats {
	stats := new(runStats)
	for _, h := range handlers {
		stats.Handlers = append(stats.Handlers, handlerStats{h.Handler, h.Calls, microseconds(h.Longest), h.LongestFrame})
	}
	if lanes == nil {
		return stats
	}
	n := float64(m.frames)
	stats.taskStats = &taskStats{
		Modelled: r.Engine == "task", LongestTime: microseconds(m.longest), LongestFrame: m.longestFrame,
		FrameTime: microseconds(m.sum.Elapsed) / n, CriticalPath: microseconds(m.sum.CriticalPath) / n,
		Tasks: float64(m.sum.Tasks) / n, Calls: float64(m.sum.Calls) / n,
		BytesIn: float64(m.sum.BytesIn) / n, BytesOut: float64(m.sum.BytesOut) / n,
	}
	for lane, name := range lanes {
		stats.Lanes = append(stats.Lanes, laneStats{name, m.sum.Load(lane)})
	}
	return stats
}

func (s *runStats) text() string {
	if s == nil {
		return ""
	}
	var b strings.Builder
	row := func(label, format string, args ...any) {
		fmt.Fprintf(&b, "%-15s%s\n", label, fmt.Sprintf(format, args...))
	}
	if s.taskStats == nil {
		row("tasks", "none: this is the sequential engine")
	} else {
		s.rows(row)
	}
	for _, h := range s.Handlers[:min(len(s.Handlers), shownHandlers)] {
		row("slow handler", "%s: %.1f µs in frame %d (calls: %d)", h.Name, h.LongestTime, h.LongestFrame, h.Calls)
	}
	return b.String()
}

func (s *taskStats) rows(row func(label, format string, args ...any)) {
	how := "measured while tasks ran"
	if s.Modelled {
		how = "modelled"
	}
	row("frame time", "%.1f µs %s; longest %.1f µs, frame %d", s.FrameTime, how, s.LongestTime, s.LongestFrame)
	if s.Modelled {
		row("critical path", "%.1f µs, %.0f%% of the frame", s.CriticalPath, 100*s.CriticalPath/s.FrameTime)
	}
	row("tasks", "%.1f a frame, making %.1f calls", s.Tasks, s.Calls)
	row("DMA", "%.1f KB in and %.1f KB out a frame", s.BytesIn/1024, s.BytesOut/1024)
	var loads []string
	for _, lane := range s.Lanes {
		loads = append(loads, fmt.Sprintf("%s %.0f%%", lane.Name, 100*lane.Utilisation))
	}
	row("utilisation", "%s", strings.Join(loads, ", "))
}
