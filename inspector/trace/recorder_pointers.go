package trace

import (
	"cmp"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
)

const (
	// maxDepth and maxPath keep names short. What lies deeper goes on under a new name.
	maxDepth = 32
	maxPath  = 160
	// maxCollections ends the walk of maps and slices that hold each other in more ways than can be listed.
	maxCollections = 1 << 20
)

// A pointerWalk follows the pointers of one argument breadth first. What several
// point to is therefore recorded once, under its shortest name.
type pointerWalk struct {
	root     reflect.Value
	rootName string
	names    map[target]string
	outer    *pointerWalk // of the walk that this one serves, whose names hold here too
	queue    []pending
	late     []pending // maps with pointers for keys, which wait until those have names

	open        []openCollection // around the current value
	collections int
}

// A target is what a pointer, slice or map refers to. As a note it is another, since notes are not compared.
type target struct {
	address uintptr
	length  int
	typ     reflect.Type
	isNote  bool
}

type pending struct {
	value        reflect.Value
	path, holder string
	isNote       bool
}

type openCollection struct {
	target
	pathLength int
}

func (w *pointerWalk) begin(root reflect.Value, name string) {
	w.root, w.rootName, w.collections = root, name, 0
	if len(w.names) > 0 {
		clear(w.names)
	}
}

func (w *pointerWalk) name(t target, name string) {
	if w.names == nil {
		w.names = map[target]string{}
	}
	w.names[t] = name
}

// nameOf returns the name under which a target is recorded.
func (w *pointerWalk) nameOf(t target) (string, bool) {
	if w.root.Kind() == reflect.Pointer && w.root.Pointer() == t.address && w.root.Type() == t.typ {
		return w.rootName, true
	}
	name, ok := w.names[t]
	if !ok && w.outer != nil {
		return w.outer.nameOf(t)
	}
	return name, ok
}

func (f *flattener) targetOf(v reflect.Value) target {
	t := target{address: v.Pointer(), typ: v.Type(), isNote: f.isNote}
	if v.Kind() == reflect.Slice {
		t.length = v.Len()
	}
	return t
}

func (f *flattener) referTo(name string) { f.leaf(TextValue("&" + cmp.Or(name, "."))) }

// schedule has a value recorded later, unless its target has a name already.
func (f *flattener) schedule(t target, v reflect.Value, rename bool) {
	w := &f.pointers
	name, known := w.nameOf(t)
	if known {
		f.referTo(name)
		return
	}
	if name = string(f.path); rename {
		name = fmt.Sprintf("#%016x", xxhash.Sum64(f.path))
		f.referTo(name)
	}
	w.name(t, name)
	f.postpone(&w.queue, v, name)
}

func (f *flattener) postpone(list *[]pending, v reflect.Value, path string) {
	*list = append(*list, pending{v, path, f.holder, f.isNote})
	if !f.isNote {
		f.given++
	}
}

func (f *flattener) resume(p pending) reflect.Value {
	f.path, f.holder, f.isNote = append(f.path[:0], p.path...), p.holder, p.isNote
	return p.value
}

func (f *flattener) followPointers() {
	w := &f.pointers
	for next, late := 0, 0; next < len(w.queue) || late < len(w.late); {
		if next < len(w.queue) {
			f.pointee(f.resume(w.queue[next]))
			next++
		} else {
			f.pairs(f.resume(w.late[late]))
			late++
		}
	}
	clear(w.queue)
	clear(w.late)
	w.queue, w.late = w.queue[:0], w.late[:0]
}

// pointee records what a pointer leads to, in a way that cannot be taken for nil or for a reference.
func (f *flattener) pointee(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		f.leaf(TextValue(strconv.Quote(v.String())))
		return
	case reflect.Pointer, reflect.Interface, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		f.enter(len(f.path), "*")
	case reflect.Map:
		if v.IsNil() {
			f.enter(len(f.path), "*")
		}
	default:
	}
	f.present(v, 0)
}

