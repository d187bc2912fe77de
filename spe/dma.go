package spe

import "math/bits"

// Direction says which way a transfer goes, as the SPE sees it.
type Direction uint8

// The directions of a transfer.
const (
	Get Direction = iota // main memory to local store
	Put                  // local store to main memory
)

// String returns "get" or "put".
func (d Direction) String() string {
	if d == Put {
		return "put"
	}
	return "get"
}

// Order says how a command is ordered among the others of its tag.
type Order uint8

// The orderings of a command.
const (
	// Unordered commands may overtake one another.
	Unordered Order = iota
	// Fence starts the command after all earlier ones of its tag have ended.
	Fence
	// Barrier does so for the command and for all later ones of its tag.
	Barrier
)

// Command is one DMA transfer.
type Command struct {
	Main      Address   // the effective address
	Local     uint32    // the address in the issuer's local store
	Size      uint32    // in bytes
	Tag       int       // the group that Wait waits for
	Direction Direction // get or put
	Order     Order     // among the commands of its tag
}

// ListElement is one piece of main memory in a DMA list.
type ListElement struct {
	Main Address // the effective address
	Size uint32  // in bytes
}

// AllTags is the mask that selects every tag.
const AllTags = 1<<Tags - 1

// mfc is the memory flow controller, an SPE's DMA engine.
type mfc struct {
	slots    [QueueDepth]Cycles // when each queue slot comes free; reused in turn
	nextSlot uint
	tags     [Tags]tagGroup
	usedTags uint32     // the groups that restart must clear
	inFlight []transfer // from index landed on, sorted by end
	landed   int
	staged   []transfer // a list's elements, until all have passed the rules
}

type tagGroup struct{ end, barrier Cycles }

type transfer struct {
	to, from []byte
	main     Address
	end      Cycles
}

func (q *mfc) restart() {
	q.slots, q.nextSlot = [QueueDepth]Cycles{}, 0
	if q.usedTags != 0 {
		q.tags, q.usedTags = [Tags]tagGroup{}, 0
	}
	q.inFlight, q.landed = q.inFlight[:0], 0
}

// Issue queues a transfer and returns the time at which it will end. No byte
// moves until [SPE.Wait] or [SPE.Settle] finds that time passed. If the queue
// is full, the clock first advances until a slot is free.
func (s *SPE) Issue(c Command) (end Cycles, err error) {
	s.mfc.staged = s.mfc.staged[:0]
	if err := s.stage(&c); err != nil {
		return 0, err
	}
	return s.launch(&c), nil
}

// IssueList queues one command that gathers or scatters the elements, whose
// local ends lie one after another from c.Local, each starting in a new
// quadword. It ignores c.Main and c.Size. If any element breaks a rule,
// nothing is queued.
func (s *SPE) IssueList(c Command, list []ListElement) (end Cycles, err error) {
	c.Main, c.Size = 0, 0
	if len(list) > MaxListElements {
		c.Main, c.Size = list[MaxListElements].Main, list[MaxListElements].Size
		return 0, &RuleError{c, ErrListLength}
	}
	if err := c.Check(); err != nil {
		return 0, err
	}
	s.mfc.staged = s.mfc.staged[:0]
	for _, element := range list {
		c.Main, c.Size = element.Main, element.Size
		c.Local += uint32(c.Main % Quadword)
		if err := s.stage(&c); err != nil {
			return 0, err
		}
		c.Local = (c.Local + c.Size + Quadword - 1) &^ (Quadword - 1)
	}
	return s.launch(&c), nil
}

func (s *SPE) stage(c *Command) error {
	if rule := c.broken(); rule != "" {
		return &RuleError{*c, rule}
	}
	far, ok := s.machine.resolve(c.Main, c.Size)
	if !ok {
		return &RuleError{*c, ErrUnmapped}
	}
	t := transfer{to: s.Store.Bytes[c.Local:][:c.Size], from: far, main: c.Main}
	if c.Direction == Put {
		t.to, t.from = t.from, t.to
	}
	s.mfc.staged = append(s.mfc.staged, t)
	return nil
}

func (m *Machine) resolve(addr Address, size uint32) ([]byte, bool) {
	if addr < localStoreWindow {
		return m.Memory.Bytes(addr, size)
	}
	if peer := peerAt(addr); peer < uint64(len(m.SPEs)) {
		return within(m.SPEs[peer].Store.Bytes[:], uint64(addr%localStoreSpacing), size)
	}
	return nil, false
}

func peerAt(addr Address) uint64 { return uint64((addr - localStoreWindow) / localStoreSpacing) }

// launch times the staged transfers as one command.
func (s *SPE) launch(c *Command) Cycles {
	q, bus := &s.mfc, &s.machine.bus
	slot := q.takeSlot()
	s.Clock = max(s.Clock, *slot) + issueCycles
	s.Settle()

	group := &q.tags[c.Tag]
	q.usedTags |= 1 << c.Tag
	start := max(s.Clock, group.barrier)
	if c.Order != Unordered {
		start = max(start, group.end)
	}
	if c.Order == Barrier {
		group.barrier = start
	}
	end := start + DMALatency + s.ExtraLatency
	for _, t := range q.staged {
		if size := uint32(len(t.to)); t.main < localStoreWindow {
			end = bus.memory.book(end, Occupancy(c.Direction, t.main, size))
		} else {
			end = bus.peerTransfer(end, s.number, int(peerAt(t.main)), size)
		}
		t.end = end
		q.insert(t)
	}
	*slot = end
	group.end = max(group.end, end)
	return end
}

func (q *mfc) takeSlot() *Cycles {
	q.nextSlot++
	return &q.slots[q.nextSlot%QueueDepth]
}

func (q *mfc) insert(t transfer) {
	if q.landed > len(q.inFlight)/2 {
		q.inFlight = q.inFlight[:copy(q.inFlight, q.inFlight[q.landed:])]
		q.landed = 0
	}
	i := len(q.inFlight)
	q.inFlight = append(q.inFlight, t)
	for ; i > q.landed && q.inFlight[i-1].end > t.end; i-- {
		q.inFlight[i] = q.inFlight[i-1]
	}
	q.inFlight[i] = t
}

// Reserve takes a queue slot and bus time for a command issued at the given
// time, and returns when it ends. The occupancy is the sum of [Occupancy] over
// the command's elements. Reserve neither checks rules nor moves bytes nor
// touches the clock: it serves a scheduler that has checked the transfers
// already and moves the bytes as an event of its own.
func (s *SPE) Reserve(at, occupancy Cycles) (end Cycles) {
	slot := s.mfc.takeSlot()
	*slot = s.machine.bus.memory.book(max(at, *slot)+issueCycles+DMALatency+s.ExtraLatency, occupancy)
	return *slot
}

// Wait advances the clock until every command has ended whose tag is a bit of
// the mask, and settles.
func (s *SPE) Wait(mask uint32) {
	for mask &= s.mfc.usedTags; mask != 0; mask &= mask - 1 {
		s.Clock = max(s.Clock, s.mfc.tags[bits.TrailingZeros32(mask)].end)
	}
	s.Settle()
}

// Settle moves the bytes of every transfer that has ended by the SPE's clock,
// in the order of their ends.
func (s *SPE) Settle() {
	q := &s.mfc
	for ; q.landed < len(q.inFlight) && q.inFlight[q.landed].end <= s.Clock; q.landed++ {
		t := &q.inFlight[q.landed]
		copy(t.to, t.from)
	}
}

// Busy reports whether any transfer has yet to move its bytes.
func (s *SPE) Busy() bool { return s.mfc.landed < len(s.mfc.inFlight) }
