//go:build !js

package why

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/internal/diff"
	"github.com/dandyscope/dandyscope/inspector/internal/pin"
	"github.com/dandyscope/dandyscope/inspector/internal/symbols"
)

// Where is the call that matters. What the program's files do not tell is empty.
type Where struct {
	Call     string `json:"call"`
	Function string `json:"function,omitempty"` // that makes it, outside the language's libraries
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	Program  string `json:"program,omitempty"` // or library, that holds the function
	Number   int    `json:"number"`            // among the run's readings of the clock, or of entropy, from 1
	Of       int    `json:"of"`

	seedsPython bool
}

// locate finds the last reading from which a variation can begin and still bring the same difference.
func (s *search) locate(f *finding) *Where {
	calls := f.a.Calls[f.class]
	if calls == 0 || f.level == pin.Free || !f.confirmed || f.onlyWaits() || s.opts.noWhere {
		return nil
	}
	s.purpose = "looking for the call"
	whole := f.b
	if f.class == pin.WallClock {
		// Moving the date disturbs less, where it is enough.
		if dated := s.cached(f.a.setting.With(pin.DateOf(f.level), f.class))[0]; s.shows(f, dated, f.own) {
			whole = dated
		}
	}
	spoilt := map[int]bool{}
	from := func(index int, locate bool) *run {
		r := s.focused(pin.Focus{Class: f.class, From: index, Locate: locate}, whole.setting)[0]
		spoilt[index] = r.Error != f.a.Error && r.Error != whole.Error
		return r
	}
	last := sort.Search(calls-1, func(i int) bool { return !s.shows(f, from(i+1, false), f.own) })
	r := from(last, true)
	// A jump of the clock can itself end a run, which then says nothing of the call before the jump.
	if r.Site == nil || !s.shows(f, r, f.own) || spoilt[last+1] {
		return nil
	}
	w := &Where{Call: r.Site.Call, Number: last + 1, Of: calls}
	w.name(r.Site.Stack)
	within := func(function string) bool {
		return slices.ContainsFunc(r.Site.Stack, func(f symbols.Frame) bool { return f.Function == function })
	}
	w.seedsPython = f.class == pin.OSRandom && within(pythonStart) && !within(pythonLoop)
	if within(pythonLoop) {
		w.nameInPython(s.focused(pin.Focus{Class: f.class, From: last, Traceback: true}, whole.setting)[0].Stderr)
	}
	return w
}

// The functions in which CPython starts, and runs a script.
const pythonStart, pythonLoop = "Py_InitializeFromConfig", "_PyEval_EvalFrameDefault"

var (
	pythonFrame   = regexp.MustCompile(`(?m)^  File "(.*)", line (\d+) in (.*)$`)
	pythonLibrary = regexp.MustCompile(`^<frozen |/lib(64)?/python3`)
)

// nameInPython takes the innermost line that is the script's own from a traceback.
func (w *Where) nameInPython(stderr string) {
	_, traceback, _ := strings.Cut(stderr, "Current thread ")
	traceback, _, _ = strings.Cut(traceback, "\n\n")
	for _, frame := range pythonFrame.FindAllStringSubmatch(traceback, -1) {
		if !pythonLibrary.MatchString(frame[1]) {
			w.File, w.Function = frame[1], frame[3]
			w.Line, _ = strconv.Atoi(frame[2])
			return
		}
	}
}

// shows says whether a run parts from the finding's control in the same field, and no later.
func (s *search) shows(f *finding, r *run, want *difference) bool {
	if want.first() == nil {
		d := s.differ(f.a, r)
		return d != nil && d.failure == want.failure
	}
	opts := s.opts.Compare
	opts.Only = []string{fieldGlob(want.first())}
	got := s.differUnder(f.a, r, opts).first()
	if got == nil {
		got = s.differ(f.a, r).first()
	}
	return got != nil && got.Place() <= want.first().Place() && fieldGlob(got) == fieldGlob(want.first())
}

var (
	systemLibrary = regexp.MustCompile(`^(libc|libm|libstdc\+\+|libc\+\+|libpthread|librt|ld-linux|ld-musl)[.-]`)
	systemSource  = regexp.MustCompile(`^/usr/(include|lib)/|/include/c\+\+/|^/rustc/|(^|/)sysdeps/`)
	goLibrary     = regexp.MustCompile(`^(runtime|time|syscall|os|io|sync|context|hash/maphash|(math|crypto|internal|golang\.org/x)/[^.]*)\.`)
	// A name that the library keeps to itself, or that the compiler has encoded, is no help.
	publicName = regexp.MustCompile(`^[a-z][\w/.]*$`)
)

func isLibrary(f symbols.Frame) bool {
	return systemLibrary.MatchString(filepath.Base(f.Module)) || systemSource.MatchString(f.File) || f.Go && goLibrary.MatchString(f.Function)
}

// name takes the innermost function that is the program's own, and calls the call what that function calls it.
func (w *Where) name(stack []symbols.Frame) {
	if w.Call == pin.StartBytes {
		return
	}
	// In a static program, the C library is the part without source lines.
	static := !slices.ContainsFunc(stack, func(f symbols.Frame) bool { return f.Module != stack[0].Module })
	own := slices.IndexFunc(stack, func(f symbols.Frame) bool { return !isLibrary(f) && (!static || f.File != "") })
	if own < 0 {
		return
	}
	f := stack[own]
	w.Function, w.File, w.Line, w.Program = f.Function, f.File, f.Line, f.Module
	if own > 0 && !strings.Contains(w.Call, " ") {
		if called := stack[own-1]; (called.Go || called.File == "") && publicName.MatchString(called.Function) && !strings.HasSuffix(called.Function, "_syscall") {
			w.Call = called.Function
		}
	}
}

// String is a sentence.
func (w *Where) String() string {
	call := w.Call
	switch {
	case call == pin.StartBytes:
		return "They are the bytes that a program is given as it starts, from which Go seeds its maps and math/rand."
	case w.seedsPython:
		return "Python draws them as it starts, for the hashes of strings and so the order of sets, unless PYTHONHASHSEED is set."
	case call == "rdtsc" || call == "rdrand":
		call = "the instruction " + call
	case !strings.Contains(call, " "):
		call += "()"
	}
	switch {
	case w.File != "":
		call += fmt.Sprintf(", from %s at %s:%d", w.Function, filepath.Base(w.File), w.Line)
	case w.Function != "" && !strings.HasPrefix(w.Function, "_Z"):
		call += fmt.Sprintf(", from %s in %s, which has no debug information", w.Function, filepath.Base(w.Program))
	case w.Program != "":
		call += fmt.Sprintf(", number %d of %d, from %s, which has no debug information", w.Number, w.Of, filepath.Base(w.Program))
	default:
		call += fmt.Sprintf(", number %d of %d", w.Number, w.Of)
	}
	return diff.Printable("The call that matters is " + call + ".")
}