// collection records a slice or a map, either of which may hold itself.
func (f *flattener) collection(v reflect.Value, depth int) {
	if v.Len() == 0 {
		f.empty(v)
		return
	}
	w, t := &f.pointers, f.targetOf(v)
	if i := slices.IndexFunc(w.open, func(c openCollection) bool { return c.target == t }); i >= 0 {
		f.referTo(string(f.path[:w.open[i].pathLength]))
		return
	}
	if depth > maxDepth {
		f.schedule(t, v, true)
		return
	}
	if w.collections++; w.collections > maxCollections {
		f.leaveOut("what lies past a million maps and slices")
		return
	}
	w.open = append(w.open, openCollection{t, len(f.path)})
	if v.Kind() == reflect.Map {
		f.table(v, depth)
	} else {
		f.list(v, depth)
	}
	w.open = w.open[:len(w.open)-1]
}

func (f *flattener) empty(v reflect.Value) {
	if v.Kind() == reflect.Slice {
		// Traces of the first release have [] for nil too, so that is told beside it.
		f.list(v, 0)
		f.mark("nil", BoolValue(v.IsNil()))
		return
	}
	if len(f.path) == 0 {
		f.enter(0, "(map)")
	}
	if v.IsNil() {
		f.leaf(TextValue("nil"))
	} else {
		f.leaf(TextValue("{}"))
	}
}

// reference records a pointer, a function or a channel.
func (f *flattener) reference(v reflect.Value) {
	switch {
	case v.IsNil():
		f.leaf(TextValue("nil"))
	case v.Kind() == reflect.Func:
		f.function(runtime.FuncForPC(v.Pointer()).Name())
	case v.Kind() == reflect.Chan:
		f.leaf(TextValue("channel"))
		f.leaveOut("the content of the channel")
	case isNamedByString(v.Type()):
		// NewAt makes a pointer whose methods can be called, as those of an unexported field cannot.
		f.leaf(TextValue(strconv.Quote(fmt.Sprint(reflect.NewAt(v.Type().Elem(), v.UnsafePointer())))))
	case v.Kind() == reflect.UnsafePointer || isHandle(v.Type().Elem()):
		f.leaf(TextValue("set"))
		f.leaveOut("the " + v.Type().String())
	case v.Type().Elem().Size() == 0:
		f.present(v.Elem(), 0) // whether such pointers are equal is up to the compiler
	default:
		f.schedule(f.targetOf(v), v.Elem(), len(f.path) > maxPath)
	}
}

func (f *flattener) function(name string) {
	// A closure's name changes with the place where its maker was inlined.
	if strings.TrimRight(name, "0123456789") != name && strings.Contains(name, ".func") || strings.HasPrefix(name, "reflect.") {
		name = "closure"
	}
	f.leaf(TextValue(name))
	if name == "closure" || strings.HasSuffix(name, "-fm") {
		f.leaveOut("the state of the function")
	}
}

// isNamedByString is true of pointers whose name says all, and whose insides are caches.
func isNamedByString(t reflect.Type) bool {
	return t == reflect.TypeFor[*time.Location]() || t == reflect.TypeOf(t)
}

// isHandle is true of what stands for something outside the game, and is changed by other goroutines.
func isHandle(t reflect.Type) bool {
	switch path := t.PkgPath(); path {
	case "context", "database/sql", "log", "log/slog", "net", "net/http", "os", "os/exec", "runtime", "testing":
		return t.Kind() == reflect.Struct
	case "time":
		return t.Name() == "Timer" || t.Name() == "Ticker"
	case reflect.TypeFor[Recorder]().PkgPath():
		return true
	default:
		return strings.HasPrefix(path, "github.com/hajimehoshi/ebiten/") && (t.Name() == "Image" || strings.HasSuffix(path, "/audio"))
	}
}
