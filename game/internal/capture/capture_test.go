package capture

import (
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/game/internal/input"
)

// sample is what testdata/v1.pad holds.
func sample() *Capture {
	c := &Capture{Rules: 1, Seed: 4000000000, Stage: 3, Frames: make([]input.Frame, 300)}
	c.Frames[0].Buttons = input.Start
	for i := 10; i < 200; i++ {
		c.Frames[i].Buttons = input.Left | input.Fire
		c.Frames[i].Pointers[7] = input.Pointer{X: int16(100 - i), Y: 239, Down: true}
	}
	c.Frames[299].Pointers[0] = input.Pointer{X: -32768, Y: 32767, Down: true}
	return c
}

func TestVersionOneStillReads(t *testing.T) {
	file, err := os.ReadFile("testdata/v1.pad")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Decode(file); err != nil || !reflect.DeepEqual(got, sample()) {
		t.Errorf("error %v, capture %+v", err, got)
	}
}

func randomFrames(rng *rand.Rand, n int) []input.Frame {
	frames := make([]input.Frame, n)
	var now input.Frame
	for i := range frames {
		switch rng.IntN(5) {
		case 0:
			now.Buttons = input.Buttons(rng.Uint32())
		case 1:
			now.Pointers[rng.IntN(input.MaxPointers)] = input.Pointer{X: int16(rng.Uint32()), Y: int16(rng.Uint32()), Down: rng.IntN(2) == 0}
		}
		frames[i] = now
	}
	return frames
}

func TestAnyInputComesBackAsWritten(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for n := range 100 {
		want := &Capture{Rules: 1, Seed: rng.Uint32(), Stage: n % 6, Frames: randomFrames(rng, n)}
		if got, err := Decode(want.Encode()); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%d frames: error %v", n, err)
		}
	}
}

func TestEveryCutAndEveryFlippedBitIsRefused(t *testing.T) {
	file := sample().Encode()
	for n := range file {
		if _, err := Decode(file[:n]); err == nil {
			t.Errorf("cut to %d bytes, it still reads", n)
		}
		for bit := range 8 {
			flipped := slices.Clone(file)
			flipped[n] ^= 1 << bit
			if _, err := Decode(flipped); err == nil {
				t.Errorf("with bit %d of byte %d flipped, it still reads", bit, n)
			}
		}
	}
}

func sealed(body []byte) []byte {
	file := append([]byte(magic), body...)
	return binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(file))
}

func TestARefusalSaysWhy(t *testing.T) {
	whole := sample().Encode()
	for want, file := range map[string][]byte{
		"not a .pad capture": []byte("\x89PNG\r\n\x1a\n"),
		"upgrade":            sealed([]byte{2}),
		"the limit is":       sealed(binary.AppendUvarint([]byte{1, 1, 1, 0}, 1<<40)),
		"in its header":      sealed([]byte{1, 1}),
		"damaged at frame":   sealed(whole[len(magic) : len(whole)-12]),
	} {
		if _, err := Decode(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestBranchesOfAHistoryKeepTheirOwnFutures(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	histories, wants := []History{{}}, [][]input.Frame{nil}
	for range 200 {
		i := rng.IntN(len(histories))
		histories, wants = append(histories, histories[i].Branch()), append(wants, slices.Clone(wants[i]))
		for _, in := range randomFrames(rng, rng.IntN(10)) {
			histories[i].Add(in)
			wants[i] = append(wants[i], in)
		}
	}
	for i := range histories {
		if !slices.Equal(histories[i].Frames(), wants[i]) {
			t.Fatalf("branch %d holds other input than it was given", i)
		}
	}
}

func FuzzDecode(f *testing.F) {
	whole := sample().Encode()
	f.Add(whole[len(magic) : len(whole)-crc32.Size])
	f.Fuzz(func(t *testing.T, body []byte) {
		c, err := Decode(sealed(body))
		if err != nil {
			return
		}
		if again, err := Decode(c.Encode()); err != nil || !slices.Equal(again.Frames, c.Frames) {
			t.Errorf("written again, it reads otherwise: %v", err)
		}
	})
}
