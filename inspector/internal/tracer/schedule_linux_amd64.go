package tracer

import (
	"bytes"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// Under an order, one thread runs at a time, and the next is chosen only at
// system calls. A call that waits does so in the kernel, which wakes a thread
// before the call that woke it returns. So once every thread has either stopped
// or gone to sleep, which of them are ready depends on the program alone.

const (
	// quantum is the number of calls after which sleepers and other threads get a turn.
	quantum = 1000
	// How far the clock moves when threads only wait for each other, by yielding or by spinning.
	yieldTime = 20 * time.Microsecond
	spinTime  = time.Millisecond
	// Whether a thread has gone to sleep has to be asked, with naps between.
	shortestNap = 10 * time.Microsecond
	longestNap  = time.Millisecond
)

type schedule struct {
	last   *thread
	calls  int // in this quantum
	yields int // in a row
	spun   bool
	// stirred says that something may have woken a thread since all were last seen to be still.
	stirred bool
	spin
}

// turn runs one thread as far as its next call, and through it unless it waits.
func (s *session) turn() {
	t := s.choose()
	if t == nil {
		s.idle()
		return
	}
	if t != s.last {
		s.result.Schedule = Mix(s.result.Schedule, uint64(t.birth))
	}
	s.last, s.samples = t, s.samples[:0]
	if !s.step(t) {
		s.resume(t)
	}
	for (t.state == running || t.state == calling && (t.call == nil || t.call.prompt)) && s.err == nil {
		s.await(0)
	}
}

// choose returns the thread to run, or nil if all wait.
func (s *session) choose() *thread {
	s.settle()
	last, givesWay := s.last, false
	if s.calls++; last != nil && last.yielded {
		last.yielded, givesWay = false, true
		s.yields++
		s.stirred = true // perhaps by the real clock
	} else {
		s.yields = 0
	}
	switch {
	case s.calls >= quantum:
		s.calls, givesWay, s.stirred = 0, true, true
		s.pass(spinTime)
	case s.yields >= len(s.ready(nil)) && s.spun:
		s.pass(spinTime)
	case s.yields >= len(s.ready(nil)) && givesWay:
		s.pass(yieldTime)
	}
	s.spun = false
	if t := s.firstSleeper(); t != nil && len(s.ready(nil)) > 0 && s.plan.Order.Stall(max(t.call.deadline-s.plan.Clock.Now(), 0)) {
		s.expire(t)
	}
	candidates := s.ready(nil)
	if givesWay && len(candidates) > 1 {
		candidates = s.ready(last)
	}
	if len(candidates) == 0 {
		return nil
	}
	if last == nil {
		last = candidates[0].(*thread)
	}
	return candidates[s.plan.Order.Next(candidates, last)].(*thread)
}

func (s *session) ready(except *thread) (all []Thread) {
	for _, t := range s.threads {
		if t.state == ready && t != except {
			all = append(all, t)
		}
	}
	return all
}

// settle returns when each thread is stopped or asleep.
func (s *session) settle() {
	if !s.stirred {
		return
	}
	for nap := shortestNap; s.err == nil && !s.watch.killed.Load(); {
		restless := slices.ContainsFunc(s.threads, func(t *thread) bool {
			return t.process.dying || t.state == running || t.state == calling && !t.asleep()
		})
		switch {
		case !restless:
			s.stirred = false
			return
		case !s.await(unix.WNOHANG):
			nap = doze(nap)
		}
	}
}

// doze sleeps, and returns how long to sleep next time. Go's own timers are too coarse for it.
func doze(nap time.Duration) time.Duration {
	length := unix.NsecToTimespec(int64(nap))
	_ = unix.Nanosleep(&length, nil)
	return min(nap+nap/2, longestNap)
}

// firstSleeper returns the thread whose timed wait ends first, or nil.
func (s *session) firstSleeper() (first *thread) {
	for _, t := range s.threads {
		if t.state == calling && t.call != nil && t.call.timed && (first == nil || t.call.deadline < first.call.deadline) {
			first = t
		}
	}
	return first
}

// pass lets time go by for the sleepers, though other threads are ready.
func (s *session) pass(d time.Duration) {
	if s.firstSleeper() == nil {
		return
	}
	s.plan.Clock.Pass(d)
	s.wake(0)
}

// wake ends every wait that is due now, or by that time.
func (s *session) wake(by time.Duration) {
	for t := s.firstSleeper(); t != nil && t.call.deadline <= max(by, s.plan.Clock.Now()) && s.err == nil; t = s.firstSleeper() {
		s.expire(t)
	}
}

// idle is for when all threads wait. The clock jumps to the first deadline, unless something real may come sooner.
func (s *session) idle() {
	if len(s.threads) == 0 || s.watch.killed.Load() {
		return
	}
	s.stirred = true
	sleeper, timer := s.firstSleeper(), s.nextTimer()
	if sleeper == nil {
		if s.await(0); timer != nil {
			s.ring(timer)
		}
		return
	}
	timerFirst := timer != nil && timer.next <= sleeper.call.deadline
	if s.outside || timerFirst {
		until := time.Now().Add(sleeper.call.deadline - s.plan.Clock.Now())
		for nap := shortestNap; time.Now().Before(until); nap = doze(nap) {
			if s.await(unix.WNOHANG) {
				if timerFirst {
					s.ring(timer)
				}
				return
			}
		}
	}
	latest := sleeper.call.deadline
	if s.plan.Order != nil {
		latest += s.plan.Order.Slack(sleeper.call.lasts)
	}
	s.plan.Clock.AdvanceTo(sleeper.call.deadline)
	s.wake(latest)
}

// step runs a thread for as few instructions as the order asks, and says whether that was its turn.
func (s *session) step(t *thread) bool {
	if t.signal != 0 || t.process.threads == 1 || len(s.ready(t)) == 0 {
		return false
	}
	steps := s.plan.Order.Steps(t)
	for range steps {
		if !s.canStep(t) {
			return false
		}
		if !s.stepOnce(t) {
			return true
		}
	}
	return steps > 0
}

// stepOnce runs one instruction. If something else befalls the thread, it handles that and returns false.
func (s *session) stepOnce(t *thread) bool {
	_ = unix.PtraceSingleStep(t.id)
	id, status := wait(-1, 0)
	for ; id != t.id && id > 0; id, status = wait(-1, 0) {
		s.dispatch(id, status)
	}
	if id < 0 || !status.Stopped() || status.StopSignal() != unix.SIGTRAP || status>>16 != 0 {
		s.dispatch(id, status)
		return false
	}
	return true
}

// canStep says that the thread's next move is no call that would stop it, nor one that the kernel will begin again.
func (s *session) canStep(t *thread) bool {
	var code [syscallSize]byte
	if !t.load() || int64(t.regs.Orig_rax) >= 0 && isRestart(int64(t.regs.Rax)) || !t.Read(t.regs.Rip, code[:]) {
		return false
	}
	n := Number(t.regs.Rax)
	return !bytes.Equal(code[:], syscallCode) || s.passes(n) && n != unix.SYS_RT_SIGRETURN
}

// runFreely handles the next event where there is no order, and ends the waits that are due.
func (s *session) runFreely() {
	for _, t := range s.threads {
		if t.state == ready {
			s.resume(t)
		}
	}
	if s.firstSleeper() == nil && s.nextTimer() == nil {
		s.await(0)
		return
	}
	for nap := shortestNap; !s.await(unix.WNOHANG); nap = doze(nap) {
		if !slices.ContainsFunc(s.threads, func(t *thread) bool { return t.state != lent && !t.asleep() }) {
			s.idle()
			return
		}
		if t := s.firstSleeper(); t != nil && time.Now().After(t.call.due) {
			s.expire(t)
			return
		}
	}
	if t := s.firstSleeper(); t != nil && time.Now().After(t.call.due) {
		s.expire(t)
	}
}
