package tracer

import (
	"bytes"
	"encoding/binary"
	"time"

	"golang.org/x/sys/unix"
)

const (
	pageSize = 4096
	// Each thread has a slot of its process's scratch memory, for arguments that replace its own.
	slotSize = 1024
	slots    = 1024
	noCall   = ^uint64(0)
	// syscallSize is the length of the instruction.
	syscallSize = 2
)

// quiet calls neither wait nor wake another thread. Unless the plan handles one, it does not even stop the thread.
var quiet = []Number{
	unix.SYS_MMAP, unix.SYS_MUNMAP, unix.SYS_MPROTECT, unix.SYS_MREMAP, unix.SYS_MADVISE, unix.SYS_BRK,
	unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGRETURN, unix.SYS_SIGALTSTACK,
	unix.SYS_FSTAT, unix.SYS_STAT, unix.SYS_LSTAT, unix.SYS_NEWFSTATAT, unix.SYS_STATX, unix.SYS_LSEEK,
	unix.SYS_ACCESS, unix.SYS_FACCESSAT, unix.SYS_FACCESSAT2, unix.SYS_READLINK, unix.SYS_READLINKAT, unix.SYS_GETCWD,
	unix.SYS_GETUID, unix.SYS_GETEUID, unix.SYS_GETGID, unix.SYS_GETEGID, unix.SYS_CAPGET, unix.SYS_UNAME,
	unix.SYS_GETPID, unix.SYS_GETTID, unix.SYS_GETPPID, unix.SYS_GETRANDOM, unix.SYS_GETDENTS64,
	unix.SYS_ARCH_PRCTL, unix.SYS_PRCTL, unix.SYS_SECCOMP, unix.SYS_SET_ROBUST_LIST, unix.SYS_SET_TID_ADDRESS, unix.SYS_RSEQ,
	unix.SYS_PRLIMIT64, unix.SYS_SCHED_GETAFFINITY,
}

// A call is a system call from its entry to its exit.
type call struct {
	*thread
	entry    unix.PtraceRegs // as the program had them
	changed  bool
	answered bool
	after    []func(int64) int64

	file     unix.Stat_t
	fileRead bool

	// prompt says that it cannot wait for another thread, and private that it cannot wake one either.
	prompt, private bool
	// A timed wait ends at the deadline, by the plan's clock.
	timed    bool
	lasts    time.Duration
	deadline time.Duration
	due      time.Time // the same by the real clock
	expired  bool
}

func argument(r *unix.PtraceRegs, i int) *uint64 {
	return [...]*uint64{&r.Rdi, &r.Rsi, &r.Rdx, &r.R10, &r.R8, &r.R9}[i]
}

func (c *call) Number() Number            { return Number(c.entry.Orig_rax) }
func (c *call) Arg(i int) uint64          { return *argument(&c.entry, i) }
func (c *call) After(f func(int64) int64) { c.after = append(c.after, f) }

func (c *call) SetArg(i int, value uint64) {
	*argument(&c.regs, i), c.changed = value, true
}

func (c *call) Return(result int64) {
	c.regs, c.answered = c.entry, true
	c.regs.Orig_rax, c.regs.Rax = noCall, uint64(result)
}

func (c *call) Caller() uint64 {
	if top := ReadWords(c, c.entry.Rsp, 1); top != nil {
		return top[0]
	}
	return 0
}

func (c *call) Path(i int) string {
	var path []byte
	for address := c.Arg(i); len(path) < unix.PathMax; {
		// A read that crosses into a missing page fails whole.
		part := make([]byte, min(256, pageSize-address%pageSize))
		if !c.Read(address, part) {
			break
		}
		if end := bytes.IndexByte(part, 0); end >= 0 {
			return string(append(path, part[:end]...))
		}
		path, address = append(path, part...), address+uint64(len(part))
	}
	return ""
}

func (c *call) SetPath(i int, path string) {
	if len(path) < slotSize && c.Write(c.slot(), append([]byte(path), 0)) {
		c.SetArg(i, c.slot())
	}
}

func (t *thread) slot() uint64 { return t.process.scratch + uint64(t.birth%slots*slotSize) }

func (c *call) Descriptor(i int) string { return c.descriptor(int32(c.Arg(i))) }

func (c *call) Device(i int) uint64 {
	if file := c.stat(i); file.Mode&unix.S_IFMT == unix.S_IFCHR {
		return file.Rdev
	}
	return 0
}

