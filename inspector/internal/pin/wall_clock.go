//go:build !js

package pin

import (
	"time"

	"github.com/dandyscope/dandyscope/inspector/internal/tracer"
)

// WallClock is any clock: the date, elapsed time and processor time.
var WallClock = &Class{
	Name:        "wall-clock",
	Cure:        "Count frames in place of time, and take seeds from the replay. If the field only reports a timing, leave it out with --ignore.",
	when:        func(Level) string { return "the clock reads other times" },
	unavailable: tracer.Available,
}

func init() { WallClock.apply = applyClock }

const (
	// pinnedDate is noon on Wednesday 15 January 2025, in UTC.
	pinnedDate   = 1736942400 * time.Second
	pinnedUptime = 1000 * time.Second
	// calmGrain is what a calm clock rounds down to, so that a few readings more or less do not show.
	// It is longer than a hitch, so that sleepers which a variation can reorder tend to wake together.
	calmGrain = 50 * time.Millisecond
	// calmSleep is the shortest wait that is the program's own, and not a runtime's pause.
	calmSleep = 500 * time.Microsecond
	// quickReads is how many readings take next to no time.
	quickReads = 2000
	// sureHitches is how many readings by each call all have a hitch, so that a program with few is not left to chance.
	sureHitches = 4
)

// A clock moves when it is read and when every thread waits, and so is the same in every run.
type clock struct {
	w     *World
	level Level
	part  part
	// varied is set from the first reading that the variation applies to.
	varied    bool
	now, busy time.Duration
	reads     int
	calls     map[string]int // readings, by the call that made them
	seen      map[dial]sightings
	// A calm clock shows only the end of the last wait, for so many more readings. A program that needs more is spinning on it.
	still  int
	waited time.Duration
	lead
}

// A dial is one clock as one thread reads it.
type dial struct {
	thread int
	id     int32
}

type sightings struct {
	last  time.Duration
	count uint64
}

func applyClock(w *World, level Level) {
	k := &clock{w: w, calls: map[string]int{}, seen: map[dial]sightings{}, lead: lead{known: map[int]time.Duration{}, sites: map[[3]uint64]bool{}}}
	k.level, k.part = split(level)
	if level == Calm {
		k.still = 2*w.readings + quickReads
	}
	k.varied = k.level > Pinned && w.focus.Class != WallClock
	plan := w.plan()
	plan.Clock = k
	plan.Handle(k.answer, tracer.ClockGettime, tracer.Gettimeofday, tracer.Time, tracer.Times, tracer.Getrusage, tracer.Sysinfo)
}

// The clocks of POSIX that are not a time since boot. Those below zero are the processor time of a given thread.
const (
	realtime, processTime, threadTime = 0, 2, 3
	realtimeCoarse, realtimeAlarm     = 5, 8
	atomicTime, monotonic             = 11, 1
)

func isProcessorTime(id int32) bool { return id == processTime || id == threadTime || id < 0 }

func (k *clock) answer(c tracer.Call) {
	switch c.Number() {
	case tracer.ClockGettime:
		c.Return(tracer.WriteTime(c, c.Arg(1), k.read(c, int32(c.Arg(0)), "clock_gettime"), time.Nanosecond))
	case tracer.Gettimeofday:
		if c.Arg(1) != 0 {
			tracer.WriteWords(c, c.Arg(1), 0)
		}
		if c.Return(0); c.Arg(0) != 0 {
			c.Return(tracer.WriteTime(c, c.Arg(0), k.read(c, realtime, "gettimeofday"), time.Microsecond))
		}
	case tracer.Time:
		seconds := k.read(c, realtime, "time") / time.Second
		if c.Return(int64(seconds)); c.Arg(0) != 0 {
			tracer.WriteWords(c, c.Arg(0), uint64(seconds))
		}
	case tracer.Times:
		const tick = 10 * time.Millisecond
		used := k.read(c, processTime, "times")
		if c.Return(int64(k.Shows(c, monotonic) / tick)); c.Arg(0) != 0 {
			tracer.WriteWords(c, c.Arg(0), uint64(used/tick), 0, 0, 0)
		}
	case tracer.Getrusage:
		const words = 18
		tracer.WriteWords(c, c.Arg(1), make([]uint64, words)...)
		c.Return(tracer.WriteTime(c, c.Arg(1), k.read(c, processTime, "getrusage"), time.Microsecond))
	case tracer.Sysinfo:
		c.After(func(result int64) int64 {
			tracer.WriteWords(c, c.Arg(0), uint64((k.origin(monotonic)+k.now)/time.Second), 0, 0, 0) // and no load
			return result
		})
	}
}

