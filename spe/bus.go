package spe

// The bus and the memory behind it. Throughput is nowhere stated: it follows
// from these widths and from what each transfer occupies.
const (
	// lineSize is the unit in which the bus and the memory controller work.
	lineSize = 1 << lineBits
	lineBits = 7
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
	b.memory.booked = new([windows]booking)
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

// Occupancy returns how long a transfer occupies the memory controller. All
// SPEs share that and it is no faster than one port, so for transfers to and
// from main memory neither ports nor rings can be the limit.
func Occupancy(d Direction, main Address, size uint32) Cycles {
	start, end := Cycles(main), Cycles(main)+Cycles(size)
	lines := (end+lineSize-1)>>lineBits - start>>lineBits
	if d == Put {
		// Memory is written in whole lines, so a partial one is read first.
		lines += lines - max(end>>lineBits-(start+lineSize-1)>>lineBits, 0)
	}
	return commandCycles + lines*lineCycles
}

func (b *bus) peerTransfer(start Cycles, from, to int, size uint32) Cycles {
	lines := Cycles(size+lineSize-1) / lineSize
	if b.rings.booked == nil { // few programs get here
		b.rings.booked = new([windows]booking)
		for i := range b.ports {
			b.ports[i].booked = new([windows]booking)
		}
	}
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
	for {
		window := uint64(start) / windowCycles
		b := &c.booked[window%windows]
		var used Cycles
		if b.window == window && b.epoch == c.epoch {
			used = Cycles(b.used)
		}
		next := Cycles(window+1) * windowCycles
		take := min(need, c.capacity-used, next-start, transferShare)
		*b = booking{window, c.epoch, uint32(used + take)}
		if need -= take; need == 0 {
			return start + take
		}
		start = next
	}
}
