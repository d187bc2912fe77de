package spe

import "time"

// Cycles is a time or a duration on the modelled clock.
type Cycles int64

// ClockHz is the number of cycles in a second.
const ClockHz = 3_200_000_000

// Duration converts modelled cycles to time, rounding toward zero.
func (c Cycles) Duration() time.Duration {
	const cyclesIn5ns = 5 * ClockHz / 1_000_000_000
	return time.Duration(c * 5 / cyclesIn5ns)
}

const (
	// DMALatency is the time from issuing a transfer to its first byte. It is
	// the commonly quoted figure for a small DMA, not one measured here.
	DMALatency Cycles = 290

	// MailLatency is the time a mailbox word takes to cross the bus. A word
	// makes one trip where a DMA makes a request and a reply.
	MailLatency = DMALatency / 2

	// issueCycles covers the six channel writes that queue one command.
	issueCycles Cycles = 12
)
