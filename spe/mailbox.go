package spe

// The depths of an SPE's mailboxes.
const (
	InboundDepth  = 4
	OutboundDepth = 1
)

// Mailbox is a short queue of 32-bit words between the PPE and an SPE.
//
// The SPE blocks on a full or empty one. Here a call that would block returns
// false; the caller leaves that SPE stalled and repeats the call, with the same
// time, once the other side has acted. The time returned includes the stall.
type Mailbox struct {
	words       [InboundDepth]uint32
	arrivals    [InboundDepth]Cycles
	head, count uint
	depth       uint
	roomSince   Cycles // when a read last made room in a full mailbox
}

// Len returns the number of unread words.
func (b *Mailbox) Len() int { return int(b.count) }

// Write sends a word as the SPE does, blocking while the mailbox is full. It
// returns the time at which the writer goes on.
func (b *Mailbox) Write(now Cycles, word uint32) (done Cycles, ok bool) {
	if b.count == b.depth {
		return now, false
	}
	now = max(now, b.roomSince)
	b.append(now, word)
	return now, true
}

// Overwrite sends a word as the PPE does, which never blocks: in a full mailbox
// the word replaces the last one. It reports whether a word was lost.
func (b *Mailbox) Overwrite(now Cycles, word uint32) (lost bool) {
	if lost = b.count == b.depth; lost {
		b.count--
	}
	b.append(now, word)
	return lost
}

func (b *Mailbox) append(now Cycles, word uint32) {
	i := (b.head + b.count) % InboundDepth
	b.words[i], b.arrivals[i] = word, now+MailLatency
	b.count++
}

// Arrival returns when the oldest word reaches the reader, or false if there is none.
func (b *Mailbox) Arrival() (Cycles, bool) {
	return b.arrivals[b.head%InboundDepth], b.count > 0
}

// Read takes the oldest word, blocking until it has arrived. It returns the
// time at which the reader goes on.
func (b *Mailbox) Read(now Cycles) (word uint32, done Cycles, ok bool) {
	if b.count == 0 {
		return 0, now, false
	}
	i := b.head % InboundDepth
	now = max(now, b.arrivals[i])
	if b.count == b.depth {
		b.roomSince = now
	}
	b.head++
	b.count--
	return b.words[i], now, true
}
