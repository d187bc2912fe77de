package tracer

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"github.com/dandyscope/dandyscope/inspector/internal/symbols"
)

type state int

const (
	ready   state = iota // stopped, and may go on
	running              // in its own code
	calling              // in a system call, from which it will come to a stop
	lent                 // its memory is lent to a child, as by vfork
	gone
)

// A process is what threads share.
type process struct {
	id      int
	threads int
	dying   bool
	image
}

// An image is what belongs to a loaded program, and so passes to a forked child.
type image struct {
	scratch uint64                 // memory of ours in it
	patched map[uint64]instruction // RDRAND and RDSEED, by address
}

type thread struct {
	id       int
	process  *process
	birth    int
	lineage  string
	children int
	lender   *thread

	state    state
	regs     unix.PtraceRegs
	signal   unix.Signal // to deliver as it goes on
	call     *call
	yielded  bool
	fresh    bool   // it has loaded a program, and is still in execve
	random   uint64 // the address of AT_RANDOM
	restart  *call  // a wait that a signal cut short, and that the kernel may begin again
	procFile map[string]int
}

func (t *thread) ID() int            { return t.id }
func (t *thread) Process() int       { return t.process.id }
func (t *thread) Birth() int         { return t.birth }
func (t *thread) Lineage() string    { return t.lineage }
func (t *thread) Yield()             { t.yielded = true }
func (t *thread) Random() uint64     { return t.random }
func (t *thread) Executable() string { return t.proc("exe") }

func (t *thread) Signal(signal int) { _ = unix.Tgkill(t.process.id, t.id, unix.Signal(signal)) }

func (t *thread) Read(address uint64, p []byte) bool {
	return t.move(unix.ProcessVMReadv, address, p)
}

func (t *thread) Write(address uint64, p []byte) bool {
	return t.move(unix.ProcessVMWritev, address, p)
}

func (t *thread) move(f func(int, []unix.Iovec, []unix.RemoteIovec, uint) (int, error), address uint64, p []byte) bool {
	if len(p) == 0 {
		return true
	}
	n, err := f(t.id, []unix.Iovec{{Base: &p[0], Len: uint64(len(p))}}, []unix.RemoteIovec{{Base: uintptr(address), Len: len(p)}}, 0)
	return err == nil && n == len(p)
}

func (t *thread) Stack() []symbols.Frame {
	r := &t.regs
	return symbols.Unwind(t.id, t.Read, symbols.Registers{
		r.Rax, r.Rdx, r.Rcx, r.Rbx, r.Rsi, r.Rdi, r.Rbp, r.Rsp, r.R8, r.R9, r.R10, r.R11, r.R12, r.R13, r.R14, r.R15, r.Rip,
	})
}

func (t *thread) Returns() (addresses [3]uint64) {
	base := t.regs.Rbp
	for i := range addresses {
		if frame := ReadWords(t, base, 2); frame != nil {
			base, addresses[i] = frame[0], frame[1]
		}
	}
	return addresses
}

// load and store fail only for a thread that has been killed, whose end is the next event.
func (t *thread) load() bool { return unix.PtraceGetRegs(t.id, &t.regs) == nil }
func (t *thread) store()     { _ = unix.PtraceSetRegs(t.id, &t.regs) }

func (t *thread) proc(name string) string {
	return fmt.Sprintf("/proc/%d/task/%d/%s", t.process.id, t.id, name)
}

// readProc reads the start of one of the thread's files, and keeps it open, as it is read often.
func (t *thread) readProc(name string, p []byte) []byte {
	fd, open := t.procFile[name]
	if !open {
		var err error
		if fd, err = unix.Open(t.proc(name), unix.O_RDONLY|unix.O_CLOEXEC, 0); err != nil {
			return nil
		}
		t.procFile[name] = fd
	}
	n, _ := unix.Pread(fd, p, 0)
	return p[:max(n, 0)]
}

func (t *thread) closeProc() {
	for _, fd := range t.procFile {
		_ = unix.Close(fd)
	}
	clear(t.procFile)
}

// asleep says whether the thread waits in the kernel for something to happen.
// A thread shows as sleeping a moment before it has looked whether it must,
// so "syscall" is read first: that file waits until it has left the processor.
func (t *thread) asleep() bool {
	var buffer [64]byte
	if bytes.HasPrefix(t.readProc("syscall", buffer[:]), []byte("running")) {
		return false
	}
	stat := t.readProc("stat", buffer[:])
	at := bytes.LastIndexByte(stat, ')') + 2
	if at < 2 || at >= len(stat) {
		return false
	}
	// The end of a first thread is not told until the others have ended.
	return stat[at] == 'S' || stat[at] == 'Z' && t.id == t.process.id && t.process.threads > 1
}

// processorTime returns how long the thread has run.
func (t *thread) processorTime() time.Duration {
	var buffer [256]byte
	if fields := bytes.Fields(t.readProc("schedstat", buffer[:])); len(fields) > 0 {
		if ns, _ := strconv.ParseInt(string(fields[0]), 10, 64); ns > 0 {
			return time.Duration(ns)
		}
	}
	const userTime, tick = 11, 10 * time.Millisecond // the field after the name, and its unit
	stat := t.readProc("stat", buffer[:])
	if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > userTime {
		ticks, _ := strconv.ParseInt(string(fields[userTime]), 10, 64)
		return time.Duration(ticks) * tick
	}
	return 0
}

func (s *session) add(id int, parent *thread, sameProcess bool) *thread {
	t := &thread{id: id, birth: s.births, lineage: "1", procFile: map[string]int{}, process: &process{id: id}}
	s.births++
	if parent != nil {
		parent.children++
		t.lineage = fmt.Sprint(parent.lineage, ".", parent.children)
		t.process.image = parent.process.image
	}
	if sameProcess {
		t.process = parent.process
	} else {
		s.watch.own(id)
	}
	t.process.threads++
	s.threads, s.byID[id] = append(s.threads, t), t
	for _, f := range s.plan.OnBirth {
		f(t)
	}
	return t
}

func (s *session) remove(t *thread, status unix.WaitStatus) {
	s.forget(t)
	if status.Signaled() {
		t.process.dying = true
	}
	if t.id != t.process.id {
		return
	}
	s.watch.disown(t.id)
	if t.id == s.root {
		s.result.Failure, s.root = describe(status), 0
		s.watch.killAfter(s.grace)
	}
}

func (s *session) forget(t *thread) {
	s.watch.leave(t)
	t.state, s.stirred = gone, true
	t.process.threads--
	t.closeProc()
	t.repay()
	delete(s.byID, t.id)
	s.threads = slices.DeleteFunc(s.threads, func(other *thread) bool { return other == t })
}

// repay lets the parent of a vfork go on.
func (t *thread) repay() {
	if parent := t.lender; parent != nil && parent.state == lent {
		parent.state = calling
		_ = unix.PtraceSyscall(parent.id, 0)
	}
	t.lender = nil
}
