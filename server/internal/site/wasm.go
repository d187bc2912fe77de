//go:build !js

package site

import (
	"bytes"
	"encoding/binary"
	"slices"
)

const (
	wasmOpening      = "\x00asm\x01\x00\x00\x00"
	dataSection      = 11
	dataCountSection = 12
	// maxWasmData is far past any Go program's initialised data.
	maxWasmData = 64 << 20
)

// joinSegments rewrites a WebAssembly program's data as one segment. Go's linker leaves out every
// run of zeros, which makes 100,000 segments whose headers pack far worse than the zeros would:
// joined, the download is about 6% smaller. A program of any other shape is returned as it is.
func joinSegments(program []byte) []byte {
	rest, ok := bytes.CutPrefix(program, []byte(wasmOpening))
	for ok && len(rest) > 0 && rest[0] != dataCountSection {
		size, n := binary.Uvarint(rest[1:])
		if n <= 0 || size > uint64(len(rest)-1-n) {
			break
		}
		content, after := rest[1+n:][:size], rest[1+n+int(size):]
		if rest[0] == dataSection {
			memory, ok := initialMemory(content)
			if !ok {
				break
			}
			// One segment, for memory 0, at the constant address 0.
			joined := append(binary.AppendUvarint([]byte{1, 0, 0x41, 0, 0x0b}, uint64(len(memory))), memory...)
			return slices.Concat(program[:len(program)-len(rest)], binary.AppendUvarint([]byte{dataSection}, uint64(len(joined))), joined, after)
		}
		rest = after
	}
	return program
}

// initialMemory lays out a data section whose segments are all at constant addresses.
func initialMemory(section []byte) (memory []byte, ok bool) {
	in := bytes.NewBuffer(section)
	count, err := binary.ReadUvarint(in)
	for ; err == nil && count > 0; count-- {
		if string(in.Next(2)) != "\x00\x41" {
			return nil, false
		}
		// The address is signed, and reads the same as an unsigned one unless its sign bit is set.
		address, n := binary.Uvarint(in.Bytes())
		if n <= 0 || in.Next(n)[n-1]&0x40 != 0 || string(in.Next(1)) != "\x0b" {
			return nil, false
		}
		size, err := binary.ReadUvarint(in)
		if err != nil || size > uint64(in.Len()) || address > maxWasmData {
			return nil, false
		}
		memory = append(memory, make([]byte, max(0, int(address+size)-len(memory)))...)
		copy(memory[address:], in.Next(int(size)))
	}
	return memory, err == nil && in.Len() == 0
}
