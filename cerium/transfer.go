package cerium

import (
	"github.com/dandyscope/dandyscope/cerium/internal/journal"
	"github.com/dandyscope/dandyscope/spe"
)

// Get starts to copy a region to the start of the view, under a tag from 0 to
// 31. The view must not be touched until [Context.Wait] has seen that tag. The
// rules of package spe apply, except that a region above 16 KB goes as a list.
func (l Local[T]) Get(from Region, tag int) { l.GetList([]Region{from}, tag) }

// Put starts to copy the start of the view to a region. The view must not be
// changed until [Context.Wait] has seen the tag. A task does not end before its
// transfers have.
func (l Local[T]) Put(to Region, tag int) { l.PutList([]Region{to}, tag) }

// GetList is Get for several regions, gathered by one command. They land one
// after another, each starting in a new 16 bytes.
func (l Local[T]) GetList(from []Region, tag int) {
	local, room := l.place()
	l.c.transfer(spe.Get, local, room, from, tag)
}

// PutList is Put for several regions, scattered by one command and laid out as
// for GetList.
func (l Local[T]) PutList(to []Region, tag int) {
	local, room := l.place()
	l.c.transfer(spe.Put, local, room, to, tag)
}

// Fence makes the next transfer start after all earlier ones of its tag.
func (c *Context) Fence() { c.order, c.issued = spe.Fence, true }

// Barrier makes the next transfer, and all later ones of its tag, start after
// all earlier ones of its tag.
func (c *Context) Barrier() { c.order, c.issued = spe.Barrier, true }

// Wait stalls until all transfers of a tag have ended.
func (c *Context) Wait(tag int) {
	if tag < 0 || tag >= spe.Tags {
		panic(abort{misuse("it waits for tag %d, and %v", tag, spe.ErrTag)})
	}
	c.wait(1 << tag)
}

// WaitAll stalls until all of the task's own transfers have ended.
func (c *Context) WaitAll() { c.wait(spe.AllTags) }

func (c *Context) wait(mask uint32) {
	if c.spe != nil {
		before := c.spe.Clock
		c.spe.Wait(mask)
		c.stalled += c.spe.Clock - before
		c.watch = c.check != nil || c.spe.Busy()
		if c.check != nil && c.spe.Clock > before {
			c.record(journal.Stall, c.task, int64(before), int64(c.spe.Clock), 0)
		}
	}
	if c.check != nil {
		c.check.waited(mask)
	}
}

// drain ends the body's own transfers.
func (c *Context) drain() {
	c.WaitAll()
	c.issued, c.order = false, spe.Unordered
}

func (c *Context) transfer(d spe.Direction, local, room uint32, regions []Region, tag int) {
	command := spe.Command{Local: local, Tag: tag, Direction: d, Order: c.order}
	c.issued, c.order = true, spe.Unordered
	bytes := c.buildList(command, room, regions)
	if len(c.list) == 0 {
		return
	}
	if d == spe.Get {
		c.bytesIn += int64(bytes)
	} else {
		c.bytesOut += int64(bytes)
	}
	if c.check != nil {
		c.check.transfer(command, regions)
	}
	if c.spe != nil {
		c.issue(command, bytes)
	} else {
		*c.clock += copyCycles(bytes)
		c.copyAtOnce(d, local, regions)
	}
	if c.cured(InstantDMA) {
		c.WaitAll()
	}
}

func (c *Context) copyAtOnce(d spe.Direction, local uint32, regions []Region) {
	for _, r := range regions {
		var near uint32
		near, local = listPlace(local, r)
		if d == spe.Get {
			copy(c.store.Bytes[near:], r.bytes())
		} else {
			copy(r.bytes(), c.store.Bytes[near:])
		}
	}
}

// listPlace returns the local address of a list's element, and where the next may start.
func listPlace(local uint32, r Region) (near, next uint32) {
	if r.size == 0 {
		return local, local
	}
	near = local&^(spe.Quadword-1) + r.offset%spe.Quadword
	return near, roundUp(near + r.size)
}

// buildList cuts the regions into c.list, and aborts the task if they break a
// rule or overrun the view. It returns their size.
func (c *Context) buildList(command spe.Command, room uint32, regions []Region) (bytes uint32) {
	c.list = c.list[:0]
	start, next := command.Local, command.Local
	for _, r := range regions {
		if !r.sharedWith(c.m) {
			panic(abort{errNotShared})
		}
		if r.size == 0 {
			continue
		}
		near, after := listPlace(next, r)
		if len(regions) == 1 || next%spe.Quadword != 0 {
			near = next // the body chose this address, so the rules judge it
		}
		if r.size > room || near-start > room-r.size {
			panic(abort{r.describe(misuse("a %v of %d bytes overruns a view of %d", command.Direction, r.size, room))})
		}
		for done := uint32(0); done < r.size; done += spe.MaxTransfer {
			command.Main, command.Local = r.address()+spe.Address(done), near+done
			command.Size = min(r.size-done, spe.MaxTransfer)
			err := command.Check()
			if err == nil && len(c.list) == spe.MaxListElements {
				err = &spe.RuleError{Command: command, Rule: spe.ErrListLength}
			}
			if err != nil {
				panic(abort{r.describe(err)})
			}
			c.list = append(c.list, spe.ListElement{Main: command.Main, Size: command.Size})
		}
		bytes, next = bytes+r.size, after
	}
	return bytes
}

func (c *Context) issue(command spe.Command, bytes uint32) {
	start := c.spe.Clock
	command.Local &^= spe.Quadword - 1
	end, err := c.spe.IssueList(command, c.list)
	if err != nil {
		panic(abort{err})
	}
	c.watch = true
	if c.check != nil {
		kind := journal.DMAIn
		if command.Direction == spe.Put {
			kind = journal.DMAOut
		}
		c.record(kind, c.task, int64(start), int64(end), bytes)
	}
}
