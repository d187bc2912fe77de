//go:build !js

package pin

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/dandyscope/dandyscope/inspector/internal/symbols"
	"github.com/dandyscope/dandyscope/inspector/internal/tracer"
)

// A World is the surroundings of one run.
type World struct {
	Env []string
	// Plan is nil if the environment does it all.
	Plan *tracer.Plan

	setting   Setting
	focus     Focus
	inherited []string
	folder    string
	readings  int
	observed  Observed
	isGo      bool
	uncached  bool
	// padding is how much longer than usual the environment is to be, where its length is pinned.
	padding *int
	err     error
}

// A Focus narrows a variation of the clock or of entropy to the later calls, which count from 0.
type Focus struct {
	Class *Class
	From  int
	// Locate asks where the first of them is made.
	Locate bool
	// Traceback ends a Python program there, so that it prints its own stack on standard error.
	Traceback bool
}

// Observed is what a traced run took from its world.
type Observed struct {
	// Digests has an entry for each class that another can disturb. If it is the same in two
	// runs, the program was given the same by that class, whatever else was varied.
	Digests map[*Class]uint64
	// Calls counts the readings of the clock and of entropy.
	Calls map[*Class]int
	Site  *Site
	// Shares says that it wrote a file besides its log or used a socket, so that two runs at once might meet.
	Shares bool
	// Remembers says that it added to a file, or wrote one that it had read, so that one run may change the next.
	Remembers bool
	// Stirs says that it drew entropy for a generator which stirs in addresses, ids and the time.
	Stirs bool
	// Spins says that it read a calm clock until that had to move, as a loop with a time budget does.
	Spins bool
	// Forced says that a thread had to be stopped at a point that no other run repeats.
	Forced bool
	// Timers says that it set a timer of the kernel's, which rings by the real clock.
	Timers bool
}

// A Site is a call and the functions that it was made in, the innermost first.
type Site struct {
	Call  string
	Stack []symbols.Frame
}

// A Stage is what the worlds of one command have in common.
type Stage struct {
	// Folder is for the files that stand in for the system's.
	Folder string
	Args   []string
	Log    string
	// Readings is how often the command reads a pinned clock, if that is known.
	Readings int
	// Mixed says that runs are compared which leave different classes free.
	Mixed bool
}

// NewWorld applies a setting.
func NewWorld(stage Stage, setting Setting, focus Focus) (*World, error) {
	w := &World{
		Env: os.Environ(), inherited: os.Environ(), setting: setting, focus: focus, folder: stage.Folder, readings: stage.Readings,
		observed: Observed{Digests: map[*Class]uint64{}, Calls: map[*Class]int{}},
	}
	for _, c := range Classes {
		if level, set := setting[c]; set {
			c.apply(w, level)
		}
	}
	if w.Plan != nil {
		w.watchSharing(stage.Log)
		w.Plan.OnExec = append(w.Plan.OnExec, func(img tracer.Image) { w.isGo = w.isGo || symbols.IsGo(img.Executable()) })
		// The leak checker traces its own process, which cannot be traced twice.
		w.extend("LSAN_OPTIONS", ":", "detect_leaks=0")
		// For a traceback. It reads the clock too, so every run must have it.
		w.set("PYTHONFAULTHANDLER", "1")
	}
	if focus.Traceback {
		w.avoidCoreFile()
	}
	if stage.Mixed && len(setting) > 0 {
		w.completeEnvironment()
	}
	if w.padding != nil {
		w.pad(stage.Args)
	}
	return w, w.err
}

// Observed returns what was seen of a run that has ended.
func (w *World) Observed(result tracer.Result) Observed {
	o := w.observed
	o.Forced, o.Timers, o.Digests[ThreadOrder] = result.Forced, result.Timers, result.Schedule
	// Go's runtime draws from the program's generators, one for each thread, so any change can shift what the program gets.
	if o.Stirs || w.isGo {
		o.Digests[OSRandom] += xxhash.Sum64String(w.setting.With(Free, OSRandom).String())
	}
	// A reading by another thread or by the runtime takes the place of one in the program's loop, which no count shows.
	if o.Spins {
		o.Digests[WallClock] += o.Digests[ThreadOrder]
		if o.Stirs || w.isGo { // these read it at random
			o.Digests[WallClock] += xxhash.Sum64String(w.setting.With(Free, WallClock).String())
		}
	}
	return o
}

