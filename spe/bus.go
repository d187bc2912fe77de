package spe

// The bus and the memory behind it. Throughput is nowhere stated: it follows
// from these widths and from what each transfer occupies.
const (
	// lineSize is the unit in which the bus and the memory controller work.
	lineSize = 128
	// lineCycles is a line's time at 25.6 GB/s, the rate of the memory
	// controller and of each SPE's port.
	lineCycles = lineSize / 8
	// ringLineCycles is a line's share of the rings, which carry 204.8 GB/s.
	ringLineCycles = lineSize / 64
	// commandCycles is the memory controller's time to open a transfer's first row.
	commandCycles = 8
	// refreshShare makes memory unavailable for one cycle in 25, about 1 GB/s.
	refreshShare = 25
	// linesInFlight is how many lines one transfer may have requested and not
	// received. With the latency, it keeps a lone transfer below the full rate.
	linesInFlight = 16
)

type bus struct {
	memory, rings calendar
	ports         []calendar
}

func (b *bus) init(spes int) {
	b.memory.capacity = windowCycles - windowCycles/refreshShare
	b.rings.capacity = windowCycles
	b.ports = make([]calendar, spes)
	for i := range b.ports {
		b.ports[i].capacity = windowCycles
	}
}

func (b *bus) restart() {
	b.memory.epoch++
	b.rings.epoch++
	for i := range b.ports {
		b.ports[i].epoch++
	}
}

// memoryTransfer books the memory controller alone: all SPEs share it and it
// is no faster than one port, so neither ports nor rings can be the limit.
func (b *bus) memoryTransfer(start Cycles, d Direction, addr Address, size uint32) Cycles {
	head := uint32(addr % lineSize)
	lines := (head + size + lineSize - 1) / lineSize
	if d == Put && size != 0 {
		// Memory is written in whole lines, so a partial one is read first.
		partialTail := (head+size)%lineSize != 0
		if head != 0 && partialTail && lines > 1 {
			lines += 2
		} else if head != 0 || partialTail {
			lines++
		}
	}
	return b.memory.book(start, commandCycles+Cycles(lines)*lineCycles)
}

func (b *bus) peerTransfer(start Cycles, from, to int, size uint32) Cycles {
	lines := Cycles(size+lineSize-1) / lineSize
	return max(
		b.ports[from].book(start, lines*lineCycles),
		b.ports[to].book(start, lines*lineCycles),
		b.rings.book(start, lines*ringLineCycles))
}

const (
	// windowCycles is the grain at which transfers contend.
	windowCycles = 512
	// windows is how far apart two SPEs' clocks may be and still contend: 0.65 ms.
	windows = 4096
	// transferShare is the most of a window that one transfer can use.
	transferShare = windowCycles * linesInFlight * lineCycles / DMALatency
)

// calendar shares a resource out by windows of time. A single "busy until"
// would not do: each SPE runs a whole task ahead of the others, and would seem
// to hold the resource through the gaps between its transfers.
type calendar struct {
	capacity Cycles // usable cycles in a window
	epoch    uint32 // bookings of another epoch are void
	booked   *[windows]booking
}

type booking struct {
	window      uint64
	epoch, used uint32
}

// book takes need cycles of the resource from start on, and returns when the
// last of them ends.
func (c *calendar) book(start, need Cycles) Cycles {
	if c.booked == nil {
		c.booked = new([windows]booking)
	}
	for {
		window := uint64(start) / windowCycles
		b := &c.booked[window%windows]
		if b.window != window || b.epoch != c.epoch {
			*b = booking{window: window, epoch: c.epoch}
		}
		next := Cycles(window+1) * windowCycles
		take := min(need, c.capacity-Cycles(b.used), next-start, transferShare)
		b.used += uint32(take)
		if need -= take; need == 0 {
			return start + take
		}
		start = next
	}
}
