package trace

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// Version is the newest version of the file format, which a Writer writes.
const Version = 1

// magic begins every file. Its first and last bytes show a transfer in text mode.
const magic = "\x89DTRACE\n"

// A file is the magic, a 32-bit version, and blocks. A block's head is its
// kind, its length, a checksum of its content and a checksum of the head, so a
// damaged length is never taken for a cut file.
const (
	openingSize = len(magic) + 4
	headSize    = 13
)

// The kinds of block. A reader skips any other.
const (
	blockHeader = 'H'
	blockLanes  = 'L'
	blockGaps   = 'G'
	blockChunk  = 'C'
	blockEnd    = 'E'
)

// Detect reports whether a file that begins with these bytes is a trace. It needs eight.
func Detect(start []byte) bool { return bytes.HasPrefix(start, []byte(magic)) }

func appendOpening(out []byte) []byte {
	return binary.LittleEndian.AppendUint32(append(out, magic...), Version)
}

func checkOpening(opening []byte) error {
	if !Detect(opening) {
		return errors.New("not a trace file")
	}
	switch version := binary.LittleEndian.Uint32(opening[len(magic):]); {
	case version > Version:
		return fmt.Errorf("trace format version %d is newer than this program reads (%d): upgrade Dandyscope", version, Version)
	case version == 0:
		return errors.New("the trace is damaged: there is no format version 0")
	}
	return nil
}

// sealBlock fills in the head at the start of block.
func sealBlock(kind byte, block []byte) {
	block[0] = kind
	binary.LittleEndian.PutUint32(block[1:], uint32(len(block)-headSize))
	binary.LittleEndian.PutUint32(block[5:], crc32.ChecksumIEEE(block[headSize:]))
	binary.LittleEndian.PutUint32(block[9:], crc32.ChecksumIEEE(block[:9]))
}

func newBlock(kind byte, content []byte) []byte {
	block := append(make([]byte, headSize, headSize+len(content)), content...)
	sealBlock(kind, block)
	return block
}

var errChecksum = errors.New("its checksum does not match")

// blockSize returns the whole size of the block that has this head.
func blockSize(head []byte) (int, error) {
	if binary.LittleEndian.Uint32(head[9:]) != crc32.ChecksumIEEE(head[:9]) {
		return 0, errChecksum
	}
	size := binary.LittleEndian.Uint32(head[1:])
	if size > maxBlock {
		return 0, fmt.Errorf("its %d bytes are past the limit of %d", size, maxBlock)
	}
	return headSize + int(size), nil
}

func blockContent(block []byte) ([]byte, error) {
	if binary.LittleEndian.Uint32(block[5:]) != crc32.ChecksumIEEE(block[headSize:]) {
		return nil, errChecksum
	}
	return block[headSize:], nil
}
