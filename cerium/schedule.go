package cerium

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dandyscope/dandyscope/spe"
)

// AnyFrame matches every frame, as the Frame of a [TaskID] in a schedule.
const AnyFrame int64 = math.MinInt64

// Schedule decides what the dependencies leave open. Its zero value is the
// plain order. A correct program gives the same result under every schedule,
// and no schedule can make it hang.
//
// Each choice is a hash of the seed and one task's [TaskID], so adding or
// removing a task leaves the choices for the others alone. [ParseSchedule] and
// String convert to and from text.
type Schedule struct {
	// Seed, if not 0, perturbs tasks at random: their placement, their start and
	// the latency of their transfers.
	Seed uint64
	// Depth, if not 0, makes Seed drive a priority search instead, after
	// Burckhardt and others' PCT. Every task gets a random priority, and about
	// Depth tasks in 32 are change points: they start, or write back, only when
	// nothing else can run.
	Depth int
	// Starve, unless AnySPE, is an SPE that stalls between fetching each task
	// and running it.
	Starve CPU
	// SlowDMA is added to the latency of every transfer.
	SlowDMA spe.Cycles
	// Frames, unless nil, confines all of the above to some frames.
	Frames *FrameRange

	// Perturbations apply to single tasks, and override what Seed chose.
	Perturbations []Perturbation
	// Orders force some tasks to end before others start.
	Orders []Order
	// Remedies suspend properties of the machine.
	Remedies []Remedy
	// Lags keep what one task did from another. They need [OneAtATime].
	Lags []Lag
}

// FrameRange is the frames from First to Last, both included.
type FrameRange struct{ First, Last int64 }

func (r *FrameRange) covers(frame int64) bool { return r == nil || r.First <= frame && frame <= r.Last }

func (r *FrameRange) check() error {
	if r != nil && r.Last < r.First {
		return errors.New("a range of frames ends before it starts")
	}
	return nil
}

func (r *FrameRange) clone() *FrameRange {
	if r == nil {
		return nil
	}
	return &FrameRange{r.First, r.Last}
}

// Order holds After back until Before has ended, unless nothing else can run.
type Order struct{ Before, After TaskID }

// Perturbation is one departure from the plain order.
type Perturbation struct {
	Task   TaskID // the task that it applies to
	Effect Effect // what happens to the task
	Value  int64  // as the effect says
}

// Effect is a sort of perturbation.
type Effect uint8

// The effects.
const (
	// Place sends a task for any SPE to SPE number Value.
	Place Effect = iota
	// Delay holds a ready task back for Value cycles.
	Delay
	// Slow adds Value cycles to the latency of the task's transfers.
	Slow
	// Priority sends the task out before ready tasks with a lower Value. The default is 0.
	Priority
	// Last starts the task only when nothing else can run. It has no Value.
	Last
	// Linger writes the task's outputs back only when nothing else can run. It has no Value.
	Linger
	// Expose gives the task the worst of what the remedies suspend: junk in place
	// of zeros, slow transfers, an SPE's rounding, and only its declared outputs. It has no Value.
	Expose

	effects
)

var effectNames = [effects]string{"place", "delay", "slow", "priority", "last", "linger", "expose"}

// effectLimits is the largest Value of each effect.
var effectLimits = [effects]int64{spe.MaxSPEs - 1, int64(maxCycles), int64(maxCycles), math.MaxInt32, 0, 0, 0}

// String returns the effect's word in a schedule's text.
func (e Effect) String() string {
	if e >= effects {
		return fmt.Sprintf("effect %d", uint8(e))
	}
	return effectNames[e]
}

const (
	// maxDepth makes every task a change point.
	maxDepth = 32
	// starveCycles is long enough for the other SPEs to run dozens of small tasks.
	starveCycles spe.Cycles = 20_000
	// exposedCycles makes a transfer outlast any body that does not wait for it.
	exposedCycles spe.Cycles = 1 << 30
)

func (s *Schedule) check() error {
	switch {
	case s.Depth < 0 || s.Depth > maxDepth:
		return fmt.Errorf("the depth must be 1 to %d", maxDepth)
	case s.Depth > 0 && s.Seed == 0:
		return errors.New("a priority search needs a seed other than 0")
	case s.Starve < AnySPE || s.Starve > SPE(spe.MaxSPEs-1):
		return fmt.Errorf("the starved SPE must be 0 to %d", spe.MaxSPEs-1)
	case s.SlowDMA < 0 || s.SlowDMA > maxCycles:
		return fmt.Errorf("slow DMA must add 0 to %d cycles", maxCycles)
	}
	for _, r := range s.Remedies {
		if r.Cure >= cures {
			return fmt.Errorf("%v is unknown", r.Cure)
		}
		if err := r.Frames.check(); err != nil {
			return err
		}
	}
	for _, p := range s.Perturbations {
		if p.Effect >= effects {
			return fmt.Errorf("%v is unknown", p.Effect)
		}
		if p.Value < 0 || p.Value > effectLimits[p.Effect] {
			return fmt.Errorf("%v of %v must be 0 to %d", p.Effect, p.Task, effectLimits[p.Effect])
		}
	}
	for _, l := range s.Lags {
		if err := l.check(); err != nil {
			return err
		}
	}
	return s.Frames.check()
}

