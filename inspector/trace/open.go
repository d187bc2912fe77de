package trace

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

// Open reads a trace from a file's bytes, which it keeps. It checks every
// checksum and decodes no frame. A file that was cut opens up to its last whole
// chunk; see [Trace.Truncated].
func Open(data []byte) (*Trace, error) {
	t := new(Trace)
	if err := t.consume(data); err != nil {
		return nil, err
	}
	if err := t.usable(); err != nil {
		return nil, err
	}
	return t, nil
}

// Check reads a trace as [Open] does but keeps none of it, so that a file of
// any size takes the memory of one chunk.
func Check(r io.Reader) (header Header, totals Totals, truncated bool, err error) {
	t := &Trace{discard: true}
	if _, err = io.Copy(t, r); err == nil {
		err = t.usable()
	}
	return t.header, t.totals, !t.ended, err
}

func (t *Trace) usable() error {
	if !t.headed {
		if t.size == 0 && !bytes.HasPrefix([]byte(magic), t.tail[:min(len(t.tail), len(magic))]) {
			return errors.New("not a trace file")
		}
		return fmt.Errorf("the trace is cut short within its header, after %d bytes", t.size+int64(len(t.tail)))
	}
	return nil
}

// Write takes the next bytes of the trace's file, in pieces of any size, and
// copies them. The frames of each chunk can be read once it is whole. After an
// error those frames stay readable, and nothing more is taken.
func (t *Trace) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.err == nil {
		if len(t.tail) == 0 {
			t.err = t.consume(bytes.Clone(p))
		} else {
			t.err = t.consume(append(t.tail, p...))
		}
	}
	if t.err != nil {
		return 0, t.err
	}
	return len(p), nil
}

// WriteTo writes the trace's file, as far as its blocks are whole.
func (t *Trace) WriteTo(w io.Writer) (int64, error) {
	t.mu.Lock()
	blocks := t.blocks
	t.mu.Unlock()
	var total int64
	for _, block := range blocks {
		n, err := w.Write(block)
		if total += int64(n); err != nil {
			return total, err
		}
	}
	return total, nil
}

// consume takes the whole blocks at the start of data, and keeps the rest as the tail.
func (t *Trace) consume(data []byte) error {
	for {
		size, err := t.nextSize(data)
		if err != nil {
			return err
		}
		if size > len(data) {
			if t.tail = data; t.zeros {
				t.tail = data[:0]
			}
			return nil
		}
		if t.size > 0 {
			if err := t.take(data[:size]); err != nil {
				return t.damaged(t.size, err)
			}
		}
		if !t.discard {
			t.blocks = append(t.blocks, data[:size:size])
		}
		t.size, data = t.size+int64(size), data[size:]
	}
}

// nextSize returns how many bytes the piece at the start of data has, or needs at least.
func (t *Trace) nextSize(data []byte) (int, error) {
	switch {
	case t.size == 0 && len(data) < openingSize:
		return openingSize, nil
	case t.size == 0:
		return openingSize, checkOpening(data)
	case t.ended && len(data) > 0:
		return 0, t.damaged(t.size, errors.New("more bytes follow the end of the trace"))
	case len(data) < headSize && !t.zeros:
		return headSize, nil
	case !slices.ContainsFunc(data, func(b byte) bool { return b != 0 }):
		// After a power cut, a file may end in zeros where its last writes should be.
		t.zeros = true
		return len(data) + 1, nil
	case t.zeros:
		return 0, t.damaged(t.size, errChecksum)
	}
	size, err := blockSize(data)
	if err != nil {
		return 0, t.damaged(t.size, err)
	}
	return size, nil
}

func (t *Trace) damaged(offset int64, cause error) error {
	whole := ""
	if n := len(t.numbers); n > 0 {
		whole = fmt.Sprintf("; the first %d bytes hold the run up to frame %d, and open if you cut the file there", offset, t.numbers[n-1])
	}
	return fmt.Errorf("the trace is damaged in the block at byte %d: %w%s", offset, cause, whole)
}

func (t *Trace) take(block []byte) error {
	content, err := blockContent(block)
	if err != nil {
		return err
	}
	if t.headed == (block[0] == blockHeader) {
		return errors.New("a trace has one header, at its start")
	}
	switch block[0] {
	case blockHeader:
		t.headed = true
		return json.Unmarshal(content, &t.header)
	case blockLanes:
		return t.takeLanes(content)
	case blockGaps:
		return t.takeGaps(content)
	case blockChunk:
		return t.takeChunk(content)
	case blockEnd:
		t.ended = true
		return json.Unmarshal(content, &t.ending)
	}
	return nil
}

func (t *Trace) takeLanes(content []byte) error {
	in := cursor{data: content}
	for in.more() && len(t.lanes) < MaxLanes {
		t.lanes = append(t.lanes, string(in.nested()))
	}
	if in.bad || in.more() {
		return errMalformed
	}
	return nil
}

func (t *Trace) takeChunk(content []byte) error {
	c, numbers, err := readChunk(content, &t.totals, t.numbers)
	if err != nil {
		return err
	}
	if t.discard {
		t.numbers = append(t.numbers[:0], numbers[len(numbers)-1])
		return nil
	}
	c.offset, c.lanes = t.size, len(t.lanes)
	t.numbers, t.chunks = numbers, append(t.chunks, &c)
	return nil
}
