//go:build linux && amd64

package why_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dandyscope/dandyscope/inspector"
	"github.com/dandyscope/dandyscope/inspector/internal/pin"
	"github.com/dandyscope/dandyscope/inspector/internal/why"
)

// suite has a program on each line: its language, its parts, and after the colon its causes.
// A star marks those that are run without DANDY_LONG. The test of the call that matters runs six more.
const suite = `
c dice: wall-clock
*c slow_frame: wall-clock
*c cpu_time: wall-clock
*c cycles: wall-clock
*c catch_up: wall-clock
*c slow_load: wall-clock
c urandom: os-random
*c pid: process-id
*c pointer: addresses
*c function_pointer: addresses
*c unset: uninitialised
*c grown: uninitialised
*c grown_in_place: uninitialised
static grown_in_place: uninitialised
*c grown_far: uninitialised
c grown_in_place pointer: addresses uninitialised
*c unset_crash: uninitialised
*c arrival: thread-order
*c lost_update: thread-order
c polled_loader: thread-order
*c chunks: core-count
*c sines: cpu-features
*c listing: file-order
*c local_hour: time-zone
*c parse: locale
*c dice unset: wall-clock uninitialised
*c hash dice pid: wall-clock process-id
*c hash pointer urandom: addresses os-random
c hash cpu_time arrival: wall-clock thread-order
*c pointer parse local_hour: addresses locale time-zone
*c pointer pool own_slots: addresses
c cpu_time own_slots paced: wall-clock
*c noisy seeded unset utc_hour: uninitialised
static dice: wall-clock
*static unset sines: uninitialised cpu-features
static arrival: thread-order
*sh dice: wall-clock
sh arrival pid: thread-order process-id
c++ device: os-random
*c++ delta_time: wall-clock
*c++ pointer_set: addresses
c++ pointer_hash: addresses
c++ unset: uninitialised
*c++ thread_id: process-id
c++ float_sum: thread-order
c++ streams: core-count
c++ listing: file-order
c++ device pointer_hash futures: os-random addresses
c++ delta_time queue: wall-clock
go dice: wall-clock
go delta_time: wall-clock
*go map_order: os-random
go timed_work: wall-clock
go late_arrival: thread-order
*go polled_loader: thread-order
go coarse_delta: wall-clock
go token: os-random
go pid: process-id
*go arrival: thread-order
go chunks: core-count
*go exp: cpu-features
go listing: file-order
go local_hour: time-zone
go map_order arrival: os-random thread-order
go map_order pool garbage: os-random
go dice pool ticker: wall-clock
go arrival sorted_map ticker: thread-order
python dice: wall-clock
*python string_set: os-random
python identity: addresses
python arrival: thread-order
python rare_arrival: thread-order
python pid unset chunks sines listing local_hour parse: process-id uninitialised core-count cpu-features file-order time-zone locale
python unseeded dice paced: os-random wall-clock
*node catch_up: wall-clock
node unseeded: os-random
node arrival: thread-order
node workers: thread-order
node pid unset chunks listing local_hour format: process-id uninitialised core-count file-order time-zone locale
node uuid date in_order: os-random wall-clock

*c own_slots pool:
*c noisy seeded own_slots utc_hour:
*c spin:
*c paced timer:
*c child cancel:
*c sorted_listing seeded utc_hour:
*c churn zeros:
*sh own_slots child:
*c++ int_map pointer_lookup unused_device:
*c++ futures queue sleep_until:
*go sorted_map own_slots pool ticker sorted_listing seeded:
go garbage child:
*python seeded sorted_set dictionary sorted_listing own_slots paced:
*node sines map sorted_listing in_order files paced:
`

// correctParts are each run alone as well, with DANDY_LONG.
var correctParts = map[string]string{
	"c":      "own_slots pool paced timer child cancel sorted_listing seeded utc_hour joined_loader naps vsync",
	"static": "own_slots pool spin paced timer child cancel sorted_listing churn seeded utc_hour joined_loader naps vsync",
	"sh":     "own_slots pool spin paced timer child cancel sorted_listing churn seeded utc_hour joined_loader naps vsync",
	"c++":    "int_map pointer_lookup futures queue sleep_until unused_device",
	"go":     "sorted_map own_slots pool ticker garbage sorted_listing child seeded unread_loader",
	"python": "seeded sorted_set dictionary sorted_listing own_slots paced child",
	"node":   "in_order paced sorted_workers files map sorted_listing",
}

