package spe_test

import (
	"bytes"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/spe"
)

func newCell(t *testing.T, spes, size int) (*spe.Machine, []byte, spe.Address) {
	t.Helper()
	m, err := spe.New(spes)
	if err != nil {
		t.Fatal(err)
	}
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(1 + i%251)
	}
	return m, data, m.Memory.Map(data)
}

func issue(t *testing.T, s *spe.SPE, c spe.Command) spe.Cycles {
	t.Helper()
	end, err := s.Issue(c)
	if err != nil {
		t.Fatal(err)
	}
	return end
}

func TestRulesOfSizeAlignmentAndBounds(t *testing.T) {
	m, _, base := newCell(t, 1, 32<<10)
	for _, tc := range []struct {
		command spe.Command
		want    error
	}{
		{spe.Command{Main: 7, Local: 23, Size: 1}, nil},
		{spe.Command{Main: 6, Local: 6, Size: 2}, nil},
		{spe.Command{Main: 8, Local: 8, Size: 8, Tag: 31}, nil},
		{spe.Command{Main: 16 << 10, Local: 240 << 10, Size: 16 << 10}, nil},
		{spe.Command{Size: 3}, spe.ErrSize},
		{spe.Command{Size: 24}, spe.ErrSize},
		{spe.Command{Size: 16<<10 + 16}, spe.ErrTooLarge},
		{spe.Command{Main: 2, Local: 2, Size: 4}, spe.ErrAlignment},
		{spe.Command{Main: 8, Size: 16}, spe.ErrAlignment},
		{spe.Command{Local: 8, Size: 16}, spe.ErrAlignment},
		{spe.Command{Main: 4, Local: 8, Size: 4}, spe.ErrQuadword},
		{spe.Command{Size: 16, Tag: 32}, spe.ErrTag},
		{spe.Command{Size: 16, Tag: -1}, spe.ErrTag},
		{spe.Command{Local: spe.LocalStoreSize - 16, Size: 32}, spe.ErrLocalBounds},
		{spe.Command{Local: math.MaxUint32 - 15, Size: 32}, spe.ErrLocalBounds},
		{spe.Command{Main: 32<<10 - 16, Size: 32}, spe.ErrUnmapped},
		{spe.Command{Main: -base, Size: 16}, spe.ErrUnmapped},
		{spe.Command{Main: 1 << 60, Size: 16}, spe.ErrUnmapped},
	} {
		tc.command.Main += base
		_, err := m.SPEs[0].Issue(tc.command)
		if !errors.Is(err, tc.want) || err != nil && !strings.Contains(err.Error(), tc.command.Main.String()) {
			t.Errorf("%+v: got %v, want %v", tc.command, err, tc.want)
		}
	}
	m.Memory.Unmap(base)
	if _, err := m.SPEs[0].Issue(spe.Command{Main: base, Size: 16}); !errors.Is(err, spe.ErrUnmapped) {
		t.Errorf("after Unmap: %v", err)
	}
}

func TestBytesMoveOnlyWhenTheirTransferEnds(t *testing.T) {
	m, data, base := newCell(t, 1, 64)
	s := m.SPEs[0]
	end := issue(t, s, spe.Command{Main: base, Size: 64, Tag: 2})
	s.Clock = end - 1
	if s.Wait(1 << 3); s.Store.Bytes[0] != 0 || !s.Busy() {
		t.Error("bytes arrived early, or with another tag")
	}
	if s.Wait(1 << 2); !bytes.Equal(s.Store.Bytes[:64], data) || s.Clock != end || end < spe.DMALatency {
		t.Errorf("after the wait the clock is %d, the end %d, and the store holds %v", s.Clock, end, s.Store.Bytes[:64])
	}
}

func TestOnlyFencesAndBarriersOrderATag(t *testing.T) {
	for _, tc := range []struct {
		order             spe.Order
		tag               int
		itself, following bool // whether they end after the long transfer
	}{{spe.Unordered, 0, false, false}, {spe.Fence, 0, true, false}, {spe.Barrier, 0, true, true}, {spe.Barrier, 1, false, false}} {
		m, _, base := newCell(t, 1, spe.MaxTransfer)
		s := m.SPEs[0]
		long := issue(t, s, spe.Command{Main: base, Size: spe.MaxTransfer})
		itself := issue(t, s, spe.Command{Main: base, Size: 16, Order: tc.order, Tag: tc.tag})
		following := issue(t, s, spe.Command{Main: base, Size: 16, Tag: tc.tag})
		if (itself > long) != tc.itself || (following > long) != tc.following {
			t.Errorf("%+v: they ended at %d, %d and %d", tc, long, itself, following)
		}
	}
}

func TestSeventeenthCommandStalls(t *testing.T) {
	m, _, base := newCell(t, 1, 16)
	s, command := m.SPEs[0], spe.Command{Main: base, Size: 16}
	first := issue(t, s, command)
	for range spe.QueueDepth - 1 {
		issue(t, s, command)
	}
	before := s.Clock
	if issue(t, s, command); before >= first || s.Clock < first {
		t.Errorf("the first ends at %d; 16 were issued by %d and 17 by %d", first, before, s.Clock)
	}
}

