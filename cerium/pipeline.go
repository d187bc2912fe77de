package cerium

import (
	"github.com/dandyscope/dandyscope/cerium/internal/journal"
	"github.com/dandyscope/dandyscope/spe"
)

// pipeline is the task manager's loop on one SPE. It overlaps the next task's
// read, this one's run and the last one's write, as far as their buffers fit in
// the local store together.
//
// A body runs at once, as one event, and leaves the SPE's clock ahead of the
// others'. What other processors can see happens in order of time: inputs are
// copied when their transfer is issued, and outputs when theirs ends. Those are
// the earliest and the latest moments that the hardware allows.
type pipeline struct {
	Context
	e      *emulator
	number int
	busy   spe.Cycles
	placed readyQueue // ready tasks that only this SPE may take; the PPE holds them
	stages
}

type stages struct {
	load   int        // tasks sent and not yet heard of
	sent   fifo       // not yet fetched
	known  int        // how many of those the SPE has the lists for
	listAt spe.Cycles // when the last list arrived

	reading   *task
	written   [2]*task // run and not yet mailed, oldest first
	landing   [2]*task // outputs on their way, oldest first
	lingering *task    // run, with its write held back by the schedule
	step      event
	blocked   bool // on a full mailbox or a lingering task
}

func (p *pipeline) abandon() {
	p.placed.reset()
	p.stages = stages{step: never}
	p.issued, p.order = false, spe.Unordered
}

// schedule tells the emulator of this SPE's next event.
func (p *pipeline) schedule() {
	next := p.step
	if t := p.landing[0]; t != nil {
		next = min(next, eventAt(t.at, landEvent, p.number))
	}
	p.e.due[p.number] = next
}

// notify wakes the SPE if it is blocked on its inbound mailbox.
func (p *pipeline) notify() {
	if p.step == never && !p.blocked {
		p.resume()
	}
}

func (p *pipeline) handle(ev event) {
	if ev&stepEvent == 0 {
		t := p.landing[0]
		p.writeBack(t, t.base)
		p.landing = [2]*task{p.landing[1]}
		p.schedule()
		return
	}

	s, t := p.spe, p.reading
	if t != nil && p.check != nil && ev.time() > s.Clock {
		p.record(journal.Stall, t, int64(s.Clock), int64(ev.time()), 0)
	}
	s.Clock = ev.time()
	p.reading = nil
	p.read(t)
	if t != nil {
		p.run(t)
	}
	p.resume()
}

// read starts to fetch the next task, if there is one and it fits beside the
// one about to run.
func (p *pipeline) read(running *task) {
	s, plan := p.spe, &p.e.m.plan
	if p.known == 0 {
		if arrival, ok := s.Inbound.Arrival(); !ok || arrival > s.Clock {
			return
		}
		n, _, _ := s.Inbound.Read(s.Clock)
		s.ExtraLatency = plan.slowDMA
		p.known, p.listAt = int(n), s.Reserve(s.Clock, spe.Occupancy(spe.Get, 0, n*listEntrySize))
	}
	t := p.sent.head
	if !p.allocate(t, running, p.written[0]) {
		return
	}
	p.sent.pop()
	p.known--

	// A task's inputs travel as one DMA list, and so do its outputs.
	var occupancy spe.Cycles
	var bytes uint32
	for i := range t.nBuffers {
		if b := &t.buffers[i%MaxBuffers]; t.fetched(i) && b.size != 0 {
			move(p.at(t.base+b.local), b.host(), b.size)
			occupancy += spe.Occupancy(spe.Get, b.address(), b.size)
			bytes += b.size
		}
	}
	if t.at = max(s.Clock, p.listAt); bytes > 0 {
		s.ExtraLatency = p.e.extraLatency(t)
		t.at = s.Reserve(t.at, occupancy)
		p.bytesIn += int64(bytes)
		if p.check != nil {
			p.record(journal.DMAIn, t, int64(s.Clock), int64(t.at), bytes)
		}
	}
	if plan.starved == p.number {
		t.at += starveCycles
	}
	p.reading = t
}