// overBudget holds the programs that are known to miss the aim of 25 runs. Here the order of threads is found first, and must then be cleared.
var overBudget = map[string]int{"go coarse_delta": 27}

var long = os.Getenv("DANDY_LONG") != ""

// built holds the compiled programs.
var built string

func TestMain(m *testing.M) {
	var err error
	if built, err = os.MkdirTemp("", "dandy-programs-"); err == nil {
		err = os.Chdir("testdata")
	}
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(built)
	m.Run()
}

func compiled(name string, compiler ...string) func() ([]string, error) {
	return sync.OnceValues(func() ([]string, error) {
		path := filepath.Join(built, name)
		args := slices.Clone(compiler[1:])
		args[slices.Index(args, "OUT")] = path
		if out, err := exec.Command(compiler[0], args...).CombinedOutput(); err != nil {
			return nil, fmt.Errorf("%w: %s", err, out)
		}
		return []string{path}, nil
	})
}

// interpreted asks for the interpreter's own path, since what is on PATH may be a slow script.
func interpreted(script string, ask ...string) func() ([]string, error) {
	return sync.OnceValues(func() ([]string, error) {
		path, err := exec.Command(ask[0], ask[1:]...).Output()
		return []string{strings.TrimSpace(string(path)), script}, err
	})
}

var languages = map[string]func() ([]string, error){
	"c":      compiled("c", "cc", "-g", "-O1", "-o", "OUT", "parts.c", "-lm", "-pthread"),
	"static": compiled("static", "cc", "-g", "-O1", "-static", "-o", "OUT", "parts.c", "-lm", "-pthread"),
	"c++":    compiled("cpp", "c++", "-g", "-std=c++17", "-o", "OUT", "parts.cpp", "-pthread"),
	"go":     compiled("go", "go", "build", "-o", "OUT", "parts.go"),
	"python": interpreted("parts.py", "python3", "-c", "import sys; print(sys.executable)"),
	"node":   interpreted("parts.mjs", "node", "-p", "process.execPath"),
}

func lacking(t testing.TB, what any) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(what)
	}
	t.Skip(what)
}

// program returns the command for a language and its parts, such as "c dice unset".
func program(t testing.TB, words string) []string {
	t.Helper()
	for _, c := range pin.Classes {
		if err := c.Unavailable(); err != nil {
			lacking(t, err)
		}
	}
	language, parts, _ := strings.Cut(words, " ")
	if language == "sh" {
		return append([]string{"./wrapper.sh"}, program(t, "c "+parts)...)
	}
	command, err := languages[language]()
	if err != nil {
		lacking(t, err)
	}
	return slices.Concat(command, strings.Fields(parts))
}

func options(t testing.TB, command ...string) why.Options {
	return why.Options{Command: command, Timeout: 10 * time.Minute, Dir: t.TempDir()}
}

func ask(t testing.TB, opts why.Options) *why.Report {
	t.Helper()
	report, err := inspector.Why(t.Context(), opts, inspector.OpenOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func causes(r *why.Report) (all []string) {
	for _, c := range r.Causes {
		if all = append(all, c.Class); c.Proof != why.Confirmed {
			all[len(all)-1] += "?"
		}
	}
	slices.Sort(all)
	return all
}

func TestEachProgramGetsExactlyItsCauses(t *testing.T) {
	lines := strings.Split(suite, "\n")
	for language, parts := range correctParts {
		for part := range strings.FieldsSeq(parts) {
			lines = append(lines, language+" "+part+":")
		}
	}
	for _, line := range lines {
		line, quick := strings.CutPrefix(line, "*")
		words, wanted, _ := strings.Cut(line, ":")
		if line == "" || !quick && !long {
			continue
		}
		t.Run(words, func(t *testing.T) {
			t.Parallel()
			want := slices.Sorted(strings.FieldsSeq(wanted))
			report := ask(t, why.WithoutWhere(options(t, program(t, words)...)))
			t.Log("runs", report.Runs)
			if !slices.Equal(causes(report), want) || (report.Verdict == inspector.Equal) != (want == nil) {
				t.Fatalf("want %v, got:\n%s", want, report)
			}
			if most := []int{6, 25}; len(want) < len(most) && report.Runs > max(most[len(want)], overBudget[words]) {
				t.Errorf("it took %d runs, and may take %d", report.Runs, max(most[len(want)], overBudget[words]))
			}
		})
	}
}
