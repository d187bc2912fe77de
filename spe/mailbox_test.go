package spe_test

import (
	"slices"
	"testing"

	"github.com/dandyscope/dandyscope/spe"
)

func TestSPEBlocksUntilThePPEReads(t *testing.T) {
	m, _, _ := newCell(t, 1, 0)
	box := &m.SPEs[0].Outbound
	if _, _, ok := box.Read(0); ok {
		t.Error("an empty mailbox was read")
	}
	box.Write(10, 1)
	if _, ok := box.Write(20, 2); ok {
		t.Error("a second word fitted")
	}
	if word, _, _ := box.Read(5000); word != 1 {
		t.Errorf("read %d, want 1", word)
	}
	if done, ok := box.Write(20, 2); !ok || done != 5000 {
		t.Errorf("the blocked write ended at %d, want 5000", done)
	}
	if word, done, _ := box.Read(5001); word != 2 || done != 5000+spe.MailLatency {
		t.Errorf("read %d at %d", word, done)
	}
}

func TestPPEOverwritesTheLastWordOfAFullMailbox(t *testing.T) {
	m, _, _ := newCell(t, 1, 0)
	box := &m.SPEs[0].Inbound
	for word := range uint32(6) {
		if lost := box.Overwrite(0, word); lost != (word >= 4) {
			t.Errorf("word %d lost another: %t", word, lost)
		}
	}
	var got []uint32
	for box.Len() > 0 {
		word, _, _ := box.Read(0)
		got = append(got, word)
	}
	if want := []uint32{0, 1, 2, 5}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
