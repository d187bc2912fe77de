package rules

import "slices"

// TableRows is the length of the score table.
const TableRows = 5

// NameLength is the most letters that a Name holds.
const NameLength = 3

// A Name is up to three ASCII letters, the last in the lowest byte.
type Name int32

// String returns the letters.
func (n Name) String() string {
	var letters []byte
	for rest := uint32(n); rest != 0; rest >>= 8 {
		letters = append(letters, byte(rest))
	}
	slices.Reverse(letters)
	return string(letters)
}

// Full reports whether no more letters fit.
func (n Name) Full() bool { return n>>(8*(NameLength-1)) != 0 }

func nameOf(letters string) (n Name) {
	for _, letter := range letters {
		n = n<<8 | Name(letter)
	}
	return n
}

// A Record is a row of the score table.
type Record struct {
	Name  Name
	Score int32
}

var defaultTable = [TableRows]Record{
	{nameOf("PPE"), 800_000},
	{nameOf("SPE"), 400_000},
	{nameOf("DMA"), 150_000},
	{nameOf("EIB"), 50_000},
	{nameOf("MFC"), 5_000},
}

// rank returns the row, from 1, that the score would take, or 0. A tie goes to the earlier game.
func (s *Status) rank() int32 {
	for i, r := range s.Table {
		if s.Score > r.Score {
			return int32(i) + 1
		}
	}
	return 0
}

func (s *Status) fileScore() {
	if s.Name == 0 {
		s.Name = nameOf("---")
	}
	if s.Rank = s.rank(); s.Rank > 0 {
		copy(s.Table[s.Rank:], s.Table[s.Rank-1:])
		s.Table[s.Rank-1] = Record{s.Name, s.Score}
	}
}
