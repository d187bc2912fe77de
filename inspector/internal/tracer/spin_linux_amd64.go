package tracer

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A thread that spins on memory makes no call, and under an order would keep
// out the thread that it waits for. So a thread that runs for long is stopped
// now and then. If its registers come round again it is getting nowhere, and
// may give way at any point without changing the run.

const (
	// How often the running thread is looked at: seldom at first, and often in a program that has spun.
	firstLook   = 4 * time.Millisecond
	spinnerLook = 200 * time.Microsecond
	// sightings is how often the same registers make a spin.
	sightings   = 3
	keptSamples = 64
	// leastProgress is the processor time without which two samples would be alike in any code.
	leastProgress = 50 * time.Microsecond
	// lostPatience is what is left of the plan's patience once a thread has outlasted it.
	lostPatience = 2 * time.Millisecond
)

type sample struct {
	regs   unix.PtraceRegs
	floats [512]byte
}

type spin struct {
	samples       []sample // of this turn
	began, latest time.Duration
	places        map[uint64]bool // instructions at which a thread has spun
	patience      time.Duration
}

func (s *session) isSpinning(t *thread) bool {
	if !t.load() {
		return false
	}
	if s.places[t.regs.Rip] {
		return true
	}
	used := t.processorTime()
	if len(s.samples) == 0 {
		s.began = used
	} else if used-s.latest < leastProgress {
		return false
	}
	s.latest = used
	now := sample{regs: t.regs}
	t.request(unix.PTRACE_GETFPREGS, unsafe.Pointer(&now.floats))
	s.samples = append(s.samples[max(0, len(s.samples)-keptSamples):], now)
	alike := len(slices.DeleteFunc(slices.Clone(s.samples), func(old sample) bool { return old != now }))
	switch {
	case alike >= sightings:
		if s.places == nil {
			s.places = map[uint64]bool{}
		}
		s.places[t.regs.Rip] = true
	case used-s.began > s.patience:
		s.result.Forced, s.patience = true, lostPatience
	default:
		return false
	}
	s.watch.hurry.Store(true)
	return true
}

// A watch interrupts a thread that runs for long, and kills the command. The
// tracer cannot do either, as it is waiting.
type watch struct {
	killed, hurry atomic.Bool

	mu        sync.Mutex
	processes map[int]bool // not yet reaped, so that their ids are still theirs
	end       *time.Timer
	running   *thread
	seen      bool // it was already running at the last look
	poked     bool
}

func (w *watch) run(ctx context.Context, cancelled <-chan struct{}) {
	ticker, look := time.NewTicker(firstLook), firstLook
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-cancelled:
			w.killAll()
			return
		case <-ticker.C:
		}
		if w.hurry.Load() && look != spinnerLook {
			look = spinnerLook
			ticker.Reset(look)
		}
		w.mu.Lock()
		if t := w.running; t != nil && w.seen && !w.poked {
			w.poked = unix.Tgkill(t.process.id, t.id, unix.SIGSTOP) == nil
		}
		w.seen = true
		w.mu.Unlock()
	}
}

func (w *watch) enter(t *thread) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.running, w.seen, w.poked = t, false, false
}

// leave says whether the watch has signalled the thread since it last went on.
func (w *watch) leave(t *thread) (poked bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.running != t {
		return false
	}
	w.running = nil
	return w.poked
}

func (w *watch) own(process int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.processes == nil {
		w.processes = map[int]bool{}
	}
	if w.processes[process] = true; w.killed.Load() {
		_ = unix.Kill(process, unix.SIGKILL)
	}
}

func (w *watch) disown(process int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.processes, process)
}

func (w *watch) killAfter(d time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.processes) > 0 {
		w.end = time.AfterFunc(d, w.killAll)
	}
}

func (w *watch) killAll() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.killed.Store(true); w.end != nil {
		w.end.Stop()
	}
	for process := range w.processes {
		_ = unix.Kill(process, unix.SIGKILL)
	}
}
