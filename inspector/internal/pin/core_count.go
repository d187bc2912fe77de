//go:build !js

package pin

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/internal/tracer"
)

// CoreCount is how many processors there are.
var CoreCount = &Class{
	Name: "core-count",
	Cure: "Cut work into pieces whose number does not depend on the processors, and combine them in the pieces' order.",
	when: func(level Level) string {
		return fmt.Sprintf("there are %d processors and not %d", cores(level), cores(Pinned))
	},
	unavailable: tracer.Available,
	apply:       applyCores,
}

// cores is 4 when pinned, so that a pool still has several threads to put in another order.
func cores(level Level) int {
	switch level {
	case Pinned:
		return 4
	case Calm:
		return 1
	}
	return choose(level, 7, 2, 12)
}

func applyCores(w *World, level Level) {
	count := cores(level)
	plan := w.plan()
	plan.HidesProcessors = true
	plan.Handle(func(c tracer.Call) {
		const maskSize = 8
		if c.Return(maskSize); c.Arg(1) < maskSize || tracer.WriteWords(c, c.Arg(2), 1<<count-1) != 0 {
			c.Return(tracer.Invalid)
		}
	}, tracer.SchedGetaffinity)
	// The processors that it would bind itself to may not exist.
	plan.Handle(func(c tracer.Call) { c.Return(0) }, tracer.SchedSetaffinity)
	plan.Handle(func(c tracer.Call) {
		c.Write(c.Arg(0), make([]byte, 4))
		c.Write(c.Arg(1), make([]byte, 4))
		c.Return(0)
	}, tracer.Getcpu)
	w.onOpen(func(c tracer.Call, i int) {
		path := c.Path(i)
		if content := describeCores(path, count); content != "" {
			c.SetPath(i, w.file(fmt.Sprint("cores-", count, path), []byte(content)))
		}
	})
}

// changing matches the lines of /proc/cpuinfo that number a processor or give its present speed.
var changing = regexp.MustCompile(`(?m)^(processor|core id|cpu cores|siblings|cpu MHz)\s*:.*\n`)

// describeCores returns what a file that counts processors would hold, or nothing for another file.
func describeCores(path string, count int) string {
	var b strings.Builder
	switch path {
	case "/sys/devices/system/cpu/online", "/sys/devices/system/cpu/possible", "/sys/devices/system/cpu/present":
		fmt.Fprintf(&b, "0-%d\n", count-1)
	case "/proc/stat":
		const times = " 100 0 100 1000 0 0 0 0 0 0\n"
		b.WriteString("cpu " + times)
		for i := range count {
			fmt.Fprint(&b, "cpu", i, times)
		}
		fmt.Fprintln(&b, "btime", int64((pinnedDate - pinnedUptime).Seconds()))
	case "/proc/cpuinfo":
		real, _ := os.ReadFile(path)
		first, _, _ := strings.Cut(changing.ReplaceAllString(string(real), ""), "\n\n")
		for i := range count {
			fmt.Fprintf(&b, "processor\t: %d\n%s\ncpu MHz\t\t: 3000.000\ncore id\t\t: %[1]d\ncpu cores\t: %[3]d\nsiblings\t: %[3]d\n\n", i, first, count)
		}
	}
	return b.String()
}