// Expand returns the schedule with its seed replaced by the perturbations that
// the seed gives the listed tasks on that many SPEs. If the list has every task
// of the frames that the seed covers, the two schedules run alike, and a
// shrinker can then remove the perturbations one by one.
func (s Schedule) Expand(tasks []TaskID, spes int) Schedule {
	var all []Perturbation
	for _, id := range tasks {
		if !s.Frames.covers(id.Frame) {
			continue
		}
		for effect, value := range s.draw(id.Frame, id.hash(), spes) {
			if value != 0 {
				all = append(all, Perturbation{id, Effect(effect), value - offset(Effect(effect))})
			}
		}
	}
	s.Seed, s.Depth, s.Perturbations = 0, 0, append(all, s.Perturbations...)
	if s.Starve == AnySPE && s.SlowDMA == 0 {
		s.Frames = nil
	}
	return s
}

// choices is what a schedule does to one task. Zero means no effect.
type choices [effects]int64

// offset is what choices adds to a Value, for effects where a Value of 0 counts.
func offset(e Effect) int64 {
	if e == Place || e >= Last {
		return 1
	}
	return 0
}

// draw returns the seed's choices for a task. Its odds are part of what a seed means.
func (s *Schedule) draw(frame int64, task uint64, spes int) (c choices) {
	if s.Seed == 0 {
		return c
	}
	h := mix(mix(task, s.Seed), uint64(frame))
	take := func(bits int) int64 {
		v := int64(h & (1<<bits - 1))
		h >>= bits
		return v
	}
	if s.Depth > 0 {
		c[Priority] = 1 + take(16)
		if take(5) < int64(s.Depth) {
			c[Last+Effect(take(1))] = 1
		}
		return c
	}
	if placed, where := take(1) == 0, take(16); placed && spes > 0 {
		c[Place] = 1 + where%int64(spes)
	}
	// One task in four is delayed and one in four slowed, by 64 to 16,000 cycles
	// on a logarithmic scale: from a fraction of a transfer to dozens of tasks.
	for _, e := range [...]Effect{Delay, Slow} {
		if chosen, cycles := take(2) == 0, (64+take(6))<<take(3); chosen {
			c[e] = cycles
		}
	}
	return c
}

// plan is a schedule made quick to consult.
type plan struct {
	Schedule
	single map[taskKey][]Perturbation
	orders map[taskKey][]uint64 // the hashes that each task must follow
	awaits map[uint64]bool      // whether each of those has ended in this frame
	frames map[int64]bool       // that single and orders mention

	frame   int64
	active  bool // tasks of this frame may be perturbed
	seeded  bool
	named   bool // single or orders mention this frame
	starved int  // an SPE's number, or -1
	slowDMA spe.Cycles
	cured   [cures]bool
	lags    []lag // of this frame
}

type taskKey struct {
	frame int64
	hash  uint64
}

func newPlan(s Schedule) plan {
	s.Frames, s.Remedies, s.Lags = s.Frames.clone(), slices.Clone(s.Remedies), slices.Clone(s.Lags)
	for i := range s.Remedies {
		s.Remedies[i].Frames = s.Remedies[i].Frames.clone()
	}
	p := plan{
		Schedule: s, single: map[taskKey][]Perturbation{}, orders: map[taskKey][]uint64{},
		awaits: map[uint64]bool{}, frames: map[int64]bool{},
	}
	for _, one := range s.Perturbations {
		key := taskKey{one.Task.Frame, one.Task.hash()}
		p.single[key], p.frames[key.frame] = append(p.single[key], one), true
	}
	for _, o := range s.Orders {
		key, before := taskKey{o.After.Frame, o.After.hash()}, o.Before.hash()
		p.orders[key], p.frames[key.frame], p.awaits[before] = append(p.orders[key], before), true, false
	}
	return p
}

func (p *plan) beginFrame(frame int64) {
	p.frame, p.seeded, p.starved, p.slowDMA = frame, false, -1, 0
	if p.Frames.covers(frame) {
		p.seeded, p.starved, p.slowDMA = p.Seed != 0, int(p.Starve)-1, p.SlowDMA
	}
	p.named = len(p.frames) > 0 && (p.frames[frame] || p.frames[AnyFrame])
	p.cured = [cures]bool{}
	for _, r := range p.Remedies {
		p.cured[r.Cure] = p.cured[r.Cure] || r.Frames.covers(frame)
	}
	p.seeded, p.lags = p.seeded && !p.cured[OneAtATime], p.lags[:0]
	p.active = p.seeded || p.named || p.cured[OneSPE] || p.cured[OneAtATime] || p.cured[PostsInOrder]
	for _, l := range p.Lags {
		if p.cured[OneAtATime] && l.First.Frame == frame {
			p.lags = append(p.lags, lag{Lag: l, first: l.First.hash(), second: l.Second.hash()})
		}
	}
	if p.named {
		for hash := range p.awaits {
			p.awaits[hash] = false
		}
	}
}

func (p *plan) choose(task uint64, spes int) (c choices) {
	if p.seeded {
		c = p.draw(p.frame, task, spes)
	}
	if p.named {
		for _, frame := range [...]int64{AnyFrame, p.frame} {
			for _, one := range p.single[taskKey{frame, task}] {
				c[one.Effect] = one.Value + offset(one.Effect)
			}
		}
	}
	return c
}

// blocked reports whether a forced order holds t back.
func (p *plan) blocked(t *task) bool {
	unended := func(hash uint64) bool { return !p.awaits[hash] }
	return p.named && (slices.ContainsFunc(p.orders[taskKey{p.frame, t.hash}], unended) ||
		slices.ContainsFunc(p.orders[taskKey{AnyFrame, t.hash}], unended))
}

// ended notes that t has ended, and reports whether a forced order cares.
func (p *plan) ended(t *task) bool {
	_, awaited := p.awaits[t.hash]
	if awaited {
		p.awaits[t.hash] = true
	}
	return awaited
}