func (k *clock) read(t tracer.Thread, id int32, call string) time.Duration {
	k.varied = k.w.reading(WallClock, t, call) && k.level > Pinned
	if k.calls[call]++; k.still == 0 {
		k.w.observed.Spins = k.level == Calm
		tick, delay := k.tick(), k.delay(call)
		if k.part == readingsOnly {
			k.ahead += delay
		} else {
			tick += delay
		}
		k.now, k.busy, k.reads = k.now+tick, k.busy+tick, k.reads+1
	}
	if k.part == readingsOnly {
		k.tell(t, k.w.isGo)
	}
	reading := k.Shows(t, id)
	if k.still > 0 && !isProcessorTime(id) {
		reading -= k.now - k.waited
	}
	if k.still = max(k.still-1, 0); k.level == Calm {
		reading = reading.Truncate(calmGrain)
	}
	// The digest holds at which of its readings a thread saw each change, so a clock that stands still leaves none.
	dial := dial{t.Birth(), id}
	seen := k.seen[dial]
	if seen.count == 0 {
		seen.last = k.origin(id).Truncate(calmGrain)
	}
	if reading != seen.last {
		k.w.observed.Digests[WallClock] += tracer.Mix(tracer.Mix(uint64(reading), seen.count), uint64(t.Birth()))
	}
	k.seen[dial] = sightings{reading, seen.count + 1}
	return reading
}

// tick is how long a reading takes. It grows, so that a program which spins on the clock soon gets there.
func (k *clock) tick() time.Duration {
	const readsPerStep, longest = 80, 100
	return time.Duration(1+min(max(k.reads-quickReads, 0)/readsPerStep, longest)) * time.Microsecond
}

// delay is what a variation adds to a reading.
func (k *clock) delay(call string) time.Duration {
	if !k.varied || k.part == dateOnly {
		return 0
	}
	// Delays grow rare, so that they add up to seconds and do not set off a watchdog.
	var hitch, drag time.Duration
	if k.calls[call] <= sureHitches || tracer.Mix(uint64(k.level), uint64(k.reads))%uint64(3+k.reads/16) == 0 {
		hitch = 41 * time.Millisecond
	}
	if k.reads < quickReads {
		drag = 1300 * time.Microsecond
	}
	return choose(k.level, 36*time.Microsecond, hitch, drag) + time.Duration(k.level)*137
}

func (k *clock) Now() time.Duration { return k.now }

func (k *clock) Shows(t tracer.Thread, id int32) time.Duration {
	return k.origin(id) + k.now + k.known[t.Birth()]
}

func (k *clock) AdvanceTo(t time.Duration) {
	if k.part == readingsOnly && t > k.now {
		k.ahead += overshoot(t - k.now)
	}
	if k.level == Calm && t/calmGrain > k.now/calmGrain {
		k.reads = 0 // it is not spinning, so its readings stay too quick to show
	}
	k.now, k.waited = max(k.now, t), max(k.waited, t)
}

func (k *clock) Pass(d time.Duration) { k.now += d }

// Deadline oversleeps in a variation, as a busy machine does. A calm
// clock sleeps on to its next step, so that small drifts do not add up to one.
func (k *clock) Deadline(t time.Duration) time.Duration {
	switch length := t - k.now; {
	case k.level == Calm && length >= calmSleep:
		return (t + calmGrain - 1).Truncate(calmGrain)
	case k.varied && k.part == whole:
		return t + overshoot(length)
	}
	return t
}

// overshoot is how late a busy machine ends a wait of that length.
func overshoot(length time.Duration) time.Duration {
	return min(length/8, 20*time.Millisecond) + min(length, 1100*time.Microsecond)
}

// origin is what a clock read at the start. It differs in a variation in every part of the date, from the year to the nanosecond.
func (k *clock) origin(id int32) time.Duration {
	const day = 24 * time.Hour
	var date, uptime time.Duration
	if k.varied {
		uptime = time.Duration(k.level) * 1_237_456_789
		date = uptime + choose(k.level, 507*day+9*time.Hour+17*time.Minute, 1075*day+15*time.Hour+43*time.Minute+20*time.Second, 1629*day+21*time.Hour+31*time.Minute+44*time.Second)
	}
	if k.part != whole {
		uptime = uptime.Truncate(time.Millisecond) // event loops round to it, so a fraction would change their waits
	}
	switch {
	case id == realtime, id == realtimeCoarse, id == realtimeAlarm, id == atomicTime:
		return pinnedDate + date
	case isProcessorTime(id):
		return uptime/64 + k.busy - k.now
	}
	return pinnedUptime + uptime
}

func (k *clock) Look(t tracer.Thread, call string) time.Duration {
	reading := k.read(t, monotonic, call)
	return reading - k.origin(monotonic)
}

// Cycles counts at 3 GHz.
func (k *clock) Cycles(t tracer.Thread) uint64 { return 3 * uint64(k.read(t, monotonic, "rdtsc")) }
