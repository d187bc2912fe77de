package tracer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// The bits of personality(2).
const (
	noRandomise = 0x0040000
	askPersona  = 0xffffffff
)

const traceOptions = unix.PTRACE_O_EXITKILL | unix.PTRACE_O_TRACESYSGOOD | unix.PTRACE_O_TRACESECCOMP |
	unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK | unix.PTRACE_O_TRACEEXEC

// A session is one traced command. All but its watch belongs to one goroutine.
type session struct {
	plan    *Plan
	threads []*thread // alive, in order of birth
	byID    map[int]*thread
	early   map[int]unix.WaitStatus // of threads that showed up before their parent told of them
	births  int
	root    int
	grace   time.Duration

	schedule
	timers  []timer
	outside bool // it has a connection, so what it waits for may come from outside
	watch   watch

	result Result
	err    error
}

// Available says why commands cannot be traced here, if they cannot.
var Available = sync.OnceValue(func() error {
	// This program is the one that is sure to exist. It is killed before its first instruction.
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	null, err := os.Open(os.DevNull)
	if err != nil {
		return err
	}
	defer null.Close()
	command := Command{Path: "/proc/self/exe", Args: []string{"probe"}, Files: [3]*os.File{null, null, null}}
	if _, err := Run(ctx, command, &Plan{}); !errors.Is(err, context.Canceled) {
		return fmt.Errorf("tracing is forbidden here (%w)", err)
	}
	return nil
})

// CanFixAddresses says why address randomisation cannot be turned off, as in many containers.
func CanFixAddresses() error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	restore, err := fixAddresses()
	if err != nil {
		return fmt.Errorf("address randomisation cannot be turned off here (%w)", err)
	}
	restore()
	return nil
}

// fixAddresses changes the calling thread, whose children inherit the change.
func fixAddresses() (restore func(), err error) {
	old, _, _ := unix.RawSyscall(unix.SYS_PERSONALITY, askPersona, 0, 0)
	if _, _, errno := unix.RawSyscall(unix.SYS_PERSONALITY, old|noRandomise, 0, 0); errno != 0 {
		return nil, errno
	}
	return func() { _, _, _ = unix.RawSyscall(unix.SYS_PERSONALITY, old, 0, 0) }, nil
}

// Run traces the command until it and all that it started have ended. When ctx ends, they are killed.
func Run(ctx context.Context, command Command, plan *Plan) (Result, error) {
	// The kernel takes requests only from the thread that started the command.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	if plan.Order != nil && plan.HidesProcessors {
		defer shareProcessor()()
	}
	s := &session{plan: plan, byID: map[int]*thread{}, early: map[int]unix.WaitStatus{}, grace: command.Grace}
	s.patience, s.places = plan.Patience, map[uint64]bool{}
	if err := s.start(command); err != nil {
		return Result{}, err
	}
	// The usual slack of 50 µs is longer than most of the tracer's naps. Zero puts it back.
	_ = unix.Prctl(unix.PR_SET_TIMERSLACK, 1, 0, 0, 0)
	defer func() { _ = unix.Prctl(unix.PR_SET_TIMERSLACK, 0, 0, 0, 0) }()

	if ctx.Err() != nil {
		s.watch.killAll()
	}
	watching, stop := context.WithCancel(context.Background())
	defer stop()
	go s.watch.run(watching, ctx.Done())
	for len(s.threads) > 0 && !s.watch.killed.Load() {
		if plan.Order != nil {
			s.turn()
		} else {
			s.runFreely()
		}
	}
	s.watch.killAll()
	s.reap()
	if s.err != nil {
		return s.result, s.err
	}
	return s.result, ctx.Err()
}

func (s *session) start(command Command) (err error) {
	if s.plan.FixedAddresses {
		restore, err := fixAddresses()
		if err != nil {
			return fmt.Errorf("the command %w: personality: %w", ErrUnsupported, err)
		}
		defer restore()
	}
	s.root, err = syscall.ForkExec(command.Path, command.Args, &syscall.ProcAttr{
		Env:   command.Env,
		Files: []uintptr{command.Files[0].Fd(), command.Files[1].Fd(), command.Files[2].Fd()},
		Sys:   &syscall.SysProcAttr{Ptrace: true, Setpgid: true, Pdeathsig: syscall.SIGKILL},
	})
	if err != nil {
		return &os.PathError{Op: "start", Path: command.Path, Err: err}
	}
	t := s.add(s.root, nil, false)
	if _, status := wait(s.root, 0); !status.Stopped() {
		s.remove(t, status)
		return nil
	}
	if err := unix.PtraceSetOptions(s.root, traceOptions); err != nil {
		s.fail(fmt.Errorf("the command %w: ptrace: %w", ErrUnsupported, err))
		return nil
	}
	s.begin(t, true)
	return nil
}

func (s *session) fail(err error) {
	if s.err == nil && !s.watch.killed.Load() {
		s.err = err
	}
	s.watch.killAll()
}

// reap waits until no traced thread is left, and kills those that were born meanwhile.
func (s *session) reap() {
	for id, status := range s.early {
		if status.Stopped() {
			_ = unix.Kill(id, unix.SIGKILL)
		}
	}
	for {
		id, status := wait(-1, 0)
		switch t := s.byID[id]; {
		case id < 0:
			for len(s.threads) > 0 {
				s.remove(s.threads[0], unix.WaitStatus(unix.SIGKILL))
			}
			return
		case status.Stopped():
			_ = unix.Kill(id, unix.SIGKILL)
		case t != nil:
			s.remove(t, status)
		}
	}
}

// wait returns a thread's next event: id 0 if there is none yet, and -1 if no thread is left.
// WCLONE leaves out ordinary children, which other goroutines wait for; traced ones always count.
func wait(id, flags int) (int, unix.WaitStatus) {
	for {
		var status unix.WaitStatus
		got, err := unix.Wait4(id, &status, flags|unix.WCLONE|unix.WNOTHREAD, nil)
		if !errors.Is(err, unix.EINTR) {
			return got, status
		}
	}
}

func describe(status unix.WaitStatus) string {
	switch {
	case status.Signaled():
		return "signal: " + status.Signal().String()
	case status.ExitStatus() != 0:
		return fmt.Sprint("exit status ", status.ExitStatus())
	}
	return ""
}
