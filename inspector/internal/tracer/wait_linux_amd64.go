package tracer

import (
	"time"

	"golang.org/x/sys/unix"
)

// Under a plan's clock, a wait goes to the kernel without its time limit. When
// that clock reaches the limit, the tracer interrupts the wait and gives the
// result of one that has timed out.

const (
	futexWait          = 0
	futexWake          = 1
	futexWaitBitset    = 9
	futexWakeBitset    = 10
	futexRealtime      = 256
	futexOperationBits = 0x7f
)

// The results by which the kernel asks itself to begin a call again.
const (
	restartAlways          = -512
	restartUnlessHandled   = -514
	restartWithWhatRemains = -516
)

func isRestart(result int64) bool { return result <= restartAlways && result >= restartWithWhatRemains }

// forever is longer than any wait that is meant to end, and short enough for sums not to overflow.
const forever = 100 * 365 * 24 * time.Hour

// A limit says where a call has its time limit, and what it returns when that has passed.
type limit struct {
	arg      int
	unit     time.Duration // of the fraction in a structure; a millisecond for a plain number
	timedOut unix.Errno
}

var limits = map[Number]limit{
	unix.SYS_NANOSLEEP:       {0, time.Nanosecond, 0},
	unix.SYS_CLOCK_NANOSLEEP: {2, time.Nanosecond, 0},
	unix.SYS_FUTEX:           {3, time.Nanosecond, unix.ETIMEDOUT},
	unix.SYS_POLL:            {2, time.Millisecond, 0},
	unix.SYS_PPOLL:           {2, time.Nanosecond, 0},
	unix.SYS_SELECT:          {4, time.Microsecond, 0},
	unix.SYS_PSELECT6:        {4, time.Nanosecond, 0},
	unix.SYS_EPOLL_WAIT:      {3, time.Millisecond, 0},
	unix.SYS_EPOLL_PWAIT:     {3, time.Millisecond, 0},
	unix.SYS_EPOLL_PWAIT2:    {3, time.Nanosecond, 0},
	unix.SYS_RT_SIGTIMEDWAIT: {2, time.Nanosecond, unix.EAGAIN},
	unix.SYS_SEMTIMEDOP:      {3, time.Nanosecond, unix.EAGAIN},
}

func (c *call) futexOperation() uint64 { return c.Arg(1) & futexOperationBits }

func (c *call) isSleep() bool {
	return c.Number() == unix.SYS_NANOSLEEP || c.Number() == unix.SYS_CLOCK_NANOSLEEP
}

// readTime reads a timespec or a timeval. One that the kernel would refuse is left for it to refuse.
func readTime(t Thread, address uint64, unit time.Duration) (time.Duration, bool) {
	words := ReadWords(t, address, 2)
	if words == nil || int64(words[0]) < 0 || words[1] >= uint64(time.Second/unit) {
		return 0, false
	}
	return time.Duration(min(words[0], uint64(forever/time.Second)))*time.Second + time.Duration(words[1])*unit, true
}

// length returns how long a call may wait, if it has a limit.
func (c *call) length(clock Clock) (length time.Duration, limited bool) {
	l, known := limits[c.Number()]
	switch {
	case !known, c.Number() == unix.SYS_FUTEX && c.futexOperation() != futexWait && c.futexOperation() != futexWaitBitset:
		return 0, false
	case l.unit == time.Millisecond:
		return time.Duration(int32(c.Arg(l.arg))) * l.unit, int32(c.Arg(l.arg)) >= 0
	case c.Arg(l.arg) == 0:
		return 0, false
	}
	length, limited = readTime(c, c.Arg(l.arg), l.unit)
	if id, absolute := c.absoluteClock(); absolute {
		length -= clock.Shows(c, id)
	}
	return max(length, 0), limited
}

func (c *call) absoluteClock() (id int32, absolute bool) {
	switch {
	case c.Number() == unix.SYS_CLOCK_NANOSLEEP:
		return int32(c.Arg(0)), c.Arg(1)&unix.TIMER_ABSTIME != 0
	case c.Number() != unix.SYS_FUTEX || c.futexOperation() != futexWaitBitset:
		return 0, false
	case c.Arg(1)&futexRealtime != 0:
		return unix.CLOCK_REALTIME, true
	}
	return unix.CLOCK_MONOTONIC, true
}

// keepTime puts a call under the plan's clock.
func (s *session) keepTime(c *call) {
	clock := s.plan.Clock
	s.setTimer(c)
	s.countRings(c)
	length, limited := c.length(clock)
	if !limited {
		return
	}
	l := limits[c.Number()]
	c.deadline = clock.Deadline(clock.Now() + length)
	if old := c.restart; old != nil && old.entry.Rip == c.entry.Rip && old.entry.Rsp == c.entry.Rsp {
		c.deadline = min(c.deadline, old.deadline)
	}
	c.restart = nil
	switch _, absolute := c.absoluteClock(); {
	case c.isSleep() && len(s.threads) == 1 && !s.waitsAreReal():
		clock.AdvanceTo(c.deadline)
		c.Return(0)
		return
	case c.isSleep():
		c.regs.Orig_rax, c.changed = unix.SYS_PAUSE, true
	case length == 0 && !absolute:
		c.prompt = true
		return
	case l.unit == time.Millisecond:
		c.SetArg(l.arg, noCall)
	default:
		c.SetArg(l.arg, 0)
	}
	c.timed, c.lasts, c.due = length < forever/2, length, time.Now().Add(length)
}

// expire ends a timed wait.
func (s *session) expire(t *thread) {
	s.plan.Clock.AdvanceTo(t.call.deadline)
	t.call.expired = true
	if s.plan.Order != nil && len(s.threads) > 1 {
		s.result.Schedule = Mix(s.result.Schedule, ^uint64(t.birth))
	}
	_ = unix.Tgkill(t.process.id, t.id, unix.SIGSTOP)
	for t.state == calling && s.err == nil {
		s.await(0)
	}
}

// endWait gives the result that a timed wait would have had with its limit.
func (s *session) endWait(c *call, result int64) int64 {
	l, remains := limits[c.Number()], max(c.deadline-s.plan.Clock.Now(), 0)
	selects := c.Number() == unix.SYS_SELECT || c.Number() == unix.SYS_PSELECT6
	if selects || c.Number() == unix.SYS_PPOLL {
		WriteTime(c, c.Arg(l.arg), remains, l.unit)
	}
	switch {
	case result != -int64(unix.EINTR) && !isRestart(result):
		return result
	case c.expired:
		for set := 1; selects && set <= 3; set++ {
			if c.Arg(set) != 0 {
				c.Write(c.Arg(set), make([]byte, (uint32(c.Arg(0))+63)/64*8))
			}
		}
		return -int64(l.timedOut)
	case result == -int64(unix.EINTR):
		return result
	}
	if _, absolute := c.absoluteClock(); c.isSleep() && !absolute && c.Arg(l.arg+1) != 0 {
		WriteTime(c, c.Arg(l.arg+1), remains, l.unit)
	}
	c.restart = c
	return restartUnlessHandled
}
