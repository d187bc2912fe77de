// Bench measures Cerium and the game beside their peers, and prints the table
// of docs/performance.md. Run it from the repository with "make bench".
//
// The sides of a comparison take turns, so that a machine that speeds up or
// slows down meanwhile affects them alike. Every side checks its result.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
)

// settings scale the work. Only the defaults give the documented figures.
type settings struct {
	rounds      int
	graphFrames int
	bytes       int
	gameFrames  int // 0 is the whole game
	temp        string
}

// A suite makes some comparisons.
type suite struct {
	name string
	run  func(*report, settings) error
}

var suites = []suite{
	{"tasks", compareTasks},
	{"wordcount", compareWordCount},
	{"sort", compareSort},
	{"play", comparePlay},
	{"draw", compareDrawing},
	{"wasm", compareWasm},
	{"scale", compareScale},
}

func main() {
	if err := bench(os.Args[1:], os.Stdout); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
}

func bench(args []string, out io.Writer) error {
	var names []string
	for _, s := range suites {
		names = append(names, s.name)
	}
	var s settings
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	only := flags.String("only", strings.Join(names, ","), "the `suites` to run")
	profile := flags.String("cpuprofile", "", "write a CPU profile to this `file`")
	child := flags.String("child", "", "time one play-through on this `engine` and print its nanoseconds; the wasm suite uses this")
	flags.IntVar(&s.rounds, "rounds", 7, "how often each side runs")
	flags.IntVar(&s.graphFrames, "graphs", 2000, "how many task graphs a round runs")
	flags.IntVar(&s.bytes, "bytes", 100_000_000, "the size of the input to word count and sort")
	flags.IntVar(&s.gameFrames, "frames", 0, "cut the play-through short after this many frames")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if s.rounds < 1 || s.graphFrames < 1 || s.bytes < 1 || s.gameFrames < 0 || flags.NArg() > 0 {
		return errors.New("sizes must be positive, and there are no arguments but flags; see -h")
	}
	if *child != "" {
		return playAsChild(out, *child, s)
	}
	chosen := strings.Split(*only, ",")
	for _, name := range chosen {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no suite %q; choose from %s", name, strings.Join(names, ", "))
		}
	}

	if *profile != "" {
		f, err := os.Create(*profile)
		if err != nil {
			return err
		}
		defer f.Close()
		if err := pprof.StartCPUProfile(f); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	return runSuites(out, s, chosen)
}

func runSuites(out io.Writer, s settings, chosen []string) (err error) {
	if s.temp, err = os.MkdirTemp("", "dandy-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(s.temp)

	fmt.Fprintf(out, "%s on %s/%s, %d cores; medians of %d alternating rounds\n\n",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0), s.rounds)
	r := newReport(out)
	for _, suite := range suites {
		if slices.Contains(chosen, suite.name) {
			if err := suite.run(r, s); err != nil {
				return fmt.Errorf("%s: %w", suite.name, err)
			}
		}
	}
	r.finish()
	return nil
}
