// Package random is the C library's random(): glibc's additive feedback
// generator, which the paper's game drew its meteors from.
//
// The sequence is r[i] = r[i-3] + r[i-31] modulo 2³², with each result's lowest
// bit dropped. The first 31 terms come from the seed by the "minimal standard"
// multiplicative generator, and the first 310 sums are thrown away.
package random

const (
	degree     = 31 // the longer lag, and so the number of terms kept
	separation = 3  // the shorter lag
	warmUp     = 10 * degree

	multiplier = 16807
	modulus    = 1<<31 - 1
)

// A Source is a generator as a plain value of 144 bytes without pointers or
// padding, so that it can be copied, hashed and sent by DMA.
type Source struct {
	Terms  [degree]uint32 // a ring of the latest terms
	Oldest uint32         // the index of r[i-31] in Terms
	Drawn  uint64         // how many numbers Next has returned
	_      uint64         // rounds the size up to a multiple of 16, as DMA requires
}

// New returns the generator that srandom(seed) sets up. As there, 0 means 1.
func New(seed uint32) Source {
	s := Source{Oldest: separation}
	s.Terms[0] = max(seed, 1)
	for i := 1; i < degree; i++ {
		// The C library reads the seed as signed.
		term := multiplier * int64(int32(s.Terms[i-1])) % modulus
		if term < 0 {
			term += modulus
		}
		s.Terms[i] = uint32(term)
	}
	for range warmUp {
		s.Next()
	}
	s.Drawn = 0
	return s
}

// Next returns the next number, from 0 to 2³¹-1.
func (s *Source) Next() int32 {
	i := s.Oldest % degree
	s.Terms[i] += s.Terms[(i+degree-separation)%degree]
	s.Oldest = (i + 1) % degree
	s.Drawn++
	return int32(s.Terms[i] >> 1)
}
