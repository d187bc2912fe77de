package cerium

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
)

// The causes of an [Error], for errors.Is. A broken rule of DMA has a
// spe.RuleError as its cause instead.
var (
	ErrCycle    = errors.New("dependency cycle")
	ErrDeadlock = errors.New("deadlock")
	ErrTooLarge = errors.New("too large for local store")
	ErrPanic    = errors.New("panic")
	ErrUsage    = errors.New("misuse")
)

// Error is why a Run failed.
type Error struct {
	// Tasks are the tasks at fault, if any: one, or all those of a cycle.
	Tasks []TaskID
	// Err is the cause.
	Err error
	// Stack is where a task or post function panicked, if one did.
	Stack []byte
}

// Error names the first task and gives the cause.
func (e *Error) Error() string {
	if len(e.Tasks) == 0 {
		return "cerium: " + e.Err.Error()
	}
	return fmt.Sprintf("cerium: task %v in frame %d: %v", e.Tasks[0], e.Tasks[0].Frame, e.Err)
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// failure is an error whose task is not yet named: only the PPE may do that.
type failure struct {
	task  *task
	err   error
	stack []byte
}

// abort is the panic that takes a body out to its back end with an error.
type abort struct{ err error }

func misuse(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrUsage, fmt.Sprintf(format, args...))
}

// recovered describes what recover returned while t was running. The value is
// nil if the goroutine is exiting.
func recovered(t *task, inPost bool, value any) failure {
	where := ""
	if inPost {
		where = " in its post function"
	}
	switch v := value.(type) {
	case abort:
		return failure{task: t, err: v.err}
	case nil:
		value = "runtime.Goexit was called"
	case error:
		return failure{t, fmt.Errorf("%w%s: %w", ErrPanic, where, v), debug.Stack()}
	}
	return failure{t, fmt.Errorf("%w%s: %v", ErrPanic, where, value), debug.Stack()}
}

// fail keeps the first failure for Run to return.
func (m *Manager) fail(f failure) {
	if m.err != nil {
		return
	}
	m.err = &Error{Err: f.err, Stack: f.stack}
	if f.task != nil {
		m.err.Tasks = []TaskID{m.id(f.task)}
	}
}

// maxNamed bounds the tasks that a message lists; Error.Tasks has them all.
const maxNamed = 8

// stuck explains why tasks remain although nothing can run.
func (m *Manager) stuck() *Error {
	blocker := map[*task]*task{} // for each task, one that it still waits for
	for _, t := range m.tasks[:m.created] {
		for e := (*edge)(t.waiters); !t.ended && e != nil; e = e.next {
			blocker[e.to] = t
		}
	}
	first := slices.IndexFunc(m.tasks[:m.created], func(t *task) bool { return !t.ended && t.open == 0 })
	if first < 0 {
		t := m.tasks[slices.IndexFunc(m.tasks, func(t *task) bool { return !t.ended })]
		return &Error{Tasks: []TaskID{m.id(t)}, Err: misuse("it was created but never spawned")}
	}

	var path []TaskID
	place := map[*task]int{}
	for t := m.tasks[first]; ; t = blocker[t] {
		if at, seen := place[t]; seen {
			cycle := path[at:]
			return &Error{Tasks: cycle, Err: fmt.Errorf("%w: %s waits for %v", ErrCycle, chain(cycle), cycle[0])}
		}
		place[t] = len(path)
		path = append(path, m.id(t))
		if t.open != 0 {
			path = path[len(path)-2:]
			return &Error{Tasks: path, Err: fmt.Errorf("%w: it waits for %v, which was never spawned", ErrDeadlock, path[1])}
		}
	}
}

func chain(tasks []TaskID) string {
	var names []string
	for _, id := range tasks[:min(len(tasks), maxNamed)] {
		names = append(names, id.String())
	}
	if more := len(tasks) - maxNamed; more > 0 {
		names = append(names, fmt.Sprintf("%d more, the last of which", more))
	}
	return strings.Join(names, " waits for ")
}
