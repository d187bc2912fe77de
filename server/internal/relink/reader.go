package relink

import (
	"encoding/binary"
	"math"
)

// A reader takes values off the front of some bytes. After a bad one it yields zeros and sets bad,
// so that callers check once.
type reader struct {
	rest []byte
	bad  bool
}

func (r *reader) more() bool { return len(r.rest) > 0 }

func (r *reader) fail() { r.rest, r.bad = nil, true }

func (r *reader) take(n int) []byte {
	if n > len(r.rest) {
		r.fail()
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) byte() byte {
	if b := r.take(1); b != nil {
		return b[0]
	}
	return 0
}

// accept takes the given bytes if they come next.
func (r *reader) accept(next string) bool {
	if len(r.rest) < len(next) || string(r.rest[:len(next)]) != next {
		return false
	}
	r.rest = r.rest[len(next):]
	return true
}

func (r *reader) unsigned() int {
	v, n := binary.Uvarint(r.rest)
	if n <= 0 || v > math.MaxInt32 {
		r.fail()
		return 0
	}
	r.rest = r.rest[n:]
	return int(v)
}

// constant reads a signed number, and gives -1 for any that is negative or large.
func (r *reader) constant() int {
	from := r.rest
	last := r.byte()
	for last >= 0x80 {
		last = r.byte()
	}
	if v, n := binary.Uvarint(from); n > 0 && last&0x40 == 0 && v <= math.MaxInt32 {
		return int(v)
	}
	return -1
}

func (r *reader) sized() []byte { return r.take(r.unsigned()) }

// The instructions that are read or written by name.
const (
	opUnreachable  = 0x00
	opNop          = 0x01
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opElse         = 0x05
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opDrop         = 0x1a
	opSelect       = 0x1b
	opLocalGet     = 0x20
	opGlobalSet    = 0x24
	opFirstAccess  = 0x28
	opLastAccess   = 0x3e
	opMemorySize   = 0x3f
	opMemoryGrow   = 0x40
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opFirstNumeric = 0x45
	opI32AtLeast   = 0x4f
	opLastNumeric  = 0xc4
	opExtended     = 0xfc
)

// instruction reads one of those that Go writes, other than br_table. Its operand is given for a branch or a call.
func (r *reader) instruction() (op byte, operand int) {
	switch op = r.byte(); {
	case op == opBr, op == opBrIf, op == opCall:
		operand = r.unsigned()
	case op >= opLocalGet && op <= opGlobalSet, op == opI32Const, op == opI64Const,
		op >= opBlock && op <= opIf, op == opMemorySize, op == opMemoryGrow:
		r.constant()
	case op >= opFirstAccess && op <= opLastAccess, op == opCallIndirect:
		r.constant()
		r.constant()
	case op >= opFirstNumeric && op <= opLastNumeric,
		op == opUnreachable, op == opNop, op == opElse, op == opEnd, op == opReturn, op == opDrop, op == opSelect:
	case op == opF32Const:
		r.take(4)
	case op == opF64Const:
		r.take(8)
	case op == opExtended:
		const lastTruncation, memoryCopy, memoryFill = 7, "\x0a\x00\x00", "\x0b\x00"
		if !r.accept(memoryCopy) && !r.accept(memoryFill) && r.byte() > lastTruncation {
			r.fail()
		}
	default:
		r.fail()
	}
	return op, operand
}
