package tracer

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// exitStop is the signal of a stop at the end of a call, under PTRACE_O_TRACESYSGOOD.
const exitStop = unix.SIGTRAP | 0x80

// await handles the next event, and says whether there was one. It waits for it unless flags has WNOHANG.
func (s *session) await(flags int) bool {
	id, status := wait(-1, flags)
	if id != 0 {
		s.dispatch(id, status)
	}
	return id != 0
}

func (s *session) dispatch(id int, status unix.WaitStatus) {
	switch t := s.byID[id]; {
	case id < 0:
		s.fail(fmt.Errorf("the command %w: its threads were lost", ErrUnsupported))
		s.err = cmp.Or(s.err, context.Canceled) // ends every loop that waits
	case t == nil:
		s.early[id] = status
	default:
		s.handle(t, status)
	}
}

func (s *session) handle(t *thread, status unix.WaitStatus) {
	poked := s.watch.leave(t)
	switch event := int(status >> 16); {
	case !status.Stopped():
		s.remove(t, status)
	case status.StopSignal() == exitStop:
		s.leave(t)
	case event == unix.PTRACE_EVENT_SECCOMP && t.load():
		if poked {
			// The watch's signal would cut the call short. It is taken first, so that it leaves no mark on the run.
			t.regs.Rax, t.regs.Orig_rax, t.regs.Rip = t.regs.Orig_rax, noCall, t.regs.Rip-syscallSize
			t.store()
			s.resume(t)
			return
		}
		s.enter(t)
	case event == unix.PTRACE_EVENT_CLONE, event == unix.PTRACE_EVENT_FORK, event == unix.PTRACE_EVENT_VFORK:
		s.born(t, event == unix.PTRACE_EVENT_VFORK)
	case event == unix.PTRACE_EVENT_EXEC:
		s.replaced(t)
	case event == 0:
		s.signalled(t, status.StopSignal(), poked)
	}
}

// resume lets a stopped thread run its own code.
func (s *session) resume(t *thread) {
	signal := t.signal
	t.state, t.signal = running, 0
	_ = unix.PtraceCont(t.id, int(signal))
	if s.plan.Order != nil && len(s.threads) > 1 {
		s.watch.enter(t)
	}
}

func (s *session) signalled(t *thread, signal unix.Signal, poked bool) {
	switch signal {
	case unix.SIGSTOP, unix.SIGTSTP, unix.SIGTTIN, unix.SIGTTOU:
		// The first is the tracer's own, and nobody would end the stop that the others ask for.
		if poked {
			s.examine(t)
			return
		}
	case unix.SIGSEGV, unix.SIGILL:
		if s.emulate(t, signal) {
			t.state = ready
			return
		}
		t.signal = signal
	default:
		t.signal = signal
		s.nameSender(t)
	}
	s.resume(t)
}

// nameSender keeps a signal's sender in step with getpid. glibc ignores its own signals from any other process.
func (s *session) nameSender(t *thread) {
	const sentByUser, sentToThread = 0, -6
	var info struct {
		signal, errno, code, _, sender int32
		_                              [108]byte
	}
	if s.plan.Sender == nil || !t.request(unix.PTRACE_GETSIGINFO, unsafe.Pointer(&info)) {
		return
	}
	if info.code == sentByUser || info.code == sentToThread || t.signal == unix.SIGCHLD {
		info.sender = s.plan.Sender(info.sender)
		t.request(unix.PTRACE_SETSIGINFO, unsafe.Pointer(&info))
	}
}

// request makes one of the ptrace requests that the library has no function for.
func (t *thread) request(request uintptr, data unsafe.Pointer) bool {
	_, _, errno := unix.Syscall6(unix.SYS_PTRACE, request, uintptr(t.id), 0, uintptr(data), 0, 0)
	return errno == 0
}

func (s *session) born(parent *thread, lends bool) {
	message, err := unix.PtraceGetEventMsg(parent.id)
	if err != nil {
		return // it was killed; reap finds the child
	}
	id := int(message)
	status, seen := s.early[id]
	delete(s.early, id)
	if !seen {
		_, status = wait(id, 0)
	}
	_, err = os.Stat(fmt.Sprintf("/proc/%d/task/%d", parent.process.id, id))
	child := s.add(id, parent, err == nil)
	switch {
	case !status.Stopped():
		s.remove(child, status)
	case lends:
		parent.state, child.lender = lent, parent
		return
	}
	parent.state = calling
	_ = unix.PtraceSyscall(parent.id, 0)
}

// replaced handles a process that has loaded a program. Whichever thread asked for it now has the process's id.
func (s *session) replaced(t *thread) {
	if former, err := unix.PtraceGetEventMsg(t.id); err == nil && int(former) != t.id && s.byID[int(former)] != nil {
		s.forget(s.byID[int(former)])
	}
	t.closeProc()
	t.repay()
	t.state, t.fresh = calling, true
	_ = unix.PtraceSyscall(t.id, 0)
}

func (t *thread) descriptor(fd int32) string { return t.proc(fmt.Sprint("fd/", fd)) }
