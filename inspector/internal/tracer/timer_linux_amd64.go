package tracer

import (
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// A timer is one of the kernel's, which rings by the real clock. The plan's clock follows when it does.
type timer struct {
	name           [3]uint64 // its process, its kind and its number
	next, interval time.Duration
	unread         time.Duration // the first ring of a timerfd that has not been counted
}

func (s *session) setTimer(c *call) {
	clock := s.plan.Clock
	set := timer{name: [3]uint64{uint64(c.process.id), uint64(c.Number()), c.Arg(0)}}
	var length time.Duration
	switch c.Number() {
	case unix.SYS_ALARM:
		set.name[2], length = 0, time.Duration(uint32(c.Arg(0)))*time.Second
	case unix.SYS_SETITIMER:
		if c.Arg(0) != unix.ITIMER_REAL {
			return
		}
		set.interval, _ = readTime(c, c.Arg(1), time.Microsecond)
		length, _ = readTime(c, c.Arg(1)+16, time.Microsecond)
	case unix.SYS_TIMERFD_SETTIME, unix.SYS_TIMER_SETTIME:
		set.interval, _ = readTime(c, c.Arg(2), time.Nanosecond)
		length, _ = readTime(c, c.Arg(2)+16, time.Nanosecond)
		if length > 0 && c.Arg(1)&unix.TIMER_ABSTIME != 0 {
			// The call does not name its clock, but a date is far later than any time since boot.
			now := clock.Shows(c, unix.CLOCK_REALTIME)
			if length < now/2 {
				now = clock.Shows(c, unix.CLOCK_MONOTONIC)
			}
			length = max(length-now, 1)
			WriteTime(c, c.slot(), set.interval, time.Nanosecond)
			WriteTime(c, c.slot()+16, length, time.Nanosecond)
			c.SetArg(1, 0)
			c.SetArg(2, c.slot())
		}
	default:
		return
	}
	s.timers = slices.DeleteFunc(s.timers, func(old timer) bool { return old.name == set.name })
	if set.next = clock.Now() + length; length > 0 {
		set.unread, s.result.Timers = set.next, true
		s.timers = append(s.timers, set)
	}
}

// countRings has the plan's clock say how often a periodic timerfd has rung since it was last read.
func (s *session) countRings(c *call) {
	find := func() int {
		name := [3]uint64{uint64(c.process.id), unix.SYS_TIMERFD_SETTIME, c.Arg(0)}
		return slices.IndexFunc(s.timers, func(t timer) bool { return t.name == name && t.interval > 0 })
	}
	if c.Number() != Read || find() < 0 {
		return
	}
	// It may have been closed, and its number given to a file.
	if kind, _ := os.Readlink(c.Descriptor(0)); kind != "anon_inode:[timerfd]" {
		return
	}
	c.After(func(result int64) int64 {
		if at := find(); result > 0 && at >= 0 {
			t := &s.timers[at]
			s.plan.Clock.AdvanceTo(t.unread)
			rings := 1 + max(s.plan.Clock.Look(c, "a read of a timerfd")-t.unread, 0)/t.interval
			t.unread += rings * t.interval
			t.next = t.unread
			WriteWords(c, c.Arg(1), uint64(rings))
		}
		return result
	})
}

// nextTimer returns the timer that rings first, or nil.
func (s *session) nextTimer() (first *timer) {
	s.timers = slices.DeleteFunc(s.timers, func(t timer) bool { return t.next == 0 || s.byID[int(t.name[0])] == nil })
	for i, t := range s.timers {
		if first == nil || t.next < first.next {
			first = &s.timers[i]
		}
	}
	return first
}

// ring moves the plan's clock to a timer that has woken a thread.
func (s *session) ring(t *timer) {
	s.plan.Clock.AdvanceTo(t.next)
	if t.next += t.interval; t.interval == 0 {
		t.next = 0
	}
}

// waitsAreReal says that something may end a wait which the plan's clock does not govern.
func (s *session) waitsAreReal() bool { return s.outside || s.nextTimer() != nil }
