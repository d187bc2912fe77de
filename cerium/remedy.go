package cerium

import (
	"bytes"
	"fmt"

	"github.com/dandyscope/dandyscope/spe"
)

// Remedy suspends one property of the machine. A divergence that a remedy
// removes was caused by that property, which is how a diagnosis is proved.
type Remedy struct {
	Cure   Cure        // what to suspend
	Frames *FrameRange // when; nil for always
}

// Cure is a sort of remedy.
type Cure uint8

// The cures.
const (
	// Exact makes [Context.Add] and its like use IEEE arithmetic on SPEs too.
	Exact Cure = iota
	// OneSPE sends every task that is not for the PPE to SPE0. Threads ignore it.
	OneSPE
	// InstantDMA ends a task's own transfers before Get or Put returns.
	InstantDMA
	// ZeroStore clears a task's outputs and scratch space before it runs.
	ZeroStore
	// WriteAll writes back the whole of every input that a task has changed.
	WriteAll
	// OneAtATime starts a task only when no other is under way, in the order of
	// creation unless a [Priority] is set for it. It overrides the seed. Threads ignore it.
	OneAtATime
	// PostsInOrder runs post functions only when nothing else can run, in the
	// order in which their tasks were created. Threads ignore it.
	PostsInOrder

	cures
)

var cureNames = [cures]string{"exact", "one-spe", "instant-dma", "zero-store", "write-all", "one-at-a-time", "posts-in-order"}

// String returns the cure's word in a schedule's text.
func (c Cure) String() string {
	if c >= cures {
		return fmt.Sprintf("cure %d", uint8(c))
	}
	return cureNames[c]
}

// junk is far from zero as an integer, and as a float of either size.
const junk = 0x45

func fill(store []byte, withJunk bool) {
	if clear(store); withJunk {
		for i := range store {
			store[i] = junk
		}
	}
}

func (t *task) isExposed() bool { return t.perturbed && t.exposed }

// cured reports whether a cure applies to the running task.
func (c *Context) cured(cure Cure) bool { return c.m.plan.cured[cure] && !c.task.isExposed() }

// cureBefore applies the cures that act before a body runs.
func (c *Context) cureBefore(t *task) {
	cured := &c.m.plan.cured
	if cured[ZeroStore] {
		fill(c.store.Bytes[c.base+t.size:][:t.kind.scratch], t.isExposed())
		for i, b := range t.buffers[:t.nBuffers] {
			if t.fetches>>i&1 == 0 {
				fill(c.store.Bytes[c.base+b.local:][:b.size], t.isExposed())
			}
		}
	}
	if cured[WriteAll] {
		if c.asFetched == nil {
			c.asFetched = spe.NewLocalStore()
		}
		copy(c.asFetched.Bytes[:t.size], c.store.Bytes[c.base:])
	}
}

func (c *Context) cureAfter(t *task) {
	if !c.cured(WriteAll) {
		return
	}
	for i := range t.buffers[:t.nBuffers] {
		b := &t.buffers[i]
		if t.fetches>>i&1 != 0 && !bytes.Equal(c.asFetched.Bytes[b.local:][:b.size], c.store.Bytes[c.base+b.local:][:b.size]) {
			b.backSkip, b.backSize = 0, b.size
		}
	}
}