// plan returns the plan, and so has the run traced.
func (w *World) plan() *tracer.Plan {
	if w.Plan == nil {
		w.Plan = &tracer.Plan{}
	}
	return w.Plan
}

// reading counts a call of the clock or of entropy, and says whether a variation applies to it.
func (w *World) reading(c *Class, t tracer.Thread, call string) bool {
	index := w.observed.Calls[c]
	w.observed.Calls[c]++
	if w.focus.Class != c {
		return true
	}
	if w.focus.Locate && index == w.focus.From {
		w.observed.Site = &Site{call, t.Stack()}
	}
	if w.focus.Traceback && index == w.focus.From {
		t.Signal(abortSignal)
	}
	return index >= w.focus.From
}

const abortSignal, killSignal = 6, 9

// avoidCoreFile kills Python outright when it has printed its traceback and raises the signal again.
func (w *World) avoidCoreFile() {
	w.Plan.Handle(func(c tracer.Call) {
		if c.Arg(2) == abortSignal {
			c.SetArg(2, killSignal)
		}
	}, tracer.Tgkill)
}

func (w *World) note(c *Class, value uint64) {
	w.observed.Digests[c] = tracer.Mix(w.observed.Digests[c], value)
}

var writing sync.Mutex

// file returns the path of a file with that content, which the name must decide.
func (w *World) file(name string, content []byte) string {
	writing.Lock()
	defer writing.Unlock()
	path := filepath.Join(w.folder, name)
	if _, err := os.Stat(path); err != nil {
		w.err = cmp.Or(w.err, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666))
	}
	return path
}

// onOpen has f called with the index of the path among a call's arguments.
func (w *World) onOpen(f func(c tracer.Call, path int)) {
	w.plan().Handle(func(c tracer.Call) { f(c, 0) }, tracer.Open)
	w.plan().Handle(func(c tracer.Call) { f(c, 1) }, tracer.Openat)
}

func (w *World) watchSharing(log string) {
	const writes, afresh = 0x3, 0x280 // O_WRONLY or O_RDWR; O_TRUNC or O_EXCL
	read := map[string]bool{}
	w.onOpen(func(c tracer.Call, i int) {
		switch path, flags := c.Path(i), c.Arg(i+1); {
		case flags&writes == 0:
			read[path] = true
		case !slices.Contains([]string{log, "/dev/null", "/dev/tty", "/dev/stdout", "/dev/stderr"}, path):
			w.observed.Shares = true
			w.observed.Remembers = w.observed.Remembers || flags&afresh == 0 || read[path]
		}
	})
	w.Plan.Handle(func(c tracer.Call) {
		c.After(func(result int64) int64 {
			const noSuchFile = -2
			w.observed.Shares = w.observed.Shares || result != noSuchFile
			return result
		})
	}, tracer.Bind, tracer.Connect, tracer.Creat, tracer.Flock, tracer.Link, tracer.Linkat, tracer.Mkdir, tracer.Mkdirat,
		tracer.Rename, tracer.Renameat, tracer.Renameat2, tracer.Rmdir, tracer.Shmget, tracer.Symlink, tracer.Symlinkat,
		tracer.Truncate, tracer.Unlink, tracer.Unlinkat)
}

// tunables is the variable by which glibc is set up.
const tunables = "GLIBC_TUNABLES"

func needsGlibc() error {
	if loaders, _ := filepath.Glob("/lib*/ld-linux*"); runtime.GOOS != "linux" || loaders == nil {
		return errors.New("it is varied through glibc, which this system lacks")
	}
	return nil
}

func needsUnix() error {
	if runtime.GOOS == "windows" {
		return errors.New("programs do not take it from the environment on Windows")
	}
	return nil
}
