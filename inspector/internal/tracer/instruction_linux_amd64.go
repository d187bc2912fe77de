package tracer

import (
	"bytes"
	"maps"

	"golang.org/x/sys/unix"

	"github.com/dandyscope/dandyscope/inspector/internal/symbols"
)

// Two kinds of instruction reach outside without a system call. The kernel can
// make RDTSC fault. It cannot do so for RDRAND and RDSEED, which C++'s
// random_device uses, so those are overwritten in the process's own copy of the code.

type instruction = symbols.RandomInstruction

var (
	syscallCode = []byte{0x0f, 0x05}
	rdtsc       = []byte{0x0f, 0x31}
	rdtscp      = []byte{0x0f, 0x01, 0xf9}
	undefined   = []byte{0x0f, 0x0b}
)

// patchProgram patches the code that the kernel has loaded.
func (s *session) patchProgram(t *thread) {
	if s.plan.RandomInstruction == nil {
		return
	}
	for _, m := range symbols.Mappings(t.id) {
		t.patch(m)
	}
}

// patchMapping patches a library as it is loaded.
func (s *session) patchMapping(c *call) {
	size, protection, flags := c.Arg(1), c.Arg(2), c.Arg(3)
	if s.plan.RandomInstruction == nil || protection&unix.PROT_EXEC == 0 || flags&(unix.MAP_ANONYMOUS|unix.MAP_SHARED) != 0 {
		return
	}
	c.After(func(result int64) int64 {
		if result > 0 {
			c.patch(symbols.Mapping{Path: c.Descriptor(4), Start: uint64(result), End: uint64(result) + size, Offset: c.Arg(5)})
		}
		return result
	})
}

func (t *thread) patch(m symbols.Mapping) {
	for _, in := range symbols.RandomInstructions(m.Path) {
		if in.Offset < m.Offset || in.Offset+in.Size > m.Offset+m.End-m.Start {
			continue
		}
		address := m.Start + in.Offset - m.Offset
		if _, err := unix.PtracePokeData(t.id, uintptr(address), undefined); err == nil {
			patched := map[uint64]instruction{address: in} // a copy, since a forked child shares the old one
			maps.Copy(patched, t.process.patched)
			t.process.patched = patched
		}
	}
}

// emulate carries out the instruction at which a thread has faulted, if the fault was arranged.
func (s *session) emulate(t *thread, signal unix.Signal) bool {
	var code [3]byte
	if !t.load() || !t.Read(t.regs.Rip, code[:]) {
		return false
	}
	r := &t.regs
	in, patched := t.process.patched[r.Rip]
	switch {
	case signal == unix.SIGILL && patched:
		const carry, arithmeticFlags = 0x1, 0x8d5
		target := [...]*uint64{&r.Rax, &r.Rcx, &r.Rdx, &r.Rbx, &r.Rsp, &r.Rbp, &r.Rsi, &r.Rdi, &r.R8, &r.R9, &r.R10, &r.R11, &r.R12, &r.R13, &r.R14, &r.R15}[in.Register]
		value := s.plan.RandomInstruction(t) >> (64 - in.Bits)
		if in.Bits == 16 {
			value |= *target &^ 0xffff
		}
		*target, r.Eflags, r.Rip = value, r.Eflags&^arithmeticFlags|carry, r.Rip+in.Size
	case signal == unix.SIGSEGV && s.plan.Clock != nil && (bytes.HasPrefix(code[:], rdtsc) || bytes.Equal(code[:], rdtscp)):
		cycles := s.plan.Clock.Cycles(t)
		r.Rax, r.Rdx, r.Rip = cycles&0xffffffff, cycles>>32, r.Rip+uint64(len(rdtsc))
		if bytes.Equal(code[:], rdtscp) {
			r.Rcx, r.Rip = 0, r.Rip+1
		}
	default:
		return false
	}
	t.store()
	return true
}
