package relink

import (
	"bytes"
	"encoding/binary"
)

// The runtime's table of functions, as runtime/symtab.go declares it in the studied compiler.
const (
	tableOpening = "\xf1\xff\xff\xff\x00\x00\x01\x08"
	// Its header holds these in 64 bits: a count, and offsets from its opening.
	headerFunctions, headerUnits, headerValues, headerIndex, headerSize = 8, 40, 56, 64, 72
	// An entry of the index is a counter, and then the offset of a record from the index.
	entryRecord, entrySize = 4, 8
	// A record holds these in 32 bits, and after them a list. The stack sizes, files, lines and each
	// item of the list are offsets of series among the values.
	recordStack, recordFiles, recordLines, recordListed, recordUnit, recordFirstLine, recordSize = 16, 20, 24, 28, 32, 36, 44
)

// dropLines clears the file names and line numbers in a program's memory, which are a tenth of its
// download. A stack trace still names its functions. It reports whether the table made sense; if
// not, some of the memory may have been cleared.
func dropLines(memory []byte) bool {
	_, table, found := bytes.Cut(memory, []byte(tableOpening))
	if !found || len(table) < headerSize || bytes.Contains(table, []byte(tableOpening)) {
		return false
	}
	table = memory[len(memory)-len(table)-len(tableOpening):]
	word := func(in []byte, at int) int { return int(binary.LittleEndian.Uint32(in[at:]) &^ (1 << 31)) }
	functions, units, first, last := word(table, headerFunctions), word(table, headerUnits), word(table, headerValues), word(table, headerIndex)
	if units > first || first > last || last > len(table) || functions > (len(table)-last)/entrySize {
		return false
	}
	values, index := table[first:last], table[last:]

	// Equal series are stored once, so those to keep are copied rather than the others cleared.
	kept := make([]byte, len(values))
	keep := func(offset int) bool {
		if offset == 0 || offset >= len(values) {
			return offset == 0
		}
		// A series is pairs of numbers, and ends where a later one begins with zero.
		in := reader{rest: values[offset:]}
		for more := true; more && !in.bad; more = !in.accept("\x00") {
			in.constant()
			in.constant()
		}
		copy(kept[offset:], values[offset:len(values)-len(in.rest)])
		return !in.bad
	}
	for i := range functions {
		record := index[min(word(index, i*entrySize+entryRecord), len(index)):]
		if len(record) < recordSize || word(record, recordListed) > (len(record)-recordSize)/4 || !keep(word(record, recordStack)) {
			return false
		}
		for n := range word(record, recordListed) {
			if !keep(word(record, recordSize+4*n)) {
				return false
			}
		}
		for _, field := range [...]int{recordFiles, recordLines, recordUnit, recordFirstLine} {
			clear(record[field:][:4])
		}
	}
	clear(table[units:first])
	copy(values, kept)
	return true
}
