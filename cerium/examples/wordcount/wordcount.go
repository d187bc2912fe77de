// Package wordcount counts lines and words with Cerium tasks. It is the
// smallest useful program for the task manager: independent tasks, each with one
// input, one output and one parameter.
package wordcount

import (
	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/spe"
)

const (
	// chunkSize lets three tasks, one in each pipeline stage, share a local store.
	chunkSize = 64 << 10
	// pieceSize is how much text is shared at a time, since an array is under 2 GB.
	pieceSize = 1 << 30
	// cyclesPerByte estimates an SPE's speed at this work.
	cyclesPerByte = 4
)

// Counts is what is counted. A word is a run of bytes other than ASCII white space.
type Counts struct{ Lines, Words int64 }

func (c *Counts) add(other Counts) {
	c.Lines += other.Lines
	c.Words += other.Words
}

var space = [256]uint8{' ': 1, '\t': 1, '\n': 1, '\v': 1, '\f': 1, '\r': 1}

// count counts the words that start in text, given whether a space precedes it.
// Inlined into the task, its loop would run out of registers.
//
//go:noinline
func count(text []byte, afterSpace uint8) Counts {
	var lines, words int64
	for _, b := range text {
		words += int64(afterSpace &^ space[b])
		afterSpace = space[b]
		if b == '\n' {
			lines++
		}
	}
	return Counts{lines, words}
}

func spaceBefore(text []byte, i int) uint8 {
	if i == 0 {
		return 1
	}
	return space[text[i-1]]
}

// Plain counts in a plain loop.
func Plain(text []byte) Counts { return count(text, 1) }

// Count counts with a task for every 64 KB.
func Count(m *cerium.Manager, text []byte) (Counts, error) {
	kind := m.Define(cerium.Kind{Name: "Count", Run: func(c *cerium.Context) {
		chunk := cerium.Buffer[byte](c, 0).Read()
		cerium.Buffer[Counts](c, 1).Store(0, count(chunk, uint8(c.Param(0))))
		c.Spend(cyclesPerByte * spe.Cycles(len(chunk)))
	}})

	// DMA moves multiples of 16 bytes, so the PPE counts the few beyond.
	aligned := len(text) &^ (spe.Quadword - 1)
	total := count(text[aligned:], spaceBefore(text, aligned))
	for start := 0; start < aligned; start += pieceSize {
		piece := text[start : start+min(pieceSize, aligned-start)]
		results := make([]Counts, (len(piece)+chunkSize-1)/chunkSize)
		in, out := cerium.Share(m, "text", piece), cerium.Share(m, "counts", results)
		for i := range results {
			from := i * chunkSize
			m.Create(kind).For("chunk", start/chunkSize+i).
				In(in.Slice(from, min(from+chunkSize, len(piece)))).
				Out(out.At(i)).
				Param(uint32(spaceBefore(text, start+from))).
				Spawn()
		}
		err := m.Run()
		in.Release()
		out.Release()
		if err != nil {
			return Counts{}, err
		}
		for _, r := range results {
			total.add(r)
		}
	}
	return total, nil
}
