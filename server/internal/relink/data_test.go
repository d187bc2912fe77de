package relink

import "testing"

func TestDataSegmentsAreJoinedAndAllElseIsKept(t *testing.T) {
	const (
		before   = opening + "\x05\x03\x01\x00\x01"
		after    = "\x00\x02\x01n"
		segments = "\x0b\x0e\x02" + "\x00\x41\x05\x0b\x02cd" + "\x00\x41\x01\x0b\x01a"
		joined   = "\x0b\x0d\x01" + "\x00\x41\x00\x0b\x07" + "\x00a\x00\x00\x00cd"
	)
	if got := string(Program([]byte(before + segments + after))); got != before+joined+after {
		t.Errorf("got %q, want %q", got, before+joined+after)
	}
	others := []string{before + "\x0c\x01\x02" + segments, before + "\x0b\x04\x01\x01\x01a"}
	for cut := range len(before + segments) {
		others = append(others, (before + segments)[:cut])
	}
	for _, program := range others {
		if got := string(Program([]byte(program))); got != program {
			t.Errorf("%q became %q", program, got)
		}
	}
}
