//go:build linux

package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

const (
	bodiesPerFrame = 500
	asJSON         = `{"frame": %d, "object": "body_%d", "x": %v, "y": %v, "vx": %v, "vy": %v, "hp": %d}` + "\n"
	asText         = "[INFO] physics: tick %d body_%d moved to (%v, %v) at speed (%v, %v) with hp %d\n"
	asLines        = "body_%[2]d moved to (%v, %v) at speed (%v, %v) with hp %d\n"
)

// writeBodies logs falling bodies, with doubles printed in full. The twin's
// lines are shuffled within each frame, and one late value differs.
func writeBodies(b *testing.B, path, format string, records int, changed, shuffled bool) {
	f, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	defer f.Close()
	out := bufio.NewWriter(f)
	world, order := rand.New(rand.NewPCG(1, 1)), rand.New(rand.NewPCG(2, 2))
	type body struct{ x, y, vx, vy float64 }
	bodies, lines := make([]body, bodiesPerFrame), make([]string, bodiesPerFrame)
	for i := range bodies {
		bodies[i] = body{world.Float64() * 800, world.Float64() * 600, world.NormFloat64(), world.NormFloat64()}
	}
	frames := records / bodiesPerFrame
	for frame := range frames {
		for i := range bodies {
			o, hp := &bodies[i], 100-i%7
			o.vy -= 9.81 / 600
			o.x, o.y = o.x+o.vx/60, o.y+o.vy/60
			if changed && frame == frames-10 && i == 123 {
				hp--
			}
			lines[i] = fmt.Sprintf(format, frame, i, o.x, o.y, o.vx, o.vy, hp)
		}
		if shuffled {
			order.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		}
		for _, line := range lines {
			_, _ = out.WriteString(line)
		}
	}
	if err := out.Flush(); err != nil {
		b.Fatal(err)
	}
}

// peakMemory follows a process's high-water mark. What the kernel reports at its exit would include this process's.
func peakMemory(pid int) (bytes int) {
	for ; ; time.Sleep(2 * time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		_, rest, found := strings.Cut(string(status), "VmHWM:")
		if !found {
			return bytes
		}
		kilobytes, _ := strconv.Atoi(strings.Fields(rest)[0])
		bytes = kilobytes << 10
	}
}

// BenchmarkDiffAgainstTextTools times whole commands on two logs of a million
// records each, or as many as DANDY_RECORDS says. Sort runs in the C locale, its fastest.
func BenchmarkDiffAgainstTextTools(b *testing.B) {
	records := 1_000_000
	if n, err := strconv.Atoi(os.Getenv("DANDY_RECORDS")); err == nil {
		records = n
	}
	program := builtProgram(b)
	writeBodies(b, "a.jsonl", asJSON, records, false, false)
	writeBodies(b, "b.jsonl", asJSON, records, true, true)
	writeBodies(b, "ordered.jsonl", asJSON, records, true, false)
	for _, name := range []string{"a", "b"} {
		if got := dandy(b, "export", name+".jsonl", "--to", "trace", "-o", name+".trace"); got.status != exitFine {
			b.Fatal(got)
		}
	}
	for _, c := range []struct {
		name string
		args []string
	}{
		{"dandy/jsonl", []string{program, "diff", "a.jsonl", "b.jsonl"}},
		{"sort+diff", []string{"bash", "-c", "diff <(sort a.jsonl) <(sort b.jsonl)"}},
		{"dandy/trace", []string{program, "diff", "a.trace", "b.trace"}},
		{"diff/unshuffled", []string{"diff", "a.jsonl", "ordered.jsonl"}},
	} {
		timeCommand(b, c.name, c.args, 2*records)
	}
}

// BenchmarkDiffOfLongLogs times two logs of 200 MB, or as many as DANDY_MEGABYTES
// says, that are in the same order and have one late difference.
func BenchmarkDiffOfLongLogs(b *testing.B) {
	megabytes := 200
	if n, err := strconv.Atoi(os.Getenv("DANDY_MEGABYTES")); err == nil {
		megabytes = n
	}
	program := builtProgram(b)
	for _, c := range []struct {
		name, format string
		bytes        int // of a line
	}{{"jsonl", asJSON, 148}, {"text", asText, 140}, {"frameless", asLines, 115}} {
		b.Run(c.name, func(b *testing.B) {
			records := megabytes * 1e6 / c.bytes
			writeBodies(b, "a.log", c.format, records, false, false)
			writeBodies(b, "b.log", c.format, records, true, false)
			timeCommand(b, "dandy", []string{program, "diff", "a.log", "b.log"}, 2*records)
			timeCommand(b, "diff", []string{"diff", "a.log", "b.log"}, 2*records)
		})
	}
}

// builtProgram builds dandy in a new folder, and moves there.
func builtProgram(b *testing.B) string {
	dir := b.TempDir()
	program := filepath.Join(dir, "dandy")
	if out, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	b.Chdir(dir)
	return program
}

func timeCommand(b *testing.B, name string, args []string, records int) {
	// run returns the peak memory if asked to watch it, which costs time.
	run := func(watch bool) (peak int) {
		var out strings.Builder
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Env, cmd.Stdout = append(os.Environ(), "LC_ALL=C"), &out
		if err := cmd.Start(); err != nil {
			b.Fatal(err)
		}
		if watch {
			peak = peakMemory(cmd.Process.Pid)
		}
		if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != exitFound || !strings.Contains(out.String(), "body_123") {
			b.Fatalf("%s missed the difference: %s", name, &out)
		}
		return peak
	}
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			run(false)
		}
		if args[0] != "bash" {
			peak := float64(run(true))
			b.ReportMetric(peak/float64(records), "B/record")
			b.ReportMetric(peak/1e6, "MB")
		}
	})
}