// allocate finds t a place clear of a and b, either of which may be nil.
func (p *pipeline) allocate(t, a, b *task) bool {
	need := t.need()
	free := func(base uint32) bool {
		t.base = base
		return base+need <= storeLimit && !a.overlaps(base, need) && !b.overlaps(base, need)
	}
	return free(p.m.areasEnd) || a != nil && free(a.base+a.need()) || b != nil && free(b.base+b.need())
}

func (t *task) overlaps(base, size uint32) bool {
	return t != nil && base < t.base+t.need() && t.base < base+size
}

func (p *pipeline) run(t *task) {
	s := p.spe
	start := s.Clock
	s.ExtraLatency = p.e.extraLatency(t)
	p.e.current = &p.Context
	p.execute(t, t.base)
	t.path += s.Clock - start
	s.Clock += stepCycles
	p.busy += s.Clock - start
	if p.check != nil {
		p.record(journal.Run, t, int64(start), int64(s.Clock), 0)
	}
	if p.written[0] == nil {
		p.written[0] = t
	} else {
		p.written[1] = t
	}
	if t.linger {
		p.lingering = t
		return
	}
	p.write(t)
}

func (p *pipeline) stopLingering(now spe.Cycles) {
	t, s := p.lingering, p.spe
	if p.check != nil && now > s.Clock {
		p.record(journal.Stall, t, int64(s.Clock), int64(now), 0)
	}
	p.lingering, s.Clock = nil, max(s.Clock, now)
	p.write(t)
	p.resume()
}

// write starts t's outputs on their way.
func (p *pipeline) write(t *task) {
	s, bytes := p.spe, uint32(0)
	var occupancy spe.Cycles
	for i := range t.nBuffers {
		if b := &t.buffers[i%MaxBuffers]; b.backSize != 0 {
			occupancy += spe.Occupancy(spe.Put, b.back().address(), b.backSize)
			bytes += b.backSize
		}
	}
	if t.at = s.Clock; bytes == 0 {
		return
	}
	t.at = s.Reserve(s.Clock, occupancy)
	if earlier := p.landing[0]; earlier == nil {
		p.landing[0] = t
	} else {
		p.landing[1], t.at = t, max(t.at, earlier.at)
	}
	if p.check != nil {
		p.record(journal.DMAOut, t, int64(s.Clock), int64(t.at), bytes)
	}
}

// resume mails the PPE about tasks that have been written, and sets the time of
// the next turn.
func (p *pipeline) resume() {
	s := p.spe
	p.step = never
	if p.blocked = !p.report(); !p.blocked {
		if p.reading != nil {
			p.step = eventAt(max(s.Clock, p.reading.at), stepEvent, p.number)
		} else if p.known > 0 {
			p.step = eventAt(s.Clock, stepEvent, p.number)
		} else if arrival, ok := s.Inbound.Arrival(); ok {
			p.step = eventAt(max(s.Clock, arrival), stepEvent, p.number)
		}
	}
	p.schedule()
}

// report returns false if the SPE cannot go on.
func (p *pipeline) report() bool {
	s := p.spe
	for t := p.written[0]; t != nil; t = p.written[0] {
		if t == p.lingering {
			return false
		}
		if p.written[1] == nil && p.reading != nil && t.at > max(s.Clock, p.reading.at) {
			break // its write overlaps the next run
		}
		sent, ok := s.Outbound.Write(max(s.Clock, t.at), uint32(t.index))
		if !ok {
			return false
		}
		if p.check != nil && sent > max(s.Clock, t.at) {
			p.record(journal.Stall, t, int64(max(s.Clock, t.at)), int64(sent), 0)
		}
		s.Clock = sent
		mail := eventAt(sent+spe.MailLatency, ppeEvent, p.number)
		p.e.mail[p.number], p.e.firstMail = mail, min(p.e.firstMail, mail)
		p.written = [2]*task{p.written[1]}
	}
	return true
}