func TestListGathersAndIsRefusedWhole(t *testing.T) {
	m, data, base := newCell(t, 1, 256)
	s := m.SPEs[0]
	if _, err := s.IssueList(spe.Command{}, []spe.ListElement{{base, 16}, {base, 5}}); !errors.Is(err, spe.ErrSize) || s.Busy() {
		t.Errorf("a bad element: %v; something was queued: %t", err, s.Busy())
	}
	if _, err := s.IssueList(spe.Command{}, make([]spe.ListElement, 2049)); !errors.Is(err, spe.ErrListLength) {
		t.Errorf("2049 elements: %v", err)
	}
	if _, err := s.IssueList(spe.Command{}, []spe.ListElement{{base + 128, 16}, {base + 4, 4}, {base, 16}}); err != nil {
		t.Fatal(err)
	}
	s.Wait(spe.AllTags)
	want := bytes.Join([][]byte{data[128:144], make([]byte, 4), data[4:8], make([]byte, 8), data[:16]}, nil)
	if got := s.Store.Bytes[:48]; !bytes.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// throughput has every SPE keep its queue full, and returns their GB/s together.
func throughput(t *testing.T, m *spe.Machine, command func(n int) spe.Command) float64 {
	const each = 200
	var moved float64
	var end spe.Cycles
	for range each {
		for n, s := range m.SPEs {
			c := command(n)
			end, moved = max(end, issue(t, s, c)), moved+float64(c.Size)
		}
	}
	return moved / end.Duration().Seconds() / 1e9
}

func TestThroughputIsNearThePlayStation3s(t *testing.T) {
	// Measured on six SPEs by sagemono's cellmark.
	for direction, measured := range map[spe.Direction]float64{spe.Get: 22.83, spe.Put: 22.13} {
		m, _, base := newCell(t, 6, spe.MaxTransfer)
		got := throughput(t, m, func(int) spe.Command {
			return spe.Command{Main: base, Size: spe.MaxTransfer, Direction: direction}
		})
		t.Logf("%v: %.2f GB/s, %+.1f%% from the measured %.2f", direction, got, 100*(got/measured-1), measured)
		if math.Abs(got/measured-1) > 0.15 {
			t.Errorf("%v is more than 15%% off", direction)
		}
	}
}

func TestThroughputFollowsSizeAlignmentAndRoute(t *testing.T) {
	rate := func(offset spe.Address, size uint32, d spe.Direction) float64 {
		m, _, base := newCell(t, 6, 1024)
		return throughput(t, m, func(int) spe.Command { return spe.Command{Main: base + offset, Size: size, Direction: d} })
	}
	line, small, astride, partial := rate(0, 128, spe.Get), rate(0, 64, spe.Get), rate(64, 128, spe.Get), rate(0, 64, spe.Put)
	if small > 0.6*line || astride > 0.7*line || partial > 0.7*small {
		t.Errorf("GB/s: a line %.1f, half a line %.1f, astride two %.1f, putting half %.1f", line, small, astride, partial)
	}
	m, _, _ := newCell(t, 8, 0)
	peers := throughput(t, m, func(n int) spe.Command { return spe.Command{Main: m.SPEs[n^1].Address(), Size: spe.MaxTransfer} })
	if peers < 90 || peers > 204.8 {
		t.Errorf("four pairs of SPEs exchange %.1f GB/s", peers)
	}
}

func TestOneSPEReachesAnothersStore(t *testing.T) {
	m, _, _ := newCell(t, 2, 0)
	m.SPEs[0].Store.Bytes[3] = 9
	issue(t, m.SPEs[0], spe.Command{Main: m.SPEs[1].Address() + 32, Size: 16, Direction: spe.Put})
	if m.SPEs[0].Wait(spe.AllTags); m.SPEs[1].Store.Bytes[35] != 9 {
		t.Error("the byte did not arrive")
	}
}

func TestOccupancyCountsLinesAndPartialWritesTwice(t *testing.T) {
	const line = 128
	fixed, perLine := spe.Occupancy(spe.Get, 0, 0), spe.Occupancy(spe.Get, 0, line)-spe.Occupancy(spe.Get, 0, 0)
	for start := 0; start < 2*line; start += 8 {
		for size := 8; size < 4*line; size += 8 {
			bytesIn := map[int]int{}
			for at := start; at < start+size; at++ {
				bytesIn[at/line]++
			}
			get, put := fixed, fixed
			for _, n := range bytesIn {
				if get, put = get+perLine, put+perLine; n < line {
					put += perLine
				}
			}
			addr := spe.Address(start)
			if g, p := spe.Occupancy(spe.Get, addr, uint32(size)), spe.Occupancy(spe.Put, addr, uint32(size)); g != get || p != put {
				t.Fatalf("%d bytes at %d: got %d and %d, want %d and %d", size, start, g, p, get, put)
			}
		}
	}
}
