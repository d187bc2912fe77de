package spe

import "fmt"

// MaxSPEs is the number of SPEs on the chip. A PlayStation 3 offers six.
const MaxSPEs = 8

// Machine is one Cell: main memory and the SPEs that share a bus to it.
type Machine struct {
	// Memory is main memory.
	Memory Memory
	// SPEs are the synergistic processors, by number.
	SPEs []*SPE

	bus bus
}

// SPE is one synergistic processor.
type SPE struct {
	// Clock is this SPE's time. Its program advances it for the work it does,
	// and DMA calls advance it when they stall.
	Clock Cycles
	// ExtraLatency is added to each transfer issued while it is set. A correct
	// program gives the same result for any value.
	ExtraLatency Cycles
	// Store is the only memory that the SPE's program may touch.
	Store *LocalStore
	// Inbound carries words from the PPE.
	Inbound Mailbox
	// Outbound and Interrupt carry words to the PPE.
	Outbound, Interrupt Mailbox

	number  int
	machine *Machine
	mfc     mfc
}

// New returns a Cell with the given number of SPEs and nothing mapped.
func New(spes int) (*Machine, error) {
	if spes < 0 || spes > MaxSPEs {
		return nil, fmt.Errorf("a Cell has 0 to %d SPEs, not %d", MaxSPEs, spes)
	}
	m := &Machine{}
	m.bus.init(spes)
	for i := range spes {
		m.SPEs = append(m.SPEs, &SPE{Store: NewLocalStore(), number: i, machine: m})
	}
	m.Restart()
	return m, nil
}

// Restart sets every clock to zero, empties the mailboxes and abandons
// transfers in flight. Main memory and local stores keep their contents.
func (m *Machine) Restart() {
	m.bus.restart()
	for _, s := range m.SPEs {
		s.Clock, s.ExtraLatency = 0, 0
		s.Inbound = Mailbox{depth: InboundDepth}
		s.Outbound = Mailbox{depth: OutboundDepth}
		s.Interrupt = Mailbox{depth: OutboundDepth}
		s.mfc.restart()
	}
}
