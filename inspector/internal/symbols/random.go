//go:build !js

package symbols

import (
	"bytes"
	"debug/elf"

	"golang.org/x/arch/x86/x86asm"
)

// A RandomInstruction is an RDRAND or an RDSEED.
type RandomInstruction struct {
	Offset, Size uint64 // in the file
	Register     int    // numbered as in machine code
	Bits         int
}

// RandomInstructions returns those of a program or library that are certainly
// instructions: decoding from the start of their function arrives at them.
func RandomInstructions(path string) []RandomInstruction {
	if m := open(path); m != nil {
		return m.random()
	}
	return nil
}

var (
	randomOpcode = []byte{0x0f, 0xc7}
	// branchTarget is ENDBR64, which the decoder does not know.
	branchTarget = []byte{0xf3, 0x0f, 0x1e, 0xfa}
)

func (m *module) findRandom() (found []RandomInstruction) {
	for _, p := range m.file.Progs {
		if p.Type != elf.PT_LOAD || p.Flags&elf.PF_X == 0 || p.Filesz > uint64(m.info.Size()) {
			continue
		}
		code := make([]byte, p.Filesz)
		if _, err := p.ReadAt(code, 0); err != nil {
			continue
		}
		for at := 0; ; {
			next := bytes.Index(code[at:], randomOpcode)
			if next < 0 {
				break
			}
			at += next
			if _, ok := decodeRandom(code[at:]); !ok {
				at++
				continue
			}
			function, err := m.frames().FDEForPC(p.Vaddr + uint64(at))
			if err != nil || function.Begin() < p.Vaddr || function.End() > p.Vaddr+p.Filesz {
				at++
				continue
			}
			begin, end := function.Begin()-p.Vaddr, function.End()-p.Vaddr
			found, at = append(found, sweep(code[begin:end], p.Off+begin)...), int(end)
		}
	}
	return found
}

// sweep decodes a function as far as it can.
func sweep(code []byte, offset uint64) (found []RandomInstruction) {
	for at := 0; at < len(code); {
		if in, ok := decodeRandom(code[at:]); ok {
			in.Offset = offset + uint64(at)
			found, at = append(found, in), at+int(in.Size)
		} else if bytes.HasPrefix(code[at:], branchTarget) {
			at += len(branchTarget)
		} else if in, err := x86asm.Decode(code[at:], 64); err == nil && in.Op != 0 {
			at += in.Len
		} else {
			break
		}
	}
	return found
}

func decodeRandom(code []byte) (in RandomInstruction, ok bool) {
	const narrow, rex, rexWide, rexHigh = 0x66, 0x40, 0x08, 0x01
	in.Bits = 32
	at := 0
	if len(code) > at && code[at] == narrow {
		in.Bits, at = 16, at+1
	}
	if len(code) > at && code[at]&0xf0 == rex {
		if code[at]&rexWide != 0 {
			in.Bits = 64
		}
		in.Register, at = int(code[at]&rexHigh)*8, at+1
	}
	// The operand is a register, and the opcode's extension is 6 or 7.
	if !bytes.HasPrefix(code[at:], randomOpcode) || len(code) < at+3 || code[at+2] < 0xf0 {
		return in, false
	}
	in.Register, in.Size = in.Register+int(code[at+2]&7), uint64(at+3)
	return in, true
}