func (c *call) Entries(i int) (records [][]byte) {
	const lengthAt = 16
	fd, err := unix.Open(c.Descriptor(i), unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	for {
		batch := make([]byte, 32<<10)
		n, err := unix.Getdents(fd, batch)
		if err != nil || n == 0 {
			return records
		}
		for batch = batch[:n]; len(batch) > 0; {
			length := binary.LittleEndian.Uint16(batch[lengthAt:])
			records, batch = append(records, batch[:length]), batch[length:]
		}
	}
}

// stat describes the file that the call works on, of which there is one at most.
func (c *call) stat(i int) *unix.Stat_t {
	if !c.fileRead {
		c.fileRead = true
		_ = unix.Stat(c.Descriptor(i), &c.file)
	}
	return &c.file
}

// enter handles a thread that is about to make a call.
func (s *session) enter(t *thread) {
	c := &call{thread: t, entry: t.regs}
	if s.plan.OnEvery != nil {
		s.plan.OnEvery(c)
	}
	for _, f := range s.plan.handlers[c.Number()] {
		if !c.answered {
			f(c)
		}
	}
	if !c.answered {
		s.prepare(c)
	}
	if c.changed || c.answered {
		t.store()
	}
	switch {
	case c.answered && c.isHousekeeping():
		s.resume(t)
	case c.answered:
		t.state = ready
	case !c.changed && c.after == nil && !c.timed && s.canSkipExit(c):
		s.resume(t)
	default:
		t.state, t.call, s.stirred = calling, c, s.stirred || !c.private
		_ = unix.PtraceSyscall(t.id, 0)
	}
}

// isHousekeeping says that a call is no occasion to choose a thread, so that the allocator has no say in their order.
func (c *call) isHousekeeping() bool {
	return c.Number() == Mmap || c.Number() == Munmap || c.Number() == Mremap
}

// canSkipExit saves a stop where the end of a call decides nothing.
func (s *session) canSkipExit(c *call) bool {
	switch c.Number() {
	case Clone, Clone3, Fork, Vfork, unix.SYS_EXECVE, unix.SYS_EXECVEAT, unix.SYS_EXIT, unix.SYS_EXIT_GROUP:
		return false
	}
	return len(s.threads) == 1 && len(s.timers) == 0 || isQuiet[c.Number()]
}

var isQuiet = func() map[Number]bool {
	set := map[Number]bool{}
	for _, n := range quiet {
		set[n] = true
	}
	return set
}()

// prepare does the tracer's own work on a call that the kernel will make.
func (s *session) prepare(c *call) {
	c.private = isQuiet[c.Number()]
	switch c.Number() {
	case Read, Readv, Pread64, unix.SYS_WRITE, unix.SYS_WRITEV, unix.SYS_PWRITE64:
		c.private = len(s.threads) > 1 && c.stat(0).Mode&unix.S_IFMT == unix.S_IFREG
	case Clone, Clone3, Fork, Vfork, Close, Kill, Tgkill, unix.SYS_EXECVE, unix.SYS_EXECVEAT, unix.SYS_EPOLL_CTL:
		c.prompt = true
	case unix.SYS_EXIT_GROUP:
		c.prompt, c.process.dying = true, true
	case unix.SYS_EXIT:
		c.prompt = c.id != c.process.id
	case unix.SYS_SCHED_YIELD:
		if s.plan.Order != nil {
			c.Yield()
			c.Return(0)
		}
	case unix.SYS_FUTEX:
		c.prompt = c.futexOperation() == futexWake || c.futexOperation() == futexWakeBitset
	case unix.SYS_IO_URING_SETUP:
		// Its work would be done where the tracer cannot see it. Programs fall back, as on older kernels.
		c.Return(-int64(unix.ENOSYS))
	case Connect, unix.SYS_LISTEN, Bind:
		c.After(func(result int64) int64 {
			s.outside = s.outside || result == 0 || result == -int64(unix.EINPROGRESS)
			return result
		})
	case Mmap:
		s.patchMapping(c)
	}
	c.prompt = c.prompt || c.private
	if s.plan.Clock != nil && !c.answered {
		s.keepTime(c)
	}
}

// leave handles a thread whose call has ended.
func (s *session) leave(t *thread) {
	c := t.call
	t.call, t.state = nil, ready
	if t.fresh {
		t.fresh = false
		s.begin(t, false)
		return
	}
	if c == nil || !c.changed && c.after == nil || !t.load() {
		return
	}
	result := int64(t.regs.Rax)
	if c.timed {
		result = s.endWait(c, result)
	}
	for _, f := range c.after {
		result = f(result)
	}
	t.regs = c.entry
	t.regs.Rax = uint64(result)
	if t.store(); c.isHousekeeping() {
		s.resume(t)
	}
}
