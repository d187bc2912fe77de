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
	keptSamples = 64
	// longestSpin is the most instructions that one round of a spin is taken to have.
	longestSpin = 200
	// lostPatience is what is left of the plan's patience once a thread has outlasted it.
	lostPatience = 2 * time.Millisecond
)

type sample struct {
	regs   unix.PtraceRegs
	floats [512]byte
}

type spin struct {
	samples  []sample // of this turn
	began    time.Duration
	places   map[uint64]bool // instructions at which a thread has spun
	patience time.Duration
}

func (t *thread) sample() (now sample) {
	t.load()
	now.regs = t.regs
	t.request(unix.PTRACE_GETFPREGS, unsafe.Pointer(&now.floats))
	return now
}

// examine has a thread that the watch has stopped give way if it is spinning, and otherwise go on.
func (s *session) examine(t *thread) {
	now, used := t.sample(), t.processorTime()
	if len(s.samples) == 0 {
		s.began = used
	}
	again := slices.Contains(s.samples, now) || s.places[now.regs.Rip]
	s.samples = append(s.samples[max(0, len(s.samples)-keptSamples):], now)
	// On a busy machine it may just not have run since the last look, so the circle is followed once.
	var circle []sample
	spinning := false
	for again && len(circle) < longestSpin && !spinning && s.canStep(t) {
		if !s.stepOnce(t) {
			return
		}
		circle = append(circle, t.sample())
		spinning = len(circle) > 1 && circle[len(circle)-1] == circle[0]
	}
	if spinning {
		// It is left at the same instruction in every run, since a signal's handler can see which.
		lowest := 0
		for i := range circle {
			if s.places[circle[i].regs.Rip] = true; circle[i].regs.Rip < circle[lowest].regs.Rip {
				lowest = i
			}
		}
		for range lowest {
			if !s.stepOnce(t) {
				return
			}
		}
	}
	if !spinning && used-s.began <= s.patience {
		s.resume(t)
		return
	}
	if !spinning {
		s.result.Forced, s.patience = true, lostPatience
	}
	t.state, t.yielded, s.spun = ready, true, true
	s.watch.hurry.Store(true)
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
